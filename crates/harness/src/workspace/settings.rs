//! `problem.toml`: its keys, their defaults, and the values that make no sense.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::toml::{self, within};
use super::{Workspace, layout};
use crate::model::{AnswerForm, Compare, Comparer, Edition, Name, ProblemKeys, Rule, Test};

/// Whose a program or an input is. A fault that two share is the earlier one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Workspace,
    Archive,
}

/// A helper program's file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Program {
    /// From the root, or absolute.
    pub(crate) path: PathBuf,
    /// A copy of an archive's checker is still the archive's.
    pub(crate) owner: Owner,
    /// The value of `-std=`, where an archive names one.
    pub(crate) standard: Option<String>,
}

impl From<String> for Program {
    fn from(path: String) -> Self {
        Self {
            path: path.into(),
            owner: Owner::Workspace,
            standard: None,
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

/// How outputs are judged.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Judging {
    pub(crate) comparer: Comparer,
    /// The key `compare`, where it is written.
    pub(crate) compare: Option<Compare>,
    /// The key `ignore_case`, likewise.
    pub(crate) ignore_case: Option<bool>,
    /// An output that differs from the answer may be right too, if it is of this form.
    pub(crate) many_answers: Option<AnswerForm>,
    pub(crate) checker: Option<Program>,
    pub(crate) interactor: Option<Program>,
    /// For a hint at how that site compares.
    pub(crate) is_baekjoon: bool,
}

impl Judging {
    /// Whether the output is compared with an answer, so that each case needs one.
    pub(crate) fn needs_answers(&self) -> bool {
        self.programs().next().is_none()
    }

    /// Whether a pass on this test says that the output is right, and not just within limits.
    pub(crate) fn judges_output(&self, test: &Test) -> bool {
        test.answer.is_some() || self.interactor.is_some()
    }

    /// What would settle an output that differs, where there are many answers.
    pub(crate) fn way_to_judge(&self) -> &'static str {
        match self.comparer.rule {
            Rule::Tolerance(_) => {
                "problem.toml has both `tolerance` and `many_answers`, so remove `many_answers` if the task has one answer"
            }
            _ => "`judge new --with checker` starts a checker, which could say",
        }
    }

    pub(crate) fn programs(&self) -> impl Iterator<Item = &Program> {
        self.checker.iter().chain(&self.interactor)
    }
}

/// What an integer overflow means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OverflowRule {
    /// It is looked for, and the site's build decides whether it does harm.
    SiteDecides,
    AlwaysFails,
    Unchecked,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) title: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) time_limit_ms: u64,
    pub(crate) memory_limit_mb: u64,
    pub(crate) extra_memory_mb: Option<u64>,
    pub(crate) edition: Option<Edition>,
    pub(crate) judging: Judging,
    pub(crate) oracle: Option<Program>,
    pub(crate) overflow: OverflowRule,
    pub(crate) needs_cases: bool,
    pub(crate) skip: Option<String>,
}

impl Settings {
    pub(crate) fn load(workspace: &Workspace, name: &Name) -> Result<Self> {
        let file = layout::settings(name);
        let settings = toml::read(workspace, &file).and_then(|text| Self::parse(&text, name));
        let mut settings = settings.context(file)?;
        if let Some(checker) = &mut settings.judging.checker {
            checker.owner = workspace.owner_by_notice(&checker.path);
        }
        Ok(settings)
    }

    /// The keys as they are written.
    pub(crate) fn written(workspace: &Workspace, name: &Name) -> Result<ProblemKeys> {
        toml::parse(&toml::read(workspace, &layout::settings(name))?)
    }

    pub(crate) fn parse(text: &str, name: &Name) -> Result<Self> {
        let keys: ProblemKeys = toml::parse(text)?;
        let comparer = comparer(&keys)?;
        let filled = |key: &str, value: Option<String>| match value {
            Some(value) if value.trim().is_empty() => {
                bail!("`{key}` is empty; fill it in or remove it")
            }
            value => Ok(value),
        };
        let program = |key, path| -> Result<_> {
            let folder = PathBuf::from(layout::cases(name));
            Ok(filled(key, path)?.map(|path| folder.join(path).display().to_string().into()))
        };
        let time = keys.time_limit_ms;
        let time = within("time_limit_ms", time, ProblemKeys::TIME_LIMITS_MS)?;
        let memory = keys.memory_limit_mb;
        let memory = within("memory_limit_mb", memory, ProblemKeys::MEMORY_LIMITS_MB)?;
        let extra = keys.extra_memory_mb;
        Ok(Self {
            title: keys.title,
            url: keys.url,
            time_limit_ms: time.unwrap_or(ProblemKeys::DEFAULT_TIME_MS),
            memory_limit_mb: memory.unwrap_or(ProblemKeys::DEFAULT_MEMORY_MB),
            extra_memory_mb: within("extra_memory_mb", extra, ProblemKeys::EXTRA_MEMORY_MB)?,
            edition: keys.edition,
            judging: Judging {
                comparer,
                compare: keys.compare,
                ignore_case: keys.ignore_case,
                many_answers: (keys.many_answers == Some(true)).then(AnswerForm::default),
                checker: program("checker", keys.checker)?,
                interactor: program("interactor", keys.interactor)?,
                is_baekjoon: name.site() == "boj",
            },
            oracle: program("oracle", keys.oracle)?,
            overflow: match keys.overflow_checks {
                None => OverflowRule::SiteDecides,
                Some(true) => OverflowRule::AlwaysFails,
                Some(false) => OverflowRule::Unchecked,
            },
            needs_cases: keys.needs_cases.unwrap_or(true),
            skip: filled("skip", keys.skip)?,
        })
    }
}

fn comparer(keys: &ProblemKeys) -> Result<Comparer> {
    let rule = match (keys.compare, keys.tolerance) {
        (None | Some(Compare::Lines), None) => Rule::Lines,
        (Some(Compare::Spacing), None) => Rule::Spacing,
        (Some(Compare::Tokens), None) => Rule::Tokens,
        (Some(Compare::Exact), None) => Rule::Exact,
        (None | Some(Compare::Tokens), Some(tolerance)) => {
            ensure!(
                tolerance > 0.0 && tolerance < 1.0,
                "`tolerance` is {tolerance}, but must be above 0 and below 1, such as 1e-6; was the sign of the exponent forgotten?"
            );
            ensure!(
                keys.checker.is_none() && keys.interactor.is_none(),
                "a `checker` or an `interactor` gives the verdict, so `tolerance` would do nothing; remove one or the other"
            );
            Rule::Tolerance(tolerance)
        }
        (Some(_), Some(_)) => bail!("`tolerance` compares tokens; remove it or `compare`"),
    };
    let ignore_case = keys.ignore_case == Some(true);
    ensure!(
        !(ignore_case && rule == Rule::Exact),
        "\"exact\" ignores nothing; remove `ignore_case`, or change `compare`"
    );
    Ok(Comparer { rule, ignore_case })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn parse(text: &str) -> Result<Settings> {
        Settings::parse(text, &"boj-1".parse().unwrap())
    }

    #[test]
    fn an_empty_file_gives_the_defaults() {
        let settings = parse("").unwrap();
        assert_eq!(
            (settings.time_limit_ms, settings.memory_limit_mb),
            (2000, 256)
        );
        assert_eq!(settings.judging.comparer, Rule::Lines.into());
        assert_eq!(settings.overflow, OverflowRule::SiteDecides);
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
    #[case("ignore_case = true\ncompare = 'exact'", "ignores nothing")]
    #[case("edition = 2021", "expected a string")]
    #[case("contests = ['abc049']", "such as \"abc049/c\"")]
    #[case("skip = true", "expected a string")]
    #[case("title = “curly”", "line 1")]
    fn a_senseless_value_is_named(#[case] text: &str, #[case] cause: &str) {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }

    #[test]
    fn deep_nesting_is_refused() {
        let nested = |depth| format!("title = {}{}", "[".repeat(depth), "]".repeat(depth));
        let error = |depth| parse(&nested(depth)).unwrap_err().to_string();
        assert!(error(3).contains("expected a string"), "{}", error(3));
        assert!(error(100_000).contains("recurs"), "{}", error(100_000));
    }
}
