//! Makes the rows of a block, so that its rules hold across them.
//!
//! A sorted or distinct column, and a spanning tree, are planned before the first row. A row that
//! repeats another is drawn again a few times, and then takes the next free values in counting order.
//! That count never goes back, so even a complete graph takes linear time.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::expr::{Expr, LARGEST, Op};
use super::line::{Column, REDRAWS};
use super::make::{Maker, Stop, WorstCase};
use super::pick::Place;
use super::{Block, Form, Graph, LineNumber, Order, Rule, Slot, Term, Total};

/// How many values the counting may pass over, besides those that rows have.
const MAX_SKIPS: usize = 200_000;

/// What is known of the block that a line is in.
#[derive(Default)]
pub(super) struct Rows {
    pub(super) place: Place,
    rules_line: LineNumber,
    columns: Vec<(Slot, Column)>,
    ends: [Slot; 2],
    /// By row: the edges of a spanning tree.
    edges: Vec<Option<[i128; 2]>>,
    uniques: Vec<Unique>,
    /// This row's share of each sum, as a condition on the last name in its term.
    sums: Vec<(Option<Slot>, Expr)>,
    skips: usize,
}

/// Names whose values no two rows share.
struct Unique {
    slots: Vec<Slot>,
    /// The order of the two does not count, and they differ.
    is_edge: bool,
    seen: HashSet<Vec<i128>>,
    /// Where the counting has got to.
    next: Vec<i128>,
}

impl Rows {
    fn column(&self, slot: Slot) -> Option<&Column> {
        self.columns
            .iter()
            .find(|(planned, _)| *planned == slot)
            .map(|(_, column)| column)
    }

    fn edge(&self) -> Option<[i128; 2]> {
        *self.edges.get(self.place.index)?
    }

    pub(super) fn planned(&self, slot: Slot) -> Option<i128> {
        if let Some(edge) = self.edge().filter(|_| self.ends.contains(&slot)) {
            return Some(edge[usize::from(slot == self.ends[1])]);
        }
        Some(match self.column(slot)? {
            Column::Numbers(numbers) => numbers[self.place.index],
            Column::Words(words) => words[self.place.index].len() as i128,
        })
    }

    pub(super) fn planned_word(&self, slot: Slot) -> Option<&[u8]> {
        match self.column(slot)? {
            Column::Words(words) => Some(&words[self.place.index]),
            Column::Numbers(_) => None,
        }
    }

    /// The most that this row may add to a sum of just that name.
    pub(super) fn share_of(&self, slot: Slot) -> i128 {
        let shares = self
            .sums
            .iter()
            .filter_map(|(_, condition)| match condition {
                Expr::Binary(_, sides) if sides[0] == Expr::Value(slot) => sides[1].value(&[]),
                _ => None,
            });
        shares.min().unwrap_or(LARGEST)
    }

    pub(super) fn sums_ending_at(&self, slot: Slot) -> impl Iterator<Item = (&Expr, LineNumber)> {
        let sums = self
            .sums
            .iter()
            .filter(move |(last, _)| *last == Some(slot));
        sums.map(|(_, condition)| (condition, self.rules_line))
    }
}

impl Unique {
    fn new(slots: &[Slot], is_edge: bool) -> Self {
        let mut slots = slots.to_vec();
        slots.sort_unstable();
        Self {
            next: vec![-LARGEST; slots.len()],
            slots,
            is_edge,
            seen: HashSet::new(),
        }
    }

    /// `None` for a loop.
    fn key(&self, mut values: Vec<i128>) -> Option<Vec<i128>> {
        if self.is_edge {
            values.sort_unstable();
        }
        Some(values).filter(|values| !self.is_edge || values[0] != values[1])
    }
}

impl Maker<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Result<(), Stop> {
        let all = self.count(
            block.count.expr(&self.spec.fields).value(&self.values),
            block.line,
        )?;
        let mut rows = self.plan(block, all)?;
        let mut sums = Vec::from_iter(block.rules.iter().filter_map(|rule| match rule {
            Rule::Total(Total {
                term: Term::Sum(term),
                bound: most,
                ..
            }) => Some((term, most.value(&self.values).unwrap_or(0))),
            _ => None,
        }));
        let start = self.out.len();
        for index in 0..all {
            rows.place = Place { index, all };
            rows.sums = sums
                .iter()
                .map(|&(term, left)| self.share(term, left, (all - index) as i128))
                .collect();
            self.nodes(&block.nodes, &mut rows)?;
            for (term, left) in &mut sums {
                *left = (*left - term.value(&self.values).unwrap_or(0)).clamp(-LARGEST, LARGEST);
            }
            self.foresee(start, index + 1, all, block.line)?;
            // A row of nothing has no value that could make the next one differ.
            if self.out.len() == start {
                break;
            }
        }
        Ok(())
    }

    /// A worst case shares what is left of a sum evenly. Otherwise the later rows only keep their least.
    fn share(&self, term: &Expr, left: i128, rows: i128) -> (Option<Slot>, Expr) {
        let least = term.value(&self.spec.implied.least).unwrap_or(0).max(0);
        let most = match self.style.worst {
            Some(_) => left / rows,
            None => (left - least.saturating_mul(rows - 1).min(LARGEST)).max(-LARGEST),
        };
        (
            term.slots().into_iter().max(),
            term.clone().with(Op::AtMost, Expr::Number(most)),
        )
    }

    fn plan(&mut self, block: &Block, all: usize) -> Result<Rows, Stop> {
        let spec = self.spec;
        let mut rows = Rows {
            rules_line: block.rules_line,
            ..Rows::default()
        };
        // A bound that differs from row to row is taken at its widest.
        for slot in super::slots_of(block, &spec.fields).filter(|_| !block.rules.is_empty()) {
            self.values[slot] = self.bounds(slot).0;
        }
        let is_plain = |slot: Slot| {
            let field = &spec.fields[slot];
            [&field.low, &field.high]
                .iter()
                .flat_map(|bound| bound.slots())
                .all(|slot| slot < super::slots_of(block, &spec.fields).start)
        };
        let order = |slot: Slot| Order {
            is_distinct: block
                .rules
                .iter()
                .any(|rule| matches!(rule, Rule::Distinct(slots) if *slots == [slot])),
            is_sorted: block
                .rules
                .iter()
                .any(|rule| matches!(rule, Rule::Sorted(sorted) if *sorted == slot)),
        };
        for rule in &block.rules {
            let column = match *rule {
                Rule::Sorted(slot) => Some(slot),
                Rule::Distinct(ref slots) => {
                    rows.uniques.push(Unique::new(slots, false));
                    Some(slots[0]).filter(|&slot| slots.len() == 1 && is_plain(slot))
                }
                Rule::Graph(graph, ends) => {
                    rows.uniques
                        .extend((graph == Graph::Simple).then(|| Unique::new(&ends, true)));
                    let is_shaped =
                        matches!(self.style.worst, Some(WorstCase::Path | WorstCase::Star));
                    if graph != Graph::Simple || is_shaped {
                        rows.ends = ends;
                        rows.edges = self.spanning_tree(ends, all);
                    }
                    None
                }
                Rule::Total(_) => None,
            };
            if let Some(slot) = column.filter(|&slot| rows.column(slot).is_none()) {
                let (low, mut high) = self.bounds(slot);
                // `R: L+1..=N` leaves L one value fewer.
                let has_room = |maker: &mut Self, value| {
                    maker.values[slot] = value;
                    spec.implied.conditions[slot]
                        .iter()
                        .all(|(condition, _)| condition.distance(&maker.values) == 0)
                };
                high -= i128::from(!has_room(self, high) && high > low);
                for rule in &block.rules {
                    if let Rule::Total(Total {
                        term: Term::Sum(term),
                        bound: most,
                        ..
                    }) = rule
                        && *term == Expr::Value(slot)
                    {
                        high = high
                            .min(most.value(&self.values).unwrap_or(0) / all.max(1) as i128)
                            .max(low);
                    }
                }
                rows.columns
                    .push((slot, self.column(slot, (low, high), all, order(slot))?));
            }
        }
        for unique in rows.uniques.iter_mut().filter(|unique| unique.is_edge) {
            let keys = Vec::from_iter(
                rows.edges
                    .iter()
                    .flatten()
                    .filter_map(|edge| unique.key(edge.to_vec())),
            );
            unique.seen.extend(keys);
        }
        Ok(rows)
    }

    /// For each row, an edge of a tree or none. With too few rows, the tree has only the first vertices.
    fn spanning_tree(&mut self, [u, v]: [Slot; 2], rows: usize) -> Vec<Option<[i128; 2]>> {
        let first = self.bounds(u).0;
        let edges = (self.bounds(v).1 - first).clamp(0, rows as i128) as usize;
        let rng = &mut self.style.rng;
        let shape = self.style.worst.or_else(|| {
            [
                Some(WorstCase::Path),
                Some(WorstCase::Star),
                None,
                None,
                None,
                None,
            ][rng.usize(..6)]
        });
        let mut labels = Vec::from_iter(first..=first + edges as i128);
        let is_in_order = matches!(self.style.worst, Some(WorstCase::Path | WorstCase::Star));
        if !is_in_order {
            rng.shuffle(&mut labels);
        }
        let edge = |child: usize| {
            let parent = match shape {
                Some(WorstCase::Path) => child - 1,
                Some(WorstCase::Star) => 0,
                _ => rng.usize(..child),
            };
            Some([labels[parent], labels[child]])
        };
        let mut tree = Vec::from_iter((1..=edges).map(edge));
        tree.resize(rows, None);
        if !is_in_order {
            rng.shuffle(&mut tree);
        }
        tree
    }

    /// Turns a planned edge round if its bounds or its `where` want that. Gives the slots that are still free.
    pub(super) fn orient_edge<'f>(
        &mut self,
        form: &'f Form,
        rows: &Rows,
    ) -> std::borrow::Cow<'f, [Slot]> {
        let [u, v] = rows.ends;
        let Some([a, b]) = rows.edge().filter(|_| self.spec.singles(form).contains(&u)) else {
            return self.spec.singles(form).into();
        };
        let mut misfit = |edge: [i128; 2]| {
            [self.wishes[u], self.wishes[v]] = edge;
            let distance = self.settle(form, rows).0;
            ([self.values[u], self.values[v]] != edge, distance)
        };
        let given = misfit([a, b]);
        if given != (false, 0) && misfit([b, a]) > given {
            misfit([a, b]);
        }
        self.spec
            .singles(form)
            .iter()
            .copied()
            .filter(|slot| !rows.ends.contains(slot))
            .collect()
    }

    pub(super) fn make_unique(&mut self, form: &Form, rows: &mut Rows) -> Result<(), Stop> {
        let is_planned_edge = rows.edge().is_some();
        let singles = self.spec.singles(form);
        let applies = |unique: &Unique| {
            singles.contains(&unique.slots[0]) && !(unique.is_edge && is_planned_edge)
        };
        let mut draws = 0;
        let mut laps = 0;
        while let Some(at) = rows
            .uniques
            .iter()
            .position(|unique| applies(unique) && self.fresh_key(unique).is_none())
        {
            let free = Vec::from_iter(
                rows.uniques[at]
                    .slots
                    .iter()
                    .copied()
                    .filter(|&slot| rows.planned(slot).is_none()),
            );
            let free = if free.is_empty() {
                rows.uniques[at].slots.clone()
            } else {
                free
            };
            loop {
                draws += 1;
                rows.skips += 1;
                if laps > 1 || rows.skips > MAX_SKIPS + 4 * REDRAWS * rows.place.all {
                    self.style.ran_out_at(rows.place.index);
                    return Err(Stop::Unmet(rows.rules_line));
                }
                match draws <= REDRAWS {
                    true => self.redraw(&free),
                    false => laps += usize::from(self.count_on(&free, &mut rows.uniques[at].next)),
                }
                if self.settle(form, rows).0 == 0 {
                    break;
                }
            }
            let values = std::mem::replace(&mut self.style.values, super::pick::Values::Uniform);
            self.choose_words(form, rows)?;
            self.style.values = values;
        }
        for unique in rows.uniques.iter_mut().filter(|unique| applies(unique)) {
            unique.seen.extend(self.fresh_key(unique));
        }
        Ok(())
    }

    fn fresh_key(&self, unique: &Unique) -> Option<Vec<i128>> {
        let value = |&slot: &Slot| match self.spec.fields[slot].is_word() {
            true => BuildHasherDefault::<DefaultHasher>::default()
                .hash_one(&self.words[slot])
                .into(),
            false => self.values[slot],
        };
        unique
            .key(unique.slots.iter().map(value).collect())
            .filter(|key| !unique.seen.contains(key))
    }

    /// Wishes for `next`, and steps that on as an odometer would. True after the last, when it
    /// starts again.
    fn count_on(&mut self, slots: &[Slot], next: &mut [i128]) -> bool {
        let mut rising = None;
        for (at, &slot) in slots.iter().enumerate() {
            let (low, high) = self.bounds(slot);
            next[at] = next[at].max(low);
            (self.wishes[slot], self.values[slot]) = (next[at], next[at]);
            rising = (next[at] < high).then_some(at).or(rising);
        }
        rising.iter().for_each(|&at| next[at] += 1);
        next[rising.map_or(0, |at| at + 1)..].fill(-LARGEST);
        rising.is_none()
    }
}
