//! Makes one line: its single values, moved until they meet its conditions, and then its lists.

use std::collections::HashSet;

use super::block::Rows;
use super::expr::LARGEST;
use super::make::{Maker, Stop, WorstCase};
use super::pick::{Bounds, Place, Values};
use super::{Form, Item, LineNumber, Order, Slot};

/// How often values are drawn anew before a slower, sure way is taken.
pub(super) const REDRAWS: usize = 3;

/// From how many starting points a line's conditions are sought.
const SEARCHES: usize = 8;
const MANY_ROWS: usize = 1000;

/// The values of one name, over a list's items or a block's rows.
pub(super) enum Column {
    Numbers(Vec<i128>),
    Words(Vec<Vec<u8>>),
}

impl Maker<'_> {
    pub(super) fn line(&mut self, forms: &[Form], rows: &mut Rows) -> Result<(), Stop> {
        let first = match self.style.worst {
            _ if forms.len() == 1 => 0,
            Some(WorstCase::Least) => 0,
            Some(WorstCase::Greatest) => forms.len() - 1,
            _ => self.style.rng.usize(..forms.len()),
        };
        let mut unmet = 0;
        for form in forms.iter().cycle().skip(first).take(forms.len()) {
            match self.choose(form, rows) {
                Ok(()) => return self.write(form),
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

    fn choose(&mut self, form: &Form, rows: &mut Rows) -> Result<(), Stop> {
        for &slot in &self.spec.singles(form) {
            let (low, high) = self.bounds(slot);
            let bounds = (low, high.min(rows.share_of(slot)).max(low));
            let implied = &self.spec.implied;
            self.wishes[slot] = match rows.planned(slot) {
                Some(wish) => wish,
                None if implied.is_count[slot] => {
                    self.style.count(bounds, implied.large_tests[slot])
                }
                None if implied.is_limit[slot] && self.style.worst.is_some() => bounds.1,
                None => self.style.value(slot, bounds, rows.place),
            };
            self.values[slot] = self.wishes[slot].clamp(bounds.0, bounds.1);
        }
        let free = self.orient_edge(form, rows);
        self.meet_conditions(form, &free, rows)?;
        self.choose_words(form, rows)?;
        self.make_unique(form, rows)
    }

    pub(super) fn choose_words(&mut self, form: &Form, rows: &Rows) -> Result<(), Stop> {
        for &slot in &self.spec.singles(form) {
            if let super::Kind::Word(letters) = &self.spec.fields[slot].kind {
                let len = self.count(Some(self.values[slot]), form.line)?;
                let word = &mut self.words[slot];
                word.clear();
                match rows
                    .planned_word(slot)
                    .filter(|planned| planned.len() == len)
                {
                    Some(planned) => word.extend(planned),
                    None => self.style.word(slot, letters, len, word),
                }
            }
        }
        Ok(())
    }

    /// Turns the wishes into values. Gives how far those are from meeting the line, and the first
    /// line that they break.
    pub(super) fn settle(&mut self, form: &Form, rows: &Rows) -> (i128, LineNumber) {
        self.steps += 1;
        let mut total = (0_i128, form.line);
        let mut add = |distance: i128, line| {
            total = (
                total.0.saturating_add(distance),
                if total.0 == 0 { line } else { total.1 },
            );
        };
        for &slot in &self.spec.singles(form) {
            let (low, high) = self.bounds(slot);
            add((low - high).max(0), form.line);
            self.values[slot] = self.wishes[slot].clamp(low, high.max(low));
            for (condition, line) in &self.spec.implied.conditions[slot] {
                add(condition.distance(&self.values), *line);
            }
            for (condition, line) in rows.sums_ending_at(slot) {
                add(condition.distance(&self.values), line);
            }
        }
        add(
            form.condition
                .as_ref()
                .map_or(0, |condition| condition.distance(&self.values)),
            form.line,
        );
        total
    }

    /// Moves the `free` values no further from their wishes than the conditions need.
    fn meet_conditions(&mut self, form: &Form, free: &[Slot], rows: &Rows) -> Result<(), Stop> {
        let (distance, broken) = self.settle(form, rows);
        if distance == 0 {
            return Ok(());
        }
        // Among many rows no single one need be near its wish, and a draw is cheaper than a search.
        let may_redraw =
            |&slot: &Slot| !self.spec.implied.is_count[slot] && rows.planned(slot).is_none();
        let draws = if rows.place.all > MANY_ROWS && free.iter().all(may_redraw) {
            SEARCHES
        } else {
            0
        };
        for _ in 0..draws {
            self.redraw(free);
            if self.settle(form, rows).0 == 0 {
                return Ok(());
            }
        }
        let wished = Vec::from_iter(free.iter().map(|&slot| (slot, self.wishes[slot])));
        // Under `H * W <= 2e5`, these orders give a square, a column and a row.
        let mut moves = Vec::from_iter(wished.rchunks(1));
        match self.style.values {
            Values::Least | Values::Descending => moves.reverse(),
            Values::Uniform if broken == form.line => moves.insert(0, &wished),
            _ => {}
        }
        for _ in 0..SEARCHES {
            for moved in moves.iter().cycle().take(2 * moves.len()) {
                if self.descend(form, rows, moved) {
                    for back in [*moved].into_iter().chain(wished.chunks(1)) {
                        self.approach(form, rows, back);
                    }
                    return Ok(());
                }
            }
            for &slot in free {
                self.wishes[slot] = self.style.of_any_magnitude(self.bounds(slot));
            }
        }
        Err(Stop::Unmet(broken))
    }

    pub(super) fn redraw(&mut self, slots: &[Slot]) {
        for &slot in slots {
            let (low, mut high) = self.bounds(slot);
            if self.spec.implied.is_count[slot] {
                high = high.min(low + self.style.room);
            } else if let Values::Small(reach) = self.style.values {
                high = high.min(low.max(0) + reach);
            }
            self.wishes[slot] = self.style.uniform((low, high.max(low)));
            self.values[slot] = self.wishes[slot];
        }
    }

    /// Moves some values together, by ever smaller steps, while that helps. True if the line is met.
    fn descend(&mut self, form: &Form, rows: &Rows, moved: &[(Slot, i128)]) -> bool {
        let mut best = self.settle(form, rows).0;
        let widths = moved
            .iter()
            .map(|&(slot, _)| self.bounds(slot))
            .map(|(low, high)| high - low);
        let widest = widths.max().unwrap_or(0).max(1);
        for power in [0].into_iter().chain((0..=widest.ilog2()).rev()) {
            for step in [-1, -1, 1, 1].map(|sign: i128| sign << power) {
                let before = Vec::from_iter(moved.iter().map(|&(slot, _)| self.values[slot]));
                for (&(slot, _), value) in moved.iter().zip(&before) {
                    self.wishes[slot] = value + step;
                }
                match self.settle(form, rows).0 {
                    0 => return true,
                    distance if distance < best => best = distance,
                    _ => {
                        for (&(slot, _), value) in moved.iter().zip(before) {
                            (self.wishes[slot], self.values[slot]) = (value, value);
                        }
                    }
                }
            }
        }
        false
    }

    /// From values that meet the line, bisects toward the goals for as long as it stays met.
    fn approach(&mut self, form: &Form, rows: &Rows, goals: &[(Slot, i128)]) {
        let mut good = Vec::from_iter(goals.iter().map(|&(slot, _)| self.values[slot]));
        let mut bad = Vec::from_iter(goals.iter().map(|&(_, goal)| goal));
        let mut meets = |values: &[i128]| {
            goals
                .iter()
                .zip(values)
                .for_each(|(&(slot, _), &value)| self.wishes[slot] = value);
            self.settle(form, rows).0 == 0
        };
        if meets(&bad) {
            return;
        }
        while good
            .iter()
            .zip(&bad)
            .any(|(good, bad)| good.abs_diff(*bad) > 1)
        {
            let middle = Vec::from_iter(
                good.iter()
                    .zip(&bad)
                    .map(|(good, bad)| good + (bad - good) / 2),
            );
            *if meets(&middle) { &mut good } else { &mut bad } = middle.clone();
        }
        meets(&good);
    }

    fn write(&mut self, form: &Form) -> Result<(), Stop> {
        let start = self.out.len();
        for item in &form.items {
            match *item {
                Item::Literal(ref text) => push_word(&mut self.out, text.as_bytes()),
                Item::Field(slot) => match &self.spec.fields[slot] {
                    field if field.list.is_some() => self.write_list(slot)?,
                    field if field.is_word() => push_word(&mut self.out, &self.words[slot]),
                    _ => push_number(&mut self.out, self.values[slot]),
                },
            }
        }
        if self.out.len() > start {
            self.out.pop();
        }
        self.out.push(b'\n');
        Ok(())
    }

    fn write_list(&mut self, slot: Slot) -> Result<(), Stop> {
        let field = &self.spec.fields[slot];
        let Some(list) = &field.list else {
            return Ok(());
        };
        let all = self.count(
            list.count.expr(&self.spec.fields).value(&self.values),
            field.line,
        )?;
        let bounds = self.bounds(slot);
        let start = self.out.len();
        if !field.is_word()
            && !list.order.is_distinct
            && !list.order.is_sorted
            && bounds.0 <= bounds.1
        {
            for index in 0..all {
                push_number(
                    &mut self.out,
                    self.style.value(slot, bounds, Place { index, all }),
                );
                self.foresee(start, index + 1, all, field.line)?;
            }
            return Ok(());
        }
        match self.column(slot, bounds, all, list.order)? {
            Column::Numbers(numbers) => numbers
                .into_iter()
                .for_each(|number| push_number(&mut self.out, number)),
            Column::Words(words) => words.iter().for_each(|word| push_word(&mut self.out, word)),
        }
        self.foresee(start, all, all, field.line)
    }

    pub(super) fn column(
        &mut self,
        slot: Slot,
        (low, high): Bounds,
        all: usize,
        order: Order,
    ) -> Result<Column, Stop> {
        let field = &self.spec.fields[slot];
        let rise = i128::from(order.is_distinct && !field.is_word());
        let bounds = (low, high - rise * (all as i128 - 1));
        if all > 0 && bounds.0 > bounds.1 {
            return Err(Stop::Unmet(field.line));
        }
        if field.is_word() {
            return self
                .words_column(slot, bounds, all, order)
                .map(Column::Words);
        }
        let digits = low.abs().max(high.abs()).max(1).ilog10() as i128;
        self.count(Some(all as i128 * (digits / 2).max(1)), field.line)?;
        let mut numbers = Vec::from_iter(
            (0..all).map(|index| self.style.value(slot, bounds, Place { index, all })),
        );
        // Sorted values from a narrower range, each raised by its rank, are distinct.
        numbers.sort_unstable();
        (0..)
            .zip(&mut numbers)
            .for_each(|(rank, number)| *number += rise * rank);
        match self.style.values {
            _ if order.is_sorted => {}
            Values::Ascending => {}
            Values::Descending => numbers.reverse(),
            _ => self.style.rng.shuffle(&mut numbers),
        }
        Ok(Column::Numbers(numbers))
    }

    fn words_column(
        &mut self,
        slot: Slot,
        bounds: Bounds,
        all: usize,
        order: Order,
    ) -> Result<Vec<Vec<u8>>, Stop> {
        let field = &self.spec.fields[slot];
        let letters = &*field.letters();
        let mut words = Vec::new();
        let mut seen = HashSet::new();
        let mut in_order = None;
        for _ in 0..all {
            let len = self.style.count(bounds, None);
            self.count(Some((len + 1).saturating_mul(all as i128) / 2), field.line)?;
            let mut word = Vec::new();
            self.style.word(slot, letters, len as usize, &mut word);
            let mut draws = 0;
            while order.is_distinct && !seen.insert(word.clone()) {
                draws += 1;
                word.clear();
                if draws <= REDRAWS {
                    self.style
                        .uniformly(|style| style.word(slot, letters, len as usize, &mut word));
                } else {
                    let next = in_order
                        .take()
                        .map_or(vec![letters[0]; bounds.0 as usize], |last| {
                            next_word(last, letters)
                        });
                    if next.len() as i128 > bounds.1 {
                        return Err(Stop::Unmet(field.line));
                    }
                    word.clone_from(in_order.insert(next));
                }
            }
            words.push(word);
        }
        if order.is_sorted {
            words.sort_unstable();
        }
        Ok(words)
    }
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
