//! Keeps a failing input: as a case where it would serve as one, and else under `target/`.

use std::fs;

use anyhow::{Context, Result};

use super::attempt::{Failure, Tester};
use crate::judge::{BuiltProblem, Detail, TestResult};
use crate::model::{CaseFile, CaseName, Name, Origin, Test};
use crate::oracle::Reply;
use crate::process::Worker;
use crate::text::{self, MIB};
use crate::workspace::{Workspace, layout};

const MAX_STORED_BYTES: u64 = MIB;
const READABLE_BYTES: usize = 100;

pub(crate) struct KeptFailure {
    /// What made the input.
    pub(crate) title: String,
    pub(crate) result: TestResult,
    pub(crate) kept: Kept,
    /// The command that prints the input, unless it was edited since.
    pub(crate) made_by: Option<Vec<String>>,
    /// How far the reference solution can be believed.
    pub(crate) remarks: Vec<String>,
    /// The input may break one of these, so the solution is not blamed for it.
    pub(crate) open_rules: Vec<String>,
    /// The input is long, and there is no spec to cut it along.
    pub(crate) could_be_isolated: bool,
}

pub(crate) enum Kept {
    /// As a new case.
    Saved(CaseName),
    /// A stored case has this input already.
    Known(CaseName),
    /// At this path from the root, because of `why`.
    Aside { path: String, why: &'static str },
    /// The same, where only a doubt keeps it from being a case.
    Doubted {
        path: String,
        answer: Option<String>,
        why: &'static str,
    },
}

pub(super) fn keep(
    worker: &mut Worker,
    Tester { built, oracle, .. }: &Tester,
    failure: Failure,
) -> Result<KeptFailure> {
    let Reply { source, test, .. } = &failure.reply;
    let mut review = oracle.review(worker, &failure.reply, failure.result.verdict);
    let open_rules = oracle.doubts();
    match open_rules.is_empty() {
        true => review.remarks.extend(oracle.caveat(source)),
        false => review.objection = Some("it may break an open rule"),
    }
    let aside = || set_aside(&built.builder.workspace, &built.problem.name, test);
    let kept = match review.objection {
        Some(why) => {
            let path = aside()?;
            let answer = format!("{}.out", path.trim_end_matches(".in"));
            let answer = test.answer.is_some().then_some(answer);
            Kept::Doubted { path, answer, why }
        }
        None => match as_stored(built, worker, &failure) {
            Ok(test) => store(built, &test)?,
            Err(why) => Kept::Aside {
                path: aside()?,
                why,
            },
        },
    };
    let difference = failure.result.difference();
    let is_a_later_answer = difference.is_some_and(|difference| difference.got.number > 1);
    let is_hard_to_read =
        test.input.len() > READABLE_BYTES || is_a_later_answer && !failure.is_reduced;
    let made_by = oracle.command(worker, source);
    Ok(KeptFailure {
        kept,
        title: match failure.is_reduced {
            true => format!("`{source}`, reduced"),
            false => format!("`{source}`"),
        },
        made_by: made_by.filter(|_| !failure.is_reduced && !oracle.has_open_rules()),
        could_be_isolated: is_hard_to_read && oracle.spec().is_none() && failure.could_be_cut(),
        result: failure.result,
        remarks: review.remarks,
        open_rules,
    })
}

fn store(built: &BuiltProblem, test: &Test) -> Result<Kept> {
    let cases = &built.problem.cases;
    let lock = built.builder.workspace.lock()?;
    let names = cases.names()?;
    let has_input = |name: &&CaseName| {
        let input = cases.read_file(name, CaseFile::In);
        input.is_ok_and(|input| input == test.input)
    };
    if let Some(name) = names.iter().find(has_input) {
        return Ok(Kept::Known(name.clone()));
    }
    let numbers = names.iter().filter_map(|name| name.number(Origin::Stress));
    let name = CaseName::numbered(Origin::Stress, numbers.max().unwrap_or(0) + 1);
    cases.add(&lock, &name, test)?;
    Ok(Kept::Saved(name))
}

/// The test as `check` would read it back, or why `check` would then not fail.
fn as_stored(
    built: &BuiltProblem,
    worker: &mut Worker,
    found: &Failure,
) -> Result<Test, &'static str> {
    const ONLY_RAW: &str = "it fails only with its CRLF or BOM, which a stored case loses";
    let Test { input, answer } = &found.reply.test;
    if input.len().max(answer.as_ref().map_or(0, Vec::len)) as u64 > MAX_STORED_BYTES {
        return Err("it is over 1 MiB");
    }
    if !built.judging.judges_output(&found.reply.test) {
        return Err("the oracle has no answer for it");
    }
    let test = Test {
        input: text::decode(input.clone()).map_err(|_| ONLY_RAW)?,
        answer: answer.clone(),
    };
    let still_fails = test.input == *input
        || built.judge(worker, &test, Detail::Screen).verdict == found.result.verdict;
    still_fails.then_some(test).ok_or(ONLY_RAW)
}

/// Writes the input, and its answer beside it, under a name that follows from the input.
pub(super) fn set_aside(workspace: &Workspace, name: &Name, test: &Test) -> Result<String> {
    let path = layout::failure_file(name, &test.input, "in");
    let write = || -> Result<()> {
        let file = workspace.path(&path);
        fs::create_dir_all(workspace.path(layout::FAILURES))?;
        if let Some(answer) = &test.answer {
            fs::write(file.with_extension("out"), answer)?;
        }
        Ok(fs::write(file, &test.input)?)
    };
    write().with_context(|| format!("cannot write {path}"))?;
    Ok(path)
}
