//! `problem.toml`: its keys, their defaults, and the values that make no sense.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Workspace, layout};
use crate::model::{Compare, Comparer, Name, ProblemKeys};
use crate::text;

const MAX_FILE_MIB: u64 = 1;

/// A checker, an interactor or an oracle, as a path from the root.
#[derive(Clone, Debug)]
pub(crate) struct Program(pub(crate) PathBuf);

#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) title: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) time_limit_ms: u64,
    pub(crate) memory_limit_mb: u64,
    pub(crate) comparer: Comparer,
    pub(crate) checker: Option<Program>,
    pub(crate) interactor: Option<Program>,
    pub(crate) oracle: Option<Program>,
    pub(crate) overflow_checks: bool,
    pub(crate) skip: Option<String>,
}

impl Settings {
    pub(crate) fn load(workspace: &Workspace, name: &Name) -> Result<Self> {
        let (folder, file) = (layout::cases(name), layout::settings(name));
        if !workspace.has(&file) {
            return Self::parse("", &folder);
        }
        let read = || {
            let bytes = text::read_file(&workspace.path(&file), MAX_FILE_MIB)?;
            Self::parse(&text::decode_utf8(bytes)?, &folder)
        };
        read().context(file)
    }

    fn parse(text: &str, folder: &str) -> Result<Self> {
        let keys: ProblemKeys = toml_edit::de::from_str(text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start.min(text.len()));
            let number = text.as_bytes()[..start]
                .split(|&byte| byte == b'\n')
                .count();
            let line = text.lines().nth(number - 1).unwrap_or_default().trim();
            anyhow!("line {number}, `{line:.60}`: {}", error.message())
        })?;

        let comparer = match (keys.compare, keys.tolerance) {
            (None | Some(Compare::Lines), None) => Comparer::Lines,
            (Some(Compare::Tokens), None) => Comparer::Tokens,
            (Some(Compare::Exact), None) => Comparer::Exact,
            (None | Some(Compare::Tokens), Some(tolerance)) => {
                ensure!(
                    tolerance > 0.0 && tolerance < 1.0,
                    "`tolerance` is {tolerance}, but must be above 0 and below 1, such as 1e-6; was the sign of the exponent forgotten?"
                );
                Comparer::Tolerance(tolerance)
            }
            (Some(_), Some(_)) => bail!("`tolerance` compares tokens; remove it or `compare`"),
        };
        ensure!(
            comparer == Comparer::Lines || (keys.checker.is_none() && keys.interactor.is_none()),
            "a `checker` or an `interactor` gives the verdict, so `compare` and `tolerance` would do nothing; remove one or the other"
        );

        let within = |key: &str, value: u64, range: RangeInclusive<u64>| {
            let (low, high) = (range.start(), range.end());
            ensure!(
                range.contains(&value),
                "`{key}` is {value}, but must be from {low} to {high}"
            );
            Ok(value)
        };
        let filled = |key: &str, value: Option<String>| match value {
            Some(value) if value.trim().is_empty() => {
                bail!("`{key}` is empty; fill it in or remove it")
            }
            value => Ok(value),
        };
        let program = |key, path| -> Result<_> {
            Ok(filled(key, path)?.map(|path| Program(PathBuf::from(folder).join(path))))
        };
        Ok(Self {
            title: keys.title,
            url: keys.url,
            time_limit_ms: within(
                "time_limit_ms",
                keys.time_limit_ms.unwrap_or(ProblemKeys::DEFAULT_TIME_MS),
                ProblemKeys::TIME_LIMITS_MS,
            )?,
            memory_limit_mb: within(
                "memory_limit_mb",
                keys.memory_limit_mb
                    .unwrap_or(ProblemKeys::DEFAULT_MEMORY_MB),
                ProblemKeys::MEMORY_LIMITS_MB,
            )?,
            comparer,
            checker: program("checker", keys.checker)?,
            interactor: program("interactor", keys.interactor)?,
            oracle: program("oracle", keys.oracle)?,
            overflow_checks: keys.overflow_checks.unwrap_or(true),
            skip: filled("skip", keys.skip)?,
        })
    }

    /// Whether the output is compared with an answer, so that each case needs one.
    pub(crate) fn needs_answers(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn an_empty_file_gives_the_defaults() {
        let settings = Settings::parse("", "").unwrap();
        assert_eq!(
            (settings.time_limit_ms, settings.memory_limit_mb),
            (2000, 256)
        );
        assert_eq!(settings.comparer, Comparer::Lines);
        assert!(settings.overflow_checks);
    }

    #[rstest]
    #[case("\ntime_limit = 5", "line 2, `time_limit = 5`: unknown field")]
    #[case("time_limit_ms = 0", "`time_limit_ms` is 0")]
    #[case("time_limit_ms = -1", "time_limit_ms = -1")]
    #[case("time_limit_ms = \"2s\"", "time_limit_ms")]
    #[case("time_limit_ms = 9223372036854775807", "must be from 1 to 3600000")]
    #[case("memory_limit_mb = 262144", "must be from 1 to 65536")]
    #[case("compare = \"words\"", "`tokens`")]
    #[case("tolerance = 1e6", "sign")]
    #[case("tolerance = 0", "above 0")]
    #[case("tolerance = nan", "above 0")]
    #[case("tolerance = 0.1\ncompare = \"exact\"", "remove it or `compare`")]
    #[case("tolerance = 0.1\nchecker = \"c.py\"", "would do nothing")]
    #[case("checker = \"\"", "`checker` is empty")]
    #[case("skip = true", "expected a string")]
    #[case("title = “curly”", "line 1")]
    fn a_senseless_value_is_named(#[case] text: &str, #[case] cause: &str) {
        let error = Settings::parse(text, "").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }

    #[test]
    fn deep_nesting_is_refused() {
        let nested = |depth| format!("title = {}{}", "[".repeat(depth), "]".repeat(depth));
        let error = |depth| Settings::parse(&nested(depth), "").unwrap_err().to_string();
        assert!(error(3).contains("expected a string"), "{}", error(3));
        assert!(error(100_000).contains("recurs"), "{}", error(100_000));
    }
}
