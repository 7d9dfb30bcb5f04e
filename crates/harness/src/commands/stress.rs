//! `judge stress`: compares a solution with its oracle, then runs the worst cases.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::{Invocation, Session, conclude};
use crate::build::Overflow;
use crate::oracle::Oracle;
use crate::process::{catch_interrupts, is_interrupted};
use crate::report;
use crate::report::stress::{Caught, Plan, ProblemResult};
use crate::stress::{Hunt, Tally, keep};
use crate::trial::Rig;
use crate::verdict::{Halt, Status};
use crate::workspace::{Name, Problem, Wanted, Workspace};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problems to stress [default: all that have an oracle]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Repeat the run that had this seed [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many random inputs each problem gets
    #[arg(long, value_name = "N", default_value = "1000")]
    inputs: NonZeroUsize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let selection = workspace.select(&args.problems)?;
    let plan = Plan {
        seed: args.seed.unwrap_or_else(|| fastrand::u32(..).into()),
        inputs: args.inputs.get(),
    };
    let mut session = invocation.session(None)?;
    catch_interrupts();
    let report = report::stress::Report::new(plan, &selection.names, invocation.again(), args.json);

    let mut results = Vec::new();
    for name in selection.names.iter().take_while(|_| !is_interrupted()) {
        let mut tally = Tally::default();
        let mut outcome = stress(
            workspace,
            &mut session,
            name,
            selection.wanted,
            plan,
            &mut tally,
        );
        if is_interrupted() && outcome.is_err() {
            let Tally {
                inputs,
                worst_cases,
                ..
            } = tally;
            outcome = Err(Halt::Error(format!(
                "interrupted after {inputs} of {} inputs and {}, with no failure so far",
                plan.inputs,
                report::counted(worst_cases, "worst case")
            )));
        }
        let result = ProblemResult {
            name: name.clone(),
            tally,
            outcome,
        };
        report.problem(&result);
        results.push(result);
    }
    let (status, message) = match is_interrupted() {
        true => (Status::Interrupted, Some("interrupted".into())),
        false => conclude(
            results.iter().map(ProblemResult::verdict),
            selection.mistake,
        ),
    };
    report.end(&results, message);
    Ok(status)
}

fn stress(
    workspace: &Workspace,
    session: &mut Session,
    name: &Name,
    wanted: Wanted,
    plan: Plan,
    tally: &mut Tally,
) -> Result<Option<Caught>, Halt> {
    let problem = Problem::load_to_run(workspace, name, wanted)?;
    let worker = session.pool.alone();
    let Some(oracle) = Oracle::build(workspace, &session.builder, worker, &problem)? else {
        return Err(match wanted {
            Wanted::WithAll => Halt::Skip("no oracle".into()),
            Wanted::ByName => Halt::Error(format!(
                "it has no oracle yet; fill in {}, which `judge new {name} --oracle` starts",
                name.oracle_path()
            )),
        });
    };
    let rig = Rig::build(&session.builder, worker, problem, Overflow::Checked)?;
    let mut hunt = Hunt {
        session,
        rig: &rig,
        oracle: &oracle,
        seed: plan.seed,
    };
    let Some(found) = hunt.run(plan.inputs, tally)? else {
        return Ok(None);
    };
    let kept = keep(workspace, &rig, session.pool.alone(), &found)?;
    let program = oracle
        .program
        .strip_prefix(workspace.root())
        .unwrap_or(&oracle.program);
    Ok(Some(Caught {
        recipe: found.recipe,
        trial: found.trial,
        kept,
        oracle: program.to_owned(),
    }))
}
