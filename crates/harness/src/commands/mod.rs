//! A file for each command, and what they all start from.

pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod copy;
pub(crate) mod import;
pub(crate) mod list;
pub(crate) mod new;
pub(crate) mod run;
pub(crate) mod stress;
pub(crate) mod watch;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, anyhow};

use crate::report::{self, Again};
use crate::session::Session;
use crate::verdict::{Status, Verdict};
use crate::workspace::Workspace;

/// The options that every command takes.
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

    fn session(&self, jobs: Option<NonZeroUsize>) -> Result<Session> {
        Session::open(&self.workspace, self.rustc.clone(), jobs)
    }

    /// How the owner calls `judge` on this workspace, from where they are.
    fn again(&self) -> Again {
        let root = self.workspace.root();
        let config = fs::read_to_string(root.join(".cargo/config.toml")).unwrap_or_default();
        Again {
            has_alias: config.lines().any(|line| line.starts_with("judge =")),
            far_root: (!env::current_dir().is_ok_and(|here| here.starts_with(root)))
                .then(|| root.to_owned()),
            rustc: self.rustc.clone(),
        }
    }
}

/// The status of a run over many problems, and the message if the whole run is an `ERROR`.
fn conclude(
    verdicts: impl Iterator<Item = Verdict>,
    mistake: Option<anyhow::Error>,
) -> (Status, Option<String>) {
    let worst = verdicts
        .filter(|&verdict| verdict != Verdict::Skip)
        .map(Status::from)
        .max();
    let error = match (mistake, worst) {
        (None, Some(status)) => return (status, None),
        (Some(mistake), _) => mistake,
        (None, None) => anyhow!("nothing ran: every problem was skipped"),
    };
    report::error(&error);
    (Status::Error, Some(format!("{error:#}")))
}
