//! `judge check`: runs the stored cases.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};

use super::{Invocation, conclude};
use crate::compile::Builder;
use crate::model::{CaseName, Name, Status, Verdict};
use crate::ops::check::{ProblemResult, check};
use crate::process::Worker;
use crate::report;
use crate::term;
use crate::workspace::{Cases, Problem, Shard};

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

    let session = &mut invocation.session(args.jobs)?;
    let load = |_: &Builder, _: &mut Worker, name: &Name| {
        Problem::load_to_run(workspace, name, selection.wanted)
    };
    let results = check(session, &names, load, args.case.as_ref());

    report::check::warnings(&results);
    // Another shard may hold all that can run, so this one passes with nothing.
    let idle_shard = args.shard.map(|_| Verdict::Accepted);
    let verdicts = results.iter().map(ProblemResult::verdict).chain(idle_shard);
    let (status, message) = conclude(verdicts, selection.mistake);
    if args.json {
        report::check::json(&results, message);
    } else {
        term::out(&report::check::text(&results, &invocation.again()));
    }
    Ok(status)
}
