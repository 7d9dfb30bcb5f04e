//! The rules that turn what happened in a run into a verdict and its reason. Nothing here starts a
//! program or reads a file.

use super::Difference;
use super::panic::{Crash, Panic};
use super::second_run::Doubt;
use crate::model::Verdict;
use crate::process::{Captured, Ending, Interaction, Limit, Limits, Usage};

/// How far past twice its answer a solution must have printed for that to be a flood.
const FLOOD_BYTES: u64 = 64 * 1024;
/// How much of a checker's or an interactor's message is kept.
const MESSAGE_CHARS: usize = u16::MAX as usize;
/// What caps the stack, and the way out.
const STACK_CAP: [&str; 2] = match cfg!(target_os = "macos") {
    true => [
        "macOS",
        "run the deep recursion in a thread with a stack of its own",
    ],
    false => [
        "this machine's hard limit (`ulimit -Hs`)",
        "raise that limit",
    ],
};

pub(crate) struct Decision {
    pub(crate) verdict: Verdict,
    pub(crate) message: Option<String>,
    pub(super) difference: Option<Difference>,
    pub(super) panic: Option<Panic>,
    pub(super) doubt: Option<Doubt>,
}

/// What is known of a run once it has ended, but for what its output says.
pub(super) struct Facts {
    pub(super) ending: Ending,
    pub(super) usage: Usage,
    pub(super) limits: Limits,
    pub(super) crash: Crash,
    pub(super) has_overflow_checks: bool,
    pub(super) printed_bytes: u64,
    pub(super) answer_bytes: Option<u64>,
    /// How the interactor ended, and the verdict that this comes to.
    pub(super) interactor: Option<(Interaction, Decision)>,
    /// The largest stack that this machine gives.
    pub(super) hard_stack_kib: u64,
}

impl Decision {
    pub(super) const ACCEPTED: Self = Self {
        verdict: Verdict::Accepted,
        message: None,
        difference: None,
        panic: None,
        doubt: None,
    };

    pub(super) fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: Some(message.into()),
            ..Self::ACCEPTED
        }
    }

    /// A limit comes first, then an interactor's rejection, then a crash. If this accepts, the
    /// output decides.
    pub(super) fn by_ending(mut facts: Facts) -> Self {
        // An overflow may have ended just one thread. Whatever the others did then counts for nothing.
        let has_overflowed = facts.has_overflow_checks && matches!(facts.crash, Crash::Overflow(_));
        let has_crashed =
            has_overflowed || !matches!(facts.ending, Ending::Exit(0) | Ending::Over(_));
        let mut decision = match (facts.ending, facts.interactor.take()) {
            (Ending::Over(Limit::Wall), Some((interactor, _))) if interactor.was_busy => Self::new(
                Verdict::Error,
                "the interactor timed out: it kept computing while the solution waited",
            ),
            (_, Some((interactor, said)))
                if interactor.had_no_exchange && said.verdict == Verdict::WrongAnswer =>
            {
                let said = said.message.unwrap_or_default();
                let fault =
                    "the interactor failed before any exchange, so it or its input is at fault";
                Self::new(Verdict::Error, format!("{fault}\n{said}"))
            }
            (Ending::Over(limit), interactor) if !has_overflowed => {
                Self::over(limit, &facts, interactor.is_some())
            }
            (_, Some((interactor, said)))
                if !has_crashed || (interactor.unprompted && said.verdict != Verdict::Accepted) =>
            {
                said
            }
            _ if has_crashed => Self::crashed(&facts),
            _ => Self::ACCEPTED,
        };
        decision.doubt = match (decision.verdict, &facts.crash) {
            (Verdict::Accepted | Verdict::Error, _) => None,
            (Verdict::TimeLimit, _) => Some(Doubt::Time),
            (Verdict::MemoryLimit, _) => Some(Doubt::Memory),
            (_, Crash::Overflow(_)) if has_crashed => Some(Doubt::Overflow),
            (_, Crash::Stack) if has_crashed => Some(Doubt::Stack),
            _ => None,
        };
        if has_crashed && let Crash::Overflow(panic) | Crash::Panic(panic) = facts.crash {
            decision.panic = Some(panic);
        }
        decision
    }

    fn over(limit: Limit, facts: &Facts, is_interactive: bool) -> Self {
        let Facts { limits, usage, .. } = facts;
        // `println!` in an endless loop is so slow that time runs out before the cap is reached.
        let has_flooded = facts
            .answer_bytes
            .is_some_and(|answer| facts.printed_bytes > 2 * answer + FLOOD_BYTES);
        let [allowed, cpu, wall] = [limits.cpu, usage.cpu, usage.wall].map(|time| time.as_millis());
        let cap = limits.output_mib;
        let (verdict, reason) = match limit {
            Limit::Output => (
                Verdict::OutputLimit,
                format!("it wrote more than {cap} MiB to one stream"),
            ),
            Limit::Cpu | Limit::Wall if has_flooded => (
                Verdict::OutputLimit,
                "it printed far more than the answer, until its time ran out".into(),
            ),
            Limit::Cpu => (
                Verdict::TimeLimit,
                format!("at least {cpu} ms of CPU, and the limit is {allowed} ms"),
            ),
            Limit::Wall => {
                let mut reason =
                    format!("it slept or waited for {wall} ms, and the limit is {allowed} ms");
                if is_interactive {
                    reason += "; if both sides were waiting, flush stdout after each message";
                }
                (Verdict::TimeLimit, reason)
            }
            Limit::Memory => {
                let used = usage.memory_kib as f64 / 1024.0;
                let limit = limits.memory_kib / 1024;
                let mut reason = format!("at least {used:.1} MiB, and the limit is {limit} MiB");
                if let extra @ 1.. = limits.extra_memory_kib / 1024 {
                    reason += &format!(", plus the site's {extra}");
                }
                (Verdict::MemoryLimit, reason)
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

    fn crashed(facts: &Facts) -> Self {
        let (ending, hard_stack_kib) = (facts.ending, facts.hard_stack_kib);
        let stack_kib = facts.limits.stack_kib;
        match &facts.crash {
            _ if ending == Ending::KILLED && facts.crash == Crash::Unknown => Self::new(
                Verdict::Error,
                "it was killed from outside (SIGKILL); is the machine out of memory?",
            ),
            Crash::Overflow(panic) | Crash::Panic(panic) => {
                Self::new(Verdict::RuntimeError, format!("{panic} ({ending})"))
            }
            Crash::Stack if hard_stack_kib < stack_kib => Self::new(
                Verdict::Error,
                format!(
                    "it {ending} with its stack capped at {hard_stack_kib} KiB by {}, where the site gives {stack_kib} KiB; {}",
                    STACK_CAP[0], STACK_CAP[1]
                ),
            ),
            Crash::Stack | Crash::Unknown => {
                Self::new(Verdict::RuntimeError, format!("runtime error: it {ending}"))
            }
        }
    }

    /// Follows testlib: 0 accepts; 1, 2 and partial points reject; anything else is the helper's
    /// own fault.
    pub(super) fn by_helper(role: &str, label: &str, ran: &Captured) -> Self {
        let printed = String::from_utf8_lossy(&ran.stdout);
        let said = if ran.stderr.is_empty() {
            printed.trim()
        } else {
            &ran.stderr
        };
        let said = format!("{said:.MESSAGE_CHARS$}");
        let fault = |hint: &str| {
            let message = format!(
                "the {role} {label} {}, without a verdict{hint}\n{}",
                ran.ending,
                ran.last_words()
            );
            Self::new(Verdict::Error, message.trim_end())
        };
        let rejection = |what: &str| {
            let colon = if said.is_empty() { "" } else { ": " };
            Self::new(
                Verdict::WrongAnswer,
                format!("{what}, says the {role}{colon}{said}"),
            )
        };
        let is_partial = ran
            .stderr
            .lines()
            .any(|line| line.starts_with("partially correct"));
        match ran.ending {
            Ending::PYTHON_RAISED => fault("; it must catch what a wrong output can raise"),
            Ending::Exit(code) if code == 7 || is_partial => rejection("only partly right"),
            Ending::Exit(0) if said.is_empty() => Self::ACCEPTED,
            Ending::Exit(0) => Self::new(Verdict::Accepted, &said),
            Ending::Exit(1 | 2) => rejection("wrong answer"),
            Ending::Exit(42 | 43) => fault(
                "; that is Kattis's convention, and judge follows testlib's: 0 accepts, 1 rejects",
            ),
            _ => fault(""),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rstest::rstest;

    use super::*;
    use crate::model::Verdict::*;
    use crate::process::Ending::*;

    const OVERFLOW: &str = "thread 'a' panicked at main.rs:3:9:\nattempt to add with overflow\n";
    const PANIC: &str = "thread 'a' panicked at main.rs:4:1:\nno way\n";
    const SCOPE: &str = "thread 'main' panicked at main.rs:1:1:\na scoped thread panicked\n";
    const STACK: &str = "thread 'main' has overflowed its stack\n";
    const ABORT: Ending = Signal(6);

    fn facts(ending: Ending, stderr: &str) -> Facts {
        Facts {
            ending,
            usage: Usage::default(),
            limits: Limits {
                cpu: Duration::from_secs(1),
                memory_kib: 32 * 1024,
                extra_memory_kib: 0,
                stack_kib: 32 * 1024,
                output_mib: 64,
            },
            crash: Crash::parse(stderr, "main.rs"),
            has_overflow_checks: true,
            printed_bytes: 2,
            answer_bytes: Some(2),
            interactor: None,
            hard_stack_kib: u64::MAX,
        }
    }

    fn by_helper(ending: Ending, stderr: &str) -> Decision {
        Decision::by_helper(
            "checker",
            "c",
            &Captured::new(ending, Vec::new(), stderr.into()),
        )
    }

    #[track_caller]
    fn assert_gives(decision: Decision, verdict: Verdict, reason: &str) {
        let message = decision.message.unwrap_or_default();
        assert!(
            decision.verdict == verdict && message.contains(reason),
            "{} {message}",
            decision.verdict
        );
    }

    #[rstest]
    #[case(facts(Exit(0), ""), Accepted, "", None)]
    #[case(facts(Exit(0), PANIC), Accepted, "", None)]
    #[case(facts(Exit(3), ""), RuntimeError, "code 3", None)]
    #[case(facts(ABORT, ""), RuntimeError, "SIGABRT", None)]
    #[case(facts(Ending::KILLED, ""), Error, "from outside", None)]
    #[case(facts(Exit(101), &[PANIC, SCOPE].concat()), RuntimeError, "main.rs:4:1: no way", None)]
    #[case(facts(Exit(101), &[OVERFLOW, SCOPE].concat()), RuntimeError, "main.rs:3:9", Some(Doubt::Overflow))]
    #[case(
        facts(Exit(0), OVERFLOW),
        RuntimeError,
        "main.rs:3:9",
        Some(Doubt::Overflow)
    )]
    #[case(
        facts(Over(Limit::Wall), OVERFLOW),
        RuntimeError,
        "main.rs:3:9",
        Some(Doubt::Overflow)
    )]
    #[case(Facts { has_overflow_checks: false, ..facts(Exit(0), OVERFLOW) }, Accepted, "", None)]
    #[case(facts(ABORT, STACK), RuntimeError, "SIGABRT", Some(Doubt::Stack))]
    #[case(Facts { hard_stack_kib: 8192, ..facts(ABORT, STACK) }, Error, "capped at 8192 KiB", None)]
    #[case(facts(Over(Limit::Cpu), ""), TimeLimit, "of CPU", Some(Doubt::Time))]
    #[case(
        facts(Over(Limit::Wall), ""),
        TimeLimit,
        "slept or waited",
        Some(Doubt::Time)
    )]
    #[case(
        facts(Over(Limit::Memory), ""),
        MemoryLimit,
        "32 MiB",
        Some(Doubt::Memory)
    )]
    #[case(facts(Over(Limit::Output), ""), OutputLimit, "64 MiB", None)]
    #[case(facts(Over(Limit::Load), ""), Error, "too much load", None)]
    #[case(Facts { printed_bytes: 70_000, ..facts(Over(Limit::Cpu), "") }, OutputLimit, "far more", None)]
    #[case(Facts { printed_bytes: 70_000, answer_bytes: None, ..facts(Over(Limit::Cpu), "") }, TimeLimit, "", Some(Doubt::Time))]
    fn a_verdict_follows_from_how_a_run_ended(
        #[case] facts: Facts,
        #[case] verdict: Verdict,
        #[case] reason: &str,
        #[case] doubt: Option<Doubt>,
    ) {
        let decision = Decision::by_ending(facts);
        assert_eq!(decision.doubt, doubt);
        assert_gives(decision, verdict, reason);
    }

    /// The interactor ends by itself, `first` or even `at once`, or `last` once the solution is gone, or is `busy`.
    #[rstest]
    #[case(Exit(0), "last", Exit(0), Accepted, "")]
    #[case(Exit(0), "last", Exit(1), WrongAnswer, "")]
    #[case(Exit(101), "first", Exit(1), WrongAnswer, "")]
    #[case(Exit(101), "at once", Exit(1), Error, "before any exchange")]
    #[case(Exit(101), "last", Exit(1), RuntimeError, "")]
    #[case(Exit(101), "first", Exit(0), RuntimeError, "")]
    #[case(Exit(101), "first", Signal(11), Error, "SIGSEGV")]
    #[case(Over(Limit::Cpu), "first", Exit(1), TimeLimit, "")]
    #[case(Over(Limit::Wall), "last", Ending::KILLED, TimeLimit, "flush stdout")]
    #[case(Over(Limit::Wall), "busy", Ending::KILLED, Error, "kept computing")]
    fn an_interaction_blames_who_failed_first(
        #[case] solution: Ending,
        #[case] when: &str,
        #[case] ending: Ending,
        #[case] verdict: Verdict,
        #[case] reason: &str,
    ) {
        let interaction = Interaction {
            ending,
            unprompted: when == "first" || when == "at once",
            had_no_exchange: when == "at once",
            was_busy: when == "busy",
            was_abandoned: false,
        };
        let facts = Facts {
            interactor: Some((interaction, by_helper(ending, ""))),
            ..facts(solution, "")
        };
        assert_gives(Decision::by_ending(facts), verdict, reason);
    }

    #[rstest]
    #[case(Exit(0), "", Accepted, "")]
    #[case(Exit(1), "too long", WrongAnswer, "says the checker: too long")]
    #[case(Exit(2), "", WrongAnswer, "")]
    #[case(Exit(3), "bad answer file", Error, "bad answer file")]
    #[case(Exit(7), "points 0.5", WrongAnswer, "only partly right")]
    #[case(Exit(0), "partially correct (50)", WrongAnswer, "only partly right")]
    #[case(Exit(42), "", Error, "Kattis's convention")]
    #[case(Ending::PYTHON_RAISED, "", Error, "must catch")]
    #[case(
        Exit(0),
        "thread '<unnamed>' panicked at",
        Error,
        "panicked in a thread"
    )]
    #[case(Signal(11), "", Error, "SIGSEGV")]
    #[case(Over(Limit::Wall), "", Error, "timed out")]
    fn a_helper_follows_testlib(
        #[case] ending: Ending,
        #[case] stderr: &str,
        #[case] verdict: Verdict,
        #[case] reason: &str,
    ) {
        assert_gives(by_helper(ending, stderr), verdict, reason);
    }
}
