//! `judge check`: runs the stored cases.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};

use super::{Invocation, Session, conclude};
use crate::build::{Builder, Overflow};
use crate::process::{Pool, Worker};
use crate::report::check::{CaseResult, ProblemResult};
use crate::report::{self, Progress};
use crate::trial::{Detail, Rig, Test, Trial};
use crate::verdict::{Halt, Status, Verdict};
use crate::workspace::{Case, CaseName, Cases, Name, Problem, Shard};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problems to check [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Run only this case, and show its whole input, output and stderr
    #[arg(long, value_name = "NAME", allow_negative_numbers = true)]
    case: Option<CaseName>,
    /// Builds and cases to run at once [default: one for each core]
    #[arg(short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Take every Nth problem, from the Kth on
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let selection = workspace.select(&args.problems)?;
    let mut names = selection.names;
    let has_case = |name: &Name| {
        args.case
            .as_ref()
            .is_none_or(|case| Cases::of(workspace, name).has(case))
    };
    if let Some(case) = &args.case {
        ensure!(
            names.iter().any(has_case),
            "no case is called `{case}`; give the name of a .in file in testcases/"
        );
    }
    if let Some(shard) = args.shard {
        names = shard.take(names);
    }
    names.retain(has_case);

    let Session { pool, builder } = &mut invocation.session(args.jobs)?;
    let load =
        |_: &mut Worker, name: &Name| Problem::load_to_run(workspace, name, selection.wanted);
    let results = check(pool, builder, &names, load, args.case.as_ref());

    report::check::warnings(&results);
    // Another shard may hold all that can run, so this one passes with nothing.
    let idle_shard = args.shard.map(|_| Verdict::Accepted);
    let verdicts = results.iter().map(ProblemResult::verdict).chain(idle_shard);
    let (status, message) = conclude(verdicts, selection.mistake);
    if args.json {
        report::check::json(&results, message);
    } else {
        report::out(&report::check::text(&results, &invocation.again()));
    }
    Ok(status)
}

/// Builds everything, then runs every case, then confirms time limits with nothing else running.
pub(super) fn check(
    pool: &mut Pool,
    builder: &Builder,
    names: &[Name],
    load: impl Fn(&mut Worker, &Name) -> Result<Problem, Halt> + Sync,
    only: Option<&CaseName>,
) -> Vec<ProblemResult> {
    let detail = if only.is_some() {
        Detail::Whole
    } else {
        Detail::Screen
    };
    let progress = Progress::new("building", names.len());
    let prepare = |worker: &mut Worker, name: &Name| -> Result<(Rig, Vec<Case>), Halt> {
        let problem = load(worker, name)?;
        let mut cases = problem.cases.runnable(&problem.settings)?;
        cases.retain(|case| only.is_none_or(|only| case.name == *only));
        if cases.is_empty() {
            return Err(Halt::Error(
                "the case's files are named in other capitals; give its exact name".into(),
            ));
        }
        Ok((
            Rig::build(builder, worker, problem, Overflow::Checked)?,
            cases,
        ))
    };
    let prepared = pool.map(names, |worker, name| progress.step(prepare(worker, name)));
    drop(progress);

    let runs = prepared.iter().flatten();
    let runs: Vec<(&Rig, &Case)> = runs
        .flat_map(|(rig, cases)| cases.iter().map(move |case| (rig, case)))
        .collect();
    let progress = Progress::new("running", runs.len());
    let trials = pool.map(&runs, |worker, &(rig, case)| {
        progress.step(on_case(rig, case, |test| rig.judge(worker, test, detail)))
    });

    let mut trials = trials.into_iter();
    let mut finish = |rig: &Rig, cases: Vec<Case>| {
        let mut confirmed = false;
        let results = cases
            .into_iter()
            .zip(trials.by_ref())
            .map(|(case, mut trial)| {
                if trial.verdict == Verdict::TimeLimit && !confirmed {
                    trial = on_case(rig, &case, |test| {
                        rig.confirm(builder, pool.alone(), test, detail)
                    });
                    confirmed = trial.verdict == Verdict::TimeLimit;
                }
                CaseResult {
                    name: case.name,
                    trial,
                }
            });
        (rig.limits, results.collect())
    };
    let results = names
        .iter()
        .zip(prepared)
        .map(|(name, prepared)| ProblemResult {
            name: name.clone(),
            run: prepared.map(|(rig, cases)| finish(&rig, cases)),
        });
    results.collect()
}

fn on_case(rig: &Rig, case: &Case, judge: impl FnOnce(&Test) -> Trial) -> Trial {
    match rig.problem.cases.read(case) {
        Ok(test) => judge(&test),
        Err(error) => Halt::from(error).into(),
    }
}
