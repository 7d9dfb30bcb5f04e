//! `judge import`: adds a problem and its samples from a URL or a file.

use anyhow::{Context, Result, ensure};

use super::Invocation;
use super::editor::{self, Terminal};
use crate::import;
use crate::model::{Draft, Name, Status};
use crate::report;
use crate::scaffold::{Extra, Writer};
use crate::term;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A URL or a file: a Baekjoon page, Competitive Companion JSON, or a TopCoder statement
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<String>,
    /// Call the problem this, as <site>-<id>
    #[arg(long)]
    name: Option<Name>,
    /// Replace the samples of a problem that is already there, and nothing else
    #[arg(long)]
    force: bool,
}

const ONE_NAME: &str = "--name is for one problem; import them one at a time, or without it";

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    ensure!(args.name.is_none() || args.sources.len() == 1, ONE_NAME);
    let workspace = &invocation.workspace;
    let extra = if args.force {
        Extra::ReplaceSamples
    } else {
        Extra::Nothing
    };
    let mut written = Vec::new();
    let mut import = |source: &str| -> Result<()> {
        let drafts = import::read(source)?;
        ensure!(args.name.is_none() || drafts.len() == 1, ONE_NAME);
        let mut writer = Writer::open(workspace)?;
        for draft in drafts {
            let draft = match args.name.clone() {
                Some(name) => Draft { name, ..draft },
                None => import::with_free_name(workspace, draft),
            };
            let problem = writer.write(draft, extra)?;
            report::written::text(&problem);
            written.push(problem);
        }
        Ok(())
    };
    let mut status = Status::Passed;
    for source in &args.sources {
        if let Err(error) = import(source).with_context(|| format!("cannot import {source}")) {
            term::error(&error);
            status = Status::Error;
        }
    }
    editor::open(workspace, &written, Terminal::Free);
    Ok(status)
}
