//! `judge bench`: time and memory on the worst cases.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{Invocation, conclude};
use crate::model::{Source, Status};
use crate::ops::bench::{ProblemResult, bench};
use crate::report;
use crate::text;
use crate::workspace::MAX_SOURCE_MIB;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problems to time [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Time another solution of the same problem beside it
    #[arg(long, value_name = "FILE.rs")]
    against: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let selection = workspace.select(&args.problems)?;
    let read_rival = |path: PathBuf| -> Result<Source> {
        ensure!(
            selection.names.len() == 1,
            "--against compares two solutions of one problem; name that problem"
        );
        let label = path.display().to_string();
        let bytes = text::read_argument(&path, MAX_SOURCE_MIB)
            .with_context(|| format!("cannot read {label}"))?;
        Ok(Source { label, bytes })
    };
    let rival = args.against.map(read_rival).transpose()?;

    let mut session = invocation.session(None)?;
    let mut results = Vec::new();
    for name in &selection.names {
        let wanted = selection.wanted(name);
        let result = bench(workspace, &mut session, name, wanted, rival.as_ref());
        if !args.json {
            report::bench::text(&result, &invocation.again());
        }
        results.push(result);
    }
    let statuses = results.iter().filter_map(ProblemResult::status);
    let (status, message) = conclude(statuses, selection.mistake);
    if args.json {
        report::bench::json(&results, message);
    }
    Ok(status)
}
