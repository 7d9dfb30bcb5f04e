//! The steps of one trial: run the solution, rule on the run, and gather the evidence.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::ruling::Ruling;
use super::{Detail, Evidence, Excerpt, Rig, Test, Trial};
use crate::build::Solution;
use crate::process::{Ending, Job, Launch, Outcome, Role, Streams, Worker};
use crate::verdict::Verdict;

/// How long a checker may take, and an interactor once the solution has ended.
const REFEREE_TIME: Duration = Duration::from_secs(10);

/// A test, laid out in a worker's scratch files.
pub(super) struct Bout<'a> {
    rig: &'a Rig,
    worker: &'a mut Worker,
    test: &'a Test,
    input: PathBuf,
    output: PathBuf,
    stderr: PathBuf,
    interactor_stderr: PathBuf,
}

impl<'a> Bout<'a> {
    pub(super) fn set_up(rig: &'a Rig, worker: &'a mut Worker, test: &'a Test) -> Result<Self> {
        Ok(Self {
            input: worker.write("input", &test.input)?,
            output: worker.write("output", b"")?,
            stderr: worker.write("stderr", b"")?,
            interactor_stderr: worker.write("interactor.err", b"")?,
            rig,
            worker,
            test,
        })
    }

    pub(super) fn judge(mut self, solution: &Solution, detail: Detail) -> Result<Trial> {
        let outcome = self.run(solution)?;
        let ruling = self.rule(&outcome)?;
        let mut trial = Trial {
            verdict: ruling.verdict,
            message: ruling.message,
            usage: outcome.usage,
            evidence: None,
            overflow_unchecked: false,
        };
        if trial.verdict == Verdict::Accepted && detail == Detail::Screen {
            return Ok(trial);
        }

        let (stderr, panic) = Excerpt::of_stderr(&self.stderr, detail, &solution.label)?;
        let crashed = trial.verdict == Verdict::RuntimeError;
        if let Some(panic) = panic.filter(|_| crashed) {
            trial.message = Some(format!("{panic} ({})", outcome.ending));
        }
        let (mut output, mut interactor) = (None, None);
        if self.rig.interactor.is_none() {
            output = Some(Excerpt::head(&self.output, detail)?);
        } else if crashed || trial.verdict.is_limit() {
            // Otherwise the interactor gave the verdict, and its stderr is the message already.
            interactor = Some(Excerpt::tail(&self.interactor_stderr, detail)?);
        }
        let input = Excerpt::head(&self.input, detail)?;
        trial.evidence = Some(Box::new(Evidence {
            detail,
            input,
            output,
            stderr,
            interactor,
            difference: ruling.difference,
        }));
        Ok(trial)
    }

    fn run(&mut self, solution: &Solution) -> Result<Outcome> {
        let folder = self.worker.empty_folder("cwd")?;
        let streams = match &self.rig.interactor {
            None => Streams::Files {
                stdin: self.input.clone(),
                stdout: self.output.clone(),
            },
            Some(interactor) => Streams::Joined(Launch {
                program: interactor.path.clone(),
                args: self.referee_args()?,
                folder: folder.clone(),
                stderr: self.interactor_stderr.clone(),
                role: Role::Tool(REFEREE_TIME),
            }),
        };
        let launch = Launch {
            program: solution.binary.clone(),
            args: Vec::new(),
            folder,
            stderr: self.stderr.clone(),
            role: Role::Solution(self.rig.limits),
        };
        self.worker.run(&Job { launch, streams })
    }

    /// A limit comes first, then an interactor's rejection, then a crash, then the output.
    fn rule(&mut self, outcome: &Outcome) -> Result<Ruling> {
        let (rig, answer) = (self.rig, self.test.answer.as_deref());
        let settings = &rig.problem.settings;
        if let Ending::Over(limit) = outcome.ending {
            let printed = fs::metadata(&self.output)?.len();
            let answer = answer.filter(|answer| !answer.is_empty() || settings.needs_answers());
            return Ok(Ruling::over(
                limit,
                rig.limits,
                outcome.usage,
                printed,
                answer,
            ));
        }
        let crashed = outcome.ending != Ending::Exit(0);
        let mut ruling = Ruling::ACCEPTED;
        if let (Some(interactor), Some(said)) = (&rig.interactor, outcome.interactor)
            && (said.unprompted || !crashed)
        {
            let message = Worker::read_message(&self.interactor_stderr)?;
            ruling = Ruling::by_referee("interactor", &interactor.label, said.ending, message);
        }
        Ok(match (&rig.checker, answer) {
            _ if ruling.verdict != Verdict::Accepted => ruling,
            _ if crashed => Ruling::crashed(outcome.ending),
            (Some(checker), _) if rig.judges_output(self.test) => {
                let (args, folder) = (self.referee_args()?, self.worker.empty_folder("cwd")?);
                let said = self
                    .worker
                    .capture(&checker.path, args, &folder, b"", REFEREE_TIME)?;
                Ruling::by_referee("checker", &checker.label, said.ending, said.stderr)
            }
            (None, Some(answer)) if settings.needs_answers() => {
                let output = fs::read(&self.output).context("cannot read the output")?;
                Ruling::by_comparing(settings.comparer, answer, &output)
            }
            _ => ruling,
        })
    }

    /// `INPUT OUTPUT ANSWER`, as testlib's programs take them.
    fn referee_args(&self) -> Result<Vec<OsString>> {
        let answer = self.test.answer.as_deref().unwrap_or_default();
        let answer = self.worker.write("answer", answer)?;
        Ok([&self.input, &self.output, &answer]
            .map(OsString::from)
            .into())
    }
}
