//! The stored cases come first: no search can clear a solution that fails one.

use crate::judge::{BuiltProblem, Detail, TestResult};
use crate::model::{CaseName, Test};
use crate::process::Pool;
use crate::workspace::Case;

/// The first stored case that fails. `check` tells of those that cannot be read, or lack an answer.
pub(super) fn first_failure(
    built: &BuiltProblem,
    pool: &mut Pool,
) -> Option<(CaseName, TestResult)> {
    let problem = &built.problem;
    let cases = problem.cases.all().unwrap_or_default();
    let read = |case: &Case| {
        let test = problem.cases.read(case, &problem.settings);
        test.ok().filter(|test: &Test| test.answer.is_some())
    };
    let results = pool.map(&cases, |worker, case| {
        Some(built.judge(worker, &read(case)?, Detail::Screen))
    });
    cases.iter().zip(results).find_map(|(case, result)| {
        let mut result = result?;
        if result.ran_out_of_time {
            result = built.second_run(pool.alone(), result, &read(case)?, Detail::Screen);
        }
        result
            .verdict
            .is_failure()
            .then(|| (case.name.clone(), result))
    })
}
