//! The inputs that mutation starts from: the stored cases, and a few passes for each kind of answer.
//!
//! Each kind is picked as often as any other, so an answer that is rare among random inputs is common here.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use fastrand::Rng;

use super::hash;
use crate::model::Test;
use crate::oracle::{Reach, Scale};
use crate::spec::{Dictionary, MAX_MUTANT_BYTES, Spec};

const MAX_STORED: usize = 32;
const MAX_KINDS: usize = 64;
const INPUTS_PER_KIND: usize = 8;
/// Edits may break a rule, or give an input that was tried.
const MAX_DRAWS: usize = 20;

#[derive(Default)]
pub(super) struct Corpus {
    stored: Vec<Vec<u8>>,
    /// The latest inputs, by the kind of their answer.
    kinds: BTreeMap<u64, VecDeque<Vec<u8>>>,
    tried: HashSet<u64>,
}

impl Corpus {
    pub(super) fn new(stored: impl Iterator<Item = Test>) -> Self {
        let inputs = stored.map(|test| test.input);
        let inputs = inputs.filter(|input| input.len() <= MAX_MUTANT_BYTES);
        let stored = Vec::from_iter(inputs.take(MAX_STORED));
        Self {
            tried: stored.iter().map(hash).collect(),
            stored,
            kinds: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, Test { input, answer }: &Test) {
        if !(1..=MAX_MUTANT_BYTES).contains(&input.len()) {
            return;
        }
        self.tried.insert(hash(input));
        let kind = kind_of(answer.as_deref().unwrap_or_default());
        if self.kinds.len() < MAX_KINDS || self.kinds.contains_key(&kind) {
            let inputs = self.kinds.entry(kind).or_default();
            inputs.push_front(input.clone());
            inputs.truncate(INPUTS_PER_KIND);
        }
    }

    /// A new input that fits the spec, and that the reference is likely to answer.
    pub(super) fn mutant(
        &self,
        spec: &Spec,
        dictionary: &Dictionary,
        rng: &mut Rng,
        reach: &Reach,
    ) -> Option<Vec<u8>> {
        let mut draw = || {
            let parent = match rng.choice(self.kinds.values()) {
                Some(inputs) if self.stored.is_empty() || rng.u8(..3) > 0 => rng.choice(inputs),
                _ => rng.choice(&self.stored),
            };
            spec.mutant(parent?, dictionary, rng)
        };
        let is_of_use =
            |mutant: &Vec<u8>| !self.tried.contains(&hash(mutant)) && reach.has(Scale::of(mutant));
        (0..MAX_DRAWS).find_map(|_| draw().filter(is_of_use))
    }
}

/// The words that an answer has, and the signs and lengths of its numbers.
fn kind_of(answer: &[u8]) -> u64 {
    let tokens = answer.split(u8::is_ascii_whitespace);
    hash(BTreeSet::from_iter(tokens.map(|token| match token {
        [b'0' | b'1'] | [b'-', b'1'] => (token, 0),
        [b'-', ..] => (&token[..1], 0),
        [b'0'..=b'9', ..] => (&token[..0], token.len().ilog2()),
        _ => (token, 0),
    })))
}
