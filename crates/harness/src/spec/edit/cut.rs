//! Lowers a count, and removes as many items from every list of that length.

use std::ops::Range;

use crate::spec::Spec;
use crate::spec::generate::roles::Rows;
use crate::spec::input::{Input, Item, Token, TokenId};
use crate::spec::model::Node;

/// What becomes of the values that a count bounds, as N bounds the vertices.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Names {
    Stay,
    /// Those past the removed ones are lowered, so that they point at the same things.
    Renumber,
}

impl Spec {
    /// An input with just that test, if this one is a count T and then `all` tests.
    pub(crate) fn one_test(&self, bytes: &[u8], index: usize, all: usize) -> Option<Vec<u8>> {
        const MAX_BYTES: usize = 1 << 20;
        let has_tests = matches!(self.nodes[..], [Node::Line(_), Node::Block(_)])
            && (self.roles.first()?.rows == Some(Rows::Tests)
                || self.fields[0].name.eq_ignore_ascii_case("T"));
        let mut input =
            self.input(Some(bytes).filter(|_| has_tests && bytes.len() <= MAX_BYTES)?)?;
        let tests = input
            .lists
            .first_mut()
            .filter(|tests| all > 1 && tests.items.len() == all && tests.counts == [0])?;
        tests.items = vec![tests.items.get(index)?.clone()];
        input.set(0, 1);
        input.written(MAX_BYTES)
    }
}

impl Input<'_> {
    /// `count` may also be a word, which then loses the letters at these places.
    pub(super) fn cut(&mut self, count: TokenId, places: &Range<usize>, names: Names) {
        let spec = self.spec;
        let all = (self.tokens[count].value as usize).max(1);
        // The items that go from a list of that length: as many from one of N - 1, and twice as many from one of 2N.
        let within = |len: usize| {
            let scale = (len.saturating_add(all / 2) / all).max(1);
            let end = len.min(places.end.saturating_mul(scale));
            end.saturating_sub(places.len().saturating_mul(scale))..end
        };
        let first = |token: &Token| spec.implied.ranges[token.slot].0.clamp(0, 1);
        // The place of the thing that it points at.
        let target = |token: &Token| {
            let is_name = names == Names::Renumber
                && token.limit == Some(count)
                && spec.roles[token.slot].count.is_none();
            usize::try_from(token.value - first(token))
                .ok()
                .filter(|_| is_name)
        };

        let Self { tokens, lists, .. } = self;
        for list in lists {
            let len = list.items.len();
            let is_gone = |token: &Token| {
                list.names.contains(&token.slot)
                    && target(token).is_some_and(|place| places.contains(&place))
            };
            if names == Names::Renumber {
                list.items
                    .retain(|item: &Item| !tokens[item.tokens.clone()].iter().any(is_gone));
            }
            match (len - list.items.len(), &list.counts[..]) {
                (gone @ 1.., &[own]) if own != count => tokens[own].value -= gone as i128,
                (0, counts) if counts.contains(&count) => {
                    let gone = list
                        .aligned
                        .filter(|_| len <= all)
                        .map_or(within(len), |side| {
                            let place =
                                |at: usize| at.saturating_sub(side.of((0, all - len))).min(len);
                            place(places.start)..place(places.end)
                        });
                    list.items.drain(gone);
                }
                _ => {}
            }
        }
        for id in 0..self.tokens.len() {
            let token = &self.tokens[id];
            let field = &spec.fields[token.slot];
            let is_as_long = token.limit == Some(count) && field.low == field.high;
            if field.is_word() && (id == count || is_as_long) {
                self.splice(id, within(token.letters.len()), &[]);
            } else if id == count {
                self.set(id, all as i128 - places.len() as i128);
            } else if let Some(place) = target(token).filter(|&place| place >= places.start) {
                let place = place
                    .saturating_sub(places.len())
                    .max(places.start.saturating_sub(1));
                self.set(id, place as i128 + first(token));
            }
        }
    }
}
