//! Which random input comes next: from tiny to large, and then the sizes that the reference can do.
//!
//! Each choice follows from the seed, the input's index, and the inputs before it that were declined.

use crate::oracle::{InputSource, Oracle};
use crate::spec::Request;

pub(super) const MAX_SIZE: u32 = 100;
/// One input in so many keeps its size, to be judged on limits alone.
const OTHERS_EVERY: usize = 10;
/// Its multiples spread evenly, less their whole parts.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

/// The largest size at which the reference has declined nothing. A spec's inputs of extreme values
/// have their own, since a brute force may loop over the values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Reach {
    ordinary: u32,
    extreme: u32,
}

impl Default for Reach {
    fn default() -> Self {
        Self {
            ordinary: MAX_SIZE,
            extreme: MAX_SIZE,
        }
    }
}

impl Reach {
    /// What it is once this input has been declined.
    pub(super) fn without(mut self, declined: &InputSource) -> Self {
        if let Some(size) = declined.size {
            let reach = if is_extreme(declined) {
                &mut self.extreme
            } else {
                &mut self.ordinary
            };
            // Just below that size, the reference would still be slow or decline often.
            if size <= *reach {
                *reach = size - size.div_ceil(5);
            }
        }
        self
    }

    fn has(self, source: &InputSource) -> bool {
        source.size
            <= Some(if is_extreme(source) {
                self.extreme
            } else {
                self.ordinary
            })
    }

    /// The input with this index, of `count`.
    pub(super) fn input(
        self,
        oracle: &Oracle,
        seed: u64,
        index: usize,
        count: usize,
    ) -> Option<InputSource> {
        // The square keeps a third of the inputs at size 10 or less, where bugs are readable.
        let share = index as f64 / (count - 1).max(1) as f64;
        let size = 1 + (share * share * f64::from(MAX_SIZE - 1)) as u32;
        let planned = random_input(oracle, seed, index, size)?;
        if self.has(&planned) || self.ordinary == 0 || index.is_multiple_of(OTHERS_EVERY) {
            return Some(planned);
        }
        let size = 1 + ((index as f64 * GOLDEN_RATIO).fract() * f64::from(self.ordinary)) as u32;
        let mut others = (1..20)
            .filter_map(|turn| random_input(oracle, seed.wrapping_add(turn << 32), index, size));
        others.find(|other| self.has(other)).or(Some(planned))
    }
}

fn is_extreme(source: &InputSource) -> bool {
    source.request.is_some_and(Request::is_extreme)
}

/// An input whose seed fits any language's `int`. The mixing is SplitMix64's, spelled out so that
/// a seed means the same in every build of `judge`.
pub(super) fn random_input(
    oracle: &Oracle,
    seed: u64,
    index: usize,
    size: u32,
) -> Option<InputSource> {
    let mix = |x: u64| {
        let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    };
    let mixed = mix(mix(mix(seed) ^ index as u64) ^ u64::from(size));
    oracle.random_input(index, mixed >> 33, size)
}
