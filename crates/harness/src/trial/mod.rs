//! Runs one solution on one input and gives the verdict. Every command judges through here.

mod evidence;
mod ruling;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::build::{Builder, Overflow, Solution};
use crate::process::{Ending, Job, Launch, Limits, Outcome, Role, Streams, Usage, Worker};
use crate::verdict::{Halt, Verdict};
use crate::workspace::{Problem, Program};
use ruling::Ruling;

pub(crate) use evidence::{Detail, Difference, Evidence, Excerpt, Neighbourhood};

/// How long a checker may take, and an interactor once the solution has ended.
const REFEREE_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Test {
    pub(crate) input: Vec<u8>,
    /// `None` where nobody knows it. Then only the limits, and an interactor, judge the run.
    pub(crate) answer: Option<Vec<u8>>,
}

pub(crate) struct Trial {
    pub(crate) verdict: Verdict,
    pub(crate) message: Option<String>,
    pub(crate) usage: Usage,
    pub(crate) evidence: Option<Box<Evidence>>,
    /// The run with overflow checks ran out of time, and this one had none.
    pub(crate) overflow_unchecked: bool,
}

impl From<Halt> for Trial {
    fn from(halt: Halt) -> Self {
        Self {
            verdict: halt.verdict(),
            message: Some(halt.message().to_owned()),
            usage: Usage::default(),
            evidence: None,
            overflow_unchecked: false,
        }
    }
}

/// A checker or an interactor, ready to run.
struct Referee {
    path: PathBuf,
    label: String,
}

/// A problem with everything built that judging it needs.
pub(crate) struct Rig {
    pub(crate) problem: Problem,
    pub(crate) limits: Limits,
    pub(crate) solution: Solution,
    overflow: Overflow,
    checker: Option<Referee>,
    interactor: Option<Referee>,
}

/// The scratch files of one trial.
struct Files {
    input: PathBuf,
    output: PathBuf,
    stderr: PathBuf,
    interactor_stderr: PathBuf,
}

impl Rig {
    /// Builds the solution as `overflow` says, unless the problem turns the checks off.
    pub(crate) fn build(
        builder: &Builder,
        worker: &mut Worker,
        problem: Problem,
        overflow: Overflow,
    ) -> Result<Self, Halt> {
        let (settings, site) = (&problem.settings, problem.name.site());
        let overflow = if settings.overflow_checks {
            overflow
        } else {
            Overflow::Wrapping
        };
        let mut referee = |program: &Option<Program>| -> Result<_> {
            let Some(program) = program else {
                return Ok(None);
            };
            let path = builder.program(worker, program)?;
            Ok(Some(Referee {
                path,
                label: program.0.display().to_string(),
            }))
        };
        Ok(Self {
            checker: referee(&settings.checker)?,
            interactor: referee(&settings.interactor)?,
            solution: builder.solution(worker, &problem.source, site, overflow)?,
            overflow,
            limits: Limits {
                cpu: Duration::from_millis(settings.time_limit_ms),
                memory_kib: 1024 * settings.memory_limit_mb,
                stack_kib: 1024 * site.stack_mib.unwrap_or(settings.memory_limit_mb),
            },
            problem,
        })
    }

    pub(crate) fn judge(&self, worker: &mut Worker, test: &Test, detail: Detail) -> Trial {
        self.judge_other(worker, &self.solution, test, detail)
    }

    /// Whether a pass on this test says that the output is right, and not just within limits.
    pub(crate) fn judges_output(&self, test: &Test) -> bool {
        test.answer.is_some() || self.interactor.is_some()
    }

    /// Judges the solution as the site's own flags build it.
    pub(crate) fn judge_as_site(
        &self,
        builder: &Builder,
        worker: &mut Worker,
        test: &Test,
        detail: Detail,
    ) -> Trial {
        let problem = &self.problem;
        match builder.solution(
            worker,
            &problem.source,
            problem.name.site(),
            Overflow::Wrapping,
        ) {
            Ok(solution) => self.judge_other(worker, &solution, test, detail),
            Err(halt) => halt.into(),
        }
    }

    /// The second run that a `TLE` gets: with the site's own flags, and nothing else running.
    pub(crate) fn confirm(
        &self,
        builder: &Builder,
        alone: &mut Worker,
        test: &Test,
        detail: Detail,
    ) -> Trial {
        Trial {
            overflow_unchecked: self.overflow == Overflow::Checked,
            ..self.judge_as_site(builder, alone, test, detail)
        }
    }

    /// Judges any solution by this problem's rules.
    pub(crate) fn judge_other(
        &self,
        worker: &mut Worker,
        solution: &Solution,
        test: &Test,
        detail: Detail,
    ) -> Trial {
        let trial = self.try_judge(worker, solution, test, detail);
        trial.unwrap_or_else(|error| Halt::from(error).into())
    }

    fn try_judge(
        &self,
        worker: &mut Worker,
        solution: &Solution,
        test: &Test,
        detail: Detail,
    ) -> Result<Trial> {
        let files = Files {
            input: worker.write("input", &test.input)?,
            output: worker.write("output", b"")?,
            stderr: worker.write("stderr", b"")?,
            interactor_stderr: worker.write("interactor.err", b"")?,
        };
        let outcome = self.run(worker, solution, test, &files)?;
        let Ruling {
            verdict,
            mut message,
            difference,
        } = self.rule(worker, test, &files, &outcome)?;

        let mut evidence = None;
        if verdict != Verdict::Accepted || detail == Detail::Whole {
            let (stderr, panic) = Excerpt::of_stderr(&files.stderr, detail, &solution.label)?;
            if let (Verdict::RuntimeError, Some(panic)) = (verdict, panic) {
                message = Some(format!("{panic} ({})", outcome.ending));
            }
            // Where the interactor gave the verdict, its stderr is the message already.
            let was_overruled = verdict.is_limit() || verdict == Verdict::RuntimeError;
            let interactor = (self.interactor.is_some() && was_overruled)
                .then(|| Excerpt::tail(&files.interactor_stderr, detail));
            let output = self
                .interactor
                .is_none()
                .then(|| Excerpt::head(&files.output, detail));
            evidence = Some(Box::new(Evidence {
                detail,
                input: Excerpt::head(&files.input, detail)?,
                output: output.transpose()?,
                stderr,
                interactor: interactor.transpose()?,
                difference,
            }));
        }
        Ok(Trial {
            verdict,
            message,
            usage: outcome.usage,
            evidence,
            overflow_unchecked: false,
        })
    }

    fn run(
        &self,
        worker: &mut Worker,
        solution: &Solution,
        test: &Test,
        files: &Files,
    ) -> Result<Outcome> {
        let folder = worker.empty_folder("cwd")?;
        let streams = match &self.interactor {
            None => Streams::Files {
                stdin: files.input.clone(),
                stdout: files.output.clone(),
            },
            Some(interactor) => Streams::Joined(Launch {
                program: interactor.path.clone(),
                args: referee_args(worker, test, files)?,
                folder: folder.clone(),
                stderr: files.interactor_stderr.clone(),
                role: Role::Tool(REFEREE_TIME),
            }),
        };
        let launch = Launch {
            program: solution.binary.clone(),
            args: Vec::new(),
            folder,
            stderr: files.stderr.clone(),
            role: Role::Solution(self.limits),
        };
        worker.run(&Job { launch, streams })
    }

    fn rule(
        &self,
        worker: &mut Worker,
        test: &Test,
        files: &Files,
        outcome: &Outcome,
    ) -> Result<Ruling> {
        if let Ending::Over(limit) = outcome.ending {
            let printed = fs::metadata(&files.output)?.len();
            let answer = test
                .answer
                .as_deref()
                .filter(|answer| !answer.is_empty() || self.problem.settings.needs_answers());
            return Ok(Ruling::over(
                limit,
                self.limits,
                outcome.usage,
                printed,
                answer,
            ));
        }
        let crashed = outcome.ending != Ending::Exit(0);
        let mut ruling = Ruling::ACCEPTED;
        if let (Some(interactor), Some(said)) = (&self.interactor, outcome.interactor)
            && (said.unprompted || !crashed)
        {
            let message = Worker::read_message(&files.interactor_stderr)?;
            ruling = Ruling::by_referee("interactor", &interactor.label, said.ending, message);
        }
        if ruling.verdict != Verdict::Accepted {
            return Ok(ruling);
        }
        if crashed {
            return Ok(Ruling::crashed(outcome.ending));
        }
        match (&self.checker, &test.answer) {
            (Some(checker), _) if self.judges_output(test) => {
                let (args, folder) = (
                    referee_args(worker, test, files)?,
                    worker.empty_folder("cwd")?,
                );
                let said = worker.capture(&checker.path, args, &folder, b"", REFEREE_TIME)?;
                Ok(Ruling::by_referee(
                    "checker",
                    &checker.label,
                    said.ending,
                    said.stderr,
                ))
            }
            (None, Some(answer)) if self.interactor.is_none() => {
                let output = fs::read(&files.output).context("cannot read the output")?;
                Ok(Ruling::by_comparing(
                    self.problem.settings.comparer,
                    answer,
                    &output,
                ))
            }
            _ => Ok(ruling),
        }
    }
}

/// `INPUT OUTPUT ANSWER`, as testlib's programs take them.
fn referee_args(worker: &Worker, test: &Test, files: &Files) -> Result<Vec<std::ffi::OsString>> {
    let answer = worker.write("answer", test.answer.as_deref().unwrap_or_default())?;
    Ok(vec![
        files.input.clone().into(),
        files.output.clone().into(),
        answer.into(),
    ])
}
