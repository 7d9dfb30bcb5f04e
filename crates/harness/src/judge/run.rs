//! The steps of one run: start the solution, decide the verdict, and gather the evidence.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::decision::Decision;
use super::{BuiltProblem, Detail, Evidence, Excerpt, TestResult};
use crate::compile::Solution;
use crate::model::{Test, Verdict};
use crate::process::{self, Ending, Job, Launch, Outcome, Role, Streams, Worker};

/// How long a checker may take, and an interactor once the solution has ended.
const CHECKER_TIME: Duration = Duration::from_secs(10);

/// A test, laid out in a worker's scratch files.
pub(super) struct Run<'a> {
    built: &'a BuiltProblem,
    worker: &'a mut Worker,
    test: &'a Test,
    input: PathBuf,
    output: PathBuf,
    stderr: PathBuf,
    interactor_stderr: PathBuf,
}

impl<'a> Run<'a> {
    pub(super) fn set_up(
        built: &'a BuiltProblem,
        worker: &'a mut Worker,
        test: &'a Test,
    ) -> Result<Self> {
        Ok(Self {
            input: worker.write("input", &test.input)?,
            output: worker.write("output", b"")?,
            stderr: worker.write("stderr", b"")?,
            interactor_stderr: worker.write("interactor.err", b"")?,
            built,
            worker,
            test,
        })
    }

    pub(super) fn judge(mut self, solution: &Solution, detail: Detail) -> Result<TestResult> {
        let outcome = self.run(solution)?;
        let decision = self.decide(&outcome)?;
        let mut result = TestResult {
            verdict: decision.verdict,
            message: decision.message,
            usage: outcome.usage,
            evidence: None,
            overflow_unchecked: false,
        };
        if result.verdict == Verdict::Accepted && detail == Detail::Screen {
            return Ok(result);
        }

        let (stderr, panic) = Excerpt::of_stderr(&self.stderr, detail, &solution.label)?;
        let crashed = result.verdict == Verdict::RuntimeError;
        if let Some(panic) = panic.filter(|_| crashed) {
            result.message = Some(format!("{panic} ({})", outcome.ending));
        }
        let (mut output, mut interactor) = (None, None);
        if self.built.interactor.is_none() {
            output = Some(Excerpt::head(&self.output, detail)?);
        } else if crashed || result.verdict.is_limit() {
            // Otherwise the interactor gave the verdict, and its stderr is the message already.
            interactor = Some(Excerpt::tail(&self.interactor_stderr, detail)?);
        }
        let input = Excerpt::head(&self.input, detail)?;
        result.evidence = Some(Box::new(Evidence {
            detail,
            input,
            output,
            stderr,
            interactor,
            difference: decision.difference,
        }));
        Ok(result)
    }

    fn run(&mut self, solution: &Solution) -> Result<Outcome> {
        let folder = self.worker.empty_folder("cwd")?;
        let streams = match &self.built.interactor {
            None => Streams::Files {
                stdin: self.input.clone(),
                stdout: self.output.clone(),
            },
            Some(interactor) => Streams::Joined(Launch {
                program: interactor.path.clone(),
                args: self.helper_args()?,
                folder: folder.clone(),
                stderr: self.interactor_stderr.clone(),
                role: Role::Tool(process::helper_time(CHECKER_TIME)),
            }),
        };
        let launch = Launch {
            program: solution.binary.clone(),
            args: Vec::new(),
            folder,
            stderr: self.stderr.clone(),
            role: Role::Solution(self.built.limits),
        };
        self.worker.run(&Job { launch, streams })
    }

    /// A limit comes first, then an interactor's rejection, then a crash, then the output.
    fn decide(&mut self, outcome: &Outcome) -> Result<Decision> {
        let (built, answer) = (self.built, self.test.answer.as_deref());
        let settings = &built.problem.settings;
        if let Ending::Over(limit) = outcome.ending {
            let printed = fs::metadata(&self.output)?.len();
            let answer = answer.filter(|answer| !answer.is_empty() || settings.needs_answers());
            return Ok(Decision::over(
                limit,
                built.limits,
                outcome.usage,
                printed,
                answer,
            ));
        }
        let crashed = outcome.ending != Ending::Exit(0);
        let mut decision = Decision::ACCEPTED;
        if let (Some(interactor), Some(said)) = (&built.interactor, outcome.interactor)
            && (said.unprompted || !crashed)
        {
            let message = Worker::read_message(&self.interactor_stderr)?;
            decision = Decision::by_helper("interactor", &interactor.label, said.ending, message);
        }
        Ok(match (&built.checker, answer) {
            _ if decision.verdict != Verdict::Accepted => decision,
            _ if crashed => Decision::crashed(outcome.ending),
            (Some(checker), _) if built.judges_output(self.test) => {
                let (args, folder) = (self.helper_args()?, self.worker.empty_folder("cwd")?);
                let said = self.worker.capture(
                    &checker.path,
                    args,
                    &folder,
                    b"",
                    process::helper_time(CHECKER_TIME),
                )?;
                Decision::by_helper("checker", &checker.label, said.ending, said.stderr)
            }
            (None, Some(answer)) if settings.needs_answers() => {
                let output = fs::read(&self.output).context("cannot read the output")?;
                Decision::by_comparing(settings.comparer, answer, &output)
            }
            _ => decision,
        })
    }

    /// `INPUT OUTPUT ANSWER`, as testlib's programs take them.
    fn helper_args(&self) -> Result<Vec<OsString>> {
        let answer = self.test.answer.as_deref().unwrap_or_default();
        let answer = self.worker.write("answer", answer)?;
        Ok([&self.input, &self.output, &answer]
            .map(OsString::from)
            .into())
    }
}
