//! `judge.toml`, laid over the built-in rows of the sites.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::toml::{self, within};
use crate::model::{Compare, Crates, Edition, Name, ProblemKeys, Site, address};

const BUILT_IN: &str = include_str!("../../sites/sites.toml");
/// The sites that had a row in format version 1. On any other, a stored problem that names no
/// edition was written for 2021, whatever the built-in row says now.
const FIRST_ROWS: [&str; 3] = ["boj", "atcoder", "codeforces"];

#[derive(Default)]
pub(crate) struct Config {
    pub(super) archives: Vec<String>,
    pub(super) open: Vec<String>,
    pub(super) library: Option<PathBuf>,
    /// By what a problem's name starts with.
    sites: HashMap<String, Arc<Site>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    archives: Vec<String>,
    open: Vec<String>,
    library: Option<PathBuf>,
    sites: BTreeMap<String, Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    title: Option<String>,
    rust: Option<String>,
    edition: Option<Edition>,
    flags: Option<Vec<String>>,
    lto: Option<bool>,
    env: Option<BTreeMap<String, String>>,
    crates: Option<Crates>,
    source_limit_kb: Option<u64>,
    stack_mb: Option<u64>,
    extra_memory_mb: Option<u64>,
    pause_ms: Option<u64>,
    base_url: Option<String>,
    compare: Option<Compare>,
    ignore_case: Option<bool>,
}

impl Config {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut config = Self::default();
        config.add_rows(toml::parse::<File>(BUILT_IN)?.sites)?;
        for (prefix, site) in &mut config.sites {
            if !FIRST_ROWS.contains(&prefix.as_str()) {
                Arc::make_mut(site).edition = Edition::E2021;
            }
        }
        let file: File = toml::parse(text)?;
        config.add_rows(file.sites)?;
        config.archives = file.archives;
        config.open = file.open;
        config.library = file.library;
        Ok(config)
    }

    pub(super) fn site(&self, prefix: &str) -> Arc<Site> {
        self.sites.get(prefix).cloned().unwrap_or_default()
    }

    fn add_rows(&mut self, rows: BTreeMap<String, Row>) -> Result<()> {
        for (prefix, row) in rows {
            let site = Arc::make_mut(self.sites.entry(prefix.clone()).or_default());
            row.apply(&prefix, site)
                .with_context(|| format!("[sites.{prefix}]"))?;
        }
        Ok(())
    }
}

impl Row {
    fn apply(self, prefix: &str, site: &mut Site) -> Result<()> {
        ensure!(
            Name::is_site(prefix),
            "a site is what comes before the first hyphen of a problem's name: lower-case letters and digits"
        );
        if let Some(release) = &self.rust {
            let parts: Vec<_> = release.split('.').map(str::parse::<u16>).collect();
            ensure!(
                matches!(parts[..], [Ok(1), Ok(_)] | [Ok(1), Ok(_), Ok(_)]),
                "`rust` is {release:?}, but must be a release, such as \"1.89\""
            );
        }
        site.title = self.title.or(site.title.take()).or(Some(prefix.into()));
        site.rust = self.rust.or(site.rust.take());
        site.edition = self.edition.unwrap_or(site.edition);
        site.flags = self.flags.unwrap_or(std::mem::take(&mut site.flags));
        site.lto = self.lto.unwrap_or(site.lto);
        site.env.extend(self.env.unwrap_or_default());
        site.crates.extend(self.crates.unwrap_or_default());
        let source_limit = within("source_limit_kb", self.source_limit_kb, 1..=16_384)?;
        site.source_limit_kb = source_limit.or(site.source_limit_kb);
        let stack = within("stack_mb", self.stack_mb, ProblemKeys::MEMORY_LIMITS_MB)?;
        site.stack_mb = stack.or(site.stack_mb);
        let extra = self.extra_memory_mb;
        let extra = within("extra_memory_mb", extra, ProblemKeys::EXTRA_MEMORY_MB)?;
        site.extra_memory_mb = extra.unwrap_or(site.extra_memory_mb);
        let pause = within("pause_ms", self.pause_ms, 0..=600_000)?;
        site.pause = pause.map_or(site.pause, Duration::from_millis);
        ensure!(
            self.base_url.as_deref().is_none_or(address::is_http),
            "`base_url` must start with http:// or https://"
        );
        site.base_url = self.base_url;

        let new = &mut site.new_problem;
        if !FIRST_ROWS.contains(&prefix) {
            new.edition = self.edition.or(new.edition);
        }
        new.compare = self.compare.or(new.compare);
        new.ignore_case = self.ignore_case.or(new.ignore_case).filter(|&on| on);
        ensure!(
            !(new.ignore_case.is_some() && new.compare == Some(Compare::Exact)),
            "\"exact\" ignores nothing; set `ignore_case = false`, or change `compare`"
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn site(text: &str, name: &str) -> Arc<Site> {
        Config::parse(text)
            .unwrap()
            .site(name.parse::<Name>().unwrap().site())
    }

    #[test]
    fn a_row_is_changed_key_by_key() {
        let site = site(
            "[sites.atcoder]\nrust = '1.90'\ncrates = { extra = '=1.0.0' }",
            "atcoder-a",
        );
        assert_eq!(
            (site.rust.as_deref(), site.edition, site.crates.len()),
            (Some("1.90"), Edition::E2024, 69)
        );
    }

    #[rstest]
    #[case("", "yosupo-a", Edition::E2021, Some(Edition::E2024))]
    #[case(
        "[sites.yosupo]\nedition = '2018'",
        "yosupo-a",
        Edition::E2018,
        Some(Edition::E2018)
    )]
    #[case(
        "[sites.club]\nedition = '2024'",
        "club-a",
        Edition::E2024,
        Some(Edition::E2024)
    )]
    #[case("[sites.boj]\nedition = '2024'", "boj-1", Edition::E2024, None)]
    fn only_the_owner_changes_a_stored_problems_edition(
        #[case] text: &str,
        #[case] name: &str,
        #[case] stored: Edition,
        #[case] written: Option<Edition>,
    ) {
        let site = site(text, name);
        assert_eq!((site.edition, site.new_problem.edition), (stored, written));
    }

    #[rstest]
    #[case("site = 1", "line 1, `site = 1`: unknown field")]
    #[case("[sites.boj]\nstack = 1", "line 2, `stack = 1`: unknown field")]
    #[case("[sites.boj]\nrust = 1.89", "expected a string")]
    #[case("[sites.boj]\nrust = 'stable'", "[sites.boj]: `rust` is \"stable\"")]
    #[case("[sites.boj]\nedition = '2020'", "\"2021\" or \"2024\"")]
    #[case("[sites.boj]\nstack_mb = 0", "from 1 to 65536")]
    #[case("[sites.boj]\ncrates = { a = { path = '..' } }", "{ version = ")]
    #[case("[sites.boj]\nbase_url = 'localhost:80'", "must start with http")]
    #[case("[sites.my-club]", "before the first hyphen")]
    #[case("[sites.kattis]\ncompare = 'exact'", "ignores nothing")]
    fn a_senseless_value_is_named(#[case] text: &str, #[case] cause: &str) {
        let error = format!("{:#}", Config::parse(text).err().unwrap());
        assert!(error.contains(cause), "{error}");
    }
}
