//! The command line: its grammar, and what happens to an error that ends a whole run.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use super::{
    Invocation, adopt, bench, bundle, check, completions, copy, fetch, generate, import, init,
    list, login, new, run, stress, watch,
};
use crate::model::Status;
use crate::report;
use crate::term;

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
  judge init solutions
  judge adopt ../old-solutions
  judge fetch
  judge login
  judge import abc400
  judge watch
  judge check abc400
  judge run b input.txt
  judge new b --with spec,brute
  judge stress b
  judge generate b
  judge bench b
  judge bundle b
  judge copy b
  judge list
  judge completions bash

A PROBLEM is a full name (boj-1780), an id as its site spells it (1780, abc096_a, 810D), or a path
to its crate or main.rs. A contest (abc096) stands for all of its problems, and a letter (b) for that
problem in the contest of this folder's, or else of the one that was saved last.
Exit code: 0 all passed, 1 a solution failed, 2 something else is at fault or nothing ran.";

const STRESS_HELP: &str = "\
It uses two files in testcases/PROBLEM/, which `judge new PROBLEM --with spec,brute` starts:
  input.spec  describes the legal inputs. Alone, it finds crashes, overflows and slowness.
              An imported AtCoder task has a draft. It has a line for each line of the input:
                N: 1..=2e5
                A: [1..=1e9; N]
  brute.rs    is a brute force, the plainest solution. With it, wrong answers are found too.
A generator (gen.py) or an archive that judge.toml names may take their place.

Examples:
  judge stress b
  judge stress b --seed 7 --inputs 5000";

const WATCH_HELP: &str = "\
Leave it running, and save a main.rs. These keys act on the problem that was checked last:
  c  check it and copy it       C  copy it whatever the verdict
  s  stress it                  b  start or open its brute force
  r  show its cases whole       d  debug its first failing case
  a  do what the report offers  q  quit

Example:
  judge watch";

#[derive(Subcommand)]
enum Command {
    /// Run the stored cases
    #[command(after_help = "Examples:\n  judge check\n  judge check 1780 --case sample-1")]
    Check(check::Args),
    /// Run a solution on your own input
    #[command(after_help = "Example:\n  judge run 1780 input.txt --save tricky")]
    Run(run::Args),
    /// Find an input on which a solution fails, shrink it, and save it as a case
    #[command(after_help = STRESS_HELP)]
    Stress(stress::Args),
    /// Print one input, from the problem's input.spec or another generator
    #[command(
        after_help = "Examples:\n  judge generate 1780 --seed 7 --size 20\n  judge generate 1780 --worst greatest"
    )]
    Generate(generate::Args),
    /// Measure time and memory on the worst cases
    #[command(after_help = "Examples:\n  judge bench\n  judge bench 1780 --against rewrite.rs")]
    Bench(bench::Args),
    /// Write the files that a problem lacks, offline
    #[command(
        after_help = "Examples:\n  judge new abc400_a\n  judge new 1158\n  judge new b --with spec,brute"
    )]
    New(new::Args),
    /// Add a contest or a problem, with its samples, from an id, a URL or a file
    #[command(
        after_help = "Examples:\n  judge import abc400\n  judge import --wait abc440\n  judge import https://atcoder.jp/contests/dp/tasks/dp_a\n  judge import saved-page.html"
    )]
    Import(import::Args),
    /// Download the samples and limits of problems that are already here
    #[command(after_help = "Examples:\n  judge fetch\n  judge fetch abc400")]
    Fetch(fetch::Args),
    /// Store your browser's AtCoder cookie, which a running contest needs
    #[command(
        after_help = "It reads the cookie from stdin, and says where to find it. An empty line forgets it.\n\nExample:\n  judge login"
    )]
    Login(login::Args),
    /// Check a problem when it is saved, and receive Competitive Companion
    #[command(after_help = WATCH_HELP)]
    Watch(watch::Args),
    #[command(name = watch::prebuild::COMMAND, hide = true)]
    Prebuild,
    /// Write the modules that a solution uses of your library at the end of its main.rs
    #[command(
        after_help = "judge.toml names the library, a crate of your own: library = \"../my-kit\"\n\nExample:\n  judge bundle b"
    )]
    Bundle(bundle::Args),
    /// Check a solution, then put its main.rs on the clipboard (on stdout in a pipe)
    #[command(after_help = "Examples:\n  judge copy b\n  judge copy abc400_b > submit.rs")]
    Copy(copy::Args),
    /// Show the index of problems
    #[command(after_help = "Example:\n  judge list --markdown")]
    List(list::Args),
    /// Start an empty workspace
    #[command(
        after_help = "Example:\n  judge init solutions --ci https://example.com/you/judge.git"
    )]
    Init(init::Args),
    /// Copy existing solutions in
    #[command(
        after_help = "Examples:\n  judge adopt ../baekjoon --dry-run\n  judge adopt ../rounds --site codeforces"
    )]
    Adopt(adopt::Args),
    /// Print the script that completes commands and problems in a shell
    #[command(after_help = "Example:\n  judge completions fish | source")]
    Completions(completions::Args),
}

pub(crate) fn execute(args: &[OsString]) -> Status {
    let message = match Cli::try_parse_from(args).map(dispatch) {
        Ok(Ok(status)) => return status,
        Ok(Err(error)) => {
            term::error(&error);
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
    let invocation = || Invocation::new(cli.root.as_deref(), cli.rustc.clone());
    match cli.command {
        Command::Check(args) => check::command(&invocation()?, args),
        Command::Run(args) => run::command(&invocation()?, args),
        Command::Stress(args) => stress::command(&invocation()?, args),
        Command::Generate(args) => generate::command(&invocation()?, args),
        Command::Bench(args) => bench::command(&invocation()?, args),
        Command::New(args) => new::command(&invocation()?, args),
        Command::Import(args) => import::command(&invocation()?, args),
        Command::Fetch(args) => fetch::command(&invocation()?, args),
        Command::Login(args) => login::command(args),
        Command::Watch(args) => watch::command(&invocation()?, args),
        Command::Prebuild => {
            // The check of a save tells of any failure.
            let _ = invocation().and_then(|invocation| watch::prebuild::build(&invocation));
            Ok(Status::Passed)
        }
        Command::Bundle(args) => bundle::command(&invocation()?, args),
        Command::Copy(args) => copy::command(&invocation()?, args),
        Command::Init(args) => init::command(cli.root.clone(), args),
        Command::Adopt(args) => adopt::command(&invocation()?, args),
        Command::Completions(args) => completions::command(Cli::command(), args),
        Command::List(args) => list::command(&invocation()?, args),
    }
}
