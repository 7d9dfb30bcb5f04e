//! The report of `judge check`.

use serde::Serialize;

use super::escape::{cut, visible};
use super::table::Align::{Left, Right};
use super::table::table;
use super::{Again, Counts, failure, github, json, mebibytes, millis, painted};
use crate::process::Limits;
use crate::trial::Trial;
use crate::verdict::{Halt, Verdict};
use crate::workspace::{CaseName, Name};

/// Failures of one problem that get a screen each. The rest are named on one line.
const SCREENS: usize = 3;
/// A pass that used more than this share of a limit gets a warning.
const CLOSE_CALL: f64 = 0.8;

pub(crate) struct ProblemResult {
    pub(crate) name: Name,
    pub(crate) run: Result<(Limits, Vec<CaseResult>), Halt>,
}

pub(crate) struct CaseResult {
    pub(crate) name: CaseName,
    pub(crate) trial: Trial,
}

impl ProblemResult {
    fn cases(&self) -> &[CaseResult] {
        self.run.as_ref().map_or(&[], |(_, cases)| cases)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match &self.run {
            Ok((_, cases)) => Verdict::of_cases(cases.iter().map(|case| case.trial.verdict)),
            Err(halt) => halt.verdict(),
        }
    }

    /// Why it did not run, or what the case that gave it its verdict did.
    fn message(&self) -> Option<String> {
        if let Err(halt) = &self.run {
            return Some(halt.message().to_owned());
        }
        let verdict = Some(self.verdict()).filter(|verdict| verdict.is_failure())?;
        let case = self
            .cases()
            .iter()
            .find(|case| case.trial.verdict == verdict)?;
        Some(format!("{}: {}", case.name, case.trial.message.as_deref()?))
    }

    fn annotation(&self) -> String {
        github::annotation(
            &self.name,
            self.verdict(),
            &self.message().unwrap_or_default(),
        )
    }
}

/// Counts cases, and once each problem that did not run.
fn counts(results: &[ProblemResult]) -> Counts {
    let halts = results
        .iter()
        .filter_map(|result| result.run.as_ref().err());
    let cases = results.iter().flat_map(ProblemResult::cases);
    Counts::of(
        halts
            .map(Halt::verdict)
            .chain(cases.map(|case| case.trial.verdict)),
    )
}

pub(crate) fn text(results: &[ProblemResult], again: &Again) -> String {
    let rows: Vec<_> = results.iter().map(row).collect();
    let mut text = table(&[Left, Left, Right, Right, Right], &rows);
    text.extend(results.iter().map(|result| screens(result, again)));
    text.extend(results.iter().map(ProblemResult::annotation));
    format!("{text}\n{}\n", counts(results))
}

fn row(result: &ProblemResult) -> Vec<String> {
    let mut row = vec![visible(result.name.as_str()), painted(result.verdict())];
    match &result.run {
        Err(Halt::Skip(reason)) => row.push(cut(reason, 200)),
        Err(_) => row.push(String::new()),
        Ok((_, cases)) => {
            let trials = || cases.iter().map(|case| &case.trial);
            let passed = trials()
                .filter(|trial| trial.verdict == Verdict::Accepted)
                .count();
            row.extend([
                format!("{passed}/{}", cases.len()),
                millis(
                    trials()
                        .map(|trial| trial.usage.cpu)
                        .max()
                        .unwrap_or_default(),
                ),
                mebibytes(
                    trials()
                        .map(|trial| trial.usage.memory_kib)
                        .max()
                        .unwrap_or_default(),
                ),
            ]);
        }
    }
    row
}

fn screens(result: &ProblemResult, again: &Again) -> String {
    let name = result.name.as_str();
    let repeat = |words: &[&str]| failure::field("again", [again.command(words)]);
    match &result.run {
        Err(Halt::Skip(_)) => return String::new(),
        Err(halt) => return failure::heading(name, halt.message()) + &repeat(&["check", name]),
        Ok(_) => {}
    }
    let mut text = String::new();
    let (mut shown, mut others) = (Vec::new(), Vec::new());
    for CaseResult { name: case, trial } in result.cases() {
        if !trial.verdict.is_failure() && trial.evidence.is_none() {
            continue;
        }
        // A new kind of failure always gets its screen.
        if shown.len() >= SCREENS && shown.contains(&trial.verdict) {
            others.push(format!("{case} {}", trial.verdict));
            continue;
        }
        shown.push(trial.verdict);
        text += &failure::screen(&format!("{name} {case}"), trial);
        if trial.verdict.is_failure() {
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
            warn_of_close_call(
                &format!("{} {}", result.name, case.name),
                &case.trial,
                *limits,
            );
        }
    }
}

pub(crate) fn warn_of_close_call(subject: &str, trial: &Trial, limits: Limits) {
    if trial.verdict != Verdict::Accepted {
        return;
    }
    if trial.overflow_unchecked {
        super::warn(&format!(
            "{subject} met the time limit only on a second run, with the site's flags, so overflow went unchecked"
        ));
    }
    for (limit, share) in ["time", "memory"]
        .into_iter()
        .zip(limits.shares(trial.usage))
    {
        if share > CLOSE_CALL {
            super::warn(&format!(
                "{subject} used {:.0}% of the {limit} limit",
                100.0 * share
            ));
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
                .map(|CaseResult { name, trial }| Case {
                    name,
                    verdict: trial.verdict,
                    cpu_ms: json::millis(trial.usage.cpu),
                    wall_ms: json::millis(trial.usage.wall),
                    memory_kib: trial.usage.memory_kib,
                    message: trial.message.as_deref(),
                }),
        ),
    });
    super::err(
        &results
            .iter()
            .map(ProblemResult::annotation)
            .collect::<String>(),
    );
    json::print(counts(results), problems, message);
}
