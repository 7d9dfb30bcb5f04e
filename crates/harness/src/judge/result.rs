//! How one run went.

use std::fmt;

use super::panic::Panic;
use super::second_run::Doubt;
use super::{Difference, Evidence};
use crate::model::{NotRun, Verdict};
use crate::process::{Limits, Usage};

/// A pass that used more than this share of a limit gets a warning.
const CLOSE_CALL: f64 = 0.8;

pub(crate) struct TestResult {
    pub(crate) verdict: Verdict,
    pub(crate) message: Option<String>,
    pub(crate) usage: Usage,
    pub(crate) stderr_bytes: u64,
    pub(crate) evidence: Option<Box<Evidence>>,
    /// Of a failure: how the overflow checks may have caused it. Of a pass: how the checked build
    /// failed before the site's build passed.
    pub(super) doubt: Option<Doubt>,
    /// The panic of that failure.
    pub(super) panic: Option<Panic>,
    /// Time ran out in this run or in its second, perhaps because other cases ran beside it.
    pub(crate) ran_out_of_time: bool,
}

/// Why the site might not repeat a pass. It displays as a sentence without its subject.
pub(crate) enum Warning {
    Overflow(Panic),
    /// The checked build failed at this limit.
    SecondRun(&'static str),
    /// It used this share of the limit.
    NearTime(f64),
    NearMemory(f64),
    Allowance {
        mb: u64,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Overflow(panic) => write!(
                f,
                "passed as the site builds it, where an overflow wraps; with checks it {panic}"
            ),
            Self::SecondRun(limit) => write!(
                f,
                "met the {limit} limit only on a second run, with the site's flags, so overflow went unchecked"
            ),
            Self::NearTime(share) => write!(f, "used {:.0}% of the time limit", 100.0 * share),
            Self::NearMemory(share) => write!(f, "used {:.0}% of the memory limit", 100.0 * share),
            Self::Allowance { mb } => write!(
                f,
                "used more than the memory limit, and passed only through the site's allowance of {mb} MB; `extra_memory_mb = 0` takes that away"
            ),
        }
    }
}

impl TestResult {
    pub(crate) fn warnings(&self, limits: Limits) -> Vec<Warning> {
        let doubt = self.doubt.and_then(|doubt| match doubt {
            Doubt::Overflow => self.panic.clone().map(Warning::Overflow),
            Doubt::Time => Some(Warning::SecondRun("time")),
            Doubt::Memory => Some(Warning::SecondRun("memory")),
            Doubt::Stack => Some(Warning::SecondRun("stack")),
        });
        let [time, memory] = limits.shares(self.usage);
        let memory = match memory > 1.0 {
            true => Some(Warning::Allowance {
                mb: limits.extra_memory_kib / 1024,
            }),
            false => (memory > CLOSE_CALL).then_some(Warning::NearMemory(memory)),
        };
        let all = [
            doubt,
            (time > CLOSE_CALL).then_some(Warning::NearTime(time)),
            memory,
        ];
        all.into_iter()
            .flatten()
            .filter(|_| !self.verdict.is_failure())
            .collect()
    }

    /// The line of the solution at which it panicked.
    pub(crate) fn line(&self) -> Option<u32> {
        self.panic.as_ref()?.line
    }

    /// Whether it panicked inside a crate or the standard library, so that no line of its own is known.
    pub(crate) fn has_foreign_panic(&self) -> bool {
        self.verdict == Verdict::RuntimeError && self.panic.is_some() && self.line().is_none()
    }

    pub(crate) fn difference(&self) -> Option<&Difference> {
        self.evidence.as_ref()?.difference.as_ref()
    }

    /// Whether both have one verdict and, if they panicked, did so at one place.
    pub(crate) fn fails_like(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|result| result.panic.as_ref().map(|panic| &panic.place));
        self.verdict == other.verdict && ours == theirs
    }
}

impl From<NotRun> for TestResult {
    fn from(not_run: NotRun) -> Self {
        Self {
            verdict: not_run.verdict(),
            message: Some(not_run.message().to_owned()),
            usage: Usage::default(),
            stderr_bytes: 0,
            evidence: None,
            doubt: None,
            panic: None,
            ran_out_of_time: false,
        }
    }
}
