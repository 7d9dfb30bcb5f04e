//! Turns what happened in a run into a verdict and its reason.

use super::{Difference, Neighbourhood, mismatch};
use crate::model::{Comparer, Verdict};
use crate::process::{Ending, Limit, Limits, Usage};

/// How far past twice its answer a solution must have printed for that to be a flood.
const FLOOD_BYTES: u64 = 64 * 1024;

pub(super) struct Decision {
    pub(super) verdict: Verdict,
    pub(super) message: Option<String>,
    pub(super) difference: Option<Difference>,
}

impl Decision {
    pub(super) const ACCEPTED: Self = Self {
        verdict: Verdict::Accepted,
        message: None,
        difference: None,
    };

    fn new(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            message: Some(message),
            difference: None,
        }
    }

    pub(super) fn over(
        limit: Limit,
        limits: Limits,
        usage: Usage,
        printed: u64,
        answer: Option<&[u8]>,
    ) -> Self {
        // `println!` in an endless loop is so slow that time runs out before the cap is reached.
        let flooded = answer.is_some_and(|answer| printed > 2 * answer.len() as u64 + FLOOD_BYTES);
        let allowed = limits.cpu.as_millis();
        let (verdict, message) = match limit {
            Limit::Output => (
                Verdict::OutputLimit,
                format!("output limit exceeded: it wrote more than {} MiB to one stream", Limits::OUTPUT_MIB),
            ),
            Limit::Cpu | Limit::Wall if flooded => (
                Verdict::OutputLimit,
                "output limit exceeded: it printed far more than the answer, until its time ran out".into(),
            ),
            Limit::Cpu => (
                Verdict::TimeLimit,
                format!("time limit exceeded: at least {} ms of CPU, and the limit is {allowed} ms", usage.cpu.as_millis()),
            ),
            Limit::Wall => (
                Verdict::TimeLimit,
                format!(
                    "time limit exceeded: it slept or waited for {} ms, and the limit is {allowed} ms",
                    usage.wall.as_millis()
                ),
            ),
            Limit::Memory => (
                Verdict::MemoryLimit,
                format!(
                    "memory limit exceeded: at least {:.1} MiB, and the limit is {} MiB",
                    usage.memory_kib as f64 / 1024.0,
                    limits.memory_kib / 1024
                ),
            ),
        };
        Self::new(verdict, message)
    }

    pub(super) fn crashed(ending: Ending) -> Self {
        Self::new(Verdict::RuntimeError, format!("runtime error: it {ending}"))
    }

    /// Follows testlib: 0 accepts, 1 and 2 reject, and anything else is the helper's own fault.
    pub(super) fn by_helper(role: &str, label: &str, ending: Ending, said: String) -> Self {
        match ending {
            Ending::Exit(0) => Self {
                message: Some(said).filter(|said| !said.is_empty()),
                ..Self::ACCEPTED
            },
            Ending::Exit(1 | 2) => {
                let colon = if said.is_empty() { "" } else { ": " };
                Self::new(
                    Verdict::WrongAnswer,
                    format!("wrong answer, says the {role}{colon}{said}"),
                )
            }
            _ => Self::new(
                Verdict::Error,
                format!("the {role} {label} {ending}, without a verdict\n{said}")
                    .trim_end()
                    .into(),
            ),
        }
    }

    pub(super) fn by_comparing(comparer: Comparer, answer: &[u8], output: &[u8]) -> Self {
        let Some(at) = mismatch(comparer, answer, output) else {
            return Self::ACCEPTED;
        };
        let expected = Neighbourhood::around(answer, at.expected);
        let got = Neighbourhood::around(output, at.got);
        let hint = if answer.strip_suffix(b"\n") == Some(output) {
            "; only the final newline is missing"
        } else if output.strip_suffix(b"\n") == Some(answer) {
            "; only the final newline is one too many"
        } else if mismatch(Comparer::Tokens, answer, output).is_none() {
            "; only the layout differs (spaces or line breaks)"
        } else if str::from_utf8(answer).is_err() {
            "; the expected output is not UTF-8, so check how it was saved"
        } else {
            ""
        };
        let message = format!("wrong answer on line {}{hint}", got.number);
        Self {
            difference: Some(Difference { expected, got }),
            ..Self::new(Verdict::WrongAnswer, message)
        }
    }
}
