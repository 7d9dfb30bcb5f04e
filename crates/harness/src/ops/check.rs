//! Runs the stored cases.

use crate::compile::{Builder, Overflow, Session};
use crate::judge::{BuiltProblem, Detail, TestResult};
use crate::model::{CaseName, Name, NotRun, Test, Verdict};
use crate::process::{Limits, Worker};
use crate::term::Progress;
use crate::workspace::{Case, Problem};

pub(crate) struct ProblemResult {
    pub(crate) name: Name,
    pub(crate) run: Result<(Limits, Vec<CaseResult>), NotRun>,
}

pub(crate) struct CaseResult {
    pub(crate) name: CaseName,
    pub(crate) result: TestResult,
}

impl ProblemResult {
    pub(crate) fn cases(&self) -> &[CaseResult] {
        self.run.as_ref().map_or(&[], |(_, cases)| cases)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match &self.run {
            Ok((_, cases)) => Verdict::of_cases(cases.iter().map(|case| case.result.verdict)),
            Err(not_run) => not_run.verdict(),
        }
    }

    /// Why it did not run, or what the case that gave it its verdict did.
    pub(crate) fn message(&self) -> Option<String> {
        if let Err(not_run) = &self.run {
            return Some(not_run.message().to_owned());
        }
        let verdict = Some(self.verdict()).filter(|verdict| verdict.is_failure())?;
        let case = self
            .cases()
            .iter()
            .find(|case| case.result.verdict == verdict)?;
        Some(format!(
            "{}: {}",
            case.name,
            case.result.message.as_deref()?
        ))
    }
}

/// Builds everything, then runs every case, then confirms time limits with nothing else running.
pub(crate) fn check(
    Session { pool, builder }: &mut Session,
    names: &[Name],
    load: impl Fn(&Builder, &mut Worker, &Name) -> Result<Problem, NotRun> + Sync,
    only: Option<&CaseName>,
) -> Vec<ProblemResult> {
    let builder = &*builder;
    let detail = if only.is_some() {
        Detail::Whole
    } else {
        Detail::Screen
    };
    let progress = Progress::new("building", names.len());
    let prepare = |worker: &mut Worker, name: &Name| -> Result<(BuiltProblem, Vec<Case>), NotRun> {
        let problem = load(builder, worker, name)?;
        let mut cases = problem.cases.runnable(&problem.settings)?;
        cases.retain(|case| only.is_none_or(|only| case.name == *only));
        if cases.is_empty() {
            return Err(NotRun::Error(
                "the case's files are named in other capitals; give its exact name".into(),
            ));
        }
        Ok((
            BuiltProblem::build(builder, worker, problem, Overflow::Checked)?,
            cases,
        ))
    };
    let prepared = pool.map(names, |worker, name| progress.step(prepare(worker, name)));
    drop(progress);

    let runs = prepared.iter().flatten();
    let runs: Vec<(&BuiltProblem, &Case)> = runs
        .flat_map(|(built, cases)| cases.iter().map(move |case| (built, case)))
        .collect();
    let progress = Progress::new("running", runs.len());
    let results = pool.map(&runs, |worker, &(built, case)| {
        progress.step(on_case(built, case, |test| {
            built.judge(worker, test, detail)
        }))
    });

    let mut results = results.into_iter();
    let mut finish = |built: &BuiltProblem, cases: Vec<Case>| {
        let mut confirmed = false;
        let results = cases
            .into_iter()
            .zip(results.by_ref())
            .map(|(case, mut result)| {
                if result.verdict == Verdict::TimeLimit && !confirmed {
                    result = on_case(built, &case, |test| {
                        built.confirm(builder, pool.alone(), test, detail)
                    });
                    confirmed = result.verdict == Verdict::TimeLimit;
                }
                CaseResult {
                    name: case.name,
                    result,
                }
            });
        (built.limits, results.collect())
    };
    let results = names
        .iter()
        .zip(prepared)
        .map(|(name, prepared)| ProblemResult {
            name: name.clone(),
            run: prepared.map(|(built, cases)| finish(&built, cases)),
        });
    results.collect()
}

fn on_case(
    built: &BuiltProblem,
    case: &Case,
    judge: impl FnOnce(&Test) -> TestResult,
) -> TestResult {
    match built.problem.cases.read(case) {
        Ok(test) => judge(&test),
        Err(error) => NotRun::from(error).into(),
    }
}
