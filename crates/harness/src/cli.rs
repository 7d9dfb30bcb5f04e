//! The command line: its grammar, and what happens to an error that ends a whole run.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::commands::{Invocation, bench, check, run, stress};
use crate::report;
use crate::verdict::Status;

/// Says what an online judge would say about a solution, before the site does.
#[derive(Parser)]
#[command(name = "judge", version, after_help = AFTER_HELP)]
struct Cli {
    /// The workspace [default: the nearest one upward from here]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    root: Option<PathBuf>,
    /// The compiler for solutions [default: the site's, if rustup has it]
    #[arg(long, global = true, value_name = "PATH", display_order = 100)]
    rustc: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  judge check 1780
  judge run 1780 input.txt

A PROBLEM is a full name (boj-1780), a bare id (1780), or a path to its crate or main.rs.
Exit code: 0 all passed, 1 a solution failed, 2 something else is at fault or nothing ran.";

#[derive(Subcommand)]
enum Command {
    /// Run the stored cases
    #[command(after_help = "Examples:\n  judge check\n  judge check 1780 --case sample-1")]
    Check(check::Args),
    /// Run a solution on your own input
    #[command(after_help = "Example:\n  judge run 1780 input.txt --save tricky")]
    Run(run::Args),
    /// Find an input on which a solution and its oracle disagree, shrink it, and save it
    #[command(after_help = "Examples:\n  judge stress 1780\n  judge stress --seed 7 --inputs 5000")]
    Stress(stress::Args),
    /// Measure time and memory on the worst cases
    #[command(after_help = "Examples:\n  judge bench\n  judge bench 1780 --against rewrite.rs")]
    Bench(bench::Args),
}

pub(crate) fn run(args: &[OsString]) -> Status {
    let message = match Cli::try_parse_from(args).map(dispatch) {
        Ok(Ok(status)) => return status,
        Ok(Err(error)) => {
            report::error(&error);
            format!("{error:#}")
        }
        Err(usage) => {
            let _ = usage.print();
            if !usage.use_stderr() {
                return Status::Passed;
            }
            usage.to_string()
        }
    };
    // Even a command line that does not parse gets its one JSON object.
    let has = |word: &str| args.iter().any(|arg| arg == word);
    match (has("--json"), has("check")) {
        (true, true) => report::check::json(&[], Some(message)),
        (true, false) => report::json::print((), [(); 0], Some(message)),
        (false, _) => {}
    }
    Status::Error
}

fn dispatch(cli: Cli) -> Result<Status> {
    let invocation = Invocation::new(cli.root.as_deref(), cli.rustc)?;
    match cli.command {
        Command::Check(args) => check::command(&invocation, args),
        Command::Run(args) => run::command(&invocation, args),
        Command::Stress(args) => stress::command(&invocation, args),
        Command::Bench(args) => bench::command(&invocation, args),
    }
}
