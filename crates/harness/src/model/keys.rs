//! `problem.toml` as it is written.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Edition, Place};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProblemKeys {
    pub(crate) title: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) contests: Option<Vec<Place>>,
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
    /// Up to an hour.
    pub(crate) const TIME_LIMITS_MS: RangeInclusive<u64> = 1..=3_600_000;
    /// Up to 64 GiB.
    pub(crate) const MEMORY_LIMITS_MB: RangeInclusive<u64> = 1..=65_536;
    pub(crate) const EXTRA_MEMORY_MB: RangeInclusive<u64> = 0..=65_536;

    /// These keys, and those of `later` that they lack. One that would clash with them is left out.
    pub(crate) fn or(self, mut later: Self) -> Self {
        let has_helper = self.checker.is_some() || self.interactor.is_some();
        if has_helper || self.compare.is_some_and(|rule| rule != Compare::Tokens) {
            later.tolerance = None;
        }
        if self.tolerance.is_some() {
            (later.compare, later.checker, later.interactor) = (None, None, None);
        }
        later.skip.take_if(|_| self.interactor.is_some());
        if self.compare == Some(Compare::Exact) {
            later.ignore_case = None;
        }
        if self.ignore_case == Some(true) {
            later.compare.take_if(|rule| *rule == Compare::Exact);
        }
        Self {
            title: self.title.or(later.title),
            url: self.url.or(later.url),
            contests: self.contests.or(later.contests),
            time_limit_ms: self.time_limit_ms.or(later.time_limit_ms),
            memory_limit_mb: self.memory_limit_mb.or(later.memory_limit_mb),
            extra_memory_mb: self.extra_memory_mb.or(later.extra_memory_mb),
            edition: self.edition.or(later.edition),
            compare: self.compare.or(later.compare),
            tolerance: self.tolerance.or(later.tolerance),
            ignore_case: self.ignore_case.or(later.ignore_case),
            many_answers: self.many_answers.or(later.many_answers),
            checker: self.checker.or(later.checker),
            interactor: self.interactor.or(later.interactor),
            oracle: self.oracle.or(later.oracle),
            overflow_checks: self.overflow_checks.or(later.overflow_checks),
            needs_cases: self.needs_cases.or(later.needs_cases),
            skip: self.skip.or(later.skip),
        }
    }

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

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("title = 'a'", "title = 'b'\nurl = 'c'", "title url")]
    #[case("compare = 'tokens'", "tolerance = 0.1", "compare tolerance")]
    #[case("compare = 'spacing'", "tolerance = 0.1", "compare")]
    #[case(
        "checker = 'a'",
        "tolerance = 0.1\ncompare = 'lines'",
        "compare checker"
    )]
    #[case("tolerance = 0.1", "checker = 'a'\ncompare = 'spacing'", "tolerance")]
    #[case("interactor = 'a'", "skip = 'b'", "interactor")]
    #[case("compare = 'exact'", "ignore_case = true", "compare")]
    #[case("ignore_case = true", "compare = 'exact'", "ignore_case")]
    fn the_earlier_keys_win(#[case] earlier: &str, #[case] later: &str, #[case] keys: &str) {
        let parse = |text| toml_edit::de::from_str::<ProblemKeys>(text).unwrap();
        let file = |keys| toml_edit::ser::to_document(&keys).unwrap();
        let merged = file(parse(earlier).or(parse(later)));
        assert_eq!(
            Vec::from_iter(merged.iter().map(|(key, _)| key)).join(" "),
            keys
        );
        assert!(
            merged
                .to_string()
                .contains(&file(parse(earlier)).to_string())
        );
    }
}
