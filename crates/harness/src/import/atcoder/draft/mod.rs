//! Drafts `input.spec`, and the code that reads the input, from a task's format and constraints.
//!
//! ```text
//! format blocks ─► layout ─► Format ─┐          ┌─► build ─► the spec's values ─► print
//! constraints ─► tokens ─────────────┼─► Plan ──┤
//! story ─────────────────────────────┤          └─► types ─► code
//! samples ─► trial ──────────────────┘
//! ```
//!
//! A draft that allows an illegal input would blame a right solution. So whatever is not understood
//! in full becomes a `todo`, and so does every doubt. A rule that is stricter than the task's would
//! hide the bugs that it excludes.

mod build;
mod code;
mod constraint;
mod doubts;
mod format;
mod formula;
mod graph;
mod guesses;
mod layout;
mod names;
mod phrase;
mod plan;
mod relations;
mod sentences;
mod story;
mod term;
#[cfg(test)]
mod tests;
mod tex;
mod token;
mod totals;
mod trial;
mod types;
mod values;

use super::statement::{Language, Section, Statement, Topic};
use crate::model::{InputCode, Sample};
use crate::spec::{self, DRAFTED, Request, Spec, WorstCase};
use format::{Format, VariableKind};
use plan::{Facts, Plan};
use story::Story;
use trial::Seen;
use types::Type;

/// No real task has more, and the work grows faster than these do.
const MAX_FORMAT_BYTES: usize = 2000;
const MAX_CONSTRAINTS: usize = 40;
/// Of one constraint or sentence.
const MAX_BYTES: usize = 400;
const MAX_VARIABLES: usize = 50;
/// In one list or chain.
const MAX_TERMS: usize = 16;
/// A draft's inputs are tried up to this count. The full size can take a thousand times as long.
const TRIAL_COUNT: u32 = 100;
/// A spec's line has at most so many tokens.
const MAX_LINE_BYTES: usize = 400;

pub(super) fn spec_and_code(
    statement: &Statement,
    samples: &[Sample],
) -> (String, Option<InputCode>) {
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
    let mut constraints = Vec::from_iter(
        about(Topic::Constraints).flat_map(|section| constraints(statement, section)),
    );
    let story = one_line(&String::from_iter(
        about(Topic::Other)
            .chain(about(Topic::Input))
            .map(|section| section.text),
    ));

    let is_usual =
        blocks.concat().len() <= MAX_FORMAT_BYTES && constraints.len() <= MAX_CONSTRAINTS;
    let mut code = None;
    let (lines, todos) = match is_usual.then(|| Format::of(&blocks)).flatten() {
        Some(format) => {
            let story = Story::of(&story);
            let tried = trial::run(&format, samples);
            let blank = vec![Seen::default(); format.variables.len()];
            let seen = tried.as_ref().unwrap_or(&blank);
            let (sure, mut todos) = planned(&format, constraints, &story, seen);
            let mut unread = todos.clone();
            unread.extend(
                about(Topic::Input).flat_map(|section| self::constraints(statement, section)),
            );
            let mut plan = sure.clone();
            todos.extend(plan.guess_from_page(&todos, seen));
            let types = tried.as_ref().and_then(|seen| plan.types(&unread, seen));
            code = types.and_then(|types| code::of(&format, &types));
            let plans = [plan, sure].map(|mut plan| {
                plan.guess_from_samples(seen, &unread);
                plan
            });
            completed(plans, todos, samples)
        }
        None => {
            let shown = blocks.join("\n").trim().replace('\n', " / ");
            constraints.insert(0, format!("the format: {shown}"));
            (String::new(), constraints)
        }
    };
    let mut text = format!("{DRAFTED}. Compare it with the statement.\n{lines}");
    for todo in todos {
        text += &spec::print::todo(&format!("{:.400}", one_line(&todo).replace('$', "")));
    }
    (text, code)
}

/// For `?`, where what does not hold is not understood.
fn need(holds: bool) -> Option<()> {
    holds.then_some(())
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

/// What is understood of the constraints, and the rest of them.
fn planned<'a>(
    format: &'a Format,
    mut todos: Vec<String>,
    story: &'a Story,
    seen: &[Seen],
) -> (Plan<'a>, Vec<String>) {
    let facts = vec![Facts::default(); format.variables.len()];
    let mut plan = Plan {
        format,
        story,
        facts,
    };
    // A first reading only finds the words, since they tell what `|S|` means.
    let mut first = plan.clone();
    for constraint in &todos {
        first.take_in(constraint);
    }
    for (slot, variable) in format.variables.iter().enumerate() {
        let is_told = variable.kind == VariableKind::Single && story.calls_a_string(&variable.name);
        let is_text = |token: &&str| {
            Type::of_token(token) == Type::Word
                && !types::is_real(token)
                && !types::is_natural(token)
        };
        plan.facts[slot].is_word =
            first.facts[slot].is_word || is_told || seen[slot].tokens.iter().any(is_text);
        plan.facts[slot].is_joined = seen[slot].is_joined;
    }
    // A rule may need what a later one says, as a graph's needs its bounds.
    for _ in 0..2 {
        todos.retain(|constraint| !plan.attempt(|plan| plan.take_in(constraint)));
    }
    for guarantee in &story.guarantees {
        if !plan.attempt(|plan| plan.take_in(guarantee.split_once("guaranteed that ")?.1)) {
            todos.push(guarantee.clone());
        }
    }
    plan.infer_bounds();
    plan.drop_empty_ranges();
    todos.extend(plan.read_story());
    (plan, todos)
}

/// The lines of the first plan that the samples fit, and its `todo`s.
fn completed(
    plans: [Plan; 2],
    mut todos: Vec<String>,
    samples: &[Sample],
) -> (String, Vec<String>) {
    let drafts = plans.map(|plan| {
        let (nodes, fields, gaps) = plan.build();
        let lines = spec::print::lines(&nodes, &fields);
        (Spec::new(&lines, nodes, fields), lines, gaps)
    });
    let fits = |spec: &Spec| misfit(spec, samples).is_none();
    let best = drafts.iter().find(|draft| draft.0.as_ref().is_ok_and(fits));
    let (spec, lines, gaps) = best.unwrap_or(&drafts[0]);
    todos.extend_from_slice(gaps);
    let is_long = |line: &str| line.replace(' ', "").len() > MAX_LINE_BYTES;
    let flaw = match spec {
        Err(error) => error.to_string().lines().take(1).collect(),
        Ok(_) if lines.lines().any(is_long) => {
            format!("a drafted line is over {MAX_LINE_BYTES} bytes")
        }
        Ok(spec) => {
            if todos.is_empty() {
                todos.extend(misfit(spec, samples).or_else(|| unmade(spec)));
            }
            return (lines.clone(), todos);
        }
    };
    todos.push(format!("the lines above: {flaw}"));
    let comments = lines.lines().map(|line| format!("# {line}\n"));
    (comments.collect(), todos)
}

fn misfit(spec: &Spec, samples: &[Sample]) -> Option<String> {
    (1..).zip(samples).find_map(|(number, sample)| {
        let input = sample.input.as_bytes();
        let why = spec.explain(&spec.read(input).err()?, input);
        let why = why.lines().next()?;
        Some(format!("sample {number} does not fit: {why}"))
    })
}

fn unmade(spec: &Spec) -> Option<String> {
    let random = (1..=8).map(|seed| Request::Random {
        seed,
        size: (seed * seed) as u32,
    });
    let mut requests = random.chain([Request::Capped(WorstCase::Random, TRIAL_COUNT)]);
    let error = requests.find_map(|request| spec.make(request).err())?;
    Some(error.to_string().split_once(": ")?.1.replace('\n', ": "))
}
