//! `judge bench`: time and memory on the worst cases.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{Invocation, Session, conclude};
use crate::bench::{FLOOR, measure};
use crate::build::Overflow;
use crate::oracle::{Oracle, Recipe};
use crate::process::Limits;
use crate::report::bench::{CaseResult, ProblemResult};
use crate::report::{self, Progress};
use crate::text;
use crate::trial::{Rig, Test};
use crate::verdict::{Halt, Status};
use crate::workspace::{MAX_SOURCE_MIB, Problem, Source, Workspace};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problems to time [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Time another solution of the same problem beside it
    #[arg(long, value_name = "FILE.rs")]
    against: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let selection = workspace.select(&args.problems)?;
    let read_rival = |path: PathBuf| -> Result<Source> {
        ensure!(
            selection.names.len() == 1,
            "--against compares two solutions of one problem; name that problem"
        );
        let label = path.display().to_string();
        let bytes = text::read_argument(&path, MAX_SOURCE_MIB)
            .with_context(|| format!("cannot read {label}"))?;
        Ok(Source { label, bytes })
    };
    let rival = args.against.map(read_rival).transpose()?;

    let mut session = invocation.session(None)?;
    let mut results = Vec::new();
    for name in &selection.names {
        let problem = Problem::load_to_run(workspace, name, selection.wanted);
        let run =
            problem.and_then(|problem| bench(workspace, &mut session, problem, rival.as_ref()));
        let result = ProblemResult {
            name: name.clone(),
            run,
        };
        if !args.json {
            report::bench::text(&result, &invocation.again());
        }
        results.push(result);
    }
    let (status, message) = conclude(
        results.iter().map(ProblemResult::verdict),
        selection.mistake,
    );
    if args.json {
        report::bench::json(&results, message);
    }
    Ok(status)
}

fn bench(
    workspace: &Workspace,
    Session { pool, builder }: &mut Session,
    problem: Problem,
    rival: Option<&Source>,
) -> Result<(Limits, Vec<CaseResult>), Halt> {
    let worker = pool.alone();
    let oracle = Oracle::build(workspace, builder, worker, &problem)?;
    let rig = Rig::build(builder, worker, problem, Overflow::Wrapping)?;
    let problem = &rig.problem;
    let mut build =
        |source: &Source| builder.solution(worker, source, problem.name.site(), Overflow::Wrapping);
    let floor = build(&Source {
        label: "the read floor".into(),
        bytes: FLOOR.into(),
    })?;
    let rival = rival.map(build).transpose()?;

    let worst = oracle
        .as_ref()
        .map(|oracle| oracle.worst(worker))
        .transpose()?
        .unwrap_or_default();
    let stored = if worst.is_empty() {
        problem.cases.runnable(&problem.settings)?
    } else {
        Vec::new()
    };
    let progress = Progress::new(problem.name.as_str(), worst.len() + stored.len());
    let mut track = worker.pinned()?;
    let mut time = |name: String, test: Test| CaseResult {
        name,
        output_judged: rig.judges_output(&test),
        heat: progress.step(measure(&rig, &mut track, &test, &floor, rival.as_ref())),
    };
    let mut results = Vec::new();
    if let Some(oracle) = &oracle {
        for name in worst {
            let test = oracle.test(worker, &Recipe::Worst(name.clone()))?;
            results.push(time(name, test));
        }
    }
    for case in stored {
        results.push(time(case.name.to_string(), problem.cases.read(&case)?));
    }
    Ok((rig.limits, results))
}
