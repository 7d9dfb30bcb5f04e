//! The `judge` commands that `watch` starts.

use std::collections::BTreeSet;
use std::fs::File;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Invocation;
use crate::model::{Name, Status};
use crate::process;
use crate::report;
use crate::term;
use crate::workspace::layout;

const TIME_TO_REPORT: Duration = Duration::from_millis(500);

/// It is killed when it is dropped.
pub(super) struct Process(Child);

impl Process {
    pub(super) fn start(invocation: &Invocation, args: &[&str]) -> Result<Self> {
        let mut command = process::this_program()?;
        command.arg("--root").arg(invocation.workspace.root());
        if let Some(rustc) = &invocation.rustc {
            command.arg("--rustc").arg(rustc);
        }
        command.args(args).stdin(Stdio::null());
        process::end_with_parent(&mut command);
        command.spawn().map(Self).context("cannot start judge")
    }

    pub(super) fn has_ended(&mut self) -> bool {
        !matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A check, or what a key does. Any `stress` pauses while it runs.
pub(super) struct Task {
    pub(super) process: Process,
    /// The problems that are owed a check if it is stopped. None, if a key started it.
    checking: BTreeSet<Name>,
    _pause: Option<File>,
}

impl Task {
    pub(super) fn start(
        invocation: &Invocation,
        args: &[&str],
        names: &BTreeSet<Name>,
        checking: BTreeSet<Name>,
    ) -> Option<Self> {
        let mut args = [args, &["--"]].concat();
        args.extend(names.iter().map(Name::as_str));
        Some(Self {
            _pause: invocation.workspace.pause_stress().ok(),
            process: Process::start(invocation, &args)
                .inspect_err(term::error)
                .ok()?,
            checking,
        })
    }

    /// A change may be the edit that a key has just made, and is about to report.
    pub(super) fn let_report(&mut self) {
        let start = Instant::now();
        while self.checking.is_empty()
            && !self.process.has_ended()
            && start.elapsed() < TIME_TO_REPORT
        {
            std::thread::sleep(TIME_TO_REPORT / 50);
        }
    }

    /// Ends it, and gives what it was checking.
    pub(super) fn stop(mut self) -> BTreeSet<Name> {
        if self.checking.is_empty() && !self.process.has_ended() {
            report::watch::stopped();
        }
        self.checking
    }
}

/// It goes on until its own solution is saved.
pub(super) struct Stress {
    pub(super) process: Process,
    pub(super) name: Name,
    source: Option<Vec<u8>>,
}

impl Stress {
    pub(super) fn start(invocation: &Invocation, name: &Name) -> Option<Self> {
        let args = ["stress", "--in-watch", "--", name.as_str()];
        Some(Self {
            source: source(invocation, name),
            process: Process::start(invocation, &args)
                .inspect_err(term::error)
                .ok()?,
            name: name.clone(),
        })
    }

    pub(super) fn is_outdated(&self, invocation: &Invocation) -> bool {
        source(invocation, &self.name) != self.source
    }

    pub(super) fn has_found_a_failure(&mut self) -> bool {
        matches!(self.process.0.try_wait(), Ok(Some(status)) if status.code() == Some(Status::Failed as i32))
    }
}

fn source(invocation: &Invocation, name: &Name) -> Option<Vec<u8>> {
    Some(
        invocation
            .workspace
            .source(layout::source(name))
            .ok()?
            .bytes,
    )
}
