//! Makes one line: first its single values, and then its lists.
//!
//! Each single value is drawn within its bounds, in the request's style, and most lines are then
//! done. If a condition fails, a [`Search`] draws them again, each from what the conditions and the
//! earlier values leave to it. If that finds nothing in time, it starts anew in another order,
//! and then from other values.

use super::block::Rows;
use super::pick::Place;
use super::roles;
use super::search::Search;
use super::{MAX_STEPS, Maker, Stop, WorstCase};
use crate::spec::Spec;
use crate::spec::expr::{Bounds, LARGEST};
use crate::spec::model::*;

/// From how many starting points a line's values are sought, and for how long from each.
const SEARCHES: usize = 16;
const STEPS_PER_SEARCH: usize = 60_000;
/// Among so many rows, a search starts with few steps, since another start is often quicker.
const MANY_ROWS: usize = 1000;
/// The searches of an attempt may take this much for each byte made, besides [`MAX_STEPS`].
const STEPS_PER_BYTE: usize = 200;

impl<'a> Maker<'a> {
    pub(super) fn line(&mut self, forms: &[Form], rows: &mut Rows) -> Result<(), Stop> {
        let first = match self.style.worst {
            _ if forms.len() == 1 => 0,
            Some(WorstCase::Least) => 0,
            Some(WorstCase::Greatest) => forms.len() - 1,
            _ => self.style.rng.usize(..forms.len()),
        };
        let mut unmet = 0;
        for form in forms[first..].iter().chain(&forms[..first]) {
            match self.choose(form, rows) {
                Ok(()) => return self.write(form, rows),
                Err(Stop::Unmet(line)) => unmet = line,
                Err(stop) => return Err(stop),
            }
        }
        Err(Stop::Unmet(unmet))
    }

    pub(super) fn bounds(&self, slot: Slot) -> Bounds {
        let field = &self.spec.fields[slot];
        match (
            field.low.value(&self.values),
            field.high.value(&self.values),
        ) {
            (Some(low), Some(high)) if field.is_word() => (low.max(0), high),
            (Some(low), Some(high)) => (low, high),
            _ => (LARGEST, 0),
        }
    }

    /// The slots of a line's single integers and words.
    pub(super) fn singles<'f>(&self, form: &'f Form) -> impl Iterator<Item = Slot> + use<'a, 'f> {
        let fields = &self.spec.fields;
        form.slots().filter(|&slot| fields[slot].list.is_none())
    }

    /// A search in which the slots before `first` have their values.
    pub(super) fn search_from(&self, first: Slot, conditions: Vec<&'a Expr>) -> Search<'a> {
        let mut ranges = self.spec.implied.ranges.clone();
        for slot in 0..first {
            let value = self.values[slot].clamp(-LARGEST, LARGEST);
            ranges[slot] = (value, value);
        }
        Search::new(conditions, ranges)
    }

    pub(super) fn choose(&mut self, form: &Form, rows: &mut Rows) -> Result<(), Stop> {
        if let Err(broken) = self.draw(form, rows, false) {
            // What a block has planned gives way only if it must.
            let is_planned = self.singles(form).any(|slot| self.given[slot].is_some());
            if !(self.search(form, rows, true) || is_planned && self.search(form, rows, false)) {
                return Err(Stop::Unmet(broken));
            }
        }
        self.choose_words(form)?;
        self.make_unique(form, rows)
    }

    pub(super) fn is_overworked(&self) -> bool {
        self.steps > MAX_STEPS + STEPS_PER_BYTE * self.out.len()
    }

    /// The value that the style wants, within bounds that are not empty.
    pub(super) fn wish(&mut self, slot: Slot, (low, high): Bounds, place: Place) -> i128 {
        let (role, aim) = (self.spec.roles[slot], self.aims[slot]);
        let bounds = (aim.0.clamp(low, high), aim.1.clamp(low, high));
        let kind = &self.spec.fields[slot].kind;
        match (self.style.worst, role.count, role.end, kind) {
            _ if self.style.short == Some(slot) => self.style.uniform((low, high.min(low + 2))),
            (Some(_), Some(side), ..) | (Some(WorstCase::Widest), _, Some(side), _) => {
                side.of(bounds)
            }
            (Some(_), ..) if role.is_limit => bounds.1,
            (.., Kind::OneOfIntegers(all)) => {
                let place_of = |value| all.partition_point(|&one| one < value) as i128;
                let first = place_of(bounds.0).min(all.len() as i128 - 1);
                let places = (first, first.max(place_of(bounds.1 + 1) - 1));
                all[self.style.value(slot, places, place) as usize]
            }
            (None, Some(_), ..) => self
                .style
                .count(bounds, role.rows == Some(roles::Rows::Tests)),
            _ => self.style.value(slot, bounds, place),
        }
    }

    /// Draws each value within its own bounds, or only checks those that it has if it `has_values`.
    /// The error is the first line that they break.
    pub(super) fn draw(
        &mut self,
        form: &Form,
        rows: &Rows,
        has_values: bool,
    ) -> Result<(), LineNumber> {
        for item in &form.items {
            let slot = match *item {
                Item::Field(slot) if self.spec.fields[slot].list.is_none() => slot,
                _ => continue,
            };
            let (low, high) = self.bounds(slot);
            self.values[slot] = match if has_values {
                Some(self.values[slot])
            } else {
                self.given[slot]
            } {
                Some(given) if low <= given && given <= high => given,
                None if low <= high => self.wish(slot, (low, high), rows.place),
                _ => return Err(form.line),
            };
            for (condition, line) in &self.spec.implied.conditions[slot] {
                if !condition.holds(&self.values) {
                    return Err(*line);
                }
            }
            if !rows.sums.is_empty() && rows.shares(slot).any(|share| !share.holds(&self.values)) {
                return Err(rows.rules_line);
            }
        }
        match &form.condition {
            Some(condition) if !condition.holds(&self.values) => Err(form.line),
            _ => Ok(()),
        }
    }

    /// True if it found values that meet the line. Those that are given stay, if it `keeps_given`,
    /// and are otherwise only tried first.
    pub(super) fn search(&mut self, form: &Form, rows: &Rows, keeps_given: bool) -> bool {
        let mut slots = Vec::from_iter(self.singles(form));
        let Spec { implied, roles, .. } = self.spec;
        if slots
            .iter()
            .all(|&slot| keeps_given && self.given[slot].is_some())
        {
            return false;
        }
        let first = slots[0];
        // Where counts and values share a condition, the values give way.
        slots.sort_by_key(|&slot| (self.given[slot].is_none(), roles[slot].count.is_none()));
        for round in 0..SEARCHES {
            let mut search = self.search_from(first, implied.about(slots.iter().copied()));
            for &slot in &slots {
                search.conditions.extend(rows.shares(slot));
                if let Some(given) = self.given[slot].filter(|_| keeps_given) {
                    search.ranges[slot] = (given, given);
                }
            }
            let wish = |slot: Slot, bounds| match self.given[slot] {
                Some(given) => given,
                None if round < 2 => self.wish(slot, bounds, rows.place),
                None => self.style.of_any_magnitude(bounds),
            };
            let halvings =
                usize::from(rows.place.all > MANY_ROWS) * 7_usize.saturating_sub(round / 2);
            let is_found = search.solve(&slots, STEPS_PER_SEARCH >> halvings, wish);
            self.steps += search.steps.get();
            for &slot in &slots {
                self.values[slot] = search.ranges[slot].0;
            }
            if is_found && self.draw(form, rows, true).is_ok() {
                return true;
            } else if !is_found && search.steps.get() < STEPS_PER_SEARCH >> halvings
                || self.is_overworked()
            {
                break;
            }
            slots.rotate_left(1);
        }
        false
    }

    pub(super) fn choose_words(&mut self, form: &Form) -> Result<(), Stop> {
        for slot in self.singles(form) {
            if let Kind::Word(letters) = &self.spec.fields[slot].kind {
                let len = self.count(Some(self.values[slot]), form.line)?;
                let word = &mut self.words[slot];
                if self.given[slot].is_none() || word.len() != len {
                    word.clear();
                    self.style.word(slot, letters, len, word);
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, form: &Form, rows: &Rows) -> Result<(), Stop> {
        let start = self.out.len();
        for item in &form.items {
            let slot = match item {
                Item::Field(slot) => *slot,
                Item::Literal(text) => {
                    push_word(&mut self.out, text.as_bytes());
                    continue;
                }
            };
            let (field, from) = (&self.spec.fields[slot], self.out.len());
            match &field.list {
                Some(list) => self.write_list(slot, list, rows)?,
                None if field.is_word() => push_word(&mut self.out, &self.words[slot]),
                None => push_value(&mut self.out, field, self.values[slot]),
            }
            if field.list.is_none() && self.spec.roles[slot].count.is_some() {
                self.reached[slot] = self.reached[slot].max(Some(self.values[slot]));
            }
            self.spans[slot] = from..self.out.len();
            if !field.totals.is_empty() {
                let span = self.spans[slot].clone();
                self.mend_letters(slot, &[span], &field.totals, field.line)?;
            }
        }
        if self.out.len() > start {
            self.out.pop();
        }
        self.out.push(b'\n');
        Ok(())
    }

    fn write_list(
        &mut self,
        slot: Slot,
        List { count, order }: &List,
        rows: &Rows,
    ) -> Result<(), Stop> {
        let field = &self.spec.fields[slot];
        let all = self.start(count, field.line)?;
        let (start, number) = (self.out.len(), count.row_number());
        let own = Total::allowed(&Term::Sum(Expr::Value(slot)), &field.totals, &self.values);
        let share = rows.share_of_list(slot);
        let sum = (own.0.max(share.0), own.1.min(share.1));
        let mut bounds = self.bounds(slot);
        let mut next = |maker: &mut Self, index| {
            if let Some(number) = number.filter(|_| index > 0) {
                maker.values[number] += 1;
                bounds = maker.bounds(slot);
            }
            bounds
        };
        if field.kind == Kind::Integer && *order == Order::default() && sum == super::search::ANY {
            for index in 0..all {
                let bounds = next(self, index);
                if bounds.0 > bounds.1 {
                    return Err(Stop::Unmet(field.line));
                }
                push_number(
                    &mut self.out,
                    self.style.value(slot, bounds, Place { index, all }),
                );
                self.foresee(start, index + 1, all, field.line)?;
            }
            return Ok(());
        }
        let column = self.column(slot, all, next, *order, sum)?;
        self.values[slot] = column.sum;
        for (index, &value) in column.values.iter().enumerate() {
            match column.words.get(index) {
                Some(word) => push_word(&mut self.out, word),
                None => push_value(&mut self.out, field, value),
            }
        }
        if field.is_word() {
            self.reached[slot] = self.reached[slot].max(column.values.into_iter().max());
        }
        self.foresee(start, all, all, field.line)
    }
}

fn push_value(out: &mut Vec<u8>, field: &Field, value: i128) {
    match &field.kind {
        Kind::OneOfWords(words) => push_word(out, words[value as usize].as_bytes()),
        _ => push_number(out, value),
    }
}

/// Each token is followed by a space, and the line's last becomes its end.
fn push_word(out: &mut Vec<u8>, word: &[u8]) {
    out.extend_from_slice(word);
    out.push(b' ');
}

/// By hand, since `write!` of an `i128` takes three times as long.
#[inline]
fn push_number(out: &mut Vec<u8>, number: i128) {
    let Ok(mut rest) = u64::try_from(number.unsigned_abs()) else {
        return push_word(out, number.to_string().as_bytes());
    };
    let mut text = [b' '; 22];
    let mut start = text.len() - 1;
    loop {
        start -= 1;
        text[start] = b'0' + (rest % 10) as u8;
        rest /= 10;
        if rest == 0 {
            break;
        }
    }
    text[start - 1] = b'-';
    out.extend_from_slice(&text[start - usize::from(number < 0)..]);
}
