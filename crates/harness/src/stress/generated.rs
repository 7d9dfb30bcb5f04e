//! `--keep`: gives a problem with no cases a few, so that `check` runs it without the oracle.

use anyhow::Result;

use super::attempt::Tester;
use crate::model::{CaseFile, CaseName, Origin, Test, Verdict};
use crate::oracle::Reply;
use crate::process::Worker;
use crate::term;
use crate::text;
use crate::workspace::Workspace;

const CASES: usize = 3;
/// About a sample's size: the very smallest inputs try little.
const BEST_BYTES: usize = 200;
const MAX_BYTES: usize = 64 * 1024;

/// Whether it is small, and `check` would read it back as it is.
pub(super) fn could_be_case(reply: &Reply) -> bool {
    let Test { input, answer } = &reply.test;
    answer.is_some()
        && reply.has_answer()
        && input.len().max(answer.as_ref().map_or(0, Vec::len)) <= MAX_BYTES
        && text::decode(input.clone()).is_ok_and(|text| text == *input)
}

/// Chooses among the inputs that passed, and returns the paths of the new ones.
pub(super) fn keep(
    workspace: &Workspace,
    tester: &Tester,
    worker: &mut Worker,
    mut passes: Vec<Reply>,
) -> Result<Vec<String>> {
    let Tester { built, oracle, .. } = tester;
    passes.sort_by_cached_key(|Reply { test, .. }| {
        (test.input.len().abs_diff(BEST_BYTES), test.input.clone())
    });
    passes.dedup_by(|a, b| a.test.input == b.test.input);
    let mut tests: Vec<Test> = Vec::new();
    while tests.len() < CASES && !passes.is_empty() {
        // Cases with one answer would pass a solution that only prints it.
        let is_new = |reply: &Reply| tests.iter().all(|test| test.answer != reply.test.answer);
        let best = passes.iter().position(is_new).unwrap_or(0);
        let mut reply = passes.remove(best);
        if oracle
            .review(worker, &reply, Verdict::Accepted)
            .objection
            .is_none()
            && oracle.vouch(worker, &mut reply).is_ok()
        {
            tests.push(reply.test);
        }
    }
    if tests.is_empty() {
        term::warn(&format!(
            "{}: no input was kept, since none is small and has an answer that `check` could rely on",
            built.problem.name
        ));
    }
    let cases = &built.problem.cases;
    let lock = workspace.lock()?;
    let store = |(number, test)| {
        let name = CaseName::numbered(Origin::Generated, number);
        cases.add(&lock, &name, test)?;
        Ok(cases.label(&name, CaseFile::In))
    };
    (1..).zip(&tests).map(store).collect()
}
