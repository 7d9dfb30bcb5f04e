//! The report of `judge run`: the solution's own streams, then how it did.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;

use super::{failure, mebibytes, millis, painted};
use crate::model::{CaseFile, CaseName, NotRun, Verdict};
use crate::ops::run::RunResult;
use crate::term;
use crate::workspace::Problem;

pub(crate) fn not_run(not_run: &NotRun) {
    term::err(&term::headed(
        &format!("{}: ", painted(not_run.verdict())),
        not_run.message(),
    ));
}

pub(crate) fn text(
    RunResult {
        built,
        test,
        result,
        live,
        ..
    }: &RunResult,
) -> Result<()> {
    let is_open = |stream: &[u8]| stream.last().is_some_and(|&last| last != b'\n');
    let line_end = |needed: bool| if needed { &b"\n"[..] } else { b"" };
    if let Some(live) = live {
        let _ = io::stderr().write_all(line_end(is_open(&live.stdout) || is_open(&live.stderr)));
    } else if let Some(evidence) = &result.evidence {
        term::err(&failure::field(
            "exchange",
            evidence.exchange.iter().flat_map(failure::all),
        ));
        let output = evidence
            .output
            .as_ref()
            .map_or(&[][..], |output| &output.bytes);
        let stderr = &evidence.stderr.bytes;
        term::raw(output)?;
        for part in [
            line_end(is_open(output) && io::stdout().is_terminal()),
            stderr,
            line_end(is_open(stderr)),
        ] {
            let _ = io::stderr().write_all(part);
        }
    }
    // If nothing looked at the output, a clean run is not an `AC`.
    let judged = built.judging.judges_output(test);
    let (verdict, remark) = match (result.verdict, judged) {
        (Verdict::Accepted, false) => ("ran".to_owned(), "no oracle's answer to compare with"),
        (Verdict::Accepted, true) => (painted(result.verdict), "the answer is right"),
        _ => (
            painted(result.verdict),
            result.message.as_deref().unwrap_or_default(),
        ),
    };
    let time = millis(result.usage.cpu);
    let memory = mebibytes(result.usage.memory_kib);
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
    if result.verdict.is_failure() {
        term::err(&failure::compiler_warnings(result));
    }
    for warning in result.warnings(built.limits) {
        term::warn(&format!("the run {warning}"));
    }
    Ok(())
}

/// `answer` says what was stored as the answer.
pub(crate) fn saved(problem: &Problem, name: &CaseName, answer: Option<&str>) {
    let [input, answer_file] =
        [CaseFile::In, CaseFile::Out].map(|file| problem.cases.label(name, file));
    term::note(&match answer {
        Some(answer) => format!("saved {input}, and {answer} as {answer_file}"),
        None if problem.settings.judging.needs_answers() => {
            format!("saved {input}; write the expected output to {answer_file}")
        }
        None => format!("saved {input}; {answer_file} is optional for this problem"),
    });
}
