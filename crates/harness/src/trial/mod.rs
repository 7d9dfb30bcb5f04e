//! Runs one solution on one input and gives the verdict. Every command judges through here.

mod bout;
mod evidence;
mod ruling;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::build::{Builder, Overflow, Solution};
use crate::process::{Limits, Usage, Worker};
use crate::verdict::{Halt, Verdict};
use crate::workspace::{Problem, Program};
use bout::Bout;

pub(crate) use evidence::{Detail, Difference, Evidence, Excerpt, Neighbourhood};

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
        let trial = Bout::set_up(self, worker, test).and_then(|bout| bout.judge(solution, detail));
        trial.unwrap_or_else(|error| Halt::from(error).into())
    }
}
