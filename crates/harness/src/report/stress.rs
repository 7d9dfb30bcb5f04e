//! The report of `judge stress`. Each problem is printed as soon as it is done.

use std::path::PathBuf;

use serde::Serialize;

use super::escape::{cut, shell_word, visible};
use super::{Again, Counts, counted, failure, github, json, note, out, painted};
use crate::oracle::Recipe;
use crate::stress::{Kept, Tally};
use crate::trial::Trial;
use crate::verdict::{Halt, Verdict};
use crate::workspace::Name;

/// What decides a run, so that the same plan repeats it.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) seed: u64,
    pub(crate) inputs: usize,
}

pub(crate) struct ProblemResult {
    pub(crate) name: Name,
    pub(crate) tally: Tally,
    pub(crate) outcome: Result<Option<Caught>, Halt>,
}

pub(crate) struct Caught {
    pub(crate) recipe: Recipe,
    pub(crate) trial: Trial,
    pub(crate) kept: Kept,
    /// The oracle's program, from the root.
    pub(crate) oracle: PathBuf,
}

impl ProblemResult {
    pub(crate) fn verdict(&self) -> Verdict {
        match &self.outcome {
            Ok(None) => Verdict::Accepted,
            Ok(Some(caught)) => caught.trial.verdict,
            Err(halt) => halt.verdict(),
        }
    }

    fn caught(&self) -> Option<&Caught> {
        self.outcome.as_ref().ok()?.as_ref()
    }

    fn message(&self) -> Option<String> {
        match &self.outcome {
            Ok(None) => self.unanswered(),
            Ok(Some(Caught {
                recipe,
                trial,
                kept,
                ..
            })) => Some(format!(
                "`{recipe}`: {}; kept {}",
                trial.message.as_deref()?,
                self.whereabouts(kept)
            )),
            Err(halt) => Some(halt.message().to_owned()),
        }
    }

    fn unanswered(&self) -> Option<String> {
        let count = self.tally.unanswered;
        (count > 0).then(|| format!("{count} judged on limits alone, as too big for the oracle"))
    }

    fn whereabouts(&self, kept: &Kept) -> String {
        let cases = self.name.cases_path();
        match kept {
            Kept::Saved(case) => format!("as {cases}/{case}.in"),
            Kept::Known(case) => format!("already, as {cases}/{case}.in"),
            Kept::Disputed(case) => format!(
                "already, as {cases}/{case}.in, but the answer stored there is not the oracle's; correct one of them"
            ),
            Kept::Aside { path, why } => format!("as {path}, not as a case: {why}"),
        }
    }
}

pub(crate) struct Report {
    plan: Plan,
    name_width: usize,
    again: Again,
    json: bool,
}

impl Report {
    pub(crate) fn new(plan: Plan, names: &[Name], again: Again, json: bool) -> Self {
        let seed = format!("seed {}\n", plan.seed);
        if json {
            note(&seed)
        } else {
            out(&seed)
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
            return super::err(&annotation);
        }
        let ran = format!(
            "{}, {}",
            counted(result.tally.inputs, "input"),
            counted(result.tally.worst_cases, "worst case")
        );
        let (remark, screen) = match &result.outcome {
            Err(Halt::Skip(reason)) => (cut(reason, 200), String::new()),
            Err(halt) => (
                ran,
                failure::heading(name.as_str(), halt.message()) + &self.repeat(name) + "\n",
            ),
            Ok(Some(caught)) => (ran, self.screen(result, caught) + "\n"),
            Ok(None) => (
                result
                    .unanswered()
                    .map_or(ran.clone(), |note| format!("{ran}; {note}")),
                String::new(),
            ),
        };
        let (name, width) = (visible(name.as_str()), self.name_width);
        let padding = " ".repeat("ERROR".len() - verdict.to_string().len());
        out(&format!(
            "{name:width$}   {}{padding}   {remark}\n{screen}{annotation}",
            painted(verdict)
        ));
    }

    fn screen(&self, result: &ProblemResult, caught: &Caught) -> String {
        let name = result.name.as_str();
        let text = failure::screen(&format!("{name} `{}`", caught.recipe), &caught.trial)
            + &failure::field("kept", [visible(result.whereabouts(&caught.kept))]);
        match &caught.kept {
            Kept::Saved(case) | Kept::Known(case) => {
                text + &failure::field(
                    "again",
                    [self
                        .again
                        .command(&["check", name, "--case", &case.to_string()])],
                )
            }
            Kept::Disputed(_) | Kept::Aside { .. } => {
                let words = [caught.oracle.display().to_string()]
                    .into_iter()
                    .chain(caught.recipe.args());
                let made_by = words
                    .map(|word| shell_word(&word))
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
            return out(&format!("{}{counts}\n", if has_gap { "" } else { "\n" }));
        }
        let problems = results.iter().map(|result| {
            let (saved, kept) = match result.caught().map(|caught| &caught.kept) {
                Some(Kept::Saved(case)) => (
                    Some(format!("{}/{case}.in", result.name.cases_path())),
                    None,
                ),
                Some(Kept::Aside { path, .. }) => (None, Some(path.as_str())),
                _ => (None, None),
            };
            let Tally {
                inputs,
                worst_cases,
                ..
            } = result.tally;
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
