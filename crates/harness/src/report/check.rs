//! The report of `judge check`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::table::Align::{Left, Right};
use super::table::table;
use super::{Counts, RepeatCommand, failure, github, json, mebibytes, millis, painted};
use crate::judge::{Detail, TestResult};
use crate::model::{CaseName, Crates, Name, NotRun, Verdict};
use crate::ops::check::{CaseResult, ProblemResult};
use crate::term::{self, DIM, escape};
use crate::workspace::layout;

/// Failures of one problem that get a screen each. The rest are named on one line.
const SCREENS: usize = 3;
/// Past this many, the problems that were only compiled share one line.
const ROWS_WITHOUT_CASES: usize = 5;

fn annotation(result: &ProblemResult) -> String {
    let message = result.message().unwrap_or_default();
    github::annotation(&result.name, result.verdict(), result.line(), &message)
}

/// Counts cases, and once each problem that did not run.
fn counts(results: &[ProblemResult]) -> Counts {
    Counts::of(results.iter().flat_map(|result| match &result.run {
        Ok((_, cases)) => cases.iter().map(|case| case.result.verdict).collect(),
        Err(not_run) => vec![not_run.verdict()],
    }))
}

pub(crate) fn text(results: &[ProblemResult], again: &RepeatCommand) -> String {
    let is_only_compiled =
        |result: &&ProblemResult| matches!(result.run, Err(NotRun::OnlyCompiled));
    let only_compiled = Some(results.iter().filter(is_only_compiled).count())
        .filter(|&count| count > ROWS_WITHOUT_CASES);
    let rows: Vec<_> = results
        .iter()
        .filter(|result| only_compiled.is_none() || !is_only_compiled(result))
        .map(row)
        .collect();
    let mut text = table(&[Left, Left, Right, Right, Right, Left], &rows);
    text.extend(
        only_compiled.map(|count| format!("{count} more problems compile, and have no cases\n")),
    );
    // An output that may be right is for the eye of someone who is at work on that problem.
    let is_shown =
        |result: &&ProblemResult| results.len() == 1 || result.verdict() != Verdict::Skip;
    let shown = results.iter().filter(is_shown);
    text.extend(shown.map(|result| screens(result, again)));
    text.extend(results.iter().map(annotation));
    format!("{text}\n{}\n", counts(results))
}

fn row(result: &ProblemResult) -> Vec<String> {
    let mut row = vec![
        escape::visible(result.name.as_str()),
        painted(result.verdict()),
    ];
    match &result.run {
        Err(skip) if !skip.verdict().is_failure() => row.push(escape::cut(skip.message(), 200)),
        Err(_) => row.push(String::new()),
        Ok((_, cases)) => {
            let passed = cases
                .iter()
                .filter(|case| case.result.verdict == Verdict::Accepted);
            let cpu = cases.iter().map(|case| case.result.usage.cpu).max();
            let memory = cases.iter().map(|case| case.result.usage.memory_kib).max();
            row.extend([
                format!("{}/{}", passed.count(), cases.len()),
                millis(cpu.unwrap_or_default()),
                mebibytes(memory.unwrap_or_default()),
                match (result.verdict(), result.message()) {
                    (Verdict::Skip, Some(message)) => escape::cut(message, 300),
                    _ => String::new(),
                },
            ]);
        }
    }
    row
}

fn screens(result: &ProblemResult, again: &RepeatCommand) -> String {
    let name = result.name.as_str();
    match &result.run {
        Err(skip) if !skip.verdict().is_failure() => return String::new(),
        Err(not_run) => {
            return failure::heading(name, not_run.message()) + &again.field("check", name, &[]);
        }
        Ok(_) => {}
    }
    let mut text = String::new();
    let mut shown = Vec::new();
    let mut others = Vec::new();
    for CaseResult { name: case, result } in result.cases() {
        if !result.verdict.is_failure() && result.evidence.is_none() {
            continue;
        }
        let is_whole = result
            .evidence
            .as_ref()
            .is_some_and(|evidence| evidence.detail >= Detail::Window);
        // A new kind of failure always gets its screen.
        if !is_whole && shown.len() >= SCREENS && shown.contains(&result.verdict) {
            others.push(format!("{case} {}", result.verdict));
            continue;
        }
        text += &failure::screen(&format!("{name} {case}"), result);
        if result.verdict.is_failure() {
            if shown.is_empty() {
                text += &failure::compiler_warnings(result);
            }
            shown.push(result.verdict);
            text += &again.trace(result, name, &case.to_string());
            text += &again.field("check", name, &["--case", &case.to_string()]);
        }
    }
    if !others.is_empty() {
        let more = format!("{} more failed: {}", others.len(), others.join(", "));
        text += &failure::heading(name, &more);
    }
    text
}

/// Warns of passes that the site might not repeat.
pub(crate) fn warnings(results: &[ProblemResult]) {
    for result in results {
        warn_of_undeclared_crates(&result.name, &result.undeclared_crates);
        if let Some(file) = &result.unused_helper {
            let (name, role) = (&result.name, file.split('.').next().unwrap_or_default());
            term::warn(&format!(
                "{} is not used, since problem.toml does not name it; `judge new {name} --with {role}` does that",
                layout::problem_file(name, file)
            ));
        }
        let Ok((limits, cases)) = &result.run else {
            continue;
        };
        let mut warnings: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for case in cases {
            for warning in case.result.warnings(*limits) {
                let cases = warnings.entry(warning.to_string()).or_default();
                cases.push(case.name.to_string());
            }
        }
        for (warning, cases) in warnings {
            let cases = escape::cut(cases.join(", "), 60);
            term::warn(&format!("{} {cases} {warning}", result.name));
        }
    }
}

fn warn_of_undeclared_crates(name: &Name, undeclared_crates: &Crates) {
    if undeclared_crates.is_empty() {
        return;
    }
    let mut words = vec!["cargo".into(), "add".into(), "-p".into(), name.to_string()];
    for (package, requirement) in undeclared_crates {
        let spec = format!("{package}@{}", requirement.version());
        words.push(spec.clone());
        let features = requirement.features().iter();
        words.extend(features.map(|feature| format!("-F{spec}/{feature}")));
    }
    term::warn(&format!(
        "{} lacks a crate, so cargo and editors cannot build it; to mend that:\n{}",
        layout::manifest(name),
        escape::shell_line(words)
    ));
}

/// A pass shows no streams, so it says when there was something on stderr.
pub(crate) fn note_debug_output(problem: &ProblemResult) {
    let chatty = problem
        .cases()
        .iter()
        .find(|case| case.result.stderr_bytes > 0);
    if let Some(case) = chatty.filter(|_| problem.verdict() == Verdict::Accepted) {
        term::note(&format!(
            "{} wrote debug output to stderr; `--case {}` shows it",
            problem.name, case.name
        ));
    }
}

/// The first case that fails, while the others still run.
pub(crate) fn early_failure(title: &str, result: &TestResult) {
    let rest = if result.ran_out_of_time {
        "the other cases, and the site's own build, still run"
    } else {
        "the other cases still run"
    };
    term::err(&format!(
        "{}{DIM}{rest}{DIM:#}\n\n",
        failure::screen(title, result)
    ));
}

/// A line for each failure, while a long run goes on.
pub(crate) fn early_failures(results: &[ProblemResult]) {
    for result in results {
        if let Some(reason) = result.message().filter(|_| result.verdict().is_failure()) {
            let name = escape::visible(result.name.as_str());
            let reason = escape::cut(reason.lines().next().unwrap_or_default(), 200);
            let verdict = painted(result.verdict());
            term::err(&format!("{name}   {verdict}   {reason}\n"));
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
        cases: Vec::from_iter(result.cases().iter().map(|case| Case {
            name: &case.name,
            verdict: case.result.verdict,
            cpu_ms: json::millis(case.result.usage.cpu),
            wall_ms: json::millis(case.result.usage.wall),
            memory_kib: case.result.usage.memory_kib,
            message: case.result.message.as_deref(),
        })),
    });
    term::err(&results.iter().map(annotation).collect::<String>());
    json::print(counts(results), problems, message);
}
