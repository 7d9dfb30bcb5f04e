//! Runs one solution on one input and gives the verdict. Every command judges through here.
//!
//! The checked build finds bugs, and the site's build decides: a failure that the overflow checks
//! may have caused is run again without them.

mod compare;
mod decision;
mod evidence;
mod result;
mod run;

use std::time::Duration;

use anyhow::Result;

use crate::compile::{Build, Builder, Helper, Purpose, Solution};
use crate::model::{NotRun, Test, Verdict};
use crate::process::{Launch, Limits, LiveRun, Worker};
use crate::workspace::{OverflowRule, Problem, Program};
use result::Doubt;
use run::Run;

pub(crate) use compare::mismatch;
pub(crate) use evidence::{Detail, Difference, Evidence, Excerpt, Neighbourhood};
pub(crate) use result::TestResult;

/// An unoptimised build gets this many times the limits, and room to print a backtrace.
const DEBUG_LEEWAY: u64 = 10;
const BACKTRACE_KIB: u64 = 128 * 1024;

/// A problem with everything built that judging it needs.
pub(crate) struct BuiltProblem<'a> {
    pub(crate) problem: Problem,
    pub(crate) limits: Limits,
    pub(crate) solution: Solution,
    builder: &'a Builder,
    build: Build,
    checker: Option<Helper>,
    interactor: Option<Helper>,
}

impl<'a> BuiltProblem<'a> {
    /// Builds the solution as `build` says, but without checks where the problem turns them off.
    pub(crate) fn build(
        builder: &'a Builder,
        worker: &mut Worker,
        problem: Problem,
        build: Build,
    ) -> Result<Self, NotRun> {
        let (settings, site) = (&problem.settings, &problem.site);
        let build = match (build, settings.overflow) {
            (Build::Checked, OverflowRule::Unchecked) if site.lto => Build::Unchecked,
            (Build::Checked, OverflowRule::Unchecked) => Build::Site,
            _ => build,
        };
        let leeway = if build == Build::Debug {
            DEBUG_LEEWAY
        } else {
            1
        };
        let mut helper = |program: &Option<Program>| {
            program
                .as_ref()
                .map(|program| builder.helper(worker, program, Purpose::Light))
                .transpose()
        };
        Ok(Self {
            checker: helper(&settings.checker)?,
            interactor: helper(&settings.interactor)?,
            solution: builder.solution(worker, &problem.source, site, build)?,
            limits: Limits {
                cpu: Duration::from_millis(leeway * settings.time_limit_ms),
                memory_kib: leeway * 1024 * settings.memory_limit_mb
                    + if build == Build::Debug {
                        BACKTRACE_KIB
                    } else {
                        0
                    },
                extra_memory_kib: 1024 * settings.extra_memory_mb.unwrap_or(site.extra_memory_mb),
                stack_kib: leeway * 1024 * site.stack_mb.unwrap_or(settings.memory_limit_mb),
            },
            builder,
            build,
            problem,
        })
    }

    /// Judges the solution, beside other work. If it `ran_out_of_time`, it is owed a
    /// [`Self::second_run`] alone.
    pub(crate) fn judge(&self, worker: &mut Worker, test: &Test, detail: Detail) -> TestResult {
        let first = self.run(worker, &self.solution, test, detail);
        self.clear_if_harmless(worker, first, test, detail)
    }

    fn clear_if_harmless(
        &self,
        worker: &mut Worker,
        first: TestResult,
        test: &Test,
        detail: Detail,
    ) -> TestResult {
        let may_be_cleared = match first.doubt {
            None | Some(Doubt::Time) => false,
            Some(Doubt::Overflow(_)) => {
                self.judges_output(test)
                    && self.problem.settings.overflow == OverflowRule::SiteDecides
            }
            Some(Doubt::Memory | Doubt::Stack) => true,
        };
        match may_be_cleared && matches!(self.build, Build::Checked | Build::Unchecked) {
            true => self.second_run(worker, first, test, detail),
            false => first,
        }
    }

    /// Judges the solution while nothing else runs. `live` is its first run, if that has been made.
    pub(crate) fn judge_alone(
        &self,
        worker: &mut Worker,
        test: &Test,
        live: Option<&LiveRun>,
    ) -> TestResult {
        let first = match live {
            None => self.run(worker, &self.solution, test, Detail::Whole),
            Some(LiveRun {
                outcome,
                stdout,
                stderr,
                ..
            }) => {
                let result = Run::set_up(self, worker, test, [stdout, stderr])
                    .and_then(|run| run.conclude(&self.solution, outcome, Detail::Whole));
                result.unwrap_or_else(|error| NotRun::from(error).into())
            }
        };
        match first.doubt {
            Some(Doubt::Time) if self.build != Build::Debug => {
                self.second_run(worker, first, test, Detail::Whole)
            }
            _ => self.clear_if_harmless(worker, first, test, Detail::Whole),
        }
    }

    pub(crate) fn launch(&self, solution: &Solution) -> Launch {
        let backtrace = (self.build == Build::Debug).then_some(("RUST_BACKTRACE", "1"));
        Launch::solution(&solution.binary, self.limits)
            .envs(&self.problem.site.env)
            .envs(backtrace)
    }

    /// Lets the site's own build decide on a failure.
    pub(crate) fn second_run(
        &self,
        worker: &mut Worker,
        first: TestResult,
        test: &Test,
        detail: Detail,
    ) -> TestResult {
        let second = match self.builder.solution(
            worker,
            &self.problem.source,
            &self.problem.site,
            Build::Site,
        ) {
            Ok(solution) => self.run(worker, &solution, test, detail),
            Err(not_run) => not_run.into(),
        };
        match (second.verdict, &first.doubt) {
            (Verdict::Accepted, _) => TestResult {
                doubt: first.doubt.filter(|_| self.build == Build::Checked),
                ..second
            },
            (Verdict::Error, _) => second,
            // The overflow's line says more than whatever came of it.
            (_, Some(Doubt::Overflow(_))) => TestResult {
                ran_out_of_time: second.ran_out_of_time,
                ..first
            },
            _ => second,
        }
    }

    pub(crate) fn do_without_interactor(&mut self) {
        self.interactor = None;
    }

    /// Whether a pass on this test says that the output is right, and not just within limits.
    pub(crate) fn judges_output(&self, test: &Test) -> bool {
        test.answer.is_some() || self.interactor.is_some()
    }

    /// Runs any solution once, by this problem's rules.
    pub(crate) fn run(
        &self,
        worker: &mut Worker,
        solution: &Solution,
        test: &Test,
        detail: Detail,
    ) -> TestResult {
        let result =
            Run::set_up(self, worker, test, [b"", b""]).and_then(|run| run.judge(solution, detail));
        result.unwrap_or_else(|error| NotRun::from(error).into())
    }

    /// Why the checker or the comparer would not accept this output, if it would not.
    pub(crate) fn objection(
        &self,
        worker: &mut Worker,
        test: &Test,
        output: &[u8],
    ) -> Result<Option<String>> {
        let decision = Run::set_up(self, worker, test, [output, b""])?.decide_on_output()?;
        Ok(decision.and_then(|decision| {
            decision
                .message
                .filter(|_| decision.verdict != Verdict::Accepted)
        }))
    }
}
