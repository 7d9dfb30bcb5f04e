//! `judge check`: runs the stored cases.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};

use super::{Invocation, conclude};
use crate::judge::{Detail, Hint};
use crate::model::{CaseName, Name, Status};
use crate::ops::check::{CheckPlan, ProblemResult, check};
use crate::report;
use crate::scaffold;
use crate::term;
use crate::workspace::{Cases, Shard, Workspace, layout};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problems to check [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Run only this case, and show its whole input, output and stderr
    #[arg(long, value_name = "NAME", allow_negative_numbers = true)]
    case: Option<CaseName>,
    /// What the key `r` of `watch` runs: every case, shown as under --case
    #[arg(long, hide = true)]
    whole: bool,
    /// For `watch`: it is no error if every problem is skipped
    #[arg(long, hide = true)]
    may_skip: bool,
    /// What the key `a` of `watch` runs: put the keys that the report would hint at into problem.toml
    #[arg(long, hide = true)]
    apply_hints: bool,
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
    let mut selection = workspace.select(&args.problems)?;
    let has_case = |name: &Name, case| Cases::of(workspace, name).has(case);
    if let Some(case) = &args.case {
        ensure!(
            selection.names.iter().any(|name| has_case(name, case)),
            "no case is called `{case}`; give the name of a .in file in testcases/"
        );
    }
    if let Some(shard) = args.shard {
        selection.names = shard.take(selection.names);
    }
    if let Some(case) = &args.case {
        selection.names.retain(|name| has_case(name, case));
    }

    let session = &mut invocation.session(args.jobs)?;
    let detail = if args.case.is_some() || args.whole {
        Detail::Window
    } else {
        Detail::Screen
    };
    let plan = CheckPlan {
        workspace,
        detail,
        only: args.case.as_ref(),
    };
    let results = check(session, &plan, &selection, report::check::early_failures);

    if args.apply_hints {
        for result in &results {
            apply_hints(workspace, result)?;
        }
        return Ok(Status::Passed);
    }
    report::check::warnings(&results);
    if let ([result], Detail::Screen) = (&results[..], detail) {
        report::check::note_debug_output(result);
    }
    // Another shard may hold all that can run, so a shard passes with nothing.
    let idle = (args.may_skip || args.shard.is_some()).then_some(Status::Passed);
    let statuses = results.iter().filter_map(ProblemResult::status).chain(idle);
    let (status, message) = conclude(statuses, selection.mistake);
    if args.json {
        report::check::json(&results, message);
    } else {
        term::out(&report::check::text(&results, &invocation.again()));
    }
    Ok(status)
}

fn apply_hints(workspace: &Workspace, result: &ProblemResult) -> Result<()> {
    let results = result.cases().iter().map(|case| &case.result);
    let failures = results.filter(|result| result.verdict.is_failure());
    let keys = Hint::keys(failures.filter_map(|result| result.difference()?.hint));
    let file = layout::settings(&result.name);
    match scaffold::set_keys(workspace, &result.name, keys)?.trim() {
        "" => term::note("the report has no hint at a tolerance, at capitals or at spacing"),
        lines => term::note(&format!("{file} now has {lines}")),
    }
    Ok(())
}
