//! `judge`: says what an online judge would say about a solution, before the site does.
//!
//! ```text
//! workspace ──> build ──> process ──> compare ──> report
//! ```
//!
//! `trial` joins `process` and `compare` into one verdict, and each file of `commands` joins the
//! stages into one command. Only `report` prints.

mod bench;
mod build;
mod cli;
mod clipboard;
mod commands;
mod compare;
mod import;
mod oracle;
mod process;
mod report;
mod scaffold;
mod session;
mod site;
mod stress;
mod text;
mod trial;
mod verdict;
mod watch;
mod workspace;

use std::process::ExitCode;

/// Runs the command line. The caller must be the `judge` binary, which also starts itself as the
/// supervisor of its children.
pub fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    if args.get(1).is_some_and(|arg| arg == process::SUPERVISE) {
        return process::supervise().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    cli::run(&args).into()
}
