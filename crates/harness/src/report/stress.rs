//! The report of `judge stress`. Each problem is printed as soon as it is done.

use serde::Serialize;

use super::{Counts, RepeatCommand, failure, github, json, painted};
use crate::model::{CaseFile, Name, NotRun, Verdict};
use crate::ops::stress::{InputCounts, Kept, KeptFailure, Plan, ProblemResult};
use crate::term::{self, escape};
use crate::workspace::layout;

pub(crate) struct Report {
    plan: Plan,
    name_width: usize,
    again: RepeatCommand,
    json: bool,
}

impl Report {
    pub(crate) fn new(plan: Plan, names: &[Name], again: RepeatCommand, json: bool) -> Self {
        let seed = format!("seed {}\n", plan.seed);
        if json {
            term::note(&seed)
        } else {
            term::out(&seed)
        }
        let name_width = names
            .iter()
            .map(|name| name.as_str().len())
            .max()
            .unwrap_or(0);
        Self {
            plan,
            name_width,
            again,
            json,
        }
    }

    pub(crate) fn problem(&self, result: &ProblemResult) {
        let (name, verdict) = (&result.name, result.verdict());
        let annotation = github::annotation(name, verdict, &result.message().unwrap_or_default());
        if self.json {
            return term::err(&annotation);
        }
        let ran = format!(
            "{}, {}",
            term::counted(result.counts.inputs, "input"),
            term::counted(result.counts.worst_cases, "worst case")
        );
        let (remark, screen) = match &result.outcome {
            Err(NotRun::Skip(reason)) => (escape::cut(reason, 200), String::new()),
            Err(not_run) => (
                ran,
                failure::heading(name.as_str(), not_run.message()) + &self.repeat(name) + "\n",
            ),
            Ok(Some(failure)) => (ran, self.screen(result, failure) + "\n"),
            Ok(None) => (
                result
                    .unanswered()
                    .map_or(ran.clone(), |note| format!("{ran}; {note}")),
                String::new(),
            ),
        };
        let (name, width) = (escape::visible(name.as_str()), self.name_width);
        let padding = " ".repeat("ERROR".len() - verdict.to_string().len());
        term::out(&format!(
            "{name:width$}   {}{padding}   {remark}\n{screen}{annotation}",
            painted(verdict)
        ));
    }

    fn screen(&self, result: &ProblemResult, failure: &KeptFailure) -> String {
        let name = result.name.as_str();
        let text = failure::screen(&format!("{name} `{}`", failure.source), &failure.result)
            + &failure::field("kept", [escape::visible(result.whereabouts(&failure.kept))]);
        match &failure.kept {
            Kept::Saved(case) | Kept::Known(case) => {
                text + &failure::field(
                    "again",
                    [self
                        .again
                        .command(&["check", name, "--case", &case.to_string()])],
                )
            }
            Kept::Disputed(_) | Kept::Aside { .. } => {
                let words = [failure.oracle.display().to_string()]
                    .into_iter()
                    .chain(failure.source.args());
                let made_by = words
                    .map(|word| escape::shell_word(&word))
                    .collect::<Vec<_>>()
                    .join(" ");
                text + &failure::field("made by", [made_by]) + &self.repeat(&result.name)
            }
        }
    }

    fn repeat(&self, name: &Name) -> String {
        let (seed, inputs) = (self.plan.seed.to_string(), self.plan.inputs.to_string());
        let words = [
            "stress",
            name.as_str(),
            "--seed",
            &seed,
            "--inputs",
            &inputs,
        ];
        failure::field("again", [self.again.command(&words)])
    }

    pub(crate) fn end(&self, results: &[ProblemResult], message: Option<String>) {
        #[derive(Serialize)]
        struct Header {
            seed: u64,
        }
        #[derive(Serialize)]
        struct Problem<'a> {
            name: &'a Name,
            verdict: Verdict,
            message: Option<String>,
            inputs: usize,
            worst_cases: usize,
            saved: Option<String>,
            kept: Option<&'a str>,
        }
        if !self.json {
            let has_gap = results
                .last()
                .is_some_and(|last| last.verdict().is_failure());
            let counts = Counts::of(results.iter().map(ProblemResult::verdict));
            return term::out(&format!("{}{counts}\n", if has_gap { "" } else { "\n" }));
        }
        let problems = results.iter().map(|result| {
            let (saved, kept) = match result.failure().map(|failure| &failure.kept) {
                Some(Kept::Saved(case)) => (
                    Some(layout::case_file(&result.name, case, CaseFile::In)),
                    None,
                ),
                Some(Kept::Aside { path, .. }) => (None, Some(path.as_str())),
                _ => (None, None),
            };
            let InputCounts {
                inputs,
                worst_cases,
                ..
            } = result.counts;
            Problem {
                name: &result.name,
                verdict: result.verdict(),
                message: result.message(),
                inputs,
                worst_cases,
                saved,
                kept,
            }
        });
        json::print(
            Header {
                seed: self.plan.seed,
            },
            problems,
            message,
        );
    }
}
