//! `judge`: says what an online judge would say about a solution, before the site does.
//!
//! Each module imports only from those above it, and a test holds them to that.

// Bytes and plain values.
mod text;

mod model;

mod spec;

mod term;

// The owner's files, and the programs made from them.
mod workspace;

mod process;

mod bundle;

mod compile;

mod judge;

mod oracle;

// New problems.
mod import;

mod scaffold;

// The commands: their engines, their reports and their arguments.
mod stress;

mod ops;

mod report;

mod commands;

use std::process::ExitCode;

/// Runs the command line. The caller must be the `judge` binary, which also starts itself as the
/// supervisor of its children.
pub fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    if let [_, flag, scratch] = &args[..]
        && flag == process::SUPERVISE
    {
        return process::supervise(scratch.into())
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    commands::execute(&args).into()
}
