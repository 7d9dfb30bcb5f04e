//! Compares a solution with its oracle, and keeps the input that breaks it.

mod keep;
mod search;

use std::path::PathBuf;

use anyhow::Result;

use crate::compile::{Overflow, Session};
use crate::judge::{BuiltProblem, TestResult};
use crate::model::{CaseFile, Name, NotRun, Verdict};
use crate::oracle::{InputSource, Oracle};
use crate::process;
use crate::term;
use crate::workspace::{Problem, Wanted, Workspace, layout};
use keep::keep;
use search::Search;

pub(crate) use keep::Kept;
pub(crate) use search::InputCounts;

/// What decides a run, so that the same plan repeats it.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) seed: u64,
    pub(crate) inputs: usize,
}

pub(crate) struct ProblemResult {
    pub(crate) name: Name,
    pub(crate) counts: InputCounts,
    pub(crate) outcome: Result<Option<KeptFailure>, NotRun>,
}

pub(crate) struct KeptFailure {
    pub(crate) source: InputSource,
    pub(crate) result: TestResult,
    pub(crate) kept: Kept,
    /// The oracle's program, from the root.
    pub(crate) oracle: PathBuf,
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

    pub(crate) fn message(&self) -> Option<String> {
        match &self.outcome {
            Ok(None) => self.unanswered(),
            Ok(Some(KeptFailure {
                source,
                result,
                kept,
                ..
            })) => Some(format!(
                "`{source}`: {}; kept {}",
                result.message.as_deref()?,
                self.whereabouts(kept)
            )),
            Err(not_run) => Some(not_run.message().to_owned()),
        }
    }

    pub(crate) fn unanswered(&self) -> Option<String> {
        let count = self.counts.unanswered;
        (count > 0).then(|| format!("{count} judged on limits alone, as too big for the oracle"))
    }

    pub(crate) fn whereabouts(&self, kept: &Kept) -> String {
        let input = |case| layout::case_file(&self.name, case, CaseFile::In);
        match kept {
            Kept::Saved(case) => format!("as {}", input(case)),
            Kept::Known(case) => format!("already, as {}", input(case)),
            Kept::Disputed(case) => format!(
                "already, as {}, but the answer stored there is not the oracle's; correct one of them",
                input(case)
            ),
            Kept::Aside { path, why } => format!("as {path}, not as a case: {why}"),
        }
    }
}

pub(crate) fn stress(
    workspace: &Workspace,
    session: &mut Session,
    name: &Name,
    wanted: Wanted,
    plan: Plan,
) -> ProblemResult {
    let mut counts = InputCounts::default();
    let mut outcome = find_failure(workspace, session, name, wanted, plan, &mut counts);
    if process::is_interrupted() && outcome.is_err() {
        let InputCounts {
            inputs,
            worst_cases,
            ..
        } = counts;
        outcome = Err(NotRun::Error(format!(
            "interrupted after {inputs} of {} inputs and {}, with no failure so far",
            plan.inputs,
            term::counted(worst_cases, "worst case")
        )));
    }
    ProblemResult {
        name: name.clone(),
        counts,
        outcome,
    }
}

fn find_failure(
    workspace: &Workspace,
    session: &mut Session,
    name: &Name,
    wanted: Wanted,
    plan: Plan,
    counts: &mut InputCounts,
) -> Result<Option<KeptFailure>, NotRun> {
    let problem = Problem::load_to_run(workspace, name, wanted)?;
    let worker = session.pool.alone();
    let Some(oracle) = Oracle::build(workspace, &session.builder, worker, &problem)? else {
        return Err(match wanted {
            Wanted::WithAll => NotRun::Skip("no oracle".into()),
            Wanted::ByName => NotRun::Error(format!(
                "it has no oracle yet; fill in {}, which `judge new {name} --oracle` starts",
                layout::oracle_source(name)
            )),
        });
    };
    let built = BuiltProblem::build(&session.builder, worker, problem, Overflow::Checked)?;
    let mut search = Search {
        session,
        built: &built,
        oracle: &oracle,
        seed: plan.seed,
    };
    let Some(found) = search.run(plan.inputs, counts)? else {
        return Ok(None);
    };
    let kept = keep(workspace, &built, session.pool.alone(), &found)?;
    let program = oracle
        .program
        .strip_prefix(workspace.root())
        .unwrap_or(&oracle.program);
    Ok(Some(KeptFailure {
        source: found.source,
        result: found.result,
        kept,
        oracle: program.to_owned(),
    }))
}
