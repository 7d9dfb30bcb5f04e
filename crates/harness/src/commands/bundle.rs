//! `judge bundle`: writes what a solution uses of the owner's library into it.

use anyhow::Result;

use super::Invocation;
use crate::bundle;
use crate::model::{Name, Status};
use crate::term::{self, escape};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problem whose main.rs and brute.rs get the modules [default: that of this folder, else the one saved last]
    problem: Option<String>,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    write(
        &invocation.workspace,
        &invocation.one_problem(args.problem.as_deref())?,
    )
}

pub(super) fn write(workspace: &Workspace, name: &Name) -> Result<Status> {
    term::out(&match bundle::write(workspace, name)?.join(" and ") {
        files if files.is_empty() => {
            "nothing was changed: it has all that it uses of the library\n".into()
        }
        files => format!("bundled the library into {}\n", escape::visible(files)),
    });
    Ok(Status::Passed)
}
