//! Drafts `input.spec` from a task's format and constraints.
//!
//! A draft that allows an illegal input would blame a right solution. So whatever is not understood
//! in full becomes a `todo`, and so does every doubt. A rule that is stricter than the task's does no harm.

mod format;
mod plan;
mod relations;
mod sentences;
#[cfg(test)]
mod tests;
mod tex;
mod write;

use super::statement::{Language, Section, Statement, Topic};
use crate::model::Sample;
use crate::spec::{DRAFTED, Request, Spec, WorstCase};
use plan::Plan;
use tex::Token;
use write::Rows;

/// No real task has more, and the work grows faster than these do.
const MAX_FORMAT_BYTES: usize = 2000;
const MAX_CONSTRAINTS: usize = 40;
const MAX_CONSTRAINT_BYTES: usize = 400;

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
    let prose = one_line(&String::from_iter(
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
        Some(plan) => completed(plan, constraints, &prose, samples),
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
    prose: &str,
    samples: &[Sample],
) -> (String, Vec<String>) {
    let lower = prose.to_lowercase();
    let is_directed =
        lower.contains(" directed") || lower.contains("one-way") || prose.contains("有向");
    // Words come first, since they tell what `|S|` means. A graph's rules need its bounds.
    for takes_formulas in [false, true, true] {
        todos.retain(|constraint| {
            !try_to_take_in(&mut plan, constraint, takes_formulas, is_directed)
        });
    }
    plan.infer_bounds();
    todos.extend(doubts(&mut plan, prose, is_directed));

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

/// The plan changes only if all of the constraint is understood.
fn try_to_take_in(
    plan: &mut Plan,
    constraint: &str,
    takes_formulas: bool,
    is_directed: bool,
) -> bool {
    let mut tried = plan.clone();
    let is_understood = constraint.len() <= MAX_CONSTRAINT_BYTES
        && constraint
            .split(". ")
            .all(|sentence| take_in(&mut tried, sentence, takes_formulas, is_directed).is_some());
    if is_understood {
        *plan = tried;
    }
    is_understood
}

fn take_in(plan: &mut Plan, sentence: &str, takes_formulas: bool, is_directed: bool) -> Option<()> {
    let lead = ["In other words, ", "That is, "]
        .into_iter()
        .find_map(|lead| sentence.strip_prefix(lead));
    let sentence = without_quantifiers(lead.unwrap_or(sentence).trim_end_matches(['.', '。']));
    let outside = String::from_iter(sentence.split('$').step_by(2)).replace(" and ", "");
    if outside.contains('`')
        || outside
            .split(|letter: char| !letter.is_alphabetic())
            .any(|word| word.len() > 1)
    {
        return plan.understand(&sentence, is_directed);
    }
    takes_formulas.then(|| {
        sentence
            .split(" and ")
            .try_for_each(|formula| plan.relate(&tex::tokens(formula)))
    })?
}

/// Drops "for each i" and the like. Said of every row, a rule is only stricter.
fn without_quantifiers(sentence: &str) -> String {
    let is_quantifier = |text: &str| {
        let tokens = tex::tokens(text);
        let is_index = |symbol: &tex::Symbol| {
            symbol.index.is_empty() && ["i", "j", "k", "l"].contains(&&*symbol.base)
        };
        let words = "for For all each every any if If when where such that with and then integer integers pair of distinct satisfying";
        let is_plain = |symbol: &tex::Symbol| {
            symbol.base.len() == 1 || words.split(' ').any(|word| word == symbol.base)
        };
        let is_count = |pair: &[Token]| !matches!(pair, [Token::Symbol(symbol), Token::Sign('=' | '≠' | '<' | '≤' | '>')] if !symbol.index.is_empty());
        tex::symbols(&tokens).any(is_index)
            && tex::symbols(&tokens).all(is_plain)
            && tokens.windows(2).all(is_count)
            && !text.contains('`')
    };
    let mut sentence = sentence.trim();
    if let Some((condition, rest)) = sentence.split_once('⇒')
        && is_quantifier(condition)
    {
        return without_quantifiers(&format!("${rest}"));
    }
    for start in ["If ", "For "] {
        let mut ends = sentence
            .match_indices([','])
            .map(|(at, _)| at)
            .filter(|&at| sentence[..at].matches('$').count().is_multiple_of(2));
        if let Some(end) =
            ends.rfind(|&end| sentence.starts_with(start) && is_quantifier(&sentence[..end]))
        {
            sentence = sentence[end + 1..].trim_start().trim_start_matches("then ");
        }
    }
    let starts = [" for ", " if ", " when ", "("]
        .into_iter()
        .flat_map(|start| sentence.match_indices(start))
        .map(|(at, _)| at);
    let is_closed = |text: &str| text.matches('(').count() == text.matches(')').count();
    let is_apart = |&at: &usize| {
        !sentence[..at]
            .trim_end_matches(['$', ' '])
            .ends_with(['≠', '=', '≤', '<', '*', 'n', 'x'])
            || !sentence[at..].starts_with('(')
    };
    let end = starts
        .filter(is_apart)
        .filter(|&at| at > 1 && is_closed(&sentence[at..]) && is_quantifier(&sentence[at..]))
        .min();
    let kept = sentence[..end.unwrap_or(sentence.len())].trim_end_matches([',', ' ']);
    kept.to_owned()
        + if kept.matches('$').count() % 2 == 1 {
            "$"
        } else {
            ""
        }
}

/// What the statement says of the input, and the constraints may not.
fn doubts(plan: &mut Plan, prose: &str, is_directed: bool) -> Vec<String> {
    let sentences = prose
        .split_inclusive(['。'])
        .flat_map(|text| text.split(". "));
    let promises = sentences.filter(|sentence| {
        let lower = sentence.to_lowercase();
        (lower.contains("guarantee") || lower.contains("保証"))
            && !lower.contains("constraints")
            && !lower.contains("制約")
    });
    let mut doubts = Vec::from_iter(promises.map(tex::plain));
    doubts.retain(|promise| {
        !promise
            .split_once("guaranteed that ")
            .is_some_and(|(_, rule)| try_to_take_in(plan, rule, true, is_directed))
    });
    let lower = prose.to_lowercase();
    if let Some((block, [_, v])) = plan.edges() {
        let words = Vec::from_iter(
            lower
                .split(|letter: char| !letter.is_alphabetic())
                .filter(|word| !word.is_empty()),
        );
        for (rule, japanese) in [("simple", "単純"), ("connected", "連結")] {
            let is_adjective = |words: &[&str]| {
                words[0] == rule
                    && words.contains(&"graph")
                    && !["component", "components", "path"].contains(&words[1])
            };
            if words.windows(5).any(is_adjective) || prose.contains(japanese) {
                plan.describe_graph(rule, is_directed);
            }
        }
        let block = &plan.blocks[block];
        let is_joined = block
            .rules
            .iter()
            .any(|rule| rule.starts_with("tree") || rule.starts_with("connected"));
        if !is_joined
            && plan.variables[v]
                .highs
                .contains(&plan::plus(&block.count, 1))
        {
            doubts.push("N - 1 pairs of vertices are likely a tree; if so, add tree(U, V) after their block".into());
        }
    }
    let has_distinct = plan.variables.iter().any(|variable| variable.is_distinct);
    let is_like_one = |variable: &plan::Variable| {
        variable
            .row_len
            .as_ref()
            .is_some_and(|len| variable.highs.contains(len))
            && !variable.is_distinct
    };
    if (lower.contains("permutation") || prose.contains("順列"))
        && !has_distinct
        && plan.variables.iter().any(is_like_one)
    {
        doubts.push(
            "the statement speaks of a permutation; if a list is one, add `distinct` after it"
                .into(),
        );
    }
    doubts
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
