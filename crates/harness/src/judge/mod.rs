//! Runs one solution on one input and gives the verdict. Every command judges through here.

mod compare;
mod decision;
mod evidence;
mod hint;
mod output;
mod panic;
mod result;
mod run;
mod second_run;

use std::sync::OnceLock;
use std::time::Duration;

use crate::compile::{Build, Builder, Solution};
use crate::model::{NotRun, Test};
use crate::process::{Launch, Limits, LiveRun, Worker};
use crate::workspace::{Judging, OverflowRule, Problem};
use decision::Decision;
use run::Run;

pub(crate) use compare::{mismatch, trimmed};
pub(crate) use evidence::{Detail, Difference, Evidence, Excerpt, Neighbourhood};
pub(crate) use hint::Hint;
pub(crate) use output::judge_output;
pub(crate) use result::{TestResult, Warning};

/// An unoptimised build gets this many times the limits, and room to print a backtrace.
const DEBUG_LEEWAY: u64 = 10;
const BACKTRACE_KIB: u64 = 128 * 1024;

/// A problem with everything built that judging it needs.
pub(crate) struct BuiltProblem<'a> {
    pub(crate) problem: Problem,
    /// The problem's own, or its oracle's.
    pub(crate) judging: Judging,
    pub(crate) limits: Limits,
    pub(crate) solution: Solution,
    pub(crate) builder: &'a Builder,
    build: Build,
    /// The overflows of the stored cases that pass.
    harmless_overflows: OnceLock<Vec<panic::Panic>>,
}

impl<'a> BuiltProblem<'a> {
    /// Builds the solution as `build` says, but without checks where the problem turns them off.
    pub(crate) fn build(
        builder: &'a Builder,
        worker: &mut Worker,
        problem: Problem,
        judging: Judging,
        build: Build,
    ) -> Result<Self, NotRun> {
        let Problem { settings, site, .. } = &problem;
        let build = match (build, settings.overflow) {
            (Build::Checked, OverflowRule::Unchecked) if site.lto => Build::Unchecked,
            (Build::Checked, OverflowRule::Unchecked) => Build::Site,
            _ => build,
        };
        let (leeway, backtrace_kib) = match build {
            Build::Debug => (DEBUG_LEEWAY, BACKTRACE_KIB),
            _ => (1, 0),
        };
        for program in judging.programs() {
            builder.prepare(worker, &program.into())?;
        }
        Ok(Self {
            solution: builder.solution(worker, &problem.source, site, build)?,
            limits: Limits {
                cpu: Duration::from_millis(leeway * settings.time_limit_ms),
                memory_kib: leeway * 1024 * settings.memory_limit_mb + backtrace_kib,
                extra_memory_kib: 1024 * settings.extra_memory_mb.unwrap_or(site.extra_memory_mb),
                stack_kib: leeway * 1024 * site.stack_mb.unwrap_or(settings.memory_limit_mb),
                output_mib: Limits::USUAL_OUTPUT_MIB,
            },
            harmless_overflows: OnceLock::new(),
            builder,
            build,
            judging,
            problem,
        })
    }

    /// Judges the solution, beside other work. If it `ran_out_of_time`, it is owed a
    /// [`Self::second_run`] alone.
    pub(crate) fn judge(&self, worker: &mut Worker, test: &Test, detail: Detail) -> TestResult {
        let first = self.run(worker, &self.solution, test, detail);
        self.settle(worker, first, test, detail)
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
            Some(live) => Run::set_up(self, worker, test, [&live.stdout, &live.stderr])
                .and_then(|run| run.conclude(&self.solution, &live.outcome, Detail::Whole))
                .unwrap_or_else(|error| NotRun::from(error).into()),
        };
        match first.ran_out_of_time && self.build != Build::Debug {
            true => self.second_run(worker, first, test, Detail::Whole),
            false => self.settle(worker, first, test, Detail::Whole),
        }
    }

    pub(crate) fn launch(&self, solution: &Solution, limits: Limits) -> Launch {
        let backtrace = (self.build == Build::Debug).then_some(("RUST_BACKTRACE", "1"));
        Launch::solution(&solution.binary, limits)
            .envs(&self.problem.site.env)
            .envs(backtrace)
    }

    /// Runs any solution once, by this problem's rules.
    pub(crate) fn run(
        &self,
        worker: &mut Worker,
        solution: &Solution,
        test: &Test,
        detail: Detail,
    ) -> TestResult {
        Run::set_up(self, worker, test, [b"", b""])
            .and_then(|run| run.judge(solution, detail))
            .unwrap_or_else(|error| NotRun::from(error).into())
    }
}
