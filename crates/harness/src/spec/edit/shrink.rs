//! The edits that make an input smaller: cuts first, the largest first, and then lower values.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::cut::Names;
use crate::spec::Spec;
use crate::spec::input::{Input, TokenId};

/// How many counts and values are edited one by one. Once the input is small, that is all of them.
const MAX_COUNTS: usize = 32;
const MAX_VALUES: usize = 64;
const MAX_PIECES: usize = 64;

/// From a value's distance to its simplest, a shorter one. Each try runs two programs, and a large
/// number reads no better for being a little less, so there are few.
const STEPS: [fn(i128) -> i128; 6] = [
    |_| 0,
    |distance| distance.signum(),
    |distance| distance / 1000,
    |distance| distance / 10,
    |distance| distance / 2,
    |distance| distance - distance.signum() * i128::from(distance.abs() <= 20),
];

enum Reduction {
    Cut(TokenId, Range<usize>, Names),
    /// By one of the [`STEPS`], toward the legal value that is nearest to zero.
    Lower(Vec<TokenId>, usize),
    /// Fills a part of a word with the first of the letters that it may have.
    Blank(TokenId, Range<usize>),
}

pub(crate) struct Reductions<'s> {
    input: Input<'s>,
    bytes: Vec<u8>,
    all: Vec<Reduction>,
}

impl Spec {
    /// `None` if the input does not fit.
    pub(crate) fn reductions(&self, bytes: &[u8]) -> Option<Reductions<'_>> {
        let input = self.input(bytes)?;
        let tokens = &input.tokens;
        let (mut counts, values): (Vec<_>, Vec<_>) =
            (0..tokens.len()).partition(|&id| input.is_count(id));
        counts.truncate(MAX_COUNTS);
        let limits: HashSet<_> = values.iter().filter_map(|&id| tokens[id].limit).collect();
        let mut all = Vec::new();
        for &count in &counts {
            for places in pieces(tokens[count].value.try_into().unwrap_or(0)) {
                let renumber = limits.contains(&count).then_some(Names::Renumber);
                all.extend(
                    renumber
                        .into_iter()
                        .chain([Names::Stay])
                        .map(|names| Reduction::Cut(count, places.clone(), names)),
                );
            }
        }

        let mut by_value: BTreeMap<i128, Vec<TokenId>> = BTreeMap::new();
        for &id in &values {
            by_value.entry(tokens[id].value).or_default().push(id);
        }
        let groups = [values.clone()]
            .into_iter()
            .chain(input.columns())
            .chain(by_value.into_values().take(MAX_VALUES));
        let groups = groups.filter(|group| group.len() > 1 && !input.is_count(group[0]));
        for group in groups.chain(values.iter().take(MAX_VALUES).map(|&id| vec![id])) {
            all.extend((0..STEPS.len()).map(|step| Reduction::Lower(group.clone(), step)));
        }
        for &word in &counts {
            all.extend(pieces(tokens[word].letters.len()).map(|part| Reduction::Blank(word, part)));
        }
        Some(Reductions {
            input,
            bytes: bytes.into(),
            all,
        })
    }
}

/// All of `0..len`, then its halves, its quarters, and so on, the last piece first. A size that
/// would give more than [`MAX_PIECES`] gives only its last piece.
fn pieces(len: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((len > 0).then_some(len), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    sizes.flat_map(move |size| {
        let ends = (1..=len).rev().step_by(size);
        let most = if len.div_ceil(size) <= MAX_PIECES {
            MAX_PIECES
        } else {
            1
        };
        ends.take(most)
            .map(move |end| end.saturating_sub(size)..end)
    })
}

impl Reductions<'_> {
    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    /// `None` unless the result fits the spec, and is shorter or sorts earlier. So shrinking always ends.
    pub(crate) fn reduced(&self, index: usize) -> Option<Vec<u8>> {
        let mut input = self.input.clone();
        match &self.all[index] {
            Reduction::Cut(count, places, names) => input.cut(*count, places, *names),
            Reduction::Blank(word, part) => {
                let letter = input.spec.fields[input.tokens[*word].slot].letters()[0];
                input.splice(*word, part.clone(), &vec![letter; part.len()]);
            }
            Reduction::Lower(ids, step) => {
                for &id in ids {
                    let (value, (low, high)) = (input.tokens[id].value, input.tokens[id].bounds);
                    let simplest = 0.clamp(low, high);
                    input.set(id, simplest + STEPS[*step](value - simplest));
                }
            }
        }
        let reduced = input.written(self.bytes.len() + 1)?;
        ((reduced.len(), &reduced) < (self.bytes.len(), &self.bytes)).then_some(reduced)
    }
}
