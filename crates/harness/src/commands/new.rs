//! `judge new`: writes the files that a problem lacks, offline.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::Invocation;
use super::editor::{self, Terminal};
use crate::import;
use crate::model::{Draft, Name, ProblemKeys, Status};
use crate::report;
use crate::scaffold::{self, Occasion, With, Writer};
use crate::term;
use crate::workspace::{Settings, Workspace};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// <site>-<id> or the site's own spelling: boj-1000, 1000, abc400_a [default with --with: the problem at hand]
    #[arg(value_name = "NAME", required_unless_present = "with")]
    names: Vec<String>,
    /// Also start these files, set the keys that they need, and open them
    #[arg(long, value_name = "FILES", value_delimiter = ',')]
    with: Vec<With>,
    /// Also start an oracle in one program, for `judge stress`
    #[arg(long)]
    oracle: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let names = args.names.iter().map(|word| name_of(workspace, word));
    let mut names = names.collect::<Result<Vec<_>>>()?;
    if names.is_empty() {
        names.push(invocation.one_problem(None)?);
    }
    for name in names.iter().filter(|_| args.oracle) {
        ensure!(
            Settings::load(workspace, name)?.oracle.is_none(),
            "{name} has the oracle that its problem.toml names; remove that `oracle` to start another"
        );
    }
    warn_of_new_sites(workspace, &names)?;
    let occasion = match args.oracle {
        true => Occasion::NewOracle,
        false => Occasion::New,
    };

    let mut writer = Writer::open(workspace)?;
    let drafts = names
        .into_iter()
        .map(|name| Draft::new(name, ProblemKeys::default(), Vec::new()));
    let all = Vec::from_iter(drafts.map(|draft| writer.write(draft, occasion)));
    drop(writer);
    let mut to_open = Vec::new();
    let mut status = Status::Passed;
    for written in all {
        let begun = written.and_then(|mut written| {
            to_open.extend(written.new_source());
            if written.draft.name.site() == "boj" && written.new_source().is_some() && workspace.archives().next().is_none() {
                term::note("Baekjoon has closed; for its cases, name an archive in judge.toml and run this again");
            }
            if !args.with.is_empty() {
                let begun = scaffold::begin(workspace, &written.draft.name, &args.with)?;
                written.files.extend(begun.written);
                to_open.extend(begun.to_open);
            }
            Ok(written)
        });
        match begun {
            Ok(written) => report::written::text(&written),
            Err(error) => {
                term::error(&error);
                status = Status::Error;
            }
        }
    }
    editor::open(workspace, &to_open, Terminal::Free);
    Ok(status)
}

/// A name as it stands, a problem that is here, or an id that only one site could have.
fn name_of(workspace: &Workspace, word: &str) -> Result<Name> {
    let rule = match word.parse() {
        Ok(name) => return Ok(name),
        Err(rule) => rule,
    };
    if let Ok(name) = workspace.select_one(word) {
        return Ok(name);
    }
    let name = import::name_for_id(word)
        .with_context(|| format!("`{word}` is no name for a problem: {rule}"))?;
    let is_number = |name: &Name| name.id().parse::<u64>().is_ok();
    let is_rival = |other: &Name| other.site() != name.site() && is_number(other);
    let rival = workspace.names()?.into_iter().find(is_rival);
    if let Some(rival) = rival.filter(|_| is_number(&name)) {
        let site = rival.site();
        anyhow::bail!("`{word}` could be {name} or {site}-{word}; give the full name");
    }
    Ok(name)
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
