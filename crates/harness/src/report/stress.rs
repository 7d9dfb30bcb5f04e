//! The report of `judge stress`. Each problem is printed as soon as it is done.

use indicatif::HumanBytes;
use serde::Serialize;

use super::{Counts, RepeatCommand, failure, github, json, painted};
use crate::judge::TestResult;
use crate::model::{CaseFile, Name, NotRun, Verdict};
use crate::stress::{InputCounts, Kept, KeptFailure, Options, ProblemResult};
use crate::term::{self, DIM, escape};
use crate::workspace::layout;

pub(crate) struct Report {
    options: Options,
    name_width: usize,
    again: RepeatCommand,
    json: bool,
}

/// Shrinking can take a while, and this may be all that the owner needs. An input that fills more than
/// a screen is shown only at the end.
pub(crate) fn first_failure(title: &str, result: &TestResult) {
    let screen = match result
        .evidence
        .as_ref()
        .is_some_and(|evidence| evidence.input.is_cut())
    {
        true => format!(
            "\n{}: {}\n",
            escape::visible(title),
            painted(result.verdict)
        ),
        false => failure::screen(title, result),
    };
    term::err(&format!(
        "{screen}{DIM}looking for a smaller input{DIM:#}\n\n"
    ));
}

impl Report {
    pub(crate) fn new(options: Options, names: &[Name], again: RepeatCommand, json: bool) -> Self {
        let seed = format!("seed {}\n", options.seed);
        if json {
            term::note(&seed)
        } else {
            term::out(&seed)
        }
        let name_width = names.iter().map(|name| name.as_str().len()).max();
        Self {
            options,
            name_width: name_width.unwrap_or(0),
            again,
            json,
        }
    }

    pub(crate) fn problem(&self, result: &ProblemResult) {
        let name = &result.name;
        let verdict = result.verdict();
        let line = result
            .outcome
            .as_ref()
            .map_or_else(NotRun::line, |failure| failure.as_ref()?.result.line());
        let annotation =
            github::annotation(name, verdict, line, &message(result).unwrap_or_default());
        if self.json {
            return term::err(&annotation);
        }
        let counts = &result.counts;
        let fixed = counts.fixed_inputs;
        let fixed = (fixed > 0).then(|| term::counted(fixed, "fixed input") + ", ");
        let inputs = term::counted(counts.inputs, "input");
        let worst = term::counted(counts.worst_cases, "worst case");
        let mutants = (counts.mutants > 0).then(|| term::counted(counts.mutants, "mutant") + ", ");
        let [fixed, mutants] = [fixed, mutants].map(Option::unwrap_or_default);
        let mut remark = format!("{fixed}{inputs}, {mutants}{worst}");
        let screen = match &result.outcome {
            Err(NotRun::Skip(reason) | NotRun::NotCompared(reason)) => {
                remark = escape::cut(reason, 400);
                let other = result.other_answer.iter().map(|other| {
                    failure::screen(&format!("{name} {}", other.title), &other.result)
                        + &failure::field("reference", failure::head(&other.answer))
                });
                String::from_iter(other) + &size_note(result)
            }
            Err(not_run) => {
                let input = result.fault_input.iter().map(|(input, path)| {
                    failure::field("input", failure::head(input))
                        + &failure::field("kept", [format!("as {}", escape::visible(path))])
                });
                failure::heading(name.as_str(), not_run.message())
                    + &String::from_iter(input)
                    + &self.repeat(name)
                    + "\n"
            }
            Ok(Some(failure)) => self.screen(result, failure) + "\n",
            Ok(None) => {
                let largest = HumanBytes(counts.largest_compared_bytes as u64);
                remark += &format!("; {} compared, the largest of {largest}", counts.compared);
                let answers = term::counted(counts.distinct_answers, "different answer");
                remark.extend((counts.distinct_answers > 0).then(|| format!(", with {answers}")));
                remark.extend(gaps(counts).map(|gaps| format!("; {gaps}")));
                failure::field("oracle", result.credits.iter().map(escape::visible))
                    + &size_note(result)
                    + &failure::field("kept", result.generated.iter().map(escape::visible))
            }
        };
        let name = escape::visible(name.as_str());
        let width = self.name_width;
        let padding = " ".repeat("ERROR".len() - verdict.to_string().len());
        term::out(&format!(
            "{name:width$}   {}{padding}   {remark}\n{screen}{annotation}",
            painted(verdict)
        ));
    }

    fn screen(&self, result: &ProblemResult, failure: &KeptFailure) -> String {
        let name = result.name.as_str();
        let oracle = result.credits.iter().chain(&failure.remarks);
        let kept = whereabouts(&result.name, &failure.kept);
        let way = escape::visible(&result.way_to_spec);
        let isolate = format!("a spec would isolate the part that fails: {way}");
        let made_by = failure::field("made by", failure.made_by.as_ref().map(escape::shell_line));
        let (input, next) = match &failure.kept {
            Kept::Saved(case) | Kept::Known(case) => (
                case.to_string(),
                self.again
                    .field("check", name, &["--case", &case.to_string()]),
            ),
            Kept::Aside { path, .. } => (path.clone(), made_by + &self.repeat(&result.name)),
            Kept::Doubted { path, answer, .. } => {
                let folder = layout::cases(&result.name);
                let copy = [path]
                    .into_iter()
                    .chain(answer)
                    .chain([&folder])
                    .map(String::as_str);
                let store = self.again.in_root(["mkdir", "-p", &folder])
                    + " && "
                    + &escape::shell_line(["cp"].into_iter().chain(copy));
                let condition = match (failure.open_rules.is_empty(), answer) {
                    (true, _) => "if the answer is right:",
                    (false, Some(_)) => "if the input is legal:",
                    (false, None) => "if the input is legal; then write its answer beside it:",
                };
                let store = failure::field("store", [condition.into(), store]);
                (
                    path.clone(),
                    open_rules(failure) + &store + &made_by + &self.repeat(&result.name),
                )
            }
        };
        failure::screen(&format!("{name} {}", failure.title), &failure.result)
            + &failure::compiler_warnings(&failure.result)
            + &failure::field(
                "oracle",
                oracle.flat_map(|text| text.lines()).map(escape::visible),
            )
            + &failure::field("kept", [escape::visible(kept)])
            + &failure::field("smaller", failure.could_be_isolated.then_some(isolate))
            + &self.again.trace(&failure.result, name, &input)
            + &next
    }

    fn repeat(&self, name: &Name) -> String {
        let seed = self.options.seed.to_string();
        let inputs = self.options.inputs.to_string();
        let mut flags = vec!["--seed", &seed, "--inputs", &inputs];
        flags.extend(self.options.keeps_cases.then_some("--keep"));
        self.again.field("stress", name.as_str(), &flags)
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
            #[serde(flatten)]
            counts: &'a InputCounts,
            saved: Option<String>,
            kept: Option<&'a String>,
            generated: &'a [String],
            oracle: &'a [String],
        }
        if !self.json {
            let has_gap = results
                .last()
                .is_some_and(|last| last.verdict().is_failure());
            let counts = Counts::of(results.iter().map(ProblemResult::verdict));
            let caveat = if counts.passed > 0 {
                "A pass here is evidence, not the site's word: its tests are other ones.\n"
            } else {
                ""
            };
            return term::out(&format!(
                "{}{DIM}{caveat}{DIM:#}{counts}\n",
                if has_gap { "" } else { "\n" }
            ));
        }
        let problems = results.iter().map(|result| {
            let input = |case| layout::case_file(&result.name, case, CaseFile::In);
            let (saved, kept) = match result.failure().map(|failure| &failure.kept) {
                Some(Kept::Saved(case)) => (Some(input(case)), None),
                Some(Kept::Aside { path, .. } | Kept::Doubted { path, .. }) => (None, Some(path)),
                _ => (None, result.fault_input.as_ref().map(|(_, path)| path)),
            };
            Problem {
                name: &result.name,
                verdict: result.verdict(),
                message: self::message(result),
                counts: &result.counts,
                saved,
                kept,
                generated: &result.generated,
                oracle: &result.credits,
            }
        });
        let seed = self.options.seed;
        json::print(Header { seed }, problems, message);
    }
}

fn open_rules(failure: &KeptFailure) -> String {
    let rules = failure.open_rules.iter().map(|rule| escape::cut(rule, 400));
    let assume = [
        "if the input breaks one, write that rule as `assume(…)` in the brute force".into(),
        "(in Python, `sys.exit(65)`), and remove its `todo` from the spec".into(),
    ];
    let assume = assume
        .into_iter()
        .filter(|_| !failure.open_rules.is_empty());
    failure::field("open", rules) + &failure::field("assume", assume)
}

fn size_note(result: &ProblemResult) -> String {
    let bytes = result.counts.largest_input_bytes;
    let bytes = Some(bytes).filter(|&bytes| bytes > 0 && !result.has_full_size);
    failure::largest_input(bytes, &result.way_to_spec)
}

fn message(result: &ProblemResult) -> Option<String> {
    match &result.outcome {
        Ok(None) => gaps(&result.counts),
        Ok(Some(failure)) => {
            let found = format!(
                "{}: {}; kept {}",
                failure.title,
                failure.result.message.as_deref()?,
                whereabouts(&result.name, &failure.kept)
            );
            let open = failure
                .open_rules
                .iter()
                .map(|rule| format!("open rule: {rule}"));
            Some(
                [vec![found], failure.remarks.clone(), open.collect()]
                    .concat()
                    .join("; "),
            )
        }
        Err(not_run) => Some(not_run.message().to_owned()),
    }
}

/// What a pass says nothing about.
fn gaps(counts: &InputCounts) -> Option<String> {
    let gap = |count: usize, why: &str| (count > 0).then(|| format!("{count} {why}"));
    let unanswered = "judged on limits alone, as too big for the oracle";
    let passed_over = "passed over, as illegal or because a part failed";
    gap(counts.unanswered, unanswered)
        .into_iter()
        .chain(gap(counts.passed_over, passed_over))
        .reduce(|first, second| format!("{first}; {second}"))
}

fn whereabouts(name: &Name, kept: &Kept) -> String {
    let input = |case| layout::case_file(name, case, CaseFile::In);
    match kept {
        Kept::Saved(case) => format!("as {}", input(case)),
        Kept::Known(case) => format!("already, as {}", input(case)),
        Kept::Aside { path, why } | Kept::Doubted { path, why, .. } => {
            format!("as {path}, not as a case: {why}")
        }
    }
}
