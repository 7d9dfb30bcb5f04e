//! Edits of an input's value. Each may break a rule, which the writer then repairs or refuses.
//! Shrinking and mutation are built from them.

mod cut;
mod mutate;
mod shrink;

use std::ops::Range;

use super::input::{Input, TokenId};

pub(crate) use mutate::{Dictionary, MAX_MUTANT_BYTES};
pub(crate) use shrink::Reductions;

impl Input<'_> {
    /// Of a word, this sets the length.
    fn set(&mut self, id: TokenId, value: i128) {
        self.tokens[id].value = value;
    }

    /// Of two tokens of one name.
    fn swap(&mut self, a: TokenId, b: TokenId) {
        self.tokens.swap(a, b);
    }

    /// Puts other letters in the place of a part of a word.
    fn splice(&mut self, id: TokenId, part: Range<usize>, letters: &[u8]) {
        let token = &mut self.tokens[id];
        token.letters.splice(part, letters.iter().copied());
        token.value = token.letters.len() as i128;
    }
}
