//! Turns what happened in a run into a verdict and its reason.

use super::evidence::Crash;
use super::{Difference, Neighbourhood, mismatch};
use crate::model::{Comparer, Rule, Verdict};
use crate::process::{self, Ending, Limit, Limits, Usage};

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
        let (allowed, cpu, wall) = (
            limits.cpu.as_millis(),
            usage.cpu.as_millis(),
            usage.wall.as_millis(),
        );
        let (verdict, reason) = match limit {
            Limit::Output => (
                Verdict::OutputLimit,
                format!(
                    "it wrote more than {} MiB to one stream",
                    Limits::OUTPUT_MIB
                ),
            ),
            Limit::Cpu | Limit::Wall if flooded => (
                Verdict::OutputLimit,
                "it printed far more than the answer, until its time ran out".into(),
            ),
            Limit::Cpu => (
                Verdict::TimeLimit,
                format!("at least {cpu} ms of CPU, and the limit is {allowed} ms"),
            ),
            Limit::Wall => (
                Verdict::TimeLimit,
                format!("it slept or waited for {wall} ms, and the limit is {allowed} ms"),
            ),
            Limit::Memory => {
                let (used, limit) = (usage.memory_kib as f64 / 1024.0, limits.memory_kib / 1024);
                let extra = match limits.extra_memory_kib / 1024 {
                    0 => String::new(),
                    extra => format!(", plus the site's {extra}"),
                };
                (
                    Verdict::MemoryLimit,
                    format!("at least {used:.1} MiB, and the limit is {limit} MiB{extra}"),
                )
            }
            Limit::Load => (
                Verdict::Error,
                format!("the solution got {cpu} ms of CPU in {wall} ms; try again later"),
            ),
        };
        let what = match verdict {
            Verdict::OutputLimit => "output limit exceeded",
            Verdict::TimeLimit => "time limit exceeded",
            Verdict::MemoryLimit => "memory limit exceeded",
            _ => "the machine is under too much load",
        };
        Self::new(verdict, format!("{what}: {reason}"))
    }

    pub(super) fn crashed(crash: &Crash, ending: Ending, limits: Limits) -> Self {
        let hard_limit = process::hard_stack_limit_kib();
        let (verdict, message) = match crash {
            Crash::Overflow(panic) | Crash::Panic(panic) => {
                (Verdict::RuntimeError, format!("{panic} ({ending})"))
            }
            Crash::Stack if hard_limit < limits.stack_kib => (
                Verdict::Error,
                format!(
                    "it {ending} with its stack capped at {hard_limit} KiB by this machine's hard limit (`ulimit -Hs`), where the site gives {} KiB; raise that limit",
                    limits.stack_kib
                ),
            ),
            _ if ending == Ending::KILLED => (
                Verdict::Error,
                "it was killed from outside (SIGKILL); is the machine out of memory?".into(),
            ),
            Crash::Stack | Crash::Other => {
                (Verdict::RuntimeError, format!("runtime error: it {ending}"))
            }
        };
        Self::new(verdict, message)
    }

    /// Follows testlib: 0 accepts; 1, 2 and partial points reject; anything else is the helper's
    /// own fault.
    pub(super) fn by_helper(role: &str, label: &str, ending: Ending, said: String) -> Self {
        let fault = |hint: &str| {
            Self::new(
                Verdict::Error,
                format!("the {role} {label} {ending}, without a verdict{hint}\n{said}")
                    .trim_end()
                    .into(),
            )
        };
        let rejection = |what: &str| {
            let colon = if said.is_empty() { "" } else { ": " };
            Self::new(
                Verdict::WrongAnswer,
                format!("{what}, says the {role}{colon}{said}"),
            )
        };
        match ending {
            Ending::Exit(code)
                if code == 7
                    || said
                        .lines()
                        .any(|line| line.starts_with("partially correct")) =>
            {
                rejection("only partly right")
            }
            Ending::Exit(0) => Self {
                message: Some(said).filter(|said| !said.is_empty()),
                ..Self::ACCEPTED
            },
            Ending::Exit(1) if is_python_fault(&said) => {
                fault("; it must catch what a wrong output can raise")
            }
            Ending::Exit(1 | 2) => rejection("wrong answer"),
            Ending::Exit(42 | 43) => fault(
                "; that is Kattis's convention, and judge follows testlib's: 0 accepts, 1 rejects",
            ),
            _ => fault(""),
        }
    }

    pub(super) fn by_comparing(comparer: Comparer, answer: &[u8], output: &[u8]) -> Self {
        let Some(at) = mismatch(comparer, answer, output) else {
            return Self::ACCEPTED;
        };
        let expected = Neighbourhood::around(answer, at.expected);
        let got = Neighbourhood::around(output, at.got);
        let count = differing_lines(comparer, answer, output)
            .map(|(differing, all)| format!(" ({differing} of {all} lines differ)"));
        let hint = hint(comparer, answer, output).map(|hint| format!("; {hint}"));
        let message = format!(
            "wrong answer on line {}{}{}",
            got.number,
            count.unwrap_or_default(),
            hint.unwrap_or_default()
        );
        Self {
            difference: Some(Difference { expected, got }),
            ..Self::new(Verdict::WrongAnswer, message)
        }
    }
}

/// Python exits with 1 on any exception. Only a failed `assert` is meant as a rejection.
fn is_python_fault(stderr: &str) -> bool {
    let mut lines = stderr
        .lines()
        .skip_while(|line| !line.starts_with("  File \""));
    lines.next().is_some() && !lines.any(|line| line.starts_with("AssertionError"))
}

/// How many lines differ, of how many, where that is several and the lines pair up.
fn differing_lines(comparer: Comparer, answer: &[u8], output: &[u8]) -> Option<(usize, usize)> {
    let [answer, output] =
        [answer, output].map(|text| text.trim_ascii_end().split(|&byte| byte == b'\n'));
    let all = Some(answer.clone().count()).filter(|&all| all == output.clone().count())?;
    let differing = answer
        .zip(output)
        .filter(|(answer, output)| mismatch(comparer, answer, output).is_some())
        .count();
    (differing > 1).then_some((differing, all))
}

/// What is special about a wrong answer, with the key that would accept it if there is one.
fn hint(comparer: Comparer, answer: &[u8], output: &[u8]) -> Option<String> {
    let accepts = |comparer| mismatch(comparer, answer, output).is_none();
    let has_fractions = || answer.contains(&b'.') || output.contains(&b'.');
    let tolerance = || {
        [1e-9, 1e-6, 1e-4].into_iter().find(|&tolerance| {
            accepts(Comparer {
                rule: Rule::Tolerance(tolerance),
                ..comparer
            })
        })
    };
    Some(if answer.strip_suffix(b"\n") == Some(output) {
        "only the final newline is missing".into()
    } else if output.strip_suffix(b"\n") == Some(answer) {
        "only the final newline is one too many".into()
    } else if accepts(Rule::Tokens.into()) {
        "only the layout differs (spaces or line breaks)".into()
    } else if comparer.rule != Rule::Exact
        && accepts(Comparer {
            ignore_case: true,
            ..comparer
        })
    {
        "only capitals differ, which `ignore_case = true` would accept".into()
    } else if has_fractions()
        && let Some(tolerance) = tolerance()
    {
        format!("the numbers are close, and `tolerance = {tolerance:e}` would accept them")
    } else {
        str::from_utf8(answer)
            .err()
            .map(|_| "the expected output is not UTF-8, so check how it was saved")?
            .into()
    })
}
