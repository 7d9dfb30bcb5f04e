//! Makes the rows of a block, so that its rules hold across them.
//!
//! | rule | how it is met |
//! |---|---|
//! | `tree`, `connected` | a spanning tree is planned before the first row |
//! | `distinct` or `sum` of one name | its column is planned, within what the earlier columns leave |
//! | `sum` of a formula or a list | each row gets a share of what is left |
//! | `simple`, `distinct` of several | a row that repeats another is made anew |
//! | `sorted` | the rows are sorted at the end; with a row number or a second `sorted`, a column is planned |
//! | `count` | letters are changed at the end |

use super::column::Column;
use super::implied::at_most;
use super::pick::Place;
use super::search::ANY;
use super::tree::Tree;
use super::unique::Unique;
use super::{Maker, Stop, WorstCase};
use crate::spec::expr::{Bounds, LARGEST};
use crate::spec::model::*;

/// What is known of the block that a line is in.
#[derive(Default)]
pub(super) struct Rows {
    pub(super) place: Place,
    pub(super) rules_line: LineNumber,
    pub(super) first_slot: Slot,
    pub(super) uniques: Vec<Unique>,
    trees: Vec<([Slot; 2], Tree)>,
    columns: Vec<(Slot, Column)>,
    pub(super) sums: Vec<Sum>,
}

/// A sum that the rows take their shares of, one after the other.
pub(super) struct Sum {
    term: Expr,
    /// The least and the most that a row adds: as formulas, and their bounds.
    ends: [Expr; 2],
    each: Bounds,
    /// What this row and the later ones may add.
    left: Bounds,
    /// What this row may add, and that as a condition on the last name that it depends on.
    share: Bounds,
    condition: Expr,
    last_slot: Option<Slot>,
}

impl Rows {
    pub(super) fn shares(&self, slot: Slot) -> impl Iterator<Item = &Expr> {
        let own = self
            .sums
            .iter()
            .filter(move |sum| sum.last_slot == Some(slot));
        own.map(|sum| &sum.condition)
    }

    pub(super) fn share_of_list(&self, slot: Slot) -> Bounds {
        let own = self.sums.iter().find(|sum| sum.term == Expr::Value(slot));
        own.map_or(ANY, |sum| sum.share)
    }

    /// The values that are planned for that row.
    fn planned(&self, index: usize) -> impl Iterator<Item = (Slot, i128)> {
        let edges = self
            .trees
            .iter()
            .filter_map(move |(ends, tree)| Some(ends.iter().copied().zip(tree[index]?)));
        let columns = self
            .columns
            .iter()
            .map(move |(slot, column)| (*slot, column.values[index]));
        edges.flatten().chain(columns)
    }
}

impl Sum {
    /// If it `is_even`, each row that is left gets as much. Otherwise the later ones only keep what they must.
    fn share_out(&mut self, rows: i128, is_even: bool) {
        let (left, each) = (self.left, self.each);
        let rest = |left: i128, each: i128| {
            left.saturating_sub(each.saturating_mul(rows - 1))
                .clamp(-LARGEST, LARGEST)
        };
        self.share = match is_even {
            true => (left.0.div_euclid(rows), left.1.div_euclid(rows).max(each.0)),
            false => (rest(left.0, each.1), rest(left.1, each.0)),
        };
        let [least, most] = self.ends.clone();
        let is_enough = at_most(Expr::Number(self.share.0), most);
        self.condition = at_most(least, Expr::Number(self.share.1)).with(Op::And, is_enough);
    }
}

impl Maker<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Result<(), Stop> {
        if let Count::Unstated(slot) = block.count {
            let form = Form {
                line: block.line,
                items: vec![Item::Field(slot)],
                condition: None,
            };
            self.choose(&form, &mut Rows::default())?;
            self.reached[slot] = self.reached[slot].max(Some(self.values[slot]));
            self.is_unsure = true;
        }
        let all = self.start(&block.count, block.line)?;
        match self.rows(block, all) {
            Err(Stop::RanOut(line, rows)) => {
                let count = block.count.expr(&self.spec.fields).into_owned();
                self.limits.push(at_most(count, Expr::Number(rows as i128)));
                Err(Stop::Unmet(line))
            }
            made => made,
        }
    }

    fn rows(&mut self, block: &Block, all: usize) -> Result<(), Stop> {
        let mut rows = self.plan(block, all)?;
        let (start, number) = (self.out.len(), block.count.row_number());
        let sorted = sorted_slots(block);
        let mut keys = Vec::new();
        let mut counted = Vec::from_iter(block.totals().filter_map(|total| match total.term {
            Term::Count(slot, _) => Some((slot, Vec::new())),
            Term::Sum(_) => None,
        }));
        counted.dedup();
        let is_even = self.style.worst.is_some() && !self.has_long_row();
        let is_planned = !rows.trees.is_empty() || !rows.columns.is_empty();
        for index in 0..all {
            let from = self.out.len();
            rows.place = Place { index, all };
            if is_planned {
                self.give(&mut rows);
            }
            for sum in &mut rows.sums {
                sum.share_out((all - index) as i128, is_even);
            }
            self.nodes(&block.nodes, &mut rows)?;

            for Sum { term, left, .. } in &mut rows.sums {
                let added = term.value(&self.values).unwrap_or(0);
                *left = [left.0, left.1]
                    .map(|left| left.saturating_sub(added).clamp(-LARGEST, LARGEST))
                    .into();
            }
            for (slot, spans) in &mut counted {
                spans.push(self.spans[*slot].clone());
            }
            if !sorted.is_empty() && number.is_none() {
                let key = |&slot: &Slot| (self.words[slot].clone(), self.values[slot]);
                keys.push((Vec::from_iter(sorted.iter().map(key)), from..self.out.len()));
            }
            self.steps += 10;
            self.foresee(start, index + 1, all, block.line)?;
            match number {
                _ if self.is_overworked() => return Err(Stop::Unmet(block.line)),
                Some(number) => self.values[number] += 1,
                // A row of nothing has no value that could make the next one differ.
                None if self.out.len() == start => break,
                None => {}
            }
        }
        for (slot, spans) in counted {
            self.is_unsure |= !self.spec.fields[slot].totals.is_empty();
            let totals = Vec::from_iter(block.totals().cloned());
            self.mend_letters(slot, &spans, &totals, block.rules_line)?;
        }
        if !keys.is_empty() {
            keys.sort_by(|a, b| a.0.cmp(&b.0));
            let unsorted = self.out.split_off(start);
            for (_, row) in keys {
                self.out
                    .extend_from_slice(&unsorted[row.start - start..row.end - start]);
            }
        }
        Ok(())
    }

    /// Hands what is planned for this row to its lines.
    fn give(&mut self, rows: &mut Rows) {
        for (ends, _) in &rows.trees {
            ends.iter().for_each(|&slot| self.given[slot] = None);
        }
        for (slot, value) in rows.planned(rows.place.index) {
            self.given[slot] = Some(value);
        }
        for (slot, column) in &mut rows.columns {
            if let Some(word) = column.words.get_mut(rows.place.index) {
                self.words[*slot] = std::mem::take(word);
            }
        }
    }

    fn plan(&mut self, block: &Block, all: usize) -> Result<Rows, Stop> {
        let mut rows = Rows::default();
        let counts = block
            .totals()
            .filter(|total| matches!(total.term, Term::Count(..)));
        if counts.count() == block.rules.len() {
            return Ok(rows);
        }
        // The rules are met one at a time, so together they may clash.
        self.is_unsure = true;
        let fields = &self.spec.fields;
        (rows.rules_line, rows.first_slot) =
            (block.rules_line, crate::spec::slots_of(block, fields).start);
        let number = block.count.row_number();
        let singles = Vec::from_iter(block.nodes.iter().flat_map(|node| match node {
            Node::Line(forms) if forms.len() == 1 => self.singles(&forms[0]).collect(),
            _ => Vec::new(),
        }));
        let conditions = self
            .spec
            .implied
            .about(number.iter().chain(&singles).copied());
        let mut row = self.search_from(rows.first_slot, conditions);
        row.restrict([]);

        let is_shaped =
            !self.is_retry && matches!(self.style.worst, Some(WorstCase::Path | WorstCase::Star));
        for rule in &block.rules {
            match rule {
                Rule::Distinct(slots) => rows.uniques.push(Unique::new(slots, false)),
                Rule::Graph(Graph::Simple, ends) => rows.uniques.push(Unique::new(ends, true)),
                _ => {}
            }
            if let Rule::Graph(graph, ends) = *rule
                && (graph != Graph::Simple || is_shaped)
                && !rows
                    .trees
                    .iter()
                    .any(|(planned, _)| ends.iter().any(|end| planned.contains(end)))
            {
                rows.trees
                    .push((ends, self.spanning_tree(block, ends, all, &mut row)?));
            }
        }
        for (ends, tree) in &rows.trees {
            rows.uniques
                .iter_mut()
                .for_each(|unique| unique.reserve(*ends, tree));
        }

        let can_sort_rows = number.is_none() && sorted_slots(block).len() < 2;
        let mut slots = singles.clone();
        slots.retain(|slot| !rows.trees.iter().any(|(ends, _)| ends.contains(slot)));
        // A distinct column has the least room to give way, so it comes first.
        slots.sort_by_key(|&slot| !block.order(slot).is_distinct);
        for slot in slots {
            let order = block.order(slot);
            let sum = Total::allowed(&Term::Sum(Expr::Value(slot)), block.totals(), &self.values);
            // A name in a distinct pair must be free to change, so it takes a share instead.
            let is_summed = sum != ANY
                && !rows
                    .uniques
                    .iter()
                    .any(|unique| unique.slots.contains(&slot));
            if order.is_distinct || order.is_sorted && !can_sort_rows || is_summed {
                let first = number.map(|number| (number, self.values[number]));
                let bounds_at = |_: &mut Self, index: usize| {
                    let number = first.map(|(slot, first)| (slot, first + index as i128));
                    let mut given = rows.planned(index).chain(number).peekable();
                    match given.peek() {
                        Some(_) => row.given(given, slot).unwrap_or(row.ranges[slot]),
                        None => row.ranges[slot],
                    }
                };
                let order = if can_sort_rows {
                    Order {
                        is_sorted: false,
                        ..order
                    }
                } else {
                    order
                };
                let former = if self.is_retry {
                    self.style.loosen()
                } else {
                    self.style.values
                };
                let column = self.column(slot, all, bounds_at, order, sum);
                self.style.values = former;
                rows.columns.push((slot, column?));
            }
        }

        for total in block.totals() {
            if let Term::Sum(term) = &total.term
                && !rows
                    .columns
                    .iter()
                    .any(|(slot, _)| *term == Expr::Value(*slot))
            {
                let ends = Side::BOTH.map(|side| self.spec.implied.end(&total.term, side, fields));
                rows.sums.push(Sum {
                    term: term.clone(),
                    each: (row.least(&ends[0]), row.range(&ends[1]).1),
                    last_slot: ends[0].last_slot().max(ends[1].last_slot()),
                    ends,
                    left: Total::allowed(&total.term, block.totals(), &self.values),
                    share: ANY,
                    condition: Expr::Number(1),
                });
            }
        }
        Ok(rows)
    }
}

fn sorted_slots(block: &Block) -> Vec<Slot> {
    Vec::from_iter(block.rules.iter().filter_map(|rule| match rule {
        Rule::Sorted(slot) => Some(*slot),
        _ => None,
    }))
}
