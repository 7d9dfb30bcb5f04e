//! `judge check`: runs the stored cases.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;

use anyhow::{Result, ensure};

use super::{Invocation, conclude};
use crate::bundle;
use crate::judge::{Detail, Hint};
use crate::model::{CaseName, Name, Status, Verdict};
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
    /// For `watch`: it is no error if every problem is skipped, and the key `a` is offered
    #[arg(long, hide = true)]
    in_watch: bool,
    /// What the key `a` of `watch` runs: bundle the library, or put the keys that the report would hint at into problem.toml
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
    let is_watched = selection.names.len() == 1
        && !args.apply_hints
        && (args.in_watch || io::stderr().is_terminal());
    let plan = CheckPlan {
        workspace,
        detail,
        only: args.case.as_ref(),
        early: is_watched.then_some(report::check::early_failure),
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
    let idle = (args.in_watch || args.shard.is_some()).then_some(Status::Passed);
    let statuses = results.iter().filter_map(ProblemResult::status).chain(idle);
    let (status, message) = conclude(statuses, selection.mistake);
    if args.json {
        report::check::json(&results, message);
    } else {
        term::out(&report::check::text(&results, &invocation.again()));
    }
    if let [result] = &results[..]
        && result.verdict() == Verdict::WrongAnswer
        && hints(result).next().is_none()
        && workspace.may_have_many_answers(&result.name)
    {
        term::note(&format!(
            "if several answers are right, set `many_answers = true` in {}; its page was not read",
            layout::settings(&result.name)
        ));
    }
    if let Some(last) = results
        .last()
        .filter(|_| args.in_watch && io::stdout().is_terminal())
    {
        if is_bundle_due(workspace, last) {
            report::watch::offer("runs `judge bundle`");
        } else if hints(last).any(|hint| !matches!(hint, Hint::Remark(_))) {
            report::watch::offer("puts the hint into problem.toml");
        }
    }
    Ok(status)
}

fn hints(result: &ProblemResult) -> impl Iterator<Item = Hint> {
    let results = result.cases().iter().map(|case| &case.result);
    let failures = results.filter(|result| result.verdict.is_failure());
    failures.filter_map(|result| result.difference()?.hint)
}

/// A library that has changed is no reason to touch a solution that compiles.
fn is_bundle_due(workspace: &Workspace, result: &ProblemResult) -> bool {
    let site = workspace.site(&result.name);
    let sources = bundle::sources(workspace, &result.name).unwrap_or_default();
    let compiles = usize::from(result.verdict() != Verdict::CompileError);
    let mut sources = sources.iter().skip(compiles);
    sources.any(|source| bundle::is_due(workspace, source, &site))
}

fn apply_hints(workspace: &Workspace, result: &ProblemResult) -> Result<()> {
    if is_bundle_due(workspace, result) {
        return super::bundle::write(workspace, &result.name).map(drop);
    }
    let keys = Hint::keys(hints(result));
    let file = layout::settings(&result.name);
    match scaffold::set_keys(workspace, &result.name, keys)?.trim() {
        "" => term::note("the report has no hint at a tolerance, at capitals or at spacing"),
        lines => term::note(&format!("{file} now has {lines}")),
    }
    Ok(())
}
