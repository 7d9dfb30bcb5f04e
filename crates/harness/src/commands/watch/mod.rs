//! `judge watch`: checks a problem when it is saved, and receives Competitive Companion.
//!
//! Each check, and what a key does, is a `judge` command of its own. So it prints just what that
//! command would, and a new save replaces it simply by killing it.

mod keys;
mod listener;
pub(super) mod prebuild;
mod request;
mod saves;
mod task;

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;

use super::Invocation;
use super::editor::{self, Terminal};
use crate::model::{Name, Status};
use crate::oracle;
use crate::report;
use crate::scaffold::{self, With};
use crate::term;
use crate::workspace::{Workspace, layout};
use keys::Key;
use prebuild::Prebuild;
use saves::Saves;
use task::{Stress, Task};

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
    let mut stress: Option<Stress> = None;
    // Problems whose check was replaced by other work, or waits for their stress run to end.
    let mut owed = BTreeSet::new();
    let mut prebuild = Prebuild::new();
    loop {
        match running.is_some() || stress.is_some() {
            true => prebuild.pause(),
            false => prebuild.resume(invocation),
        }
        let has_change = saves.has_change(POLL);
        let key = keys.as_ref().and_then(keys::pressed);
        running
            .iter_mut()
            .filter(|_| has_change)
            .for_each(Task::let_report);
        if running.take_if(|task| task.process.has_ended()).is_some() {
            show_keys(&last);
        }
        // At once, since it may be reading files that are half written.
        owed.extend(
            running
                .take_if(|_| has_change || key.is_some())
                .into_iter()
                .flat_map(Task::stop),
        );
        let mut ended = stress.take_if(|stress| stress.process.has_ended());
        if has_change || ended.is_some() {
            let changed = saves.settle();
            prebuild.repeat();
            // A case that a stress run saves must not take the keys from the problem that the owner is at.
            let stressed = stress
                .as_ref()
                .or(ended.as_ref())
                .filter(|stress| !stress.is_outdated(invocation));
            let is_owners = |name: &&Name| stressed.is_none_or(|stress| stress.name != **name);
            last = changed.iter().rfind(is_owners).cloned().or(last);
            owed.extend(changed);
            stress
                .take_if(|stress| stress.is_outdated(invocation))
                .inspect(|_| report::watch::stopped());
        }
        if let Some(ended) = &mut ended {
            // The case that it saved would only show its failure again.
            if ended.has_found_a_failure() && !ended.is_outdated(invocation) {
                owed.remove(&ended.name);
            }
            show_keys(&last);
        }
        let Some((key, name)) = key.zip(last.as_ref()) else {
            if key == Some(Key::Quit) {
                return Ok(Status::Passed);
            }
            if running.is_none() {
                let waiting = stress.as_ref().and_then(|stress| owed.take(&stress.name));
                running = check(
                    invocation,
                    std::mem::replace(&mut owed, waiting.into_iter().collect()),
                );
            }
            continue;
        };
        let names = BTreeSet::from([name.clone()]);
        // Where the page would give a draft, `stress` says so.
        let lacks_spec =
            || !workspace.has_unread_page(name) && oracle::lacks_inputs(workspace, name);
        let args: &[&str] = match key {
            Key::Quit => return Ok(Status::Passed),
            Key::Copy => &["copy"],
            Key::CopyAnyway => &["copy", "--force"],
            // The edit is a change like any other, and brings its own check.
            Key::ApplyHint => &["check", "--apply-hints"],
            Key::ShowCases => &["check", "--in-watch", "--whole"],
            Key::Debug => &["run", "--debug", "--first-failure"],
            Key::Stress if !lacks_spec() => {
                stress.take().inspect(|_| report::watch::stopped());
                report::watch::starting("stress", &names);
                stress = Stress::start(invocation, name);
                continue;
            }
            Key::Stress | Key::Brute => {
                let with = if key == Key::Brute {
                    With::Brute
                } else {
                    With::Spec
                };
                start_file(workspace, name, with).unwrap_or_else(|error| term::error(&error));
                show_keys(&last);
                continue;
            }
        };
        owed.remove(name);
        report::watch::starting(args[0], &names);
        running = Task::start(invocation, args, &names, BTreeSet::new());
    }
}

fn start_file(workspace: &Workspace, name: &Name, with: With) -> Result<()> {
    let begun = scaffold::begin(workspace, name, &[with])?;
    report::watch::file_to_write(&begun, with);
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
    Task::start(invocation, &["check", "--in-watch"], &names, names.clone())
}
