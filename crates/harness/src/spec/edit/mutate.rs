//! Mutation: a few random edits of an input, toward what random inputs hardly ever have.
//!
//! | a bug may need | the edits |
//! |---|---|
//! | a rare answer, as a sample has it | small ones: a value moves by a little, two change places, an item goes |
//! | a number or a word that the task is about | one from the dictionary, a power of two or ten, a square, or a neighbour of one |
//! | some values least, and others greatest | each name goes to a bound of its own |
//! | values or lists that are nearly equal | one is copied to another, and moved by a little |

use fastrand::Rng;

use super::cut::Names;
use crate::spec::Spec;
use crate::spec::expr::LARGEST;
use crate::spec::input::{Input, Token, TokenId};

/// Of an input that is edited, and of the result.
pub(crate) const MAX_MUTANT_BYTES: usize = 4096;
/// A count that goes to its upper bound stops here.
const MAX_COUNT: i128 = 100;

/// The numbers and words that a task may be about.
#[derive(Default)]
pub(crate) struct Dictionary {
    /// Rising.
    pub(crate) numbers: Vec<i128>,
    pub(crate) words: Vec<Vec<u8>>,
}

struct Mutator<'a> {
    input: Input<'a>,
    /// The tokens of each name that has any.
    columns: Vec<Vec<TokenId>>,
    dictionary: &'a Dictionary,
    rng: &'a mut Rng,
}

impl Spec {
    /// `None` if the input does not fit the spec, or the edits broke a rule that cannot be repaired.
    pub(crate) fn mutant(
        &self,
        bytes: &[u8],
        dictionary: &Dictionary,
        rng: &mut Rng,
    ) -> Option<Vec<u8>> {
        let mut bytes = bytes.to_vec();
        for _ in 0..rng.choice([1, 1, 1, 2, 2, 3, 5])? {
            let input = self.input(&bytes)?;
            let mut columns = input.columns();
            columns.retain(|column| !column.is_empty());
            let mut mutator = Mutator {
                input,
                columns,
                dictionary,
                rng,
            };
            mutator.edit()?;
            bytes = mutator.input.written(MAX_MUTANT_BYTES)?;
        }
        Some(bytes)
    }
}

impl Mutator<'_> {
    fn edit(&mut self) -> Option<()> {
        let column = self.column()?;
        let any = *self.rng.choice(&column)?;
        let id = self.rng.choice([any, any, column[0], *column.last()?])?;
        let is_word = self.input.spec.fields[self.input.tokens[id].slot].is_word();
        match self.rng.u8(..16) {
            0 | 1 if is_word => self.edit_letters(id),
            0 => {
                let value = self.near(self.input.tokens[id].value, 2);
                self.input.set(id, value);
            }
            1 | 2 if self.input.is_count(id) => {
                let place = self.rng.choice(0..self.input.tokens[id].value as usize)?;
                let names = self.rng.choice([Names::Stay, Names::Renumber])?;
                self.input.cut(id, &(place..place + 1), names);
            }
            1 | 2 => self.input.swap(id, *self.rng.choice(&column)?),
            3 if is_word => self.edit_letters(id),
            4..=6 if is_word => self.put_word(id)?,
            3..=6 => self.put_number(&[id])?,
            7 => self.put_number(&column)?,
            8 | 9 => self.go_to_corner(),
            10 => self.count_up(&column),
            11 | 12 => {
                let others = self.column()?;
                let other = *self.rng.choice(&others)?;
                self.copy(&[other], &[id]);
            }
            13 => self.copy(&[id], &column),
            _ => {
                let alike = self
                    .columns
                    .iter()
                    .filter(|other| other.len() == column.len() && **other != column);
                let mut others = self
                    .rng
                    .choice(Vec::from_iter(alike))
                    .unwrap_or(&column)
                    .clone();
                match self.rng.u8(..3) {
                    0 => others.reverse(),
                    1 => self.rng.shuffle(&mut others),
                    _ => {}
                }
                self.copy(&others, &column);
            }
        }
        Some(())
    }

    fn column(&mut self) -> Option<Vec<TokenId>> {
        self.rng.choice(&self.columns).cloned()
    }

    fn near(&mut self, value: i128, distance: i128) -> i128 {
        value + self.rng.i128(-distance..=distance)
    }

    fn part(&mut self, len: usize) -> std::ops::Range<usize> {
        let start = self.rng.usize(..=len);
        let most = if self.rng.bool() { 1 } else { len };
        start..len.min(start + self.rng.usize(1..=most.max(1)))
    }

    /// Replaces, inserts, removes, reverses or repeats a part of a word.
    fn edit_letters(&mut self, id: TokenId) {
        let own = self.input.tokens[id].letters.clone();
        let all = self.input.spec.fields[self.input.tokens[id].slot].letters();
        let (part, letter) = (self.part(own.len()), all[self.rng.usize(..all.len())]);
        let letters = match self.rng.u8(..6) {
            0 | 1 => vec![letter; part.len()],
            2 => [&[letter], &own[part.clone()]].concat(),
            3 => Vec::new(),
            4 => own[part.clone()].iter().rev().copied().collect(),
            _ => own[part.clone()].repeat(2),
        };
        self.input.splice(id, part, &letters);
    }

    fn put_word(&mut self, id: TokenId) -> Option<()> {
        let word = self.rng.choice(&self.dictionary.words)?;
        let len = self.input.tokens[id].letters.len();
        let start = self.rng.usize(..=len.saturating_sub(word.len()));
        let part = self
            .rng
            .choice([0..len, start..start, start..len.min(start + word.len())])?;
        self.input.splice(id, part, word);
        Some(())
    }

    /// Each of the tokens gets that number or a neighbour of it.
    fn put_number(&mut self, ids: &[TokenId]) -> Option<()> {
        let Token {
            value,
            bounds: (low, high),
            ..
        } = self.input.tokens[ids[0]];
        let size = low.abs().max(high.abs()).clamp(1, LARGEST);
        let literals = &self.dictionary.numbers;
        let place = |number| literals.partition_point(|&literal| literal < number);
        let any = self.rng.i128(0..=size) >> self.rng.choice([0, 0, size.ilog2() / 2])?;
        let number = match self.rng.u8(..8) {
            0 => 1 << self.rng.u32(..=size.ilog2()),
            1 => 10_i128.pow(self.rng.u32(..=size.ilog10())),
            2 => any,
            3 => any.isqrt().pow(2),
            // The literals next to a value are the likeliest to leave the rest of the input as it is meant.
            4 => *literals.get(place(value + 1))?,
            5 => *literals[..place(value)].last()?,
            _ => *self.rng.choice(&literals[..place(size + 2)])?,
        };
        let sign = if low < 0 && self.rng.bool() { -1 } else { 1 };
        for &id in ids {
            let value = sign * number + self.rng.choice([-1, 0, 0, 1])?;
            self.input.set(id, value);
        }
        Some(())
    }

    /// A bound that uses another name is only known once the input is written, so a value asks for
    /// the largest number, and the repair brings it back.
    fn go_to_corner(&mut self) {
        for column in &self.columns {
            let (side, is_all) = (self.rng.u8(..3), self.rng.bool());
            for &id in column {
                let top = if self.input.is_count(id) {
                    MAX_COUNT
                } else {
                    LARGEST
                };
                match side {
                    _ if column.len() > 1 && !is_all && self.rng.bool() => {}
                    0 => self.input.set(id, -LARGEST),
                    1 => self.input.set(id, top),
                    _ => {}
                }
            }
        }
    }

    /// From some place on, each value is one more than the last.
    fn count_up(&mut self, column: &[TokenId]) {
        let part = &column[self.rng.choice([0, column.len() / 2]).unwrap_or(0)..];
        let Token { value, bounds, .. } = self.input.tokens[part[0]];
        let first = if self.rng.bool() {
            value
        } else {
            0.clamp(bounds.0, bounds.1)
        };
        (first..)
            .zip(part)
            .for_each(|(value, &id)| self.input.set(id, value));
    }

    /// The values of `from`, in turn, as they are or each moved by a little. Of a word, that is every Nth letter.
    fn copy(&mut self, from: &[TokenId], to: &[TokenId]) {
        let distance = self.rng.i128(0..=1);
        let from = Vec::from_iter(from.iter().map(|&id| self.input.tokens[id].clone()));
        for (token, &id) in from.iter().cycle().zip(to) {
            let len = self.input.tokens[id].letters.len();
            if len > 0 && !token.letters.is_empty() {
                let step = 1 + distance as usize * self.rng.usize(..token.letters.len());
                let letters = token
                    .letters
                    .iter()
                    .skip(self.rng.usize(..step))
                    .step_by(step);
                self.input
                    .splice(id, 0..len, &Vec::from_iter(letters.copied()));
            } else {
                let value = self.near(token.value, distance);
                self.input.set(id, value);
            }
        }
    }
}
