//! `--keep`: gives a problem with no cases a few, so that `check` runs it without the oracle.

use anyhow::Result;

use super::attempt::Tester;
use super::search::random_input;
use crate::judge::Detail;
use crate::model::{CaseFile, CaseName, Origin, Test, Verdict};
use crate::oracle::{InputSource, Validation};
use crate::process::Worker;
use crate::text;
use crate::workspace::Workspace;

const CASES: usize = 3;
/// How many random inputs there are to choose from.
const CHOICE: u32 = 30;
/// About a sample's size: the very smallest inputs try little.
const BEST_BYTES: usize = 200;
const MAX_BYTES: usize = 64 * 1024;

/// Returns the paths of the new inputs.
pub(super) fn keep(
    workspace: &Workspace,
    tester: &Tester,
    worker: &mut Worker,
    seed: u64,
) -> Result<Vec<String>> {
    let oracle = tester.oracle;
    let random = (1..=CHOICE).filter_map(|size| random_input(oracle, seed, size as usize, size));
    let sources = oracle.fixed_inputs().into_iter().chain(random);
    let mut inputs = Vec::from_iter(
        sources.filter_map(|source| Some((oracle.make(worker, &source).ok()?, source))),
    );
    inputs.sort_by_cached_key(|(input, _)| (input.len().abs_diff(BEST_BYTES), input.clone()));
    inputs.dedup_by(|a, b| a.0 == b.0);
    let tests = inputs
        .into_iter()
        .filter_map(|(input, source)| as_case(tester, worker, &source, input));
    let tests = Vec::from_iter(tests.take(CASES));

    let cases = &tester.built.problem.cases;
    let lock = workspace.lock()?;
    let mut paths = Vec::new();
    for (number, test) in (1..).zip(tests) {
        let name = CaseName::numbered(Origin::Generated, number);
        cases.add(&lock, &name, &test)?;
        paths.push(cases.label(&name, CaseFile::In));
    }
    Ok(paths)
}

/// The test as `check` would read it, if it is legal and small, and all agree on its answer.
fn as_case(
    tester: &Tester,
    worker: &mut Worker,
    source: &InputSource,
    input: Vec<u8>,
) -> Option<Test> {
    let Tester { built, oracle, .. } = tester;
    let input = text::decode(input)
        .ok()
        .filter(|input| input.len() <= MAX_BYTES)?;
    let reply = oracle.ask(worker, source, input, Validation::First).ok()?;
    let is_fit = reply.has_answer
        && reply.test.answer.as_ref()?.len() <= MAX_BYTES
        && built.judge(worker, &reply.test, Detail::Screen).verdict == Verdict::Accepted
        && oracle.review(worker, &reply).objection.is_none();
    is_fit.then_some(reply.test)
}
