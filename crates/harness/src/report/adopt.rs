//! The report of `judge adopt`.

use std::collections::BTreeMap;
use std::path::Path;

use super::table::Align::{Left, Right};
use super::table::table;
use crate::import::LeftOut;
use crate::model::Name;
use crate::ops::adopt::{AdoptResult, CaseSource, Mode};
use crate::term::{self, BOLD, escape};

/// Past this many solutions, only those with a suffix get a line.
const ROWS: usize = 30;

pub(crate) fn text(result: &AdoptResult, mode: Mode) {
    let AdoptResult {
        adopted,
        already_there,
        completed,
        left_out,
        failed,
        without_cases,
        warnings,
    } = result;
    let shown = |path: &Path| escape::visible(path.as_os_str().as_encoded_bytes());
    let rows = adopted
        .iter()
        .filter(|solution| mode == Mode::DryRun || adopted.len() <= ROWS || solution.is_variant);
    let rows: Vec<_> = rows
        .map(|solution| vec![solution.name.to_string(), shown(&solution.path)])
        .collect();
    let mut text = table(&[Left, Left], &rows);

    let mut by_reason: BTreeMap<&str, Vec<&Path>> = BTreeMap::new();
    for file in left_out {
        by_reason.entry(&file.reason).or_default().push(&file.path);
    }
    for (reason, paths) in by_reason {
        text += &format!("\n{BOLD}left out{BOLD:#}: {}\n", escape::visible(reason));
        text.extend(paths.into_iter().map(|path| format!("  {}\n", shown(path))));
    }
    term::out(&text);

    for (warning, names) in warnings {
        let list: Vec<_> = names.iter().map(Name::as_str).collect();
        let lines: Vec<_> = list.chunks(6).map(|line| line.join(" ")).collect();
        let problems = term::counted(names.len(), "problem");
        term::warn(&format!("in {problems}: {warning}\n{}", lines.join("\n")));
    }
    for LeftOut { path, reason } in failed {
        let path = path.display();
        term::error(&anyhow::anyhow!("cannot adopt {path}: {reason}"));
    }
    let completed = match completed {
        0 => String::new(),
        count => format!(" ({count} completed)"),
    };
    let with_samples = adopted.iter().filter(|solution| solution.has_samples);
    let done = match mode {
        Mode::DryRun => "to adopt".into(),
        Mode::Write => format!("adopted ({} with samples)", with_samples.count()),
    };
    term::out(&format!(
        "\n{} {done}, {already_there} already there{completed}, {} left out\n",
        adopted.len(),
        left_out.len() + failed.len()
    ));
    if !without_cases.is_empty() {
        let row = |(&source, count): (&CaseSource, &usize)| {
            let (group, way) = way_to_cases(source);
            vec![format!("  {count}"), group.into(), way.into()]
        };
        let all = term::counted(without_cases.values().sum(), "solution");
        let rows = Vec::from_iter(without_cases.iter().map(row));
        let rows = table(&[Right, Left, Left], &rows);
        term::out(&format!(
            "\n{BOLD}{all} with no case{BOLD:#}, which `judge check` only compiles:\n{rows}"
        ));
    }
}

fn way_to_cases(source: CaseSource) -> (&'static str, &'static str) {
    match source {
        CaseSource::AtCoder => ("from AtCoder", "judge fetch"),
        CaseSource::Oracle => ("with an oracle", "judge stress --keep --without-cases"),
        CaseSource::Archive => (
            "from Baekjoon",
            "judge adopt again, with `archives` in judge.toml: the site has closed",
        ),
        CaseSource::Baekjoon => (
            "from Baekjoon",
            "no archive can judge them; judge new PROBLEM --with spec,brute",
        ),
        CaseSource::Companion => (
            "from other sites",
            "judge watch, and send each with Competitive Companion",
        ),
    }
}
