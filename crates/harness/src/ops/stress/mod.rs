//! Compares a solution with its oracle, and keeps the input that breaks it.

mod attempt;
mod edits;
mod keep;
mod search;
mod shrink;

use anyhow::Result;

use crate::compile::{Build, Session};
use crate::judge::{BuiltProblem, Excerpt, TestResult};
use crate::model::{Name, NotRun, Test, Verdict};
use crate::oracle::{Doubts, Oracle};
use crate::process::{self, Worker};
use crate::term;
use crate::workspace::{Problem, Wanted, Workspace};
use attempt::{Failure, Fault, Tester};
use keep::{keep, set_aside};
use search::Search;

pub(crate) use keep::Kept;
pub(crate) use search::InputCounts;

/// A generator gets a warning if it repeats each input this often.
const MANY_REPEATS: usize = 10;

/// What decides a run, so that the same plan repeats it.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) seed: u64,
    pub(crate) inputs: usize,
}

pub(crate) struct ProblemResult {
    pub(crate) name: Name,
    pub(crate) counts: InputCounts,
    /// Whose generators and reference solution were used.
    pub(crate) credits: Vec<String>,
    /// The input behind an `ERROR`, and where it was kept.
    pub(crate) fault_input: Option<(Excerpt, String)>,
    pub(crate) outcome: Result<Option<KeptFailure>, NotRun>,
}

pub(crate) struct KeptFailure {
    /// What made the input.
    pub(crate) title: String,
    pub(crate) result: TestResult,
    pub(crate) kept: Kept,
    /// The command that prints the input, unless it was edited since.
    pub(crate) made_by: Option<Vec<String>>,
    /// How far the reference solution can be believed.
    pub(crate) remarks: Vec<String>,
}

impl ProblemResult {
    pub(crate) fn verdict(&self) -> Verdict {
        match &self.outcome {
            Ok(None) => Verdict::Accepted,
            Ok(Some(failure)) => failure.result.verdict,
            Err(not_run) => not_run.verdict(),
        }
    }

    pub(crate) fn failure(&self) -> Option<&KeptFailure> {
        self.outcome.as_ref().ok()?.as_ref()
    }
}

pub(crate) fn stress(
    workspace: &Workspace,
    session: &mut Session,
    name: &Name,
    wanted: Wanted,
    plan: Plan,
) -> ProblemResult {
    let mut result = ProblemResult {
        name: name.clone(),
        counts: InputCounts::default(),
        credits: Vec::new(),
        fault_input: None,
        outcome: Ok(None),
    };
    result.outcome = find_failure(workspace, session, wanted, plan, &mut result);
    if process::is_interrupted() && result.outcome.is_err() {
        result.outcome = Err(NotRun::Error(format!(
            "interrupted after {} of {} inputs and {}, with no failure so far",
            result.counts.inputs,
            plan.inputs,
            term::counted(result.counts.worst_cases, "worst case")
        )));
    }
    result
}

/// Fills in `so_far` as it goes.
fn find_failure(
    workspace: &Workspace,
    Session { pool, builder }: &mut Session,
    wanted: Wanted,
    plan: Plan,
    so_far: &mut ProblemResult,
) -> Result<Option<KeptFailure>, NotRun> {
    let name = &so_far.name;
    let mut problem = Problem::load_to_run(workspace, name, wanted)?;
    let mut oracle = match Oracle::open(workspace, builder, pool.alone(), &mut problem) {
        Err(NotRun::Skip(lacking)) if wanted == Wanted::ByName => {
            return Err(NotRun::Error(format!(
                "{lacking}\nadd what is lacking, name an archive in judge.toml, or start an oracle with `judge new {name} --oracle`"
            )));
        }
        opened => opened?,
    };
    // The second build comes from the cache.
    oracle.build_all(pool, name, |worker| {
        drop(BuiltProblem::build(
            builder,
            worker,
            problem.clone(),
            Build::Checked,
        ))
    })?;
    let built = BuiltProblem::build(builder, pool.alone(), problem, Build::Checked)?;
    let doubts = oracle.try_on_samples(pool.alone(), &built)?;
    so_far.credits = oracle.credits();

    let tester = Tester::new(&built, &oracle);
    let mut search = Search {
        pool,
        tester: &tester,
        plan,
    };
    let found = search.run(&mut so_far.counts);
    let InputCounts {
        inputs,
        distinct_inputs,
        compared,
        ..
    } = so_far.counts;
    let mut failure = match found {
        Ok(Some(failure)) => failure,
        Ok(None) if compared == 0 => {
            return Err(NotRun::Skip(
                "no answer was compared: the oracle declined every input".into(),
            ));
        }
        Ok(None) => {
            if distinct_inputs * MANY_REPEATS <= inputs {
                term::warn(&format!(
                    "{name}: only {distinct_inputs} of {inputs} inputs were distinct; either the problem has few, or the generator ignores its seed"
                ));
            }
            return Ok(None);
        }
        Err(Fault { error, input, .. }) => {
            if let Some(input) = input.filter(|_| !process::is_interrupted()) {
                let test = Test {
                    input,
                    answer: None,
                };
                so_far.fault_input = set_aside(workspace, name, &test)
                    .ok()
                    .map(|path| (Excerpt::start_of(&test.input), path));
            }
            return Err(error.into());
        }
    };

    let has_one_input = distinct_inputs == 1 && inputs >= MANY_REPEATS;
    if !has_one_input
        && let Err(fault) = search.ask_for_smaller(&mut failure)
        && !process::is_interrupted()
    {
        term::warn(&format!(
            "{name}: the search for a smaller input stopped: {:#}",
            fault.error
        ));
    }
    search.reduce(&mut failure);
    Ok(Some(settle(
        workspace,
        pool.alone(),
        &tester,
        doubts,
        failure,
    )?))
}

/// Asks for a second opinion, and keeps the failure.
fn settle(
    workspace: &Workspace,
    worker: &mut Worker,
    Tester { built, oracle, .. }: &Tester,
    doubts: Doubts,
    failure: Failure,
) -> Result<KeptFailure> {
    let (mut remarks, mut objection) = (Vec::new(), None);
    match oracle.second_opinion(worker, built, &failure.test) {
        Some((other, true)) => remarks.push(format!("a second reference, {other}, agrees")),
        Some((other, false)) => {
            remarks.push(format!(
                "a second reference, {other}, DISAGREES with the first, so either may be wrong"
            ));
            objection = Some("its answer is in doubt");
        }
        None if oracle.has_archives_reference() => {
            remarks.push("there is no second reference to ask".into())
        }
        None => {}
    }
    if doubts.has_no_sample {
        remarks.push("no sample vouched for the reference".into());
    }
    if doubts.has_other_layout {
        objection = objection.or(Some(
            "the reference lays out its answers otherwise than the samples",
        ));
    }
    Ok(KeptFailure {
        kept: keep(workspace, built, worker, &failure, objection)?,
        title: format!(
            "`{}`{}",
            failure.source,
            if failure.is_reduced { ", reduced" } else { "" }
        ),
        made_by: oracle
            .command(worker, &failure.source, workspace.root())
            .ok()
            .filter(|_| !failure.is_reduced),
        result: failure.result,
        remarks,
    })
}
