//! Hands new solutions to the program that `open` in `judge.toml` names.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::scaffold::Written;
use crate::term;
use crate::workspace::Workspace;

/// How long an editor that does not get the terminal is waited for, to hear whether it failed.
const TIME_TO_FAIL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Terminal {
    /// The editor may take it over, and is then waited for.
    Free,
    InUse,
}

pub(super) fn open(workspace: &Workspace, written: &[Written], terminal: Terminal) {
    let sources: Vec<_> = written
        .iter()
        .filter_map(Written::new_source)
        .map(|source| workspace.path(source))
        .collect();
    let Some((program, args)) = workspace
        .editor()
        .split_first()
        .filter(|_| !sources.is_empty())
    else {
        return;
    };
    let mut command = Command::new(program);
    command
        .args(args)
        .args(sources)
        .current_dir(workspace.root());
    let gets_terminal =
        terminal == Terminal::Free && io::stdin().is_terminal() && io::stdout().is_terminal();
    if !gets_terminal {
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
    }
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || sender.send(command.status()));
    match ended.recv_timeout(if gets_terminal {
        Duration::MAX
    } else {
        TIME_TO_FAIL
    }) {
        Ok(Err(error)) => term::warn(&format!(
            "cannot start {program}, which `open` in judge.toml names: {error}"
        )),
        Ok(Ok(status)) if !status.success() => term::warn(&format!(
            "{program}, which `open` in judge.toml names, failed: {status}"
        )),
        _ => {}
    }
}
