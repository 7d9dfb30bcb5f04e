//! The steps of one run: start the solution, decide the verdict, and gather the evidence.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::decision::Decision;
use super::evidence::Crash;
use super::result::Doubt;
use super::{BuiltProblem, Detail, Difference, Evidence, Excerpt, TestResult};
use crate::compile::{Helper, Solution};
use crate::model::{Test, Verdict};
use crate::process::{Ending, Job, Launch, Limit, Outcome, Recording, Streams, Worker};
use crate::workspace::layout;

/// How long a checker may take, and an interactor once the solution has ended.
const CHECKER_TIME: Duration = Duration::from_secs(10);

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
    interactor_stderr: PathBuf,
    /// It ran against the interactor.
    is_joined: bool,
}

impl<'a> Run<'a> {
    pub(super) fn set_up(
        built: &'a BuiltProblem,
        worker: &'a mut Worker,
        test: &'a Test,
        [output, stderr]: [&[u8]; 2],
    ) -> Result<Self> {
        Ok(Self {
            input: worker.write("input", &test.input)?,
            output: worker.write("output", output)?,
            stderr: worker.write("stderr", stderr)?,
            interactor_stderr: worker.path(INTERACTOR_STDERR),
            is_joined: false,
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
        self.is_joined = outcome.interactor.is_some();
        let crash = match outcome.ending {
            Ending::Exit(0) | Ending::Over(_) => None,
            _ => Some(Crash::read(&self.stderr, &solution.label)?),
        };
        let decision = self.decide(outcome, crash.as_ref())?;
        let verdict = decision.verdict;
        let doubt = match (verdict, crash) {
            (Verdict::Accepted | Verdict::Error, _) => None,
            (Verdict::TimeLimit, _) => Some(Doubt::Time),
            (Verdict::MemoryLimit, _) => Some(Doubt::Memory),
            (_, Some(Crash::Overflow(panic))) => Some(Doubt::Overflow(panic)),
            (_, Some(Crash::Stack)) => Some(Doubt::Stack),
            _ => None,
        };
        let evidence = (verdict != Verdict::Accepted || detail != Detail::Screen)
            .then(|| self.evidence(solution, detail, verdict, decision.difference));
        Ok(TestResult {
            verdict,
            message: decision.message,
            usage: outcome.usage,
            evidence: evidence.transpose()?.map(Box::new),
            doubt,
            stderr_bytes: fs::metadata(&self.stderr)?.len(),
            ran_out_of_time: verdict == Verdict::TimeLimit,
        })
    }

    fn evidence(
        &self,
        solution: &Solution,
        detail: Detail,
        verdict: Verdict,
        difference: Option<Difference>,
    ) -> Result<Evidence> {
        let is_interactive = self.is_joined;
        // Otherwise the interactor gave the verdict, and its stderr is the message already.
        let shows_interactor =
            is_interactive && (verdict == Verdict::RuntimeError || verdict.is_limit());
        let excerpt =
            |read: fn(&Path, Detail) -> Result<Excerpt>, path: &Path| -> Result<Excerpt> {
                let mut excerpt = read(path, detail)?;
                if detail == Detail::Window && excerpt.size > excerpt.bytes.len() as u64 {
                    excerpt.whole = Some(self.keep_whole(path)?);
                }
                Ok(excerpt)
            };
        Ok(Evidence {
            detail,
            input: Excerpt::head(&self.input, detail)?,
            output: (!is_interactive)
                .then(|| excerpt(Excerpt::head, &self.output))
                .transpose()?,
            stderr: excerpt(Excerpt::tail, &self.stderr)?.relabelled(&solution.label),
            interactor: shows_interactor
                .then(|| excerpt(Excerpt::tail, &self.interactor_stderr))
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
        let streams = match &self.built.interactor {
            None => Streams::Files {
                stdin: self.input.clone(),
                stdout: self.output.clone(),
            },
            Some(interactor) => Streams::Joined {
                interactor: self.launch(interactor)?,
                stderr: self.worker.write(INTERACTOR_STDERR, b"")?,
                exchange: self.worker.write(
                    EXCHANGE,
                    if recording == Recording::Off {
                        NOT_RECORDED
                    } else {
                        b""
                    },
                )?,
                recording,
            },
        };
        let launch = self.built.launch(solution);
        self.worker.run(&Job {
            launch,
            streams,
            stderr: self.stderr.clone(),
        })
    }

    /// A limit comes first, then an interactor's rejection, then a crash, then the output.
    fn decide(&mut self, outcome: &Outcome, crash: Option<&Crash>) -> Result<Decision> {
        let built = self.built;
        if let (Some(interactor), Some(said)) = (&built.interactor, outcome.interactor)
            && said.was_busy
            && outcome.ending == Ending::Over(Limit::Wall)
        {
            return Ok(Decision::by_helper(
                "interactor",
                &interactor.label,
                outcome.ending,
                "it kept computing while the solution waited".into(),
            ));
        }
        if let Ending::Over(limit) = outcome.ending {
            let printed = fs::metadata(&self.output)?.len();
            let answer = self
                .test
                .answer
                .as_deref()
                .filter(|answer| !answer.is_empty() || built.problem.settings.needs_answers());
            let mut decision = Decision::over(limit, built.limits, outcome.usage, printed, answer);
            if let Some(message) = decision
                .message
                .as_mut()
                .filter(|_| self.is_joined && limit == Limit::Wall)
            {
                *message += "; if both sides were waiting, flush stdout after each message";
            }
            return Ok(decision);
        }
        let mut decision = Decision::ACCEPTED;
        if let (Some(interactor), Some(said)) = (&built.interactor, outcome.interactor)
            && (said.unprompted || crash.is_none())
        {
            let message = Worker::read_message(&self.interactor_stderr)?;
            decision = Decision::by_helper("interactor", &interactor.label, said.ending, message);
        }
        Ok(match crash {
            _ if decision.verdict != Verdict::Accepted => decision,
            Some(crash) => Decision::crashed(crash, outcome.ending, built.limits),
            None => self.decide_on_output()?.unwrap_or(decision),
        })
    }

    /// `None` where there is nothing to judge the output by.
    pub(super) fn decide_on_output(&mut self) -> Result<Option<Decision>> {
        let (built, settings) = (self.built, &self.built.problem.settings);
        Ok(match (&built.checker, &self.test.answer) {
            (Some(checker), _) if built.judges_output(self.test) => {
                let said = self
                    .worker
                    .capture(self.launch(checker)?, b"")
                    .with_context(|| format!("cannot run {}", checker.label))?;
                Some(Decision::by_helper(
                    "checker",
                    &checker.label,
                    said.ending,
                    said.stderr,
                ))
            }
            (None, Some(answer)) if settings.needs_answers() => {
                let output = fs::read(&self.output).context("cannot read the output")?;
                Some(Decision::by_comparing(settings.comparer, answer, &output))
            }
            _ => None,
        })
    }

    /// With `INPUT OUTPUT ANSWER`, as testlib's programs take them.
    fn launch(&self, helper: &Helper) -> Result<Launch> {
        let answer = self
            .worker
            .write("answer", self.test.answer.as_deref().unwrap_or_default())?;
        Ok(helper
            .launch(CHECKER_TIME)
            .args([&self.input, &self.output, &answer]))
    }
}
