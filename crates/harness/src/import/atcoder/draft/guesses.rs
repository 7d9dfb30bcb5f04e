//! Bounds and letters that the constraints did not give. They come from the page's other formulas if
//! they can, and else from the samples. A draft with a guess always has a `todo`.

use std::collections::BTreeSet;

use super::format::VariableKind;
use super::plan::{Plan, push_new};
use super::token::{self, MAX_DIGITS};
use super::trial::Seen;
use super::types::{self, Type};
use super::{MAX_BYTES, MAX_CONSTRAINTS, need, term, tex};
use crate::spec::model::{Expr, Side, Slot};

impl Plan<'_> {
    /// Whether it lacks a bound, or its letters.
    fn is_incomplete(&self, slot: Slot) -> bool {
        let facts = &self.facts[slot];
        let lacks_letters = facts.is_word && facts.letters.is_empty();
        !matches!(self.format.variables[slot].kind, VariableKind::Row(..))
            && facts.choices.is_empty()
            && (facts.lows.is_empty() || facts.highs.is_empty() || lacks_letters)
    }

    /// Bounds that leave no value were misread.
    pub(super) fn drop_empty_ranges(&mut self) {
        for facts in &mut self.facts {
            let is_empty = |low| {
                facts.highs.iter().any(|high| matches!((low, high), (&Expr::Number(low), &Expr::Number(high)) if low > high))
            };
            if facts.lows.iter().any(is_empty) {
                (facts.lows, facts.highs) = Default::default();
            }
        }
    }

    /// Gives the `todo` for all guesses. What comes from part of a constraint has that constraint's.
    pub(super) fn guess_from_page(&mut self, todos: &[String], seen: &[Seen]) -> Option<String> {
        todos.iter().for_each(|todo| self.guess_from_text(todo));
        let mut names = Vec::new();
        for (slot, variable) in self.format.variables.iter().enumerate() {
            if self.is_incomplete(slot)
                || seen[slot].tokens.iter().any(|token| types::is_real(token))
            {
                push_new(&mut names, &*variable.symbol.base);
            }
        }
        need(!names.is_empty())?;
        for text in todos.iter().chain([&self.story.text]) {
            formulas(text).for_each(|formula| self.guess_from_text(&formula));
        }
        Some(format!(
            "the range of {} is a guess, from the page's other text or its samples",
            names.join(", ")
        ))
    }

    /// Takes what a variable lacks from as much of the text as is understood.
    fn guess_from_text(&mut self, text: &str) {
        let mut read = self.clone();
        read.take_in(text);
        for (slot, mut new) in read.facts.into_iter().enumerate() {
            if !self.is_incomplete(slot) || new.is_word != self.facts[slot].is_word {
                continue;
            }
            let own = &mut self.facts[slot];
            for side in Side::BOTH {
                if own.bounds(side).is_empty() {
                    own.bounds(side).append(new.bounds(side));
                }
            }
            (own.letters, own.rules) = (new.letters, new.rules);
        }
    }

    /// Afterwards no variable is incomplete.
    pub(super) fn guess_from_samples(&mut self, seen: &[Seen], unread: &[String]) {
        let variables = &self.format.variables;
        for (slot, Seen { is_joined, .. }) in seen.iter().enumerate() {
            // `S_1` may be what `S_2` is.
            let is_alike = |&other: &Slot| {
                let [own, other] = [slot, other].map(|slot| {
                    (
                        &variables[slot].symbol.base,
                        variables[slot].dimensions(),
                        variables[slot].form,
                    )
                });
                own == other
            };
            let alike = (0..seen.len())
                .filter(is_alike)
                .flat_map(|other| &seen[other].tokens);
            let tokens = &Vec::from_iter(alike.copied());
            let distinct = BTreeSet::from_iter(tokens.iter().map(|&token| token.to_owned()));
            let is_real = tokens.iter().any(|token| types::is_real(token));
            let digits = self.most_digits(slot, unread);
            if !self.facts[slot].is_word && (is_real || digits.is_some()) {
                self.forget(slot);
                self.facts[slot].is_word = true;
            }
            if !self.is_incomplete(slot) {
                continue;
            }
            let facts = &mut self.facts[slot];
            let lacks_letters = facts.is_word && facts.letters.is_empty();
            let are_commands = (2..=tokens.len() / 2).contains(&distinct.len())
                && tokens.concat().contains(char::is_alphabetic);
            if let Some(digits) = digits {
                facts.letters.extend(b'0'..=b'9');
                (facts.lows, facts.highs) = (vec![Expr::Number(1)], vec![Expr::Number(digits)]);
            } else if lacks_letters && are_commands && facts.highs.is_empty() && !is_joined {
                facts.lows.clear();
                facts.choices = distinct.into_iter().collect();
                continue;
            } else if lacks_letters {
                facts.letters = letters(tokens);
            }
            let values = tokens.iter().filter_map(|token| match facts.is_word {
                true => Some(token.len() as i128),
                false => token.parse().ok().filter(|_| token.len() <= MAX_DIGITS),
            });
            let values = Vec::from_iter(values);
            let known = Side::BOTH.map(|side| self.estimates(side)[slot]);
            let low = values.iter().copied().chain(known[1]).min().unwrap_or(1);
            let high = values.iter().copied().chain(known[0]).max().unwrap_or(low);
            // One number is no range, but words of one length are common.
            let room = i128::from(low == high && !self.facts[slot].is_word || values.is_empty());
            for (side, guess) in [
                (Side::Low, low - room * i128::from(known[1] == Some(low))),
                (Side::High, high + room),
            ] {
                let bounds = self.facts[slot].bounds(side);
                bounds.extend(bounds.is_empty().then_some(Expr::Number(guess)));
            }
        }
    }

    /// Of a number that is too large for a spec, as in `N < 10^200`.
    fn most_digits(&self, slot: Slot, unread: &[String]) -> Option<i128> {
        let facts = &self.facts[slot];
        let texts = unread
            .iter()
            .filter(|text| text.len() <= MAX_BYTES && facts.highs.is_empty());
        let digits = texts.filter_map(|text| {
            let tokens = token::tokens(text);
            let has_name = |name| self.format.named(name).contains(&slot);
            let is_named =
                term::symbols(&tokens).into_iter().any(has_name) && !token::has(&tokens, "|");
            let log = types::largest_log(&tokens).filter(|_| is_named)?;
            (Type::of_log(log) == Type::Word).then_some(log.ceil() as i128)
        });
        digits.max()
    }

    /// Drops each fact that takes it for an integer.
    fn forget(&mut self, slot: Slot) {
        for facts in &mut self.facts {
            for all in [&mut facts.lows, &mut facts.highs, &mut facts.conditions] {
                all.retain(|expr| !expr.slots().contains(&slot));
            }
        }
        let facts = &mut self.facts[slot];
        (facts.lows, facts.highs, facts.rules) = Default::default();
    }
}

/// Those of the tokens. A few of one class stand for all of it.
fn letters(tokens: &[&str]) -> BTreeSet<u8> {
    const FEW: usize = 5;
    let mut letters = BTreeSet::from_iter(tokens.concat().bytes().filter(u8::is_ascii_graphic));
    for class in [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'] {
        if letters.is_empty() || letters.range(class.clone()).count() >= FEW {
            letters.extend(class);
        }
    }
    letters
}

/// The formulas of a text that compare, such as the `1 ≤ N ≤ 9` of `N (1 ≤ N ≤ 9)`.
fn formulas(text: &str) -> impl Iterator<Item = String> {
    let formulas = text.split('$').skip(1).step_by(2).map(tex::plain);
    let formulas = formulas.filter(|formula| formula.contains(['≤', '<']));
    formulas.take(MAX_CONSTRAINTS).map(|formula| {
        let remark = formula
            .trim()
            .strip_suffix(')')
            .and_then(|open| open.split_once('('));
        let remark = remark.filter(|(name, _)| !name.contains(['≤', '<']));
        format!("${}$", remark.map_or(&*formula, |(_, remark)| remark))
    })
}
