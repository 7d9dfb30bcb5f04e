//! How one run went.

use super::Evidence;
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
    /// Time ran out in this run or in its second, perhaps because other cases ran beside it.
    pub(crate) ran_out_of_time: bool,
}

/// A failure that the site's build might not have.
#[derive(Clone, PartialEq)]
pub(super) enum Doubt {
    /// With the place and the words of its panic.
    Overflow(String),
    Time,
    Memory,
    Stack,
}

impl TestResult {
    /// Why the site might not repeat this pass. Each is a sentence without its subject.
    pub(crate) fn warnings(&self, limits: Limits) -> Vec<String> {
        if self.verdict != Verdict::Accepted {
            return Vec::new();
        }
        let second_run = |limit| {
            format!(
                "met the {limit} limit only on a second run, with the site's flags, so overflow went unchecked"
            )
        };
        let mut warnings = Vec::from_iter(self.doubt.as_ref().map(|doubt| match doubt {
            Doubt::Overflow(panic) => format!(
                "passed as the site builds it, where an overflow wraps; with checks it {panic}"
            ),
            Doubt::Time => second_run("time"),
            Doubt::Memory => second_run("memory"),
            Doubt::Stack => second_run("stack"),
        }));
        let [time, memory] = limits.shares(self.usage);
        if time > CLOSE_CALL {
            warnings.push(format!("used {:.0}% of the time limit", 100.0 * time));
        }
        if memory > 1.0 {
            warnings.push(format!(
                "used more than the memory limit, and passed only through the site's allowance of {} MB; `extra_memory_mb = 0` takes that away",
                limits.extra_memory_kib / 1024
            ));
        } else if memory > CLOSE_CALL {
            warnings.push(format!("used {:.0}% of the memory limit", 100.0 * memory));
        }
        warnings
    }

    /// Whether both have one verdict and, if they panicked, did so at one place.
    pub(crate) fn fails_like(&self, other: &Self) -> bool {
        let place = |result: &Self| Some(result.message.as_ref()?.split(": ").next()?.to_owned());
        self.verdict == other.verdict
            && (self.verdict != Verdict::RuntimeError || place(self) == place(other))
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
            ran_out_of_time: false,
        }
    }
}
