//! The report of `judge check`.

use serde::Serialize;

use super::table::Align::{Left, Right};
use super::table::table;
use super::{Counts, RepeatCommand, failure, github, json, mebibytes, millis, painted};
use crate::model::{CaseName, NotRun, Verdict};
use crate::ops::check::{CaseResult, ProblemResult};
use crate::term::{self, escape};

/// Failures of one problem that get a screen each. The rest are named on one line.
const SCREENS: usize = 3;

fn annotation(result: &ProblemResult) -> String {
    github::annotation(
        &result.name,
        result.verdict(),
        &result.message().unwrap_or_default(),
    )
}

/// Counts cases, and once each problem that did not run.
fn counts(results: &[ProblemResult]) -> Counts {
    let not_run = results
        .iter()
        .filter_map(|result| result.run.as_ref().err());
    let cases = results.iter().flat_map(ProblemResult::cases);
    Counts::of(
        not_run
            .map(NotRun::verdict)
            .chain(cases.map(|case| case.result.verdict)),
    )
}

pub(crate) fn text(results: &[ProblemResult], again: &RepeatCommand) -> String {
    let rows: Vec<_> = results.iter().map(row).collect();
    let mut text = table(&[Left, Left, Right, Right, Right], &rows);
    text.extend(results.iter().map(|result| screens(result, again)));
    text.extend(results.iter().map(annotation));
    format!("{text}\n{}\n", counts(results))
}

fn row(result: &ProblemResult) -> Vec<String> {
    let mut row = vec![
        escape::visible(result.name.as_str()),
        painted(result.verdict()),
    ];
    match &result.run {
        Err(NotRun::Skip(reason)) => row.push(escape::cut(reason, 200)),
        Err(_) => row.push(String::new()),
        Ok((_, cases)) => {
            let results = || cases.iter().map(|case| &case.result);
            let passed = results()
                .filter(|result| result.verdict == Verdict::Accepted)
                .count();
            row.extend([
                format!("{passed}/{}", cases.len()),
                millis(
                    results()
                        .map(|result| result.usage.cpu)
                        .max()
                        .unwrap_or_default(),
                ),
                mebibytes(
                    results()
                        .map(|result| result.usage.memory_kib)
                        .max()
                        .unwrap_or_default(),
                ),
            ]);
        }
    }
    row
}

fn screens(result: &ProblemResult, again: &RepeatCommand) -> String {
    let name = result.name.as_str();
    let repeat = |words: &[&str]| failure::field("again", [again.command(words)]);
    match &result.run {
        Err(NotRun::Skip(_)) => return String::new(),
        Err(not_run) => {
            return failure::heading(name, not_run.message()) + &repeat(&["check", name]);
        }
        Ok(_) => {}
    }
    let mut text = String::new();
    let (mut shown, mut others) = (Vec::new(), Vec::new());
    for CaseResult { name: case, result } in result.cases() {
        if !result.verdict.is_failure() && result.evidence.is_none() {
            continue;
        }
        // A new kind of failure always gets its screen.
        if shown.len() >= SCREENS && shown.contains(&result.verdict) {
            others.push(format!("{case} {}", result.verdict));
            continue;
        }
        shown.push(result.verdict);
        text += &failure::screen(&format!("{name} {case}"), result);
        if result.verdict.is_failure() {
            text += &repeat(&["check", name, "--case", &case.to_string()]);
        }
    }
    if !others.is_empty() {
        text += &failure::heading(
            name,
            &format!("{} more failed: {}", others.len(), others.join(", ")),
        );
    }
    text
}

/// Warns of passes that the site might not repeat.
pub(crate) fn warnings(results: &[ProblemResult]) {
    for result in results {
        let Ok((limits, cases)) = &result.run else {
            continue;
        };
        for case in cases {
            for warning in case.result.warnings(*limits) {
                term::warn(&format!("{} {} {warning}", result.name, case.name));
            }
        }
    }
}

pub(crate) fn json(results: &[ProblemResult], message: Option<String>) {
    #[derive(Serialize)]
    struct Case<'a> {
        name: &'a CaseName,
        verdict: Verdict,
        cpu_ms: f64,
        wall_ms: f64,
        memory_kib: u64,
        message: Option<&'a str>,
    }
    let problems = results.iter().map(|result| json::WithCases {
        name: &result.name,
        verdict: result.verdict(),
        message: result.message(),
        cases: Vec::from_iter(
            result
                .cases()
                .iter()
                .map(|CaseResult { name, result }| Case {
                    name,
                    verdict: result.verdict,
                    cpu_ms: json::millis(result.usage.cpu),
                    wall_ms: json::millis(result.usage.wall),
                    memory_kib: result.usage.memory_kib,
                    message: result.message.as_deref(),
                }),
        ),
    });
    term::err(&results.iter().map(annotation).collect::<String>());
    json::print(counts(results), problems, message);
}
