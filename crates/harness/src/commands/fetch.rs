//! `judge fetch`: gives problems that are already here what they lack.

use anyhow::{Context, Result};

use super::Invocation;
use crate::import::{Stop, StoredPages};
use crate::model::{AtCoderTask, Name, Status};
use crate::process;
use crate::report::fetch::Report;
use crate::scaffold;
use crate::term;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problems to fetch [default: AtCoder's whose page has not been read]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Take every AtCoder problem
    #[arg(long, conflicts_with = "problems")]
    all: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let names = wanted(workspace, &args)?;
    process::catch_interrupts()?;
    let mut pages = StoredPages::new(workspace);
    let mut report = Report::new(names.len());
    for name in &names {
        let written = pages
            .draft(name)
            .and_then(|draft| scaffold::complete(workspace, draft));
        let written = written.with_context(|| format!("cannot fetch {name}"));
        if written.is_ok() || !process::is_interrupted() {
            report.problem(&written);
        }
        if process::is_interrupted() || written.is_err_and(|error| error.is::<Stop>()) {
            break;
        }
    }
    let status = report.end();
    Ok(match process::is_interrupted() {
        true => Status::Interrupted,
        false => status,
    })
}

fn wanted(workspace: &Workspace, args: &Args) -> Result<Vec<Name>> {
    if !args.problems.is_empty() {
        let selection = workspace.select(&args.problems)?;
        return selection.mistake.map_or(Ok(selection.names), Err);
    }
    let mut names = workspace.names()?;
    names.retain(|name| {
        name.site() == AtCoderTask::SITE && (args.all || !workspace.has_read_page(name))
    });
    if names.is_empty() {
        term::note("no AtCoder problem has a page that has not been read");
    }
    Ok(names)
}
