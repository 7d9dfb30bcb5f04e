//! Keeps a failing input: as a case where it would serve as one, and else under `target/`.

use std::fs;

use anyhow::{Context, Result};

use super::attempt::Failure;
use crate::judge::{BuiltProblem, Detail};
use crate::model::{CaseFile, CaseName, Name, Origin, Test};
use crate::process::Worker;
use crate::text::{self, MIB};
use crate::workspace::{Workspace, layout};

const MAX_STORED_BYTES: u64 = MIB;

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

/// `objection` is a reason for which the answer should not be stored as the truth.
pub(super) fn keep(
    workspace: &Workspace,
    built: &BuiltProblem,
    worker: &mut Worker,
    found: &Failure,
    objection: Option<&'static str>,
) -> Result<Kept> {
    let test = match objection.map_or_else(|| as_stored(built, worker, found), Err) {
        Ok(test) => test,
        Err(why) => {
            let path = set_aside(workspace, &built.problem.name, &found.reply.test)?;
            return Ok(match objection {
                Some(_) => Kept::Doubted {
                    answer: found
                        .reply
                        .test
                        .answer
                        .as_ref()
                        .map(|_| format!("{}.out", path.trim_end_matches(".in"))),
                    path,
                    why,
                },
                None => Kept::Aside { path, why },
            });
        }
    };
    let cases = &built.problem.cases;
    let lock = workspace.lock()?;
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
    cases.add(&lock, &name, &test)?;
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
