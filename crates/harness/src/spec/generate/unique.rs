//! Keeps rows from repeating, for `distinct` and `simple`.
//!
//! A row that repeats another is drawn again a few times, and then takes the next free values in
//! counting order. That count never goes back, so even a complete graph takes linear time.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::block::Rows;
use super::{Maker, Stop};
use crate::spec::expr::LARGEST;
use crate::spec::model::{Form, Slot};

/// How often values are drawn anew before a slower, sure way is taken.
pub(super) const REDRAWS: usize = 3;
/// How many values the counting may pass over, besides those that rows have.
const MAX_SKIPS: usize = 200_000;

/// Names whose values no two rows share.
pub(super) struct Unique {
    pub(super) slots: Vec<Slot>,
    /// The order of the two does not count, and they differ.
    is_edge: bool,
    /// `seen` has the edges of a planned tree from the start.
    has_tree: bool,
    seen: HashSet<u128>,
    /// Where the counting has got to.
    next: Vec<i128>,
    skips: usize,
}

impl Unique {
    pub(super) fn new(slots: &[Slot], is_edge: bool) -> Self {
        let mut slots = slots.to_vec();
        slots.sort_unstable();
        Self {
            next: vec![-LARGEST; slots.len()],
            slots,
            is_edge,
            has_tree: false,
            seen: HashSet::new(),
            skips: 0,
        }
    }

    /// Keeps the other rows off a tree's edges.
    pub(super) fn reserve(&mut self, ends: [Slot; 2], tree: &[Option<[i128; 2]>]) {
        if self.slots.iter().all(|slot| ends.contains(slot)) {
            self.has_tree = true;
            let has_others = tree.contains(&None);
            for edge in tree.iter().flatten().filter(|_| has_others) {
                self.seen
                    .extend(self.key(|slot| edge[usize::from(slot == ends[1])]));
            }
        }
    }

    /// A fingerprint of the row's values, or `None` for a loop. If two rows shared one by chance, the
    /// second would only be made anew.
    fn key(&self, value: impl Fn(Slot) -> i128) -> Option<u128> {
        const ODD_MIXER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
        let mix = |key: u128, value: i128| {
            (key ^ value as u128)
                .wrapping_mul(ODD_MIXER)
                .rotate_left(61)
        };
        let mut values = self.slots.iter().map(|&slot| value(slot));
        if !self.is_edge {
            return Some(values.fold(1, mix));
        }
        let (a, b) = (values.next()?, values.next()?);
        (a != b).then(|| mix(mix(1, a.min(b)), a.max(b)))
    }
}

impl Maker<'_> {
    pub(super) fn make_unique(&mut self, form: &Form, rows: &mut Rows) -> Result<(), Stop> {
        if rows.uniques.is_empty() {
            return Ok(());
        }
        let applies = |unique: &Unique| {
            let is_planned = unique.has_tree && self.given[unique.slots[0]].is_some();
            !is_planned && form.slots().any(|slot| slot == unique.slots[0])
        };
        let own = Vec::from_iter((0..rows.uniques.len()).filter(|&at| applies(&rows.uniques[at])));
        let fields = &self.spec.fields;
        let (mut draws, mut laps, mut free) = (0, 0, Vec::new());
        while let Some(&at) = own
            .iter()
            .find(|&&at| self.fresh_key(&rows.uniques[at]).is_none())
        {
            // What was planned stays, unless nothing else can change.
            free.drain(..)
                .for_each(|slot: Slot| self.given[slot] = None);
            let slots = &rows.uniques[at].slots;
            free.extend(slots.iter().filter(|&&slot| self.given[slot].is_none()));
            if free.is_empty() {
                free.clone_from(slots);
            }
            let former = self.style.loosen();
            loop {
                let is_alone = rows.uniques.len() == 1;
                let unique = &mut rows.uniques[at];
                (draws, unique.skips) = (draws + 1, unique.skips + 1);
                let is_tired = unique.skips > MAX_SKIPS + 4 * REDRAWS * rows.place.all;
                if laps > 1 || is_tired || self.is_overworked() {
                    self.style.values = former;
                    // No row is left if every leading value was tried.
                    let is_counted =
                        |(slot, &own): (Slot, &Slot)| slot == own && !fields[own].is_word();
                    let is_whole =
                        free == unique.slots && (rows.first_slot..).zip(&free).all(is_counted);
                    return Err(match laps > 1 && is_alone && is_whole && !self.is_retry {
                        true => Stop::RanOut(rows.rules_line, unique.seen.len()),
                        false => Stop::Unmet(rows.rules_line),
                    });
                }
                for &slot in &free {
                    self.given[slot] = None;
                    self.words[slot].clear();
                }
                laps += usize::from(draws > REDRAWS && self.count_on(&free, &mut unique.next));
                self.steps += 20;
                if self.draw(form, rows, false).is_ok() || self.search(form, rows, true) {
                    break;
                }
            }
            self.style.values = super::pick::Values::Uniform;
            let chosen = self.choose_words(form);
            self.style.values = former;
            chosen?;
        }
        free.into_iter().for_each(|slot| self.given[slot] = None);
        for at in own {
            let key = self.fresh_key(&rows.uniques[at]);
            rows.uniques[at].seen.extend(key);
        }
        Ok(())
    }

    fn fresh_key(&self, unique: &Unique) -> Option<u128> {
        let value = |slot: Slot| match self.spec.fields[slot].is_word() {
            true => BuildHasherDefault::<DefaultHasher>::default()
                .hash_one(&self.words[slot])
                .into(),
            false => self.values[slot],
        };
        unique.key(value).filter(|key| !unique.seen.contains(key))
    }

    /// Gives the slots the values of `next`, and steps that on as an odometer would. True after the
    /// last, when it starts again.
    fn count_on(&mut self, slots: &[Slot], next: &mut [i128]) -> bool {
        let mut rising = None;
        for (at, &slot) in slots.iter().enumerate() {
            let (low, high) = self.bounds(slot);
            next[at] = next[at].max(low);
            if let crate::spec::model::Kind::OneOfIntegers(all) = &self.spec.fields[slot].kind {
                next[at] = *all.iter().find(|&&one| one >= next[at]).unwrap_or(&high);
            }
            (self.given[slot], self.values[slot]) = (Some(next[at]), next[at]);
            rising = (next[at] < high).then_some(at).or(rising);
        }
        rising.iter().for_each(|&at| next[at] += 1);
        next[rising.map_or(0, |at| at + 1)..].fill(-LARGEST);
        rising.is_none()
    }
}
