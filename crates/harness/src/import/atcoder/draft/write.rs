//! A plan as the text of a spec.

use std::collections::{BTreeSet, HashSet};

use super::plan::{Item, Plan, Rule, Step, Variable};

/// How a row like `S_1 S_2 … S_W` of letters or digits is laid out. Only the samples tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rows {
    Spaced,
    LettersJoined,
    DigitsJoinedToo,
}

impl Plan {
    /// The spec's lines, and what is missing from them.
    pub(super) fn write(&self, rows: Rows) -> (String, Vec<String>) {
        let mut text = String::new();
        let mut gaps = Vec::new();
        let mut depth = 0;
        for step in &self.steps {
            depth -= usize::from(matches!(step, Step::Close(_)));
            text += &"  ".repeat(depth);
            text += &match step {
                Step::Open(block) => format!("repeat {} {{\n", self.blocks[*block].count),
                Step::Close(block) => format!("}}{}\n", self.rules(*block)),
                Step::Line {
                    is_other_form,
                    items,
                } => {
                    let or = if *is_other_form { "or " } else { "" };
                    format!("{or}{}\n", self.line(items, rows, &mut gaps))
                }
            };
            depth += usize::from(matches!(step, Step::Open(_)));
        }
        (text, gaps)
    }

    fn line(&self, items: &[Item], rows: Rows, gaps: &mut Vec<String>) -> String {
        let mut conditions = Vec::new();
        let written = items.iter().map(|item| match item {
            Item::Variable(id) => {
                conditions.extend(&self.variables[*id].conditions);
                item_of(&self.variables[*id], rows, gaps)
            }
            Item::Literal(text) => text.clone(),
        });
        let mut line = Vec::from_iter(written).join(", ");
        let conditions = unique(conditions);
        for (at, condition) in conditions.iter().enumerate() {
            line += if at == 0 { " where " } else { " && " };
            match conditions.len() > 1 && condition.contains("||") {
                true => line += &format!("({condition})"),
                false => line += condition,
            }
        }
        line
    }

    fn rules(&self, block: usize) -> String {
        let mut rules = self.blocks[block].rules.clone();
        for variable in &self.variables {
            if variable.block == Some(block) && variable.row_len.is_none() {
                rules.extend(orders(variable).map(|rule| (rule, format!("({})", variable.name))));
            }
        }
        let rules = Vec::from_iter(
            rules
                .iter()
                .map(|(rule, rest)| format!(" {}{rest}", rule.word())),
        );
        unique(&rules).into_iter().map(String::as_str).collect()
    }
}

fn unique<'a>(texts: impl IntoIterator<Item = &'a String>) -> Vec<&'a String> {
    let mut seen = HashSet::new();
    texts
        .into_iter()
        .filter(|&text| seen.insert(text))
        .collect()
}

#[derive(Clone, Copy)]
enum Side {
    Lower,
    Upper,
}

/// The tightest of the bounds, as a formula.
fn tightest(bounds: &[String], side: Side) -> Option<String> {
    let (function, pick): (_, fn(f64, f64) -> f64) = match side {
        Side::Lower => ("max", f64::max),
        Side::Upper => ("min", f64::min),
    };
    let number = |bound: &String| {
        bound
            .parse::<f64>()
            .ok()
            .filter(|_| !bound.starts_with(char::is_alphabetic))
    };
    let best = bounds.iter().filter_map(number).reduce(pick);
    let kept = unique(
        bounds
            .iter()
            .filter(|bound| number(bound).is_none() || number(bound) == best),
    );
    match Vec::from_iter(kept.into_iter().map(String::as_str))[..] {
        [] => None,
        [only] => Some(only.into()),
        ref several => Some(format!("{function}({})", several.join(", "))),
    }
}

fn orders(variable: &Variable) -> impl Iterator<Item = Rule> {
    let distinct = variable.is_distinct.then_some(Rule::Distinct);
    distinct
        .into_iter()
        .chain(variable.is_sorted.then_some(Rule::Sorted))
}

fn item_of(variable: &Variable, rows: Rows, gaps: &mut Vec<String>) -> String {
    let Variable {
        name, lows, highs, ..
    } = variable;
    let exact = lows
        .iter()
        .find(|low| highs.contains(low))
        .map(std::slice::from_ref);
    let mut bound = |bounds: &[String], side, word: &str| {
        tightest(exact.unwrap_or(bounds), side).unwrap_or_else(|| {
            gaps.push(format!("{name} needs its {word} bound"));
            "1".into()
        })
    };
    let low = bound(lows, Side::Lower, "lower");
    let high = bound(highs, Side::Upper, "upper");
    if variable.letters.as_ref().is_some_and(BTreeSet::is_empty) {
        gaps.push(format!("{name} needs its letters"));
    }
    let letters = variable.letters.as_ref().map(quoted);
    let is_letter = letters.is_some() && low == "1" && high == "1";
    let is_digit = letters.is_none()
        && [&low, &high]
            .iter()
            .all(|bound| bound.len() == 1 && bound.parse::<u8>().is_ok());
    let item = match &letters {
        None => format!("{low}..={high}"),
        Some(letters) if is_letter => letters.clone(),
        Some(letters) if low == high => format!("{letters}{{{low}}}"),
        Some(letters) => format!("{letters}{{{low}..={high}}}"),
    };
    let order = String::from_iter(orders(variable).map(|rule| format!(" {}", rule.word())));
    match &variable.row_len {
        None => format!("{name}: {item}"),
        Some(len) if order.is_empty() && is_letter && rows != Rows::Spaced => {
            format!("{name}: {item}{{{len}}}")
        }
        Some(len) if order.is_empty() && is_digit && rows == Rows::DigitsJoinedToo => {
            format!("{name}: \"{low}-{high}\"{{{len}}}")
        }
        Some(len) => format!("{name}: [{item}; {len}]{order}"),
    }
}

/// Runs of letters or digits become ranges.
fn quoted(letters: &BTreeSet<char>) -> String {
    let letters = Vec::from_iter(letters.iter().copied());
    let runs = letters.chunk_by(|&a, &b| {
        a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a as u32 + 1 == b as u32
    });
    let written = runs.map(|run| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        ['"' | '\\'] => format!("\\{}", run[0]),
        _ => String::from_iter(run),
    });
    format!(
        "\"{}\"",
        if letters.is_empty() {
            "a".into()
        } else {
            String::from_iter(written)
        }
    )
}
