//! Chooses single values, in the style that a request asks for.

use fastrand::Rng;

use super::{Request, WorstCase};
use crate::spec::Slot;
use crate::spec::expr::Bounds;

/// Which of how many rows or items a value is for.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) index: usize,
    pub(super) all: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Values {
    /// Within this of zero, or of the bound that is nearest to zero.
    Small(i128),
    /// At and near both bounds, and of any magnitude.
    Extreme,
    Uniform,
    Least,
    Greatest,
    Ascending,
    Descending,
    /// Each name has its own.
    Mixed,
}

pub(super) struct Style {
    pub(super) rng: Rng,
    pub(super) worst: Option<WorstCase>,
    pub(super) values: Values,
    /// How far a random count may be above its lower bound.
    room: i128,
    /// In percent: how often a value repeats the last of its name.
    ties: u8,
    last: Vec<i128>,
    /// By slot, for `Values::Mixed`.
    mixed: Vec<Values>,
    /// The one count that stays near its least.
    pub(super) short: Option<Slot>,
}

impl Style {
    pub(super) fn new(request: Request, slots: usize) -> Self {
        let mut style = Self {
            rng: Rng::with_seed(0),
            worst: None,
            values: Values::Uniform,
            room: 0,
            ties: 0,
            last: vec![i128::MIN; slots],
            mixed: Vec::new(),
            short: None,
        };
        match request {
            Request::Worst(worst) | Request::Capped(worst, _) => {
                style.rng.seed(worst as u64);
                style.worst = Some(worst);
                style.values = worst.values();
            }
            Request::Mixed { seed, cap, short } => {
                style.short = short;
                style.rng.seed(seed ^ u64::from(cap) << 32);
                (style.worst, style.values) = (Some(WorstCase::Random), Values::Mixed);
                let kinds = [Values::Small(3), Values::Greatest, Values::Uniform];
                style.mixed =
                    Vec::from_iter((0..slots).map(|_| kinds[style.rng.usize(..kinds.len())]));
            }
            Request::Random { seed, size } => {
                let rng = &mut style.rng;
                rng.seed(seed ^ u64::from(size) << 32);
                let size = i128::from(size);
                style.ties = [0, 0, 20, 60][rng.usize(..4)];
                // Few values, but of any size: that is where an `i32` breaks.
                let is_extreme = size > 1 && rng.u8(..4) == 0;
                (style.room, style.values) = match (is_extreme, rng.u8(..4)) {
                    (true, 0) => (2 + size / 12, Values::Greatest),
                    (true, _) => (2 + size / 12, Values::Extreme),
                    (false, 0) => (1 + size / 2, Values::Small(2 + size / 10)),
                    (false, 1) => (1 + size / 2, Values::Small(2 + size + size * size / 10)),
                    (false, _) => (1 + size / 2, Values::Small(2 + size)),
                };
            }
        }
        style
    }

    /// After an attempt that failed, a random input tries smaller counts, and then larger ones and any values.
    pub(super) fn vary(&mut self, attempt: u32) {
        self.room += if attempt > 20 {
            self.room / 4 + 1
        } else {
            -self.room / 4
        };
        if attempt > 10 {
            self.values = if attempt.is_multiple_of(2) {
                Values::Uniform
            } else {
                Values::Extreme
            };
        }
    }

    #[inline]
    pub(super) fn uniform(&mut self, (low, high): Bounds) -> i128 {
        match u64::try_from(high - low) {
            Ok(width) if width < u64::MAX => {
                low + ((u128::from(self.rng.u64(..)) * u128::from(width + 1)) >> 64) as i128
            }
            _ => self.rng.i128(low..=high),
        }
    }

    /// Its distance from zero, or from the bound that is nearest to zero, has any number of digits.
    pub(super) fn of_any_magnitude(&mut self, (low, high): Bounds) -> i128 {
        let middle = 0.clamp(low, high);
        let distance = self.uniform((low, high)) - middle;
        middle + distance / (1 << self.rng.u32(..=(high - low).max(1).ilog2()))
    }

    /// A count for a random input. Of tests there are fewer, since each has counts of its own.
    pub(super) fn count(&mut self, (low, high): Bounds, is_of_tests: bool) -> i128 {
        let top = high.min(low + self.room);
        match is_of_tests {
            true => self.uniform((low, top.min(low + 1 + self.room / 4))),
            false => self.uniform((low, top)).max(self.uniform((low, top))),
        }
    }

    #[inline]
    pub(super) fn value(&mut self, slot: Slot, bounds: Bounds, place: Place) -> i128 {
        match self.values {
            Values::Uniform => self.uniform(bounds),
            _ => self.styled(slot, bounds, place),
        }
    }

    fn styled(&mut self, slot: Slot, (low, high): Bounds, Place { index, all }: Place) -> i128 {
        let risen = || {
            let (width, steps) = (high - low, all as i128 - 1);
            width / steps * index as i128 + width % steps * index as i128 / steps
        };
        let is_tie = self.ties > 0
            && self.rng.u8(..100) < self.ties
            && (low..=high).contains(&self.last[slot]);
        let values = match self.values {
            Values::Mixed => self.mixed[slot],
            values => values,
        };
        self.last[slot] = match values {
            _ if is_tie => self.last[slot],
            Values::Least => low,
            Values::Greatest => high,
            Values::Ascending if all > 1 => low + risen(),
            Values::Descending if all > 1 => high - risen(),
            Values::Small(reach) => {
                let middle = 0.clamp(low, high);
                let near = (low.max(middle - reach), high.min(middle + reach));
                match self.rng.u8(..10) {
                    0 => near.0,
                    1 => near.1,
                    _ => self.uniform(near),
                }
            }
            Values::Extreme => {
                let step = self.uniform((0, 2.min(high - low)));
                match self.rng.u8(..8) {
                    0 | 1 => high,
                    2 => high - step,
                    3 => low + step,
                    4 => self.of_any_magnitude((low, high)),
                    _ => self.uniform((low, high)),
                }
            }
            _ => self.uniform((low, high)),
        };
        self.last[slot]
    }

    /// Appends a word. A small one keeps to the first few letters, so that they repeat.
    pub(super) fn word(&mut self, slot: Slot, letters: &[u8], len: usize, out: &mut Vec<u8>) {
        let bounds = (0, letters.len() as i128 - 1);
        for index in 0..len {
            out.push(letters[self.value(slot, bounds, Place { index, all: len }) as usize]);
        }
    }

    /// Turns to values that differ from draw to draw, as after one that was taken already. Gives the
    /// former ones.
    pub(super) fn loosen(&mut self) -> Values {
        let former = self.values;
        if !matches!(former, Values::Small(_)) {
            self.values = Values::Uniform;
        }
        former
    }
}
