//! `judge stress`: compares a solution with its oracle, then runs the worst cases.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::{Invocation, conclude};
use crate::model::{Name, Status};
use crate::process;
use crate::report;
use crate::stress::{Options, ProblemResult, stress};
use crate::workspace::Cases;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problems to stress [default: all that have an oracle]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Repeat the run that had this seed [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many random inputs each problem gets
    #[arg(long, value_name = "N", default_value = "1000")]
    inputs: NonZeroUsize,
    /// Give a problem that passes and has no cases three small ones, for `judge check`
    #[arg(long)]
    keep: bool,
    /// Take only the problems that have no case, so that a long run goes on where it stopped
    #[arg(long)]
    without_cases: bool,
    /// For `watch`: a failure is shown only once it is small
    #[arg(long, hide = true)]
    in_watch: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let mut selection = workspace.select(&args.problems)?;
    let has_cases = |name: &Name| {
        Cases::of(workspace, name)
            .names()
            .is_ok_and(|cases| !cases.is_empty())
    };
    selection
        .names
        .retain(|name| !(args.without_cases && has_cases(name)));
    let options = Options {
        seed: args.seed.unwrap_or_else(|| fastrand::u32(..).into()),
        inputs: args.inputs.get(),
        keeps_cases: args.keep,
    };
    let mut session = invocation.session(None)?;
    process::catch_interrupts()?;
    let report =
        report::stress::Report::new(options, &selection.names, invocation.again(), args.json);

    let mut results = Vec::new();
    for name in &selection.names {
        if process::is_interrupted() {
            break;
        }
        let result = stress(
            workspace,
            &mut session,
            name,
            selection.wanted(name),
            options,
            |title, result| {
                if !args.in_watch {
                    report::stress::first_failure(title, result)
                }
            },
        );
        report.problem(&result);
        results.push(result);
    }
    let statuses = results.iter().filter_map(ProblemResult::status);
    let (status, message) = match process::is_interrupted() {
        true => (Status::Interrupted, Some("interrupted".into())),
        false => conclude(statuses, selection.mistake),
    };
    report.end(&results, message);
    Ok(status)
}
