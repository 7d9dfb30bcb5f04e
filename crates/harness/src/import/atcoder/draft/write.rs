//! A plan as the text of a spec.

use std::collections::BTreeSet;

use super::plan::{Plan, Step, Variable};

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
            let line = match step {
                Step::Open(block) => format!("repeat {} {{", self.blocks[*block].count),
                Step::Close(block) => {
                    depth -= 1;
                    ["}".into()]
                        .into_iter()
                        .chain(self.rules(*block))
                        .collect::<Vec<_>>()
                        .join(" ")
                }
                Step::Line {
                    is_other_form,
                    items,
                } => {
                    let written = items.iter().map(|item| match item {
                        Ok(id) => item_of(&self.variables[*id], rows, &mut gaps),
                        Err(literal) => literal.clone(),
                    });
                    let line = Vec::from_iter(written).join(", ");
                    let conditions = unique(
                        items
                            .iter()
                            .flatten()
                            .flat_map(|&id| &self.variables[id].conditions),
                    );
                    let grouped = |condition: &&String| match conditions.len() > 1
                        && condition.contains("||")
                    {
                        true => format!("({condition})"),
                        false => condition.to_string(),
                    };
                    let condition = Vec::from_iter(conditions.iter().map(grouped)).join(" && ");
                    let [start, joint] =
                        [("or ", *is_other_form), (" where ", !condition.is_empty())]
                            .map(|(word, is_there)| if is_there { word } else { "" });
                    [start, &line, joint, &condition].concat()
                }
            };
            text += &format!("{}{line}\n", "  ".repeat(depth));
            depth += usize::from(matches!(step, Step::Open(_)));
        }
        (text, gaps)
    }

    fn rules(&self, block: usize) -> Vec<String> {
        let mut rules = self.blocks[block].rules.clone();
        for variable in self
            .variables
            .iter()
            .filter(|variable| variable.block == Some(block) && variable.row_len.is_none())
        {
            rules.extend(orders(variable).map(|order| format!("{order}({})", variable.name)));
        }
        unique(&rules).into_iter().cloned().collect()
    }
}

fn unique<'a>(texts: impl IntoIterator<Item = &'a String>) -> Vec<&'a String> {
    let mut seen = BTreeSet::new();
    texts
        .into_iter()
        .filter(|&text| seen.insert(text))
        .collect()
}

/// The bounds, with only one of those that are plain numbers. `function` would pick it.
fn tightest<'a>(bounds: &'a [String], function: &str) -> Vec<&'a String> {
    let number = |bound: &String| {
        bound
            .parse::<f64>()
            .ok()
            .filter(|_| !bound.starts_with(char::is_alphabetic))
    };
    let pick = if function == "min" {
        f64::min
    } else {
        f64::max
    };
    let best = bounds.iter().filter_map(number).reduce(pick);
    unique(
        bounds
            .iter()
            .filter(|bound| number(bound).is_none() || number(bound) == best),
    )
}

fn orders(variable: &Variable) -> impl Iterator<Item = &'static str> {
    [
        ("distinct", variable.is_distinct),
        ("sorted", variable.is_sorted),
    ]
    .into_iter()
    .filter(|(_, holds)| *holds)
    .map(|(order, _)| order)
}

fn item_of(variable: &Variable, rows: Rows, gaps: &mut Vec<String>) -> String {
    let Variable {
        name, lows, highs, ..
    } = variable;
    let exact = lows
        .iter()
        .find(|low| highs.contains(low))
        .map(std::slice::from_ref);
    let mut bound = |bounds: &[String], function: &str, side: &str| match tightest(
        exact.unwrap_or(bounds),
        function,
    )[..]
    {
        [] => {
            gaps.push(format!("{name} needs its {side} bound"));
            "1".into()
        }
        [only] => only.clone(),
        ref several => format!(
            "{function}({})",
            Vec::from_iter(several.iter().map(|bound| bound.as_str())).join(", ")
        ),
    };
    let low = bound(lows, "max", "lower");
    let high = bound(highs, "min", "upper");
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
    let order = String::from_iter(orders(variable).map(|order| format!(" {order}")));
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
