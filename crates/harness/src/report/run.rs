//! The report of `judge run`: the solution's own streams, then how it did.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;

use super::{failure, mebibytes, millis, painted};
use crate::judge::TestResult;
use crate::model::{CaseFile, CaseName, NotRun, Test, Verdict};
use crate::process::Limits;
use crate::term;
use crate::workspace::Problem;

pub(crate) fn not_run(not_run: &NotRun) {
    term::err(&term::headed(
        &format!("{}: ", painted(not_run.verdict())),
        not_run.message(),
    ));
}

/// `judged` says whether anything looked at the output. Without that, a clean run is not an `AC`.
pub(crate) fn result(result: &TestResult, limits: Limits, judged: bool) -> Result<()> {
    if let Some(evidence) = &result.evidence {
        let output = evidence
            .output
            .as_ref()
            .map_or(&[][..], |output| &output.bytes);
        let stderr = &evidence.stderr.bytes;
        term::raw(output)?;
        let is_open = |stream: &[u8]| stream.last().is_some_and(|&last| last != b'\n');
        let line_end = |needed: bool| if needed { &b"\n"[..] } else { b"" };
        for part in [
            line_end(is_open(output) && io::stdout().is_terminal()),
            stderr,
            line_end(is_open(stderr)),
        ] {
            let _ = io::stderr().write_all(part);
        }
    }
    let (verdict, remark) = match (result.verdict, judged) {
        (Verdict::Accepted, false) => ("ran".to_owned(), "no oracle's answer to compare with"),
        (Verdict::Accepted, true) => (painted(result.verdict), "the answer is right"),
        _ => (
            painted(result.verdict),
            result.message.as_deref().unwrap_or_default(),
        ),
    };
    let (time, memory) = (millis(result.usage.cpu), mebibytes(result.usage.memory_kib));
    term::err(&term::headed(
        &format!("{verdict}   {time}   {memory}   "),
        remark,
    ));
    if let Some(difference) = result
        .evidence
        .as_ref()
        .and_then(|evidence| evidence.difference.as_ref())
    {
        term::err(&failure::difference(difference));
    }
    for warning in result.warnings(limits) {
        term::warn(&format!("the run {warning}"));
    }
    Ok(())
}

pub(crate) fn saved(problem: &Problem, name: &CaseName, test: &Test) {
    let [input, answer] = [CaseFile::In, CaseFile::Out].map(|file| problem.cases.label(name, file));
    term::note(&match test.answer {
        Some(_) => format!("saved {input}, and the oracle's answer as {answer}"),
        None if problem.settings.needs_answers() => {
            format!("saved {input}; write the expected output to {answer}")
        }
        None => format!("saved {input}; {answer} is optional for this problem"),
    });
}
