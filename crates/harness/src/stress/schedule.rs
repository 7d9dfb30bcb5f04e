//! Which random input comes next: from tiny to large, twice, and smaller where the reference would give up.
//!
//! Each choice follows from the seed, the input's index, and the reach that earlier inputs showed.

use crate::oracle::{Candidate, Fault, InputSource, Oracle, Reach, Scale};
use crate::process::Worker;

pub(super) const MAX_SIZE: u32 = 100;
/// One input in so many keeps its size, to be judged on limits alone.
const UNSTEERED_EVERY: usize = 10;
/// So many inputs go through all sizes first, so that slow programs meet a large one soon.
const FIRST_SWEEP: usize = 100;
const MAX_REDRAWS: u64 = 8;

/// The random input with this index, of `count`. `None` if there is no generator.
pub(super) fn draw(
    oracle: &Oracle,
    worker: &mut Worker,
    reach: &Reach,
    seed: u64,
    (index, count): (usize, usize),
) -> Option<Result<Candidate, Fault>> {
    // The square keeps a third of the inputs at size 10 or less, where bugs are readable.
    let (step, steps) = match index.checked_sub(FIRST_SWEEP) {
        None => (index, count.min(FIRST_SWEEP)),
        Some(step) => (step, count - FIRST_SWEEP),
    };
    let share = step as f64 / (steps - 1).max(1) as f64;
    let mut size = 1 + (share * share * f64::from(MAX_SIZE - 1)) as u32;
    let mut planned = None;
    for turn in 0..=MAX_REDRAWS {
        let seed = seed.wrapping_add(turn << 32);
        let source = random_input(oracle, seed, index, size)?;
        let input = match oracle.make(worker, &source) {
            Ok(input) => input,
            Err(fault) => return Some(Err(fault)),
        };
        if source.size.is_none()
            || index.is_multiple_of(UNSTEERED_EVERY)
            || reach.has(Scale::of(&input.bytes))
        {
            return Some(Ok(input));
        }
        planned.get_or_insert(input);
        // So the first size that is in reach is any of those that are, with equal odds.
        size = 1 + (mix(seed ^ index as u64) % u64::from(size)) as u32;
    }
    planned.map(Ok)
}

/// An input whose seed fits any language's `int`.
pub(super) fn random_input(
    oracle: &Oracle,
    seed: u64,
    index: usize,
    size: u32,
) -> Option<InputSource> {
    let mixed = mix(mix(mix(seed) ^ index as u64) ^ u64::from(size));
    oracle.random_input(index, mixed >> 33, size)
}

pub(super) fn rng(seed: u64, index: usize) -> fastrand::Rng {
    fastrand::Rng::with_seed(mix(mix(seed) ^ index as u64))
}

/// SplitMix64, spelled out so that a seed means the same in every build of `judge`.
fn mix(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
