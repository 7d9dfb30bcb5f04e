//! Hands new files to the program that `open` in `judge.toml` names.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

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

/// Opens files while more arrive. Those that come while an editor has the terminal wait for its end.
#[derive(Default)]
pub(super) struct Queue {
    pub(super) sources: Vec<String>,
    running: Option<JoinHandle<()>>,
}

impl Queue {
    pub(super) fn is_busy(&self) -> bool {
        self.running
            .as_ref()
            .is_some_and(|running| !running.is_finished())
    }

    pub(super) fn open(&mut self, workspace: &Workspace) {
        let (workspace, sources) = (workspace.clone(), std::mem::take(&mut self.sources));
        self.running = Some(thread::spawn(move || {
            open(&workspace, &sources, Terminal::Free)
        }));
    }

    pub(super) fn wait(&mut self) {
        self.running.take().map(JoinHandle::join);
    }
}

/// `sources` are paths from the root.
pub(super) fn open(workspace: &Workspace, sources: &[String], terminal: Terminal) {
    let ([program, args @ ..], [_, ..]) = (workspace.editor(), sources) else {
        return;
    };
    let mut command = Command::new(program);
    command.args(args).current_dir(workspace.root());
    command.args(sources.iter().map(|source| workspace.path(source)));
    let gets_terminal =
        terminal == Terminal::Free && io::stdin().is_terminal() && io::stdout().is_terminal();
    let mut patience = Duration::MAX;
    if !gets_terminal {
        command.stdin(Stdio::null());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        patience = TIME_TO_FAIL;
    }
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || sender.send(command.status()));
    match ended.recv_timeout(patience) {
        Ok(Err(error)) => term::warn(&format!(
            "cannot start {program}, which `open` in judge.toml names: {error}"
        )),
        Ok(Ok(status)) if !status.success() => term::warn(&format!(
            "{program}, which `open` in judge.toml names, failed: {status}"
        )),
        _ => {}
    }
}
