//! `judge run`: runs a solution on the owner's input.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Invocation;
use crate::compile::Overflow;
use crate::judge::BuiltProblem;
use crate::model::{CaseName, Status};
use crate::ops::run::{RunResult, run};
use crate::report;
use crate::term;
use crate::text;
use crate::workspace::{MAX_CASE_MIB, Problem};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problem whose solution runs
    problem: String,
    /// The input [default: stdin]
    file: Option<PathBuf>,
    /// Keep the input as a case
    #[arg(long, value_name = "NAME")]
    save: Option<CaseName>,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let problem = Problem::load(workspace, &workspace.select_one(&args.problem)?)?;
    if let Some(name) = &args.save {
        ensure!(
            !problem.cases.has(name),
            "{} already has a case called `{name}`; choose another name",
            problem.name
        );
    }
    let session = &mut invocation.session(None)?;
    // Built before the input is read, so that nothing is typed in vain.
    let built = match BuiltProblem::build(
        &session.builder,
        session.pool.alone(),
        problem,
        Overflow::Checked,
    ) {
        Ok(built) => built,
        Err(not_run) => {
            report::run::not_run(&not_run);
            return Ok(not_run.verdict().into());
        }
    };

    let input = read_input(args.file.as_deref())?;
    let RunResult {
        test,
        result,
        fault,
    } = run(workspace, session, &built, input);
    report::run::result(&result, built.limits, built.judges_output(&test))?;

    match (fault, &args.save) {
        (Some(fault), Some(_)) => return Err(fault.context("nothing was saved")),
        (Some(fault), None) => return Err(fault),
        (None, Some(name)) => {
            built.problem.cases.add(name, &test)?;
            report::run::saved(&built.problem, name, &test);
        }
        (None, None) => {}
    }
    Ok(result.verdict.into())
}

/// The input as text, just as it would be read once it is stored.
fn read_input(file: Option<&Path>) -> Result<Vec<u8>> {
    if let Some(file) = file {
        let text = text::read_argument(file, MAX_CASE_MIB).and_then(text::decode);
        return text.with_context(|| format!("cannot read {}", file.display()));
    }
    if io::stdin().is_terminal() {
        term::note("type the input, then Ctrl-D");
    }
    let text = text::read_stream(io::stdin(), MAX_CASE_MIB).and_then(text::decode);
    text.context("cannot read stdin")
}
