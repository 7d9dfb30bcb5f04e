//! The Rust type of each of a format's variables, from its bounds, its sentences and the samples.

use super::format::VariableKind;
use super::formula;
use super::plan::Plan;
use super::token::{self, Token};
use super::trial::Seen;
use super::{MAX_BYTES, need, term};
use crate::spec::model::{Expr, Op, Side, Slot};

/// A greater number is no size of an array.
const MAX_SIZE: i128 = 10_000_000;
/// An `f64` tells no more decimal places apart.
const MAX_DECIMALS: usize = 15;
/// The usual names of counts, whether or not the input then has that many of anything.
const COUNTS: [&str; 4] = ["N", "M", "H", "W"];

/// Of two that a variable needs, the later one holds both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Type {
    Count,
    Integer,
    WideInteger,
    Real,
    Letter,
    Word,
    /// A whole list, whose items have no spaces between them.
    JoinedList,
}

impl Type {
    pub(super) fn of_token(token: &str) -> Self {
        let (whole, fraction) = token.split_once('.').unwrap_or((token, "0"));
        // A leading zero or plus sign would be lost.
        let is_plain = |number: &i128| number.to_string() == whole || whole == "-0";
        let has_digits = !fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit());
        match whole.parse().ok().filter(is_plain) {
            Some(_) if has_digits && whole != token && fraction.len() <= MAX_DECIMALS => Self::Real,
            Some(number) if whole == token => Self::of_integer(number),
            _ => Self::Word,
        }
    }

    fn of_integer(number: i128) -> Self {
        match i64::try_from(number) {
            Ok(0..) => Self::Count,
            Ok(_) => Self::Integer,
            Err(_) => Self::WideInteger,
        }
    }

    /// Of an integer with this decimal logarithm.
    pub(super) fn of_log(log: f64) -> Self {
        match log / 2_f64.log10() {
            ..=63.0 => Self::Integer,
            ..=127.0 => Self::WideInteger,
            _ => Self::Word,
        }
    }
}

/// Of any length.
pub(super) fn is_natural(token: &str) -> bool {
    !token.starts_with('0') && token.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_real(token: &str) -> bool {
    token.contains('.') && token.parse::<f64>().is_ok()
}

/// The decimal logarithm of the largest number or power among the tokens.
pub(super) fn largest_log(tokens: &[Token]) -> Option<f64> {
    use Token::{Number, Sign};
    let log = |at: usize| match tokens[at..] {
        [Number(base), Sign('^'), Number(power), ..]
        | [Number(base), Sign('^'), Sign('('), Number(power), ..] => {
            Some((base as f64).log10() * power as f64)
        }
        [Number(number), ..] => Some((number as f64).log10()),
        _ => None,
    };
    (0..tokens.len()).filter_map(log).reduce(f64::max)
}

impl Plan<'_> {
    /// By slot. `unread` has the sentences that gave no facts.
    pub(super) fn types(&self, unread: &[String], seen: &[Seen]) -> Option<Vec<Type>> {
        let mut types =
            Vec::from_iter((0..seen.len()).map(|slot| self.needed(slot, &seen[slot], unread)));
        let counts = (0..seen.len()).filter_map(|row| self.format.count(row));
        let counts = Vec::from_iter(counts.flat_map(|count| count.slots()));
        for &count in &counts {
            let is_natural = |token: &&str| Type::of_token(token) == Type::Count;
            need(seen[count].tokens.iter().all(is_natural))?;
        }
        let (most, naturals) = (self.estimates(Side::High), self.naturals());
        for (slot, variable) in self.format.variables.iter().enumerate() {
            let has = |high: &Expr| high.slots().contains(&slot);
            let mut others = self.format.variables.iter().zip(&self.facts);
            let bounds_items = others.any(|(other, facts)| {
                other.rows.len() > variable.rows.len() && facts.highs.iter().any(has)
            });
            let is_size = variable.kind == VariableKind::Single
                && (bounds_items || COUNTS.contains(&&*variable.name))
                && most[slot].is_some_and(|most| most <= MAX_SIZE);
            // An index is bounded by a count, a length, a row number or another index.
            let mut limits = self.facts[slot].highs.iter().flat_map(Expr::slots);
            let is_index = limits
                .any(|limit| types[limit] == Type::Count || self.facts[limit].is_word)
                && most[slot].is_none_or(|most| most <= MAX_SIZE);
            let is_row = matches!(variable.kind, VariableKind::Row(..));
            if counts.contains(&slot) || is_row {
                types[slot] = Type::Count;
            } else if !(naturals[slot] && (is_size || is_index)) {
                types[slot] = types[slot].max(Type::Integer);
            }
        }
        Some(types)
    }

    /// The first type that holds all its values, as far as they are known.
    fn needed(&self, slot: Slot, seen: &Seen, unread: &[String]) -> Type {
        let facts = &self.facts[slot];
        let is_one_letter = |token: &str| token.chars().count() == 1;
        let is_letter = facts.is_word && facts.highs.contains(&Expr::Number(1));
        if seen.is_joined {
            return Type::JoinedList;
        } else if is_letter
            && !facts.letters.is_empty()
            && facts.letters.iter().all(u8::is_ascii_digit)
        {
            return Type::Integer;
        } else if is_letter && seen.tokens.iter().copied().all(is_one_letter) {
            return Type::Letter;
        } else if facts.is_word {
            return Type::Word;
        }
        let ends = [Side::Low, Side::High].map(|side| self.estimates(side)[slot]);
        let mut types = Vec::from_iter(ends.into_iter().flatten().map(Type::of_integer));
        types.extend(seen.tokens.iter().copied().map(Type::of_token));
        let is_power = |high: &Expr| formula::uses(high, &[Op::Pow]);
        types.extend((ends[1].is_none() && facts.highs.iter().any(is_power)).then_some(Type::Word));
        for sentence in unread.iter().filter(|text| text.len() <= MAX_BYTES) {
            let tokens = token::tokens(sentence);
            let mut names = term::symbols(&tokens).into_iter();
            if names.any(|name| self.format.named(name).contains(&slot)) {
                types.extend(hinted(sentence, &tokens, ends[1].is_some()));
            }
        }
        types.into_iter().max().unwrap_or(Type::Count)
    }

    /// By slot, whether a lower bound shows that it is never negative.
    fn naturals(&self) -> Vec<bool> {
        let mut all: Vec<bool> = Vec::new();
        for (variable, facts) in self.format.variables.iter().zip(&self.facts) {
            let shows = |low: &Expr| match low {
                Expr::Number(low) => *low >= 0,
                _ => low.base().is_some_and(|slot| all[slot]) && !formula::uses(low, &[Op::Sub]),
            };
            all.push(
                matches!(variable.kind, VariableKind::Row(..)) || facts.lows.iter().any(shows),
            );
        }
        all
    }
}

/// What a sentence that was not understood still tells of a variable in it.
fn hinted(sentence: &str, tokens: &[Token], is_bounded: bool) -> Option<Type> {
    let says = |words: &str| words.split('|').any(|word| sentence.contains(word));
    if says("real number|decimal place|decimal point|実数|小数") {
        let is_too_exact = |pair: &[Token]| {
            matches!(pair[0], Token::Number(places) if places > MAX_DECIMALS as i128)
                && pair[1].is("decimal digits 桁")
        };
        return Some(if tokens.windows(2).any(is_too_exact) {
            Type::Word
        } else {
            Type::Real
        });
    }
    need(!is_bounded)?;
    // In `1 ≤ K ≤ S`, K is a number, whatever S counts.
    let is_compared =
        matches!(tokens, [Token::Number(_), sign, Token::Symbol(_), ..] if sign.is("≤ <"));
    let word = (says("string|digits|文字列|桁") && !is_compared).then_some(Type::Word);
    largest_log(tokens).map(Type::of_log).max(word)
}
