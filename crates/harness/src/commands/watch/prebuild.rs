//! Builds the crates that the next save is likely to use, while the owner reads the statement.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use anyhow::Result;

use super::Invocation;
use super::task::Process;
use crate::compile::Session;
use crate::model::{AtCoderTask, Name, Source};
use crate::scaffold;
use crate::workspace::layout;

/// The hidden command that runs [`build`].
pub(crate) const COMMAND: &str = "build-crates";
/// How many solutions, from the one that was saved last, tell which crates the owner uses.
const LATEST: usize = 20;

/// The build is a process of its own, so that it can be ended whenever a save needs the machine.
/// Cargo keeps what it has built by then.
pub(super) struct Prebuild {
    child: Option<Process>,
    is_due: bool,
}

impl Prebuild {
    pub(super) fn new() -> Self {
        Self {
            child: None,
            is_due: true,
        }
    }

    /// Asks for another build, after the one under way.
    pub(super) fn repeat(&mut self) {
        self.is_due = true;
    }

    pub(super) fn resume(&mut self, invocation: &Invocation) {
        self.child.take_if(Process::has_ended);
        if self.child.is_none() && std::mem::take(&mut self.is_due) {
            self.child = Process::start(invocation, &[COMMAND]).ok();
        }
    }

    pub(super) fn pause(&mut self) {
        self.is_due |= self.child.take().is_some();
    }
}

/// Builds one crate at a time, the likeliest first. It stops at the first that fails.
pub(crate) fn build(invocation: &Invocation) -> Result<()> {
    let workspace = &invocation.workspace;
    let mut latest = workspace.by_last_save()?;
    latest.truncate(LATEST);
    let mut sites = BTreeSet::from_iter(latest.iter().map(Name::site));
    // An empty workspace is waiting for a contest to start.
    if sites.is_empty() {
        sites.insert(AtCoderTask::SITE);
    }
    let Session { pool, builder } = &mut invocation.session(Some(NonZeroUsize::MIN))?;
    for prefix in sites {
        let site = workspace.site_called(prefix);
        let solutions = latest.iter().filter(|name| name.site() == prefix);
        let solutions = solutions.filter_map(|name| workspace.source(layout::source(name)).ok());
        let mut packages = scaffold::starting_crates(workspace, prefix)?;
        packages.extend(solutions.flat_map(|source| source.crates(&site.crates).into_keys()));
        for package in packages {
            let source = Source {
                label: package.to_string(),
                bytes: format!("use {} as _; fn main() {{}}", package.library()).into(),
            };
            if builder.compile(pool.alone(), &source, &site).is_err() {
                break;
            }
        }
    }
    Ok(())
}
