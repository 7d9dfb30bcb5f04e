//! `judge list`: the index of problems.

use anyhow::Result;

use super::Invocation;
use crate::oracle::Oracle;
use crate::report::{self, list::Entry};
use crate::verdict::Status;
use crate::workspace::{Cases, Name, Settings, Workspace};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print a Markdown table, for a README
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let (mut entries, mut message) = (Vec::new(), None);
    for name in workspace.names()? {
        entries.push(entry(workspace, &name).unwrap_or_else(|error| {
            report::error(&error);
            message.get_or_insert(format!("{error:#}"));
            Entry::unreadable(name)
        }));
    }
    let status = if message.is_some() {
        Status::Error
    } else {
        Status::Passed
    };
    if args.json {
        report::json::print((), entries, message);
    } else if args.markdown {
        report::list::markdown(&entries);
    } else {
        report::list::text(&entries);
    }
    Ok(status)
}

fn entry(workspace: &Workspace, name: &Name) -> Result<Entry> {
    let (settings, cases) = (Settings::load(workspace, name)?, Cases::of(workspace, name));
    Ok(Entry {
        name: name.clone(),
        oracle: Oracle::exists(workspace, name, &settings),
        cases: cases
            .names()?
            .iter()
            .filter(|case| cases.has_file(case, "in"))
            .count(),
        time_limit_ms: Some(settings.time_limit_ms),
        memory_limit_mb: Some(settings.memory_limit_mb),
        title: settings.title,
        url: settings.url,
    })
}
