//! `judge watch`: checks a problem when it is saved, and receives Competitive Companion.
//!
//! Each check, and what a key does, is a `judge` command of its own. So it prints just what that
//! command would, and a new save replaces it simply by killing it.

mod keys;
mod listener;
pub(super) mod prebuild;
mod request;
mod saves;

use std::collections::BTreeSet;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Invocation;
use super::editor::{self, Terminal};
use crate::model::{Name, Status};
use crate::oracle;
use crate::process;
use crate::report;
use crate::scaffold::{self, With};
use crate::term;
use crate::workspace::{Workspace, layout};
use keys::Key;
use prebuild::Prebuild;
use saves::Saves;

const TIME_TO_REPORT: Duration = Duration::from_millis(500);
/// How often the keys are read, and a running command is asked whether it has ended.
const POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The port for Competitive Companion
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let mut saves = Saves::watch(workspace)?;
    if let Err(error) = listener::listen(workspace, args.port) {
        term::warn(&format!(
            "port {} is taken or closed ({error}), so Competitive Companion is not received until it is free; or choose another with --port",
            args.port
        ));
        listener::listen_when_free(workspace.clone(), args.port);
    }
    term::note("watching crates/ and testcases/; Ctrl-C stops");

    let keys = keys::listen()?;
    // What the keys act on.
    let mut last = workspace.saved_last().ok();
    let show_keys = |last: &Option<Name>| {
        if keys.is_some() {
            report::watch::keys(last.as_ref());
        }
    };
    show_keys(&last);

    let mut running: Option<Task> = None;
    // Problems whose check was replaced by other work. They get their turn after it.
    let mut owed = BTreeSet::new();
    let mut prebuild = Prebuild::new();
    loop {
        match running {
            Some(_) => prebuild.pause(),
            None => prebuild.resume(invocation),
        }
        let has_change = saves.has_change(POLL);
        let key = keys.as_ref().and_then(keys::pressed);
        if let Some(mut task) = running.take() {
            if task.has_ended() {
                show_keys(&last);
            } else if has_change || key.is_some() {
                // At once, since it may be reading files that are half written.
                owed.extend(task.stop(has_change));
            } else {
                running = Some(task);
                continue;
            }
        }
        if has_change {
            let changed = saves.settle();
            prebuild.repeat();
            owed.retain(|name| !changed.contains(name));
            last = changed.last().cloned().or(last);
            if key.is_none() {
                running = check(invocation, changed);
                continue;
            }
            owed.extend(changed);
        }
        let args: &[&str] = match key {
            None => {
                running = check(invocation, std::mem::take(&mut owed));
                continue;
            }
            Some(Key::Quit) => return Ok(Status::Passed),
            Some(Key::Copy) => &["copy"],
            Some(Key::CopyAnyway) => &["copy", "--force"],
            // The edit is a change like any other, and brings its own check.
            Some(Key::ApplyHint) => &["check", "--apply-hints"],
            Some(Key::Stress) => &["stress"],
            Some(Key::ShowCases) => &["check", "--may-skip", "--whole"],
        };
        if let Some(name) = &last {
            // Where the page would give a draft, `stress` says so.
            if key == Some(Key::Stress)
                && !workspace.has_unread_page(name)
                && oracle::lacks_inputs(workspace, name)
            {
                start_spec(workspace, name).unwrap_or_else(|error| term::error(&error));
                show_keys(&last);
                continue;
            }
            let names = BTreeSet::from([name.clone()]);
            owed.remove(name);
            report::watch::starting(args[0], &names);
            running = Task::start(invocation, args, &names, BTreeSet::new());
        }
    }
}

fn start_spec(workspace: &Workspace, name: &Name) -> Result<()> {
    let begun = scaffold::begin(workspace, name, &[With::Spec])?;
    report::watch::spec_to_write(name, begun.written.is_empty());
    editor::open(workspace, &begun.to_open, Terminal::InUse);
    Ok(())
}

/// Starts a check of those problems that still exist.
fn check(invocation: &Invocation, mut names: BTreeSet<Name>) -> Option<Task> {
    names.retain(|name| {
        [layout::source(name), layout::cases(name)]
            .iter()
            .any(|path| invocation.workspace.has(path))
    });
    names.first()?;
    report::watch::starting("checking", &names);
    Task::start(invocation, &["check", "--may-skip"], &names, names.clone())
}

fn start_judge(invocation: &Invocation, args: &[&str]) -> Result<Child> {
    let mut command = process::this_program()?;
    command.arg("--root").arg(invocation.workspace.root());
    if let Some(rustc) = &invocation.rustc {
        command.arg("--rustc").arg(rustc);
    }
    command.args(args).stdin(Stdio::null());
    process::end_with_parent(&mut command);
    command.spawn().context("cannot start judge")
}

/// A `judge` command that is under way.
struct Task {
    child: Child,
    /// The problems that are owed a check if it is stopped. None, if a key started it.
    checking: BTreeSet<Name>,
}

impl Task {
    fn start(
        invocation: &Invocation,
        args: &[&str],
        names: &BTreeSet<Name>,
        checking: BTreeSet<Name>,
    ) -> Option<Self> {
        let mut args = [args, &["--"]].concat();
        args.extend(names.iter().map(Name::as_str));
        Some(Self {
            child: start_judge(invocation, &args)
                .inspect_err(term::error)
                .ok()?,
            checking,
        })
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Ends it, and gives what it was checking.
    fn stop(mut self, for_a_change: bool) -> BTreeSet<Name> {
        // The change may be the case that a stress run has just saved, and is about to report.
        let start = Instant::now();
        while for_a_change
            && self.checking.is_empty()
            && !self.has_ended()
            && start.elapsed() < TIME_TO_REPORT
        {
            std::thread::sleep(POLL);
        }
        if self.checking.is_empty() && !self.has_ended() {
            report::watch::stopped();
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.checking
    }
}
