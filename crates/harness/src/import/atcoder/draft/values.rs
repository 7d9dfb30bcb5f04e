//! The values that a constraint lists for a variable: integers, letters or whole words.

use std::collections::BTreeSet;

use super::plan::Plan;
use super::term;
use super::token::{DOTS, Token};
use super::{formula, need};
use crate::spec::model::{Expr, Slot};

impl Plan<'_> {
    /// Commas part the values, and dots may stand for those between.
    pub(super) fn one_of(&mut self, term: &[Token], values: &[Token]) -> Option<()> {
        let values = term::members(values);
        if let Some(letters) = letters(&values).filter(|letters| !letters.is_empty()) {
            self.spell(term, letters)?;
            // If the format has only `S`, then `S_i` is one of its letters.
            let name = term::symbol(term)?;
            let own = &self.format.variables[self.format.named(name)[0]];
            return match name.indices.len() <= own.symbol.indices.len() || own.form.is_some() {
                true => self.compare(&term::length(term), '=', &[Token::Number(1)]),
                false => Some(()),
            };
        } else if let Some(range) = range(&values) {
            return self.between(term, range);
        }
        let (mut words, mut numbers) = (BTreeSet::new(), BTreeSet::new());
        for value in values {
            match (value, formula::parse(value, &|_, _| None)) {
                (_, Some(Expr::Number(number))) => numbers.insert(number),
                ([Token::Code(word)], _) if is_token(word) => words.insert(word.clone()),
                _ => return None,
            };
        }
        let Some((&low, &high)) = numbers.first().zip(numbers.last()) else {
            self.mark_as_word(term)?;
            return self.choose(term, Vec::from_iter(words));
        };
        need(words.is_empty())?;
        self.between(term, [&[Token::Number(low)], &[Token::Number(high)]])?;
        match high - low < numbers.len() as i128 {
            true => Some(()),
            false => self.choose(term, numbers.iter().map(i128::to_string).collect()),
        }
    }

    pub(super) fn between(&mut self, term: &[Token], [low, high]: [&[Token]; 2]) -> Option<()> {
        self.compare(low, '≤', term)?;
        self.compare(term, '≤', high)
    }

    /// The variables that the term is.
    pub(super) fn subjects(&self, term: &[Token]) -> Option<Vec<Slot>> {
        Some(self.format.named(term::symbol(term)?)).filter(|slots| !slots.is_empty())
    }

    pub(super) fn mark_as_word(&mut self, term: &[Token]) -> Option<()> {
        for slot in self.subjects(term)? {
            self.facts[slot].is_word = true;
        }
        Some(())
    }

    fn choose(&mut self, term: &[Token], choices: Vec<String>) -> Option<()> {
        self.subjects(term)?.into_iter().try_for_each(|slot| {
            let earlier = std::mem::replace(&mut self.facts[slot].choices, choices.clone());
            need(choices.len() > 1 && (earlier.is_empty() || earlier == choices))
        })
    }

    /// It is a word of these letters.
    pub(super) fn spell(&mut self, term: &[Token], letters: BTreeSet<u8>) -> Option<()> {
        self.mark_as_word(term)?;
        self.subjects(term)?.into_iter().try_for_each(|slot| {
            let earlier = std::mem::replace(&mut self.facts[slot].letters, letters.clone());
            need(earlier.is_empty() || earlier == letters)
        })
    }
}

fn is_token(code: &str) -> bool {
    !code.is_empty() && code.bytes().all(|byte| byte.is_ascii_graphic())
}

/// The ends of `1, 2, …, N`, if it has no gaps.
pub(super) fn range<'t>(values: &[&'t [Token]]) -> Option<[&'t [Token]; 2]> {
    let (start, end) = values.split_at(values.iter().position(|value| *value == [DOTS])?);
    let is_step =
        |pair: &[&[Token]]| matches!(pair, [[Token::Number(a)], [Token::Number(b)]] if b - a == 1);
    need(start.windows(2).all(is_step))?;
    Some([start.first()?, end[1..].last()?])
}

/// Dots stand for the letters between their neighbours.
pub(super) fn letters(values: &[&[Token]]) -> Option<BTreeSet<u8>> {
    let letter = |at: usize| match values.get(at)? {
        [Token::Code(code)] if code.len() == 1 && is_token(code) => code.bytes().next(),
        _ => None,
    };
    let mut letters = BTreeSet::new();
    for (at, value) in values.iter().enumerate() {
        let reach = usize::from(*value == [DOTS]);
        letters.extend(letter(at.checked_sub(reach)?)?..=letter(at + reach)?);
    }
    Some(letters)
}
