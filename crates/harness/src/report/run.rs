//! The report of `judge run`: the solution's own streams, then how it did.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;

use super::{failure, mebibytes, millis, painted};
use crate::model::{CaseFile, CaseName, NotRun, Verdict};
use crate::ops::run::RunResult;
use crate::term;
use crate::workspace::Problem;

pub(crate) fn not_run(not_run: &NotRun) {
    let head = format!("{}: ", painted(not_run.verdict()));
    term::err(&term::headed(&head, not_run.message()));
}

pub(crate) fn text(ran: &RunResult) -> Result<()> {
    let RunResult { built, result, .. } = ran;
    let is_open = |stream: &[u8]| stream.last().is_some_and(|&last| last != b'\n');
    let line_end = |needed: bool| if needed { &b"\n"[..] } else { b"" };
    if let Some(live) = &ran.live {
        let _ = io::stderr().write_all(line_end(is_open(&live.stdout) || is_open(&live.stderr)));
    } else if let Some(evidence) = &result.evidence {
        let exchange = evidence.exchange.iter().flat_map(failure::all);
        term::err(&failure::field("exchange", exchange));
        let output = evidence.output.as_ref();
        let output = output.map_or(&[][..], |output| &output.bytes);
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
    let verdict = painted(result.verdict);
    let (verdict, remark) = match (result.verdict, built.judging.judges_output(&ran.test)) {
        (Verdict::Accepted, false) => ("ran", "no oracle's answer to compare with"),
        (Verdict::Accepted, true) => (&*verdict, "the answer is right"),
        _ => (&*verdict, result.message.as_deref().unwrap_or_default()),
    };
    let time = millis(result.usage.cpu);
    let memory = mebibytes(result.usage.memory_kib);
    let head = format!("{verdict}   {time}   {memory}   ");
    term::err(&term::headed(&head, remark));
    let evidence = result.evidence.iter();
    for difference in evidence.flat_map(|evidence| &evidence.difference) {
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
