//! `judge run`: runs a solution on the owner's input.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Invocation, Session};
use crate::build::Overflow;
use crate::oracle::Oracle;
use crate::report;
use crate::text;
use crate::trial::{Detail, Rig, Test};
use crate::verdict::{Status, Verdict};
use crate::workspace::{CaseName, MAX_CASE_MIB, Problem};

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
    let Session { pool, builder } = &mut invocation.session(None)?;
    let worker = pool.alone();
    // Built before the input is read, so that nothing is typed in vain.
    let rig = match Rig::build(builder, worker, problem, Overflow::Checked) {
        Ok(rig) => rig,
        Err(halt) => return Ok(report::run::halt(&halt)),
    };

    let input = read_input(args.file.as_deref())?;
    let oracle = Oracle::build(workspace, builder, worker, &rig.problem);
    let completed = oracle.and_then(|oracle| {
        oracle
            .map(|oracle| oracle.complete(worker, input.clone()))
            .transpose()
    });
    let (test, fault) = match completed {
        Ok(Some(test)) => (test, None),
        other => (
            Test {
                input,
                answer: None,
            },
            other.err(),
        ),
    };
    let mut trial = rig.judge(worker, &test, Detail::Whole);
    if trial.verdict == Verdict::TimeLimit {
        trial = rig.confirm(builder, worker, &test, Detail::Whole);
    }
    report::run::trial(&trial, rig.limits, rig.judges_output(&test))?;

    match (fault, &args.save) {
        (Some(fault), Some(_)) => return Err(fault.context("nothing was saved")),
        (Some(fault), None) => return Err(fault),
        (None, Some(name)) => {
            rig.problem.cases.add(name, &test)?;
            report::run::saved(&rig.problem, name, &test);
        }
        (None, None) => {}
    }
    Ok(trial.verdict.into())
}

/// The input as text, just as it would be read once it is stored.
fn read_input(file: Option<&Path>) -> Result<Vec<u8>> {
    if let Some(file) = file {
        let text = text::read_argument(file, MAX_CASE_MIB).and_then(text::decode);
        return text.with_context(|| format!("cannot read {}", file.display()));
    }
    if io::stdin().is_terminal() {
        report::note("type the input, then Ctrl-D");
    }
    let text = text::read_stream(io::stdin(), MAX_CASE_MIB).and_then(text::decode);
    text.context("cannot read stdin")
}
