//! The steps of one run: start the solution, decide the verdict, and gather the evidence.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::decision::Facts;
use super::output::{CHECKER_TIME, judge_output};
use super::panic::Crash;
use super::{BuiltProblem, Decision, Detail, Difference, Evidence, Excerpt, TestResult};
use crate::compile::Solution;
use crate::model::{Test, Verdict};
use crate::process::{self, Captured, Job, Limits, Outcome, Recording, Streams, Worker};
use crate::workspace::layout;

/// The scratch file that records an interaction.
const EXCHANGE: &str = "exchange";
const NOT_RECORDED: &[u8] = b"(too long to record; --case records it all the same)\n";
const INTERACTOR_STDERR: &str = "interactor.err";

/// A test, laid out in a worker's scratch files.
pub(super) struct Run<'a> {
    built: &'a BuiltProblem<'a>,
    worker: &'a mut Worker,
    test: &'a Test,
    input: PathBuf,
    output: PathBuf,
    stderr: PathBuf,
    limits: Limits,
}

impl<'a> Run<'a> {
    pub(super) fn set_up(
        built: &'a BuiltProblem,
        worker: &'a mut Worker,
        test: &'a Test,
        [output, stderr]: [&[u8]; 2],
    ) -> Result<Self> {
        let answer_bytes = test.answer.as_ref().map_or(0, Vec::len);
        Ok(Self {
            input: worker.write("input", &test.input)?,
            output: worker.write("output", output)?,
            stderr: worker.write("stderr", stderr)?,
            limits: built.limits.with_room_for(answer_bytes),
            built,
            worker,
            test,
        })
    }

    pub(super) fn judge(mut self, solution: &Solution, detail: Detail) -> Result<TestResult> {
        let recording = if detail >= Detail::Window {
            Recording::Whole
        } else {
            Recording::IfShort
        };
        let outcome = self.run(solution, recording)?;
        if !outcome.interactor.is_some_and(|said| said.was_abandoned) {
            return self.conclude(solution, &outcome, detail);
        }
        // Recording triples the time of a turn, so a long exchange gets its verdict without it.
        // A failure is then played again for the record, unless that would wait out a limit.
        let mut again = |recording| {
            let mut run = Run::set_up(self.built, self.worker, self.test, [b"", b""])?;
            let outcome = run.run(solution, recording)?;
            run.conclude(solution, &outcome, detail)
        };
        let result = again(Recording::Off)?;
        if !result.verdict.is_failure() || result.verdict.is_limit() {
            return Ok(result);
        }
        let recorded = again(Recording::Whole)?;
        Ok(if recorded.verdict == result.verdict {
            recorded
        } else {
            result
        })
    }

    /// Judges a run that has ended, and whose streams are in the scratch files.
    pub(super) fn conclude(
        mut self,
        solution: &Solution,
        outcome: &Outcome,
        detail: Detail,
    ) -> Result<TestResult> {
        let (builder, judging) = (self.built.builder, &self.built.judging);
        let stderr_bytes = fs::metadata(&self.stderr)?.len();
        let mut decision = Decision::by_ending(self.facts(solution, outcome, stderr_bytes)?);
        if decision.verdict == Verdict::Accepted
            && (judging.checker.is_some() || judging.needs_answers())
        {
            let output = fs::read(&self.output).context("cannot read the output")?;
            decision = judge_output(builder, self.worker, judging, self.test, &output)?;
            if decision.verdict == Verdict::WrongAnswer {
                decision = self.fault_of_checker()?.unwrap_or(decision);
            }
        }
        let verdict = decision.verdict;
        // Only the owner's eye can judge another of many answers, and that needs all of it.
        let detail = match verdict {
            Verdict::Skip => detail.max(Detail::Window),
            _ => detail,
        };
        let evidence = (verdict != Verdict::Accepted || detail != Detail::Screen)
            .then(|| self.evidence(solution, detail, verdict, decision.difference));
        Ok(TestResult {
            verdict,
            message: decision.message,
            usage: outcome.usage,
            evidence: evidence.transpose()?.map(Box::new),
            doubt: decision.doubt,
            panic: decision.panic,
            stderr_bytes,
            ran_out_of_time: verdict == Verdict::TimeLimit,
        })
    }

    /// A checker that rejects a sample's own answer cannot be believed. Any other case's answer may
    /// be a jury's notes, so it proves nothing.
    fn fault_of_checker(&mut self) -> Result<Option<Decision>> {
        let BuiltProblem {
            builder,
            judging,
            problem,
            ..
        } = self.built;
        let (Some(checker), None, Some(answer @ [_, ..])) = (
            &judging.checker,
            &judging.interactor,
            self.test.answer.as_deref(),
        ) else {
            return Ok(None);
        };
        let Some(sample) = problem.cases.sample_like(self.test) else {
            return Ok(None);
        };
        let own = judge_output(builder, self.worker, judging, self.test, answer)?;
        let message = format!(
            "{checker} does not accept the answer of {sample}, so correct one of the two: {}",
            own.message.unwrap_or_default()
        );
        Ok(own
            .verdict
            .is_failure()
            .then(|| Decision::new(Verdict::Error, message)))
    }

    fn facts(&self, solution: &Solution, outcome: &Outcome, stderr_bytes: u64) -> Result<Facts> {
        let judging = &self.built.judging;
        let mut crash = Crash::Unknown;
        if stderr_bytes > 0 {
            let stderr = Excerpt::for_panics(&self.stderr)?.relabelled(&solution.label);
            crash = Crash::parse(&String::from_utf8_lossy(&stderr.bytes), &solution.label);
        }
        let mut interactor = None;
        if let (Some(program), Some(interaction)) = (&judging.interactor, outcome.interactor) {
            let stderr = self.worker.path(INTERACTOR_STDERR);
            let ran = Captured::read(interaction.ending, Vec::new(), &stderr)?;
            let said = Decision::by_helper("interactor", &program.to_string(), &ran);
            interactor = Some((interaction, said));
        }
        let answer_bytes = self.test.answer.as_ref().map(|answer| answer.len() as u64);
        Ok(Facts {
            ending: outcome.ending,
            usage: outcome.usage,
            limits: self.limits,
            crash,
            has_overflow_checks: solution.has_overflow_checks,
            printed_bytes: fs::metadata(&self.output)?.len(),
            // A checker's case may have no answer, which reads as an empty one.
            answer_bytes: answer_bytes.filter(|&bytes| bytes > 0 || judging.needs_answers()),
            interactor,
            hard_stack_kib: process::hard_stack_limit_kib(),
        })
    }

    fn evidence(
        &self,
        solution: &Solution,
        detail: Detail,
        verdict: Verdict,
        difference: Option<Difference>,
    ) -> Result<Evidence> {
        let is_interactive = self.built.judging.interactor.is_some();
        // Otherwise the interactor gave the verdict, and its stderr is the message already.
        let shows_interactor =
            is_interactive && (verdict == Verdict::RuntimeError || verdict.is_limit());
        let excerpt =
            |read: fn(&Path, Detail) -> Result<Excerpt>, path: &Path| -> Result<Excerpt> {
                let mut excerpt = read(path, detail)?;
                if detail == Detail::Window && excerpt.is_cut() {
                    excerpt.whole = Some(self.keep_whole(path)?);
                }
                Ok(excerpt)
            };
        Ok(Evidence {
            failed_test: None,
            detail,
            input: Excerpt::head(&self.input, detail)?,
            output: (!is_interactive)
                .then(|| excerpt(Excerpt::head, &self.output))
                .transpose()?,
            stderr: excerpt(Excerpt::tail, &self.stderr)?.relabelled(&solution.label),
            interactor: shows_interactor
                .then(|| excerpt(Excerpt::tail, &self.worker.path(INTERACTOR_STDERR)))
                .transpose()?,
            exchange: is_interactive
                .then(|| excerpt(Excerpt::tail, &self.worker.path(EXCHANGE)))
                .transpose()?,
            compiler_warnings: solution.warnings.clone(),
            difference,
        })
    }

    /// Copies a scratch file to where it outlasts the run. The next run on this input replaces it.
    fn keep_whole(&self, scratch: &Path) -> Result<String> {
        let workspace = &self.built.builder.workspace;
        let stream = scratch.file_name().unwrap_or_default().to_string_lossy();
        let path = layout::failure_file(&self.built.problem.name, &self.test.input, &stream);
        let kept = fs::create_dir_all(workspace.path(layout::FAILURES))
            .and_then(|()| fs::copy(scratch, workspace.path(&path)));
        kept.with_context(|| format!("cannot write {path}"))?;
        Ok(path)
    }

    fn run(&mut self, solution: &Solution, recording: Recording) -> Result<Outcome> {
        let streams = match &self.built.judging.interactor {
            None => Streams::Files {
                stdin: self.input.clone(),
                stdout: self.output.clone(),
            },
            Some(program) => {
                let answer = self.test.answer.as_deref().unwrap_or_default();
                let answer = self.worker.write("answer", answer)?;
                let builder = self.built.builder;
                let launch = builder.launch(self.worker, &program.into(), CHECKER_TIME)?;
                let record = match recording {
                    Recording::Off => NOT_RECORDED,
                    Recording::Whole | Recording::IfShort => b"",
                };
                Streams::Joined {
                    interactor: launch
                        .args([&self.input, &self.output, &answer])
                        .envs([("PYTHONUNBUFFERED", "1")])
                        .into(),
                    stderr: self.worker.write(INTERACTOR_STDERR, b"")?,
                    exchange: self.worker.write(EXCHANGE, record)?,
                    recording,
                }
            }
        };
        self.worker.run(&Job {
            launch: self.built.launch(solution, self.limits),
            streams,
            stderr: self.stderr.clone(),
        })
    }
}
