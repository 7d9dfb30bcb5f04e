//! `problem.toml` as it is written.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Edition;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProblemKeys {
    pub(crate) title: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) time_limit_ms: Option<u64>,
    pub(crate) memory_limit_mb: Option<u64>,
    pub(crate) extra_memory_mb: Option<u64>,
    pub(crate) edition: Option<Edition>,
    pub(crate) compare: Option<Compare>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) ignore_case: Option<bool>,
    pub(crate) many_answers: Option<bool>,
    pub(crate) checker: Option<String>,
    pub(crate) interactor: Option<String>,
    pub(crate) oracle: Option<String>,
    pub(crate) overflow_checks: Option<bool>,
    pub(crate) needs_cases: Option<bool>,
    pub(crate) skip: Option<String>,
}

impl ProblemKeys {
    pub(crate) const DEFAULT_TIME_MS: u64 = 2000;
    pub(crate) const DEFAULT_MEMORY_MB: u64 = 256;
    /// What `adopt` guesses. Under the default limit, right solutions would fail.
    pub(crate) const ATCODER_MEMORY_MB: u64 = 1024;
    /// Up to an hour.
    pub(crate) const TIME_LIMITS_MS: RangeInclusive<u64> = 1..=3_600_000;
    /// Up to 64 GiB.
    pub(crate) const MEMORY_LIMITS_MB: RangeInclusive<u64> = 1..=65_536;
    pub(crate) const EXTRA_MEMORY_MB: RangeInclusive<u64> = 0..=65_536;

    /// Whether it says how to accept an output that is not the answer itself.
    pub(crate) fn judges_by_itself(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some() || self.tolerance.is_some()
    }
}

/// The values of the key `compare`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Compare {
    Lines,
    Spacing,
    Tokens,
    Exact,
}

/// What `compare`, `tolerance` and `ignore_case` come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Comparer {
    pub(crate) rule: Rule,
    pub(crate) ignore_case: bool,
}

impl From<Rule> for Comparer {
    fn from(rule: Rule) -> Self {
        Self {
            rule,
            ignore_case: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    /// Ignores white space at the end of a line, and blank lines at the end.
    Lines,
    /// As `Lines`, and a space and a line break are alike.
    Spacing,
    /// Ignores all layout.
    Tokens,
    /// Ignores nothing.
    Exact,
    /// As `Tokens`, and numbers may differ by this much, absolutely or relatively.
    Tolerance(f64),
}
