//! `judge watch`: checks a problem when it is saved, and receives Competitive Companion.
//!
//! Each check is a `judge check` of its own. So it prints just what that command would, and a
//! new save replaces it simply by killing it.

mod listener;
mod request;
mod saves;

use std::collections::BTreeSet;
use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use super::Invocation;
use crate::model::{Name, Status};
use crate::process;
use crate::report;
use crate::term;
use crate::workspace::layout;
use saves::Saves;

/// How often a running check is asked whether it has ended.
const POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The port for Competitive Companion
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let saves = Saves::watch(workspace)?;
    match listener::listen(workspace, args.port) {
        Ok(port) => term::note(&format!(
            "listening for Competitive Companion on port {port}"
        )),
        Err(error) => term::warn(&format!(
            "port {} is taken or closed ({error}), so Competitive Companion is not received; choose another with --port",
            args.port
        )),
    }
    term::note("watching crates/ and testcases/; Ctrl-C stops");

    let mut running: Option<(Child, BTreeSet<Name>)> = None;
    // Problems whose check was replaced by another problem's. They get their turn after it.
    let mut owed = BTreeSet::new();
    loop {
        let is_idle = running.is_none() && owed.is_empty();
        let mut names = saves.next(if is_idle { Duration::MAX } else { POLL });
        if let Some((mut check, checked)) = running.take()
            && check.try_wait()?.is_none()
        {
            if names.is_empty() {
                running = Some((check, checked));
                continue;
            }
            check.kill()?;
            check.wait()?;
            owed.extend(checked);
        }
        if names.is_empty() {
            names = std::mem::take(&mut owed);
        }
        let exists = |name: &Name| {
            [layout::source(name), layout::cases(name)]
                .iter()
                .any(|path| workspace.path(path).exists())
        };
        names.retain(exists);
        owed.retain(|name| !names.contains(name));
        if !names.is_empty() {
            running = start_check(invocation, &names)
                .inspect_err(term::error)
                .ok()
                .map(|check| (check, names));
        }
    }
}

fn start_check(invocation: &Invocation, names: &BTreeSet<Name>) -> Result<Child> {
    report::watch::rechecking(names);
    let mut command = process::this_program()?;
    command
        .arg("--root")
        .arg(invocation.workspace.root())
        .stdin(Stdio::null());
    if let Some(rustc) = &invocation.rustc {
        command.arg("--rustc").arg(rustc);
    }
    command
        .args(["check", "--"])
        .args(names.iter().map(Name::as_str));
    process::end_with_parent(&mut command);
    command.spawn().context("cannot start a check")
}
