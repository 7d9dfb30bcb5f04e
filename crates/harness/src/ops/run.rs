//! Runs a solution on the owner's input, which the oracle judges if there is one.

use crate::compile::Session;
use crate::judge::{BuiltProblem, Detail, TestResult};
use crate::model::{Test, Verdict};
use crate::oracle::Oracle;
use crate::workspace::Workspace;

pub(crate) struct RunResult {
    pub(crate) test: Test,
    pub(crate) result: TestResult,
    /// Why the oracle gave no answer, where it should have: it is broken, or the input is illegal.
    pub(crate) fault: Option<anyhow::Error>,
}

pub(crate) fn run(
    workspace: &Workspace,
    Session { pool, builder }: &mut Session,
    built: &BuiltProblem,
    input: Vec<u8>,
) -> RunResult {
    let worker = pool.alone();
    let answer =
        Oracle::build(workspace, builder, worker, &built.problem).and_then(|oracle| match oracle {
            Some(oracle) => Ok(oracle.complete(worker, input.clone())?.answer),
            None => Ok(None),
        });
    let (answer, fault) = answer.map_or_else(|fault| (None, Some(fault)), |answer| (answer, None));
    let test = Test { input, answer };
    let mut result = built.judge(worker, &test, Detail::Whole);
    if result.verdict == Verdict::TimeLimit {
        result = built.confirm(builder, worker, &test, Detail::Whole);
    }
    RunResult {
        test,
        result,
        fault,
    }
}
