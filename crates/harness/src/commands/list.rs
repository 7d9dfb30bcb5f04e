//! `judge list`: the index of problems.

use anyhow::Result;

use super::Invocation;
use crate::model::Status;
use crate::ops::list::{Entry, entry};
use crate::report;
use crate::term;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only the problems whose name or title holds every word
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Print a Markdown table, for a README
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let mut entries = Vec::new();
    let mut message = None;
    for name in workspace.names()? {
        entries.push(entry(workspace, &name).unwrap_or_else(|error| {
            term::error(&error);
            message.get_or_insert(format!("{error:#}"));
            Entry::unreadable(name)
        }));
    }
    entries.retain(|entry| args.words.iter().all(|word| entry.holds(word)));
    let status = message.as_ref().map_or(Status::Passed, |_| Status::Error);
    if args.json {
        report::json::print((), entries, message);
    } else if args.markdown {
        report::list::markdown(&entries);
    } else {
        report::list::text(&entries);
    }
    Ok(status)
}
