//! A file for each command, and what they all start from.

mod adopt;
mod bench;
mod bundle;
mod check;
mod cli;
mod clipboard;
mod completions;
mod copy;
mod editor;
mod fetch;
mod generate;
mod import;
mod init;
mod keyboard;
mod list;
mod login;
mod new;
mod run;
mod stress;
mod watch;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, anyhow};

use crate::compile::Session;
use crate::model::{Name, Status};
use crate::report;
use crate::term;
use crate::workspace::{Workspace, layout};

pub(crate) use cli::execute;

/// What a command that works in a workspace starts from.
#[derive(Clone)]
pub(crate) struct Invocation {
    workspace: Workspace,
    rustc: Option<PathBuf>,
}

impl Invocation {
    pub(crate) fn new(root: Option<&Path>, rustc: Option<PathBuf>) -> Result<Self> {
        // A bare name is looked up on the PATH. Anything else must not depend on the folder.
        let locate = |rustc: PathBuf| match rustc.components().count() {
            1 => Ok(rustc),
            _ => std::path::absolute(rustc),
        };
        Ok(Self {
            workspace: Workspace::open(root)?,
            rustc: rustc.map(locate).transpose()?,
        })
    }

    /// The problem that is named, or else the one at hand.
    fn one_problem(&self, word: Option<&str>) -> Result<Name> {
        if let Some(word) = word {
            return self.workspace.select_one(word);
        }
        let (name, why) = self.workspace.at_hand()?;
        term::note(&format!("{name}, the problem {why}"));
        Ok(name)
    }

    fn session(&self, jobs: Option<NonZeroUsize>) -> Result<Session> {
        Session::open(&self.workspace, self.rustc.clone(), jobs)
    }

    /// How the owner calls `judge` on this workspace, from where they are.
    fn again(&self) -> report::RepeatCommand {
        let root = self.workspace.root();
        let config = fs::read_to_string(root.join(layout::CARGO_CONFIG)).unwrap_or_default();
        report::RepeatCommand {
            has_alias: config.lines().any(|line| line.starts_with("judge =")),
            far_root: (!env::current_dir().is_ok_and(|here| here.starts_with(root)))
                .then(|| root.to_owned()),
            rustc: self.rustc.clone(),
        }
    }
}

/// The status of a run over many problems, and the message if the whole run is an `ERROR`. That is
/// so if a word on the command line named no problem, or if nothing ran.
fn conclude(
    of_those_that_ran: impl Iterator<Item = Status>,
    mistake: Option<anyhow::Error>,
) -> (Status, Option<String>) {
    let error = match (mistake, of_those_that_ran.max()) {
        (Some(mistake), _) => mistake,
        (None, Some(status)) => return (status, None),
        (None, None) => anyhow!("nothing ran: every problem was skipped"),
    };
    term::error(&error);
    (Status::Error, Some(format!("{error:#}")))
}
