//! Runs one solution on one input and gives the verdict. Every command judges through here.

mod compare;
mod decision;
mod evidence;
mod run;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::compile::{Builder, Overflow, Solution};
use crate::model::{NotRun, Test, Verdict};
use crate::process::{Limits, Usage, Worker};
use crate::workspace::{Problem, Program};
use run::Run;

pub(crate) use compare::mismatch;
pub(crate) use evidence::{Detail, Difference, Evidence, Excerpt, Neighbourhood};

/// A pass that used more than this share of a limit gets a warning.
const CLOSE_CALL: f64 = 0.8;

pub(crate) struct TestResult {
    pub(crate) verdict: Verdict,
    pub(crate) message: Option<String>,
    pub(crate) usage: Usage,
    pub(crate) evidence: Option<Box<Evidence>>,
    /// The run with overflow checks ran out of time, and this one had none.
    pub(crate) overflow_unchecked: bool,
}

impl TestResult {
    /// Why the site might not repeat this pass. Each is a sentence without its subject.
    pub(crate) fn warnings(&self, limits: Limits) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.verdict != Verdict::Accepted {
            return warnings;
        }
        if self.overflow_unchecked {
            warnings.push("met the time limit only on a second run, with the site's flags, so overflow went unchecked".into());
        }
        for (limit, share) in ["time", "memory"]
            .into_iter()
            .zip(limits.shares(self.usage))
        {
            if share > CLOSE_CALL {
                warnings.push(format!("used {:.0}% of the {limit} limit", 100.0 * share));
            }
        }
        warnings
    }
}

impl From<NotRun> for TestResult {
    fn from(not_run: NotRun) -> Self {
        Self {
            verdict: not_run.verdict(),
            message: Some(not_run.message().to_owned()),
            usage: Usage::default(),
            evidence: None,
            overflow_unchecked: false,
        }
    }
}

/// A checker or an interactor, ready to run.
struct Helper {
    path: PathBuf,
    label: String,
}

/// A problem with everything built that judging it needs.
pub(crate) struct BuiltProblem {
    pub(crate) problem: Problem,
    pub(crate) limits: Limits,
    pub(crate) solution: Solution,
    overflow: Overflow,
    checker: Option<Helper>,
    interactor: Option<Helper>,
}

impl BuiltProblem {
    /// Builds the solution as `overflow` says, unless the problem turns the checks off.
    pub(crate) fn build(
        builder: &Builder,
        worker: &mut Worker,
        problem: Problem,
        overflow: Overflow,
    ) -> Result<Self, NotRun> {
        let (settings, site) = (&problem.settings, &problem.site);
        let overflow = if settings.overflow_checks {
            overflow
        } else {
            Overflow::Wrapping
        };
        let mut helper = |program: &Option<Program>| -> Result<_> {
            let Some(program) = program else {
                return Ok(None);
            };
            let path = builder.program(worker, program)?;
            Ok(Some(Helper {
                path,
                label: program.0.display().to_string(),
            }))
        };
        Ok(Self {
            checker: helper(&settings.checker)?,
            interactor: helper(&settings.interactor)?,
            solution: builder.solution(worker, &problem.source, site, overflow)?,
            overflow,
            limits: Limits {
                cpu: Duration::from_millis(settings.time_limit_ms),
                memory_kib: 1024 * settings.memory_limit_mb,
                stack_kib: 1024 * site.stack_mb.unwrap_or(settings.memory_limit_mb),
            },
            problem,
        })
    }

    pub(crate) fn judge(&self, worker: &mut Worker, test: &Test, detail: Detail) -> TestResult {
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
    ) -> TestResult {
        let problem = &self.problem;
        match builder.solution(worker, &problem.source, &problem.site, Overflow::Wrapping) {
            Ok(solution) => self.judge_other(worker, &solution, test, detail),
            Err(not_run) => not_run.into(),
        }
    }

    /// The second run that a `TLE` gets: with the site's own flags, and nothing else running.
    pub(crate) fn confirm(
        &self,
        builder: &Builder,
        alone: &mut Worker,
        test: &Test,
        detail: Detail,
    ) -> TestResult {
        TestResult {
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
    ) -> TestResult {
        let result = Run::set_up(self, worker, test).and_then(|run| run.judge(solution, detail));
        result.unwrap_or_else(|error| NotRun::from(error).into())
    }
}
