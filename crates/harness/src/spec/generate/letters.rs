//! Meets the `count` rules of words that are written already, by changing as few letters as it can.

use std::ops::Range;

use super::pick::Values;
use super::{Maker, Stop};
use crate::spec::model::{LineNumber, Order, Slot, Term, Total};

impl Maker<'_> {
    /// `spans` are the places in the output that `totals` count over.
    pub(super) fn mend_letters(
        &mut self,
        slot: Slot,
        spans: &[Range<usize>],
        totals: &[Total],
        line: LineNumber,
    ) -> Result<(), Stop> {
        let field = &self.spec.fields[slot];
        let counts = |totals: &[Total], letter| {
            totals
                .iter()
                .any(|total| total.term == Term::Count(slot, letter))
        };
        let mut letters = field.letters().into_owned();
        if !letters.iter().any(|&letter| counts(totals, letter)) {
            return Ok(());
        }
        self.is_unsure |= field
            .list
            .as_ref()
            .is_some_and(|list| list.order != Order::default());
        // A letter that only the word's own rules count is right already.
        letters.retain(|&letter| counts(totals, letter) || !counts(&field.totals, letter));
        if self.style.values == Values::Greatest {
            letters.reverse();
        }
        let mut have = [0_usize; 256];
        for span in spans {
            self.out[span.clone()]
                .iter()
                .for_each(|&byte| have[usize::from(byte)] += 1);
        }

        // Each count goes within its bounds, and the other letters make up for that.
        let allowed = Vec::from_iter(letters.iter().map(|&letter| {
            let (low, high) = Total::allowed(&Term::Count(slot, letter), totals, &self.values);
            (low.max(0), high)
        }));
        if allowed
            .iter()
            .any(|&(low, high)| low > high || low > self.out.len() as i128)
        {
            return Err(Stop::Unmet(line));
        }
        let had = Vec::from_iter(
            letters
                .iter()
                .map(|&letter| have[usize::from(letter)] as i128),
        );
        let mut wanted = Vec::from_iter(
            had.iter()
                .zip(&allowed)
                .map(|(&had, to)| had.clamp(to.0, to.1)),
        );
        let mut gap = had.iter().sum::<i128>() - wanted.iter().sum::<i128>();
        let is_even = !matches!(self.style.values, Values::Least | Values::Greatest);
        for is_even in [is_even, is_even, false] {
            let can_move = |(wanted, to): &(&mut i128, &(i128, i128))| {
                **wanted != if gap > 0 { to.1 } else { to.0 }
            };
            let open = Vec::from_iter(wanted.iter_mut().zip(&allowed).filter(can_move));
            let share = if is_even {
                gap / open.len().max(1) as i128
            } else {
                gap
            };
            for (wanted, &(low, high)) in open {
                let moved =
                    (*wanted + share.clamp(gap.min(0), gap.max(0))).clamp(low, high) - *wanted;
                (*wanted, gap) = (*wanted + moved, gap - moved);
            }
        }
        if gap != 0 {
            return Err(Stop::Unmet(line));
        }

        let (mut surplus, mut lacking) = ([0_usize; 256], Vec::new());
        for ((&letter, had), wanted) in letters.iter().zip(had).zip(wanted) {
            surplus[usize::from(letter)] = (had - wanted).max(0) as usize;
            lacking.resize(lacking.len() + (wanted - had).max(0) as usize, letter);
        }
        // Each place of a letter is as likely as any other to be changed.
        let rng = &mut self.style.rng;
        for span in spans {
            for byte in &mut self.out[span.clone()] {
                let letter = usize::from(*byte);
                if surplus[letter] > 0 && rng.usize(..have[letter]) < surplus[letter] {
                    surplus[letter] -= 1;
                    *byte = lacking.swap_remove(rng.usize(..lacking.len()));
                }
                have[letter] -= 1;
            }
        }
        Ok(())
    }
}
