//! Drafts `input.spec` from a task's format and constraints.
//!
//! A draft that allows an illegal input would blame a right solution. So whatever is not understood
//! in full becomes a `todo`, and so does every doubt. A rule that is stricter than the task's does no harm.

mod constraint;
mod format;
mod plan;
mod relations;
mod sentences;
mod story;
#[cfg(test)]
mod tests;
mod tex;
mod write;

use super::statement::{Language, Section, Statement, Topic};
use crate::model::Sample;
use crate::spec::{DRAFTED, Request, Spec, WorstCase};
use constraint::Pass;
use plan::Plan;
use write::Rows;

/// No real task has more, and the work grows faster than these do.
const MAX_FORMAT_BYTES: usize = 2000;
const MAX_CONSTRAINTS: usize = 40;

pub(super) fn spec(statement: &Statement, samples: &[Sample]) -> String {
    let has_english = statement
        .sections
        .iter()
        .any(|section| section.language == Language::English && section.topic == Topic::Input);
    let language = if has_english {
        Language::English
    } else {
        Language::Japanese
    };
    let about = |topic| {
        statement
            .sections
            .iter()
            .filter(move |section| section.language == language && section.topic == topic)
    };
    let blocks = Vec::from_iter(
        about(Topic::Input)
            .flat_map(|section| statement.texts(section, "pre"))
            .map(tex::plain),
    );
    let constraints = Vec::from_iter(
        about(Topic::Constraints).flat_map(|section| constraints(statement, section)),
    );
    let story = one_line(&String::from_iter(
        about(Topic::Other)
            .chain(about(Topic::Input))
            .map(|section| section.text),
    ));

    let is_usual =
        blocks.concat().len() <= MAX_FORMAT_BYTES && constraints.len() <= MAX_CONSTRAINTS;
    let plan = is_usual
        .then(|| format::entries(&blocks))
        .flatten()
        .and_then(|entries| Plan::of(&entries));
    let (lines, todos) = match plan {
        Some(plan) => completed(plan, constraints, &story, samples),
        None => {
            let format = format!(
                "the format: {}",
                blocks.join("\n").trim().replace('\n', " / ")
            );
            (
                String::new(),
                [format].into_iter().chain(constraints).collect(),
            )
        }
    };
    let todo = |text: &String| {
        format!(
            "todo \"{:.400}\"\n",
            one_line(text)
                .replace('$', "")
                .replace('\\', "\\\\")
                .replace('"', "'")
        )
        .replace("\\\"\n", "\\ \"\n")
    };
    format!(
        "{DRAFTED}. Compare it with the statement.\n{lines}{}",
        String::from_iter(todos.iter().map(todo))
    )
}

fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// The section's lines, with a list's items among them.
fn constraints(statement: &Statement, section: &Section) -> Vec<String> {
    let mut text = section
        .text
        .trim_start()
        .strip_prefix(section.heading)
        .unwrap_or(section.text)
        .to_owned();
    for item in statement
        .texts(section, "li")
        .take(MAX_CONSTRAINTS)
        .filter(|item| item.trim().contains('\n') && !item.trim().contains("\n\n"))
    {
        text = text.replacen(item, &one_line(item), 1);
    }
    text.lines()
        .map(|line| one_line(&tex::plain(line)))
        .filter(|line| !line.is_empty())
        .collect()
}

/// The spec's lines, and its `todo`s.
fn completed(
    mut plan: Plan,
    mut todos: Vec<String>,
    story: &str,
    samples: &[Sample],
) -> (String, Vec<String>) {
    plan.is_directed = story::has_directed_graph(story);
    // Words come first, since they tell what `|S|` means. A graph's rules need its bounds.
    for pass in [Pass::Sentences, Pass::All, Pass::All] {
        todos.retain(|constraint| !plan.take_in(constraint, pass));
    }
    plan.infer_bounds();
    todos.extend(plan.read_story(story));

    let drafts =
        [Rows::Spaced, Rows::LettersJoined, Rows::DigitsJoinedToo].map(|rows| plan.write(rows));
    let misfits = drafts.each_ref().map(|(lines, _)| misfit(lines, samples));
    let best = (0..drafts.len())
        .min_by_key(|&at| misfits[at].is_some())
        .unwrap_or(0);
    let (mut lines, gaps) = drafts[best].clone();
    todos.extend(gaps);
    match Spec::parse(&lines) {
        Err(error) => {
            todos.push(format!(
                "the lines above: {}",
                error.to_string().lines().next().unwrap_or_default()
            ));
            lines = String::from_iter(lines.lines().map(|line| format!("# {line}\n")));
        }
        Ok(spec) if todos.is_empty() => {
            todos.extend(misfits[best].clone().or_else(|| unmade(&spec)))
        }
        Ok(_) => {}
    }
    (lines, todos)
}

fn misfit(lines: &str, samples: &[Sample]) -> Option<String> {
    let spec = Spec::parse(lines).ok()?;
    (1..)
        .zip(samples)
        .find_map(|(number, Sample { input, .. })| {
            let misfit = spec.read(input.as_bytes()).err()?;
            Some(format!(
                "sample {number} does not fit: {}",
                spec.explain(&misfit, input.as_bytes()).lines().next()?
            ))
        })
}

fn unmade(spec: &Spec) -> Option<String> {
    let random = (1..=8).map(|seed| Request::Random {
        seed,
        size: (seed * seed) as u32,
    });
    let mut requests = random.chain([Request::Worst(WorstCase::Random)]);
    let error = requests.find_map(|request| spec.make(request).err())?;
    Some(error.to_string().split_once(": ")?.1.replace('\n', ": "))
}
