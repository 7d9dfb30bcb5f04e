//! Reads the samples along a format, token by token as `proconio` does, to see whether they fit it.

use std::str::SplitWhitespace;

use super::format::{Entry, Format, VariableKind};
use super::need;
use crate::model::Sample;
use crate::spec::model::{Item, Slot};

/// Each may or may not have spaces in it, and every choice is tried.
const MAX_LISTS: usize = 8;
/// A row may be empty, so the tokens alone do not end a block.
const MAX_ROWS: usize = 100_000;

/// What the samples have for one variable.
#[derive(Clone, Default)]
pub(super) struct Seen<'a> {
    /// Of a list, its items.
    pub(super) tokens: Vec<&'a str>,
    /// It is a list whose items are the letters of one token.
    pub(super) is_joined: bool,
}

struct Trial<'a> {
    format: &'a Format,
    rest: SplitWhitespace<'a>,
    rows_left: usize,
    /// The latest of each variable, or -1 if that is no integer.
    values: Vec<i128>,
    seen: Vec<Seen<'a>>,
}

/// By slot. `None` unless each sample is read to its end.
pub(super) fn run<'a>(format: &'a Format, samples: &'a [Sample]) -> Option<Vec<Seen<'a>>> {
    let slots = format.variables.len();
    let is_list = |&slot: &Slot| format.variables[slot].kind == VariableKind::List;
    let lists = Vec::from_iter((0..slots).filter(is_list).take(MAX_LISTS));
    (0..1 << lists.len()).find_map(|joined: u32| {
        let mut trial = Trial {
            format,
            rest: "".split_whitespace(),
            rows_left: MAX_ROWS,
            values: vec![-1; slots],
            seen: vec![Seen::default(); slots],
        };
        for (bit, &list) in lists.iter().enumerate() {
            trial.seen[list].is_joined = joined >> bit & 1 == 1;
        }
        for sample in samples {
            trial.rest = sample.input.split_whitespace();
            trial.entries(&format.entries)?;
            need(trial.rest.next().is_none())?;
        }
        Some(trial.seen)
    })
}

impl Trial<'_> {
    fn entries(&mut self, entries: &[Entry]) -> Option<()> {
        entries.iter().try_for_each(|entry| match entry {
            Entry::Line(forms) => {
                let next = self.rest.clone().next();
                let is_meant = |form: &&Vec<Item>| match &form[0] {
                    Item::Literal(literal) => next == Some(literal),
                    Item::Field(_) => true,
                };
                let mut items = forms.iter().find(is_meant)?.iter();
                items.try_for_each(|item| match item {
                    Item::Literal(literal) => need(self.rest.next()? == literal),
                    Item::Field(slot) => self.field(*slot),
                })
            }
            Entry::Block(_, row, body) => {
                let count = self.count(*row)?;
                self.rows_left = self.rows_left.checked_sub(count)?;
                (0..count).try_for_each(|_| self.entries(body))
            }
        })
    }

    fn field(&mut self, slot: Slot) -> Option<()> {
        let count = match self.format.variables[slot].kind {
            VariableKind::List => self.count(slot - 1)?,
            _ => 1,
        };
        let seen = &mut self.seen[slot];
        for _ in 0..if seen.is_joined { 1 } else { count } {
            let token = self.rest.next()?;
            need(!seen.is_joined || token.chars().count() == count)?;
            self.values[slot] = token.parse::<i64>().unwrap_or(-1).into();
            match seen.is_joined {
                true => seen.tokens.extend(token.split_inclusive(|_| true)),
                false => seen.tokens.push(token),
            }
        }
        Some(())
    }

    fn count(&self, row: Slot) -> Option<usize> {
        let count = self.format.count(row)?;
        count.value(&self.values)?.try_into().ok()
    }
}
