//! `judge new`: writes the files that a problem lacks, offline.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, ensure};

use super::Invocation;
use super::editor::{self, Terminal};
use crate::model::{Draft, Name, ProblemKeys, Status};
use crate::report;
use crate::scaffold::{Extra, Writer};
use crate::term;
use crate::workspace::{Settings, Workspace};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// <site>-<id>, such as boj-1000
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    /// Also start an oracle, for `judge stress`
    #[arg(long)]
    oracle: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let name_of = |word: &String| -> Result<Name> {
        let name = word.parse::<Name>().or_else(|rule| {
            workspace
                .select_one(word)
                .map_err(|_| anyhow!("`{word}` is no name for a problem: {rule}"))
        })?;
        ensure!(
            !args.oracle || Settings::load(workspace, &name)?.oracle.is_none(),
            "{name} has the oracle that its problem.toml names; remove that `oracle` to start another"
        );
        Ok(name)
    };
    let names: Vec<_> = args.names.iter().map(name_of).collect::<Result<_>>()?;
    warn_of_new_sites(workspace, &names)?;
    let extra = if args.oracle {
        Extra::AddOracle
    } else {
        Extra::Nothing
    };

    let mut writer = Writer::open(workspace)?;
    let mut written = Vec::new();
    let mut status = Status::Passed;
    for name in names {
        match writer.write(Draft::new(name, ProblemKeys::default(), Vec::new()), extra) {
            Ok(problem) => {
                report::written::text(&problem);
                written.push(problem);
            }
            Err(error) => {
                term::error(&error);
                status = Status::Error;
            }
        }
    }
    drop(writer);
    editor::open(workspace, &written, Terminal::Free);
    Ok(status)
}

/// A name such as `abc096-a` is legal, but its owner hardly means a site called abc096.
fn warn_of_new_sites(workspace: &Workspace, names: &[Name]) -> Result<()> {
    let without_row = names
        .iter()
        .filter(|name| workspace.site(name).title.is_none());
    for site in BTreeSet::from_iter(without_row.map(Name::site)) {
        if !workspace.names()?.iter().any(|old| old.site() == site) {
            term::warn(&format!(
                "`{site}` is taken for a new site, with no crates; a name starts with its site, as in atcoder-abc096-a, and judge.toml can add one"
            ));
        }
    }
    Ok(())
}
