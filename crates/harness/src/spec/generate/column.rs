//! All the values of one name at once, over a list's items or a block's rows, so that they are
//! sorted, distinct, or have a sum. Each item has bounds of its own.
//!
//! Sorted values, each raised by its rank, are distinct. So the bounds are lowered by their ranks,
//! sorted values are drawn within those, and the ranks are added back.

use std::collections::HashSet;

use super::pick::{Place, Values};
use super::search::ANY;
use super::unique::REDRAWS;
use super::{Maker, Stop};
use crate::spec::expr::{Bounds, Side};
use crate::spec::model::{Kind, Order, Slot};

pub(super) struct Column {
    pub(super) values: Vec<i128>,
    /// Empty unless they are words. Then `values` has their lengths.
    pub(super) words: Vec<Vec<u8>>,
    pub(super) sum: i128,
}

impl Maker<'_> {
    /// `bounds_at` is asked for each item in turn.
    pub(super) fn column(
        &mut self,
        slot: Slot,
        all: usize,
        mut bounds_at: impl FnMut(&mut Self, usize) -> Bounds,
        order: Order,
        sum: Bounds,
    ) -> Result<Column, Stop> {
        let field = &self.spec.fields[slot];
        let mut bounds = Vec::new();
        for index in 0..all {
            let (low, high) = bounds_at(self, index);
            if low > high {
                return Err(Stop::Unmet(field.line));
            }
            if index == 0 {
                let usual = low.abs().max(high.abs().min(sum.1.abs() / all as i128));
                self.has_room(all as i128 * i128::from(usual.max(1).ilog10()), field.line)?;
                bounds.reserve(all);
            }
            bounds.push((low, high));
        }
        let mut words = Vec::new();
        let values = match &field.kind {
            Kind::Word(letters) => {
                let lens = self.numbers(slot, &bounds, Order::default(), sum)?;
                words = self.words(slot, letters, &lens, &bounds, order)?;
                words.iter().map(|word| word.len() as i128).collect()
            }
            Kind::OneOfIntegers(tokens) => {
                bounds.fill((0, tokens.len() as i128 - 1));
                let places = self.numbers(slot, &bounds, order, ANY)?;
                let mut values = Vec::from_iter(places.iter().map(|&place| tokens[place as usize]));
                self.swap_tokens(&mut values, tokens, order, sum);
                values
            }
            _ => self.numbers(slot, &bounds, order, sum)?,
        };
        let total = total(&values);
        match sum == ANY || (sum.0..=sum.1).contains(&total) {
            true => Ok(Column {
                values,
                words,
                sum: total,
            }),
            false => Err(Stop::Unmet(field.line)),
        }
    }

    fn numbers(
        &mut self,
        slot: Slot,
        bounds: &[Bounds],
        order: Order,
        sum: Bounds,
    ) -> Result<Vec<i128>, Stop> {
        if order == Order::default() {
            return Ok(self.drawn(slot, bounds, sum));
        }
        let (all, rise) = (bounds.len(), i128::from(order.is_distinct));
        let mut by_rank = Vec::from_iter(0..all);
        if !order.is_sorted {
            by_rank.sort_by_key(|&index| bounds[index]);
        }
        let lower = |(rank, &index): (i128, &usize)| {
            (bounds[index].0 - rise * rank, bounds[index].1 - rise * rank)
        };
        let mut lowered = Vec::from_iter((0..).zip(&by_rank).map(lower));
        for (up, down) in (1..all).zip((1..all).rev()) {
            lowered[up].0 = lowered[up].0.max(lowered[up - 1].0);
            lowered[down - 1].1 = lowered[down - 1].1.min(lowered[down].1);
        }
        if lowered.iter().any(|(low, high)| low > high) {
            return Err(Stop::Unmet(self.spec.fields[slot].line));
        }
        let ranks = rise * i128::from(sum != ANY) * all as i128 * (all as i128 - 1) / 2;
        let mut sorted = self.drawn(slot, &lowered, (sum.0 - ranks, sum.1 - ranks));
        sorted.sort_unstable();
        let mut numbers = vec![0; all];
        for (rank, index) in by_rank.into_iter().enumerate() {
            numbers[index] = sorted[rank] + rise * rank as i128;
        }
        let is_alike = bounds.iter().all(|own| *own == bounds[0]);
        for index in (0..all).filter(|_| !order.is_sorted) {
            let other = match self.style.values {
                Values::Ascending => index,
                Values::Descending => index.max(all - 1 - index),
                _ => self.style.rng.usize(..=index),
            };
            let fits = |a: usize, b: usize| (bounds[a].0..=bounds[a].1).contains(&numbers[b]);
            if is_alike || fits(index, other) && fits(other, index) {
                numbers.swap(index, other);
            }
        }
        Ok(numbers)
    }

    /// Values in the request's style, moved toward their bounds as far as the sum needs.
    fn drawn(&mut self, slot: Slot, bounds: &[Bounds], sum: Bounds) -> Vec<i128> {
        let (field, all) = (&self.spec.fields[slot], bounds.len());
        let is_plain = matches!(field.kind, Kind::OneOfIntegers(_))
            || field.list.is_some() && !field.is_word();
        let mut numbers = Vec::with_capacity(all);
        for (index, &bounds) in bounds.iter().enumerate() {
            numbers.push(match is_plain {
                true => self.style.value(slot, bounds, Place { index, all }),
                false => self.wish(slot, bounds, Place { index, all }),
            });
        }
        if sum == ANY {
            return numbers;
        }
        let is_random = self.style.worst.is_none();
        let mut now = total(&numbers);
        // Small values that all rose by as much would be nearly equal.
        if is_random && now < sum.0 {
            for (number, &(_, high)) in numbers.iter_mut().zip(bounds) {
                let most = high.min(number.saturating_add(miss(now, sum)));
                *number = self.style.uniform((*number, most));
            }
            now = total(&numbers);
        }
        let side = if now > sum.1 { Side::Low } else { Side::High };
        let (sign, mut left) = (side.of((-1, 1)), miss(now, sum));
        let slack = |number: i128, bounds: Bounds| (side.of(bounds) - number).abs();
        if left > 0 && !self.has_long_row() && !(is_random && self.style.rng.u8(..4) == 0) {
            let slacks = numbers.iter().zip(bounds).map(|(&a, &b)| slack(a, b));
            let all_slack = slacks.fold(0, i128::saturating_add);
            // Each gives the same part of its slack. The part has 64 binary places, and what is
            // rounded off is carried to the next.
            let part = u128::from((left as f64 / all_slack as f64 * 2_f64.powi(64)) as u64);
            let mut carry = 1_u128 << 63;
            for (number, &bounds) in numbers.iter_mut().zip(bounds) {
                let slack = slack(*number, bounds) as u128;
                carry = u128::from(slack as u64) * part + u128::from(carry as u64);
                let moved = (((slack >> 64) * part + (carry >> 64)) as i128).min(left);
                (*number, left) = (*number + sign * moved, left - moved);
            }
        }
        for (number, &bounds) in numbers.iter_mut().zip(bounds).rev() {
            if left == 0 {
                break;
            }
            let moved = slack(*number, bounds).min(left);
            (*number, left) = (*number + sign * moved, left - moved);
        }
        numbers
    }

    /// Gives items, picked at random, the token that brings the sum nearest to its bounds.
    fn swap_tokens(&mut self, values: &mut [i128], tokens: &[i128], order: Order, sum: Bounds) {
        let mut now = total(values);
        let miss = |total| miss(total, sum);
        let mut idle = 0;
        while sum != ANY && miss(now) > 0 && !values.is_empty() && idle < values.len() + 99 {
            self.is_unsure |= order.is_distinct;
            let value = &mut values[self.style.rng.usize(..values.len())];
            let rest = now.saturating_sub(*value);
            let best = tokens
                .iter()
                .min_by_key(|&&token| (miss(rest.saturating_add(token)), token == *value));
            *value = *best.unwrap_or(value);
            let next = rest.saturating_add(*value);
            idle = if miss(next) < miss(now) { 0 } else { idle + 1 };
            now = next;
        }
        if order.is_sorted {
            values.sort_unstable();
        }
    }

    fn words(
        &mut self,
        slot: Slot,
        letters: &[u8],
        lens: &[i128],
        bounds: &[Bounds],
        order: Order,
    ) -> Result<Vec<Vec<u8>>, Stop> {
        let line = self.spec.fields[slot].line;
        self.has_room(total(lens).saturating_add(lens.len() as i128), line)?;
        // Sorting moves words to places whose bounds may differ.
        self.is_unsure |= order.is_sorted;
        let mut words = Vec::new();
        let mut seen = HashSet::new();
        let mut in_order = Vec::new();
        for (&len, &(low, high)) in lens.iter().zip(bounds) {
            let len = self.count(Some(len), line)?;
            let mut word = Vec::new();
            self.style.word(slot, letters, len, &mut word);
            let mut draws = 0;
            while order.is_distinct && !seen.insert(word.clone()) {
                draws += 1;
                word.clear();
                if draws <= REDRAWS {
                    let former = self.style.loosen();
                    self.style.word(slot, letters, len, &mut word);
                    self.style.values = former;
                    continue;
                }
                in_order.resize(in_order.len().max(low as usize), letters[0]);
                if in_order.len() as i128 > high {
                    return Err(Stop::Unmet(line));
                }
                word.clone_from(&in_order);
                in_order = next_word(in_order, letters);
            }
            words.push(word);
        }
        if order.is_sorted {
            words.sort_unstable();
        }
        Ok(words)
    }
}

fn total(numbers: &[i128]) -> i128 {
    numbers.iter().copied().fold(0, i128::saturating_add)
}

/// How far a total is outside its bounds.
fn miss(total: i128, (low, high): Bounds) -> i128 {
    total
        .saturating_sub(total.max(low).min(high))
        .saturating_abs()
}

/// Shorter words come first.
fn next_word(mut word: Vec<u8>, letters: &[u8]) -> Vec<u8> {
    for at in (0..word.len()).rev() {
        match letters.iter().find(|&&letter| letter > word[at]) {
            Some(&next) => {
                word[at] = next;
                return word;
            }
            None => word[at] = letters[0],
        }
    }
    word.push(letters[0]);
    word
}
