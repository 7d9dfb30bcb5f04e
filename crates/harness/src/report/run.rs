//! The report of `judge run`: the solution's own streams, then how it did.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;

use super::check::warn_of_close_call;
use super::{err, failure, mebibytes, millis, note, painted};
use crate::process::Limits;
use crate::trial::{Test, Trial};
use crate::verdict::{Halt, Status, Verdict};
use crate::workspace::{CaseName, Problem};

pub(crate) fn halt(halt: &Halt) -> Status {
    err(&failure::headed(
        &format!("{}: ", painted(halt.verdict())),
        halt.message(),
    ));
    halt.verdict().into()
}

/// `judged` says whether anything looked at the output. Without that, a clean run is not an `AC`.
pub(crate) fn trial(trial: &Trial, limits: Limits, judged: bool) -> Result<()> {
    if let Some(evidence) = &trial.evidence {
        let output = evidence
            .output
            .as_ref()
            .map_or(&[][..], |output| &output.bytes);
        let stderr = &evidence.stderr.bytes;
        super::raw(output)?;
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
    let (verdict, remark) = match (trial.verdict, judged) {
        (Verdict::Accepted, false) => ("ran".to_owned(), "no oracle's answer to compare with"),
        (Verdict::Accepted, true) => (painted(trial.verdict), "the answer is right"),
        _ => (
            painted(trial.verdict),
            trial.message.as_deref().unwrap_or_default(),
        ),
    };
    let (time, memory) = (millis(trial.usage.cpu), mebibytes(trial.usage.memory_kib));
    err(&failure::headed(
        &format!("{verdict}   {time}   {memory}   "),
        remark,
    ));
    if let Some(difference) = trial
        .evidence
        .as_ref()
        .and_then(|evidence| evidence.difference.as_ref())
    {
        err(&failure::difference(difference));
    }
    warn_of_close_call("the run", trial, limits);
    Ok(())
}

pub(crate) fn saved(problem: &Problem, name: &CaseName, test: &Test) {
    let [input, answer] = ["in", "out"].map(|extension| problem.cases.label(name, extension));
    note(&match test.answer {
        Some(_) => format!("saved {input}, and the oracle's answer as {answer}"),
        None if problem.settings.needs_answers() => {
            format!("saved {input}; write the expected output to {answer}")
        }
        None => format!("saved {input}; {answer} is optional for this problem"),
    });
}
