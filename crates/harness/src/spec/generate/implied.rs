//! What a spec needs without writing it. `repeat M {…} simple(U, V)` needs M to be at most
//! N(N-1)/2, so that becomes a condition on the line that has M. Then values are right when they
//! are chosen, and nothing is made in vain.

use super::search::Search;
use crate::spec::expr::{Bounds, LARGEST};
use crate::spec::model::*;

/// A need that grows past so many names is left out. Making an input then finds it out.
const MAX_NAMES_IN_A_NEED: usize = 400;

/// The tables are by slot.
pub(crate) struct Implied {
    /// Its bounds, as a condition.
    pub(crate) within: Vec<Expr>,
    /// The conditions whose last name this is, each with the line that it comes from.
    pub(crate) conditions: Vec<Vec<(Expr, LineNumber)>>,
    /// It never leaves these.
    pub(crate) ranges: Vec<Bounds>,
    /// A line whose need has no name in it, and is false.
    pub(crate) impossible: Option<LineNumber>,
    pub(crate) sums: Vec<SharedSum>,
}

/// The rows of a block or the items of a list, with an upper bound on their sum.
pub(crate) struct SharedSum {
    pub(crate) rows: Expr,
    /// The least that one row adds.
    pub(crate) each: Expr,
    pub(crate) most: Expr,
}

struct Finder<'a> {
    fields: &'a [Field],
    implied: Implied,
    widest: Search<'a>,
    /// The counts of the blocks around this place, each with the first slot inside.
    outer: Vec<(&'a Count, Slot)>,
}

impl Implied {
    pub(crate) fn of(nodes: &[Node], fields: &[Field]) -> Self {
        let mut widest = Search::new(Vec::new(), Vec::new());
        let mut within = Vec::new();
        for (slot, field) in fields.iter().enumerate() {
            let (low, high) = (widest.range(&field.low).0, widest.range(&field.high).1);
            let low = if field.is_word() { low.max(0) } else { low };
            widest.ranges.push((low, high.max(low)));
            let above = at_most(field.low.clone(), Expr::Value(slot));
            within.push(above.with(Op::And, at_most(Expr::Value(slot), field.high.clone())));
        }
        let implied = Self {
            within,
            conditions: vec![Vec::new(); fields.len()],
            ranges: widest.ranges.clone(),
            impossible: None,
            sums: Vec::new(),
        };
        let mut finder = Finder {
            fields,
            implied,
            widest,
            outer: Vec::new(),
        };
        finder.nodes(nodes);
        finder.implied
    }

    /// The least or the most that a row adds to a total, in terms of its single values.
    pub(crate) fn end(&self, term: &Term, side: Side, fields: &[Field]) -> Expr {
        let slot = match *term {
            Term::Count(..) if side == Side::Low => return ZERO,
            Term::Count(slot, _) | Term::Sum(Expr::Value(slot)) => slot,
            Term::Sum(ref term) => return term.clone(),
        };
        let field = &fields[slot];
        let each = match &field.list {
            _ if matches!(field.kind, Kind::OneOfWords(_)) => ONE,
            None => Expr::Value(slot),
            Some(list) if list.count.row_number().is_some() => {
                Expr::Number(side.of(self.ranges[slot]))
            }
            Some(_) => side.of((&field.low, &field.high)).clone(),
        };
        let len = field
            .list
            .iter()
            .map(|list| list.count.expr(fields).into_owned());
        len.fold(each, |each, len| len.with(Op::Mul, each))
    }

    /// All that is known of these slots.
    pub(crate) fn about(&self, slots: impl Iterator<Item = Slot>) -> Vec<&Expr> {
        let mut all = Vec::new();
        for slot in slots {
            all.push(&self.within[slot]);
            all.extend(self.conditions[slot].iter().map(|(condition, _)| condition));
        }
        all
    }
}

impl<'a> Finder<'a> {
    fn nodes(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            match node {
                Node::Line(forms) => forms
                    .iter()
                    .for_each(|form| self.form(form, forms.len() > 1)),
                Node::Block(block) => self.block(block),
            }
        }
    }

    fn form(&mut self, form: &Form, has_others: bool) {
        let needs = form.slots().flat_map(|slot| self.needs_of_field(slot));
        for need in Vec::from_iter(needs.chain(form.condition.clone())) {
            // Where one form cannot be made, another can.
            if !has_others || form.slots().any(|slot| need.slots().contains(&slot)) {
                self.require(need, form.line);
            }
        }
    }

    fn needs_of_field(&mut self, slot: Slot) -> Vec<Expr> {
        let field = &self.fields[slot];
        let mut has_value = at_most(field.low.clone(), field.high.clone());
        if field.is_word() {
            has_value = has_value.with(Op::And, at_most(ZERO, field.high.clone()));
        }
        let Some(List { count, order }) = &field.list else {
            let mut needs = self.needs_of_totals(&ONE, &field.totals, slot + 1, |_| None);
            if let Kind::OneOfIntegers(all) = &field.kind {
                let is = |&one: &i128| Expr::Value(slot).with(Op::Equal, Expr::Number(one));
                needs.extend(all.iter().map(is).reduce(|a, b| a.with(Op::Or, b)));
            }
            return [needs, vec![has_value]].concat();
        };
        let (first, len) = (
            count.slot().unwrap_or(slot),
            count.expr(self.fields).into_owned(),
        );
        let distinct = order.is_distinct.then_some(&len);
        let mut needs = self.needs_of_totals(&ONE, &field.totals, first, |_| distinct);
        self.note_sums(&len, &field.totals, Some(slot));
        needs.push(at_most(ZERO, len.clone()));
        needs.extend(self.in_every_row(has_value, count));
        needs.extend(distinct.map(|len| at_most(len.clone(), self.choices(slot, first))));
        needs
    }

    /// `list` is the slot of the list whose items they are over, unless they are over rows.
    fn note_sums(&mut self, rows: &Expr, totals: &[Total], list: Option<Slot>) {
        for Total {
            term,
            relation,
            bound,
        } in totals
        {
            if matches!(term, Term::Sum(_)) && *relation != Relation::AtLeast {
                let each = list.map_or(self.implied.end(term, Side::Low, self.fields), Expr::Value);
                let (rows, most) = (rows.clone(), bound.clone());
                self.implied.sums.push(SharedSum { rows, each, most });
            }
        }
    }

    /// The rows have the slots from `first` on. `distinct` gives how many values a name has, if no
    /// two are the same.
    fn needs_of_totals<'e>(
        &self,
        rows: &Expr,
        totals: &[Total],
        first: Slot,
        distinct: impl Fn(Slot) -> Option<&'e Expr>,
    ) -> Vec<Expr> {
        let mut needs = Vec::new();
        let mut letters: Vec<(Slot, u8, &Expr)> = Vec::new();
        for Total {
            term,
            relation,
            bound,
        } in totals
        {
            let [mut least, mut most] = Side::BOTH.map(|side| {
                let end = self.implied.end(term, side, self.fields);
                rows.clone().with(Op::Mul, self.outside(&end, side, first))
            });
            match *term {
                Term::Sum(Expr::Value(slot)) if !self.fields[slot].is_word() => {
                    let last_rank = distinct(slot).map_or(ONE, Expr::clone).with(Op::Sub, ONE);
                    least = least.with(Op::Add, pairs(last_rank.clone()));
                    most = most.with(Op::Sub, pairs(last_rank));
                }
                // The other letters that must be there take places too.
                Term::Count(slot, letter) if *relation != Relation::AtMost => {
                    letters.retain(|other| (other.0, other.1) != (slot, letter));
                    let others = letters.iter().filter(|other| other.0 == slot);
                    most = others.fold(most, |most, other| most.with(Op::Sub, other.2.clone()));
                    letters.push((slot, letter, bound));
                }
                _ => {}
            }
            // A formula past the largest number has no value, and a need with it would never hold.
            let is_small =
                |end: &Expr| self.widest.range(&Expr::Abs(end.clone().into())).1 < LARGEST;
            if *relation != Relation::AtLeast && is_small(&least) {
                needs.push(at_most(least, bound.clone()));
            }
            if *relation != Relation::AtMost && is_small(&most) {
                needs.push(at_most(bound.clone(), most));
            }
        }
        needs
    }

    fn block(&mut self, block: &'a Block) {
        let fields = self.fields;
        let first = crate::spec::slots_of(block, fields).start;
        let rows = block.count.expr(fields).into_owned();
        self.require(at_most(ZERO, rows.clone()), block.line);
        let totals = Vec::from_iter(block.totals().cloned());
        self.note_sums(&rows, &totals, None);
        let distinct = |slot| block.order(slot).is_distinct.then_some(&rows);
        let mut needs = self.needs_of_totals(&rows, &totals, first, distinct);
        for rule in &block.rules {
            let rows = rows.clone();
            match rule {
                Rule::Distinct(slots) => {
                    let choices = slots.iter().map(|&slot| capped(self.choices(slot, first)));
                    let all = choices.reduce(|a, b| capped(a.with(Op::Mul, b)));
                    needs.extend(all.map(|all| at_most(rows, all)));
                }
                Rule::Graph(graph, [u, v]) => {
                    let others = fields[*v]
                        .high
                        .clone()
                        .with(Op::Sub, fields[*u].low.clone());
                    needs.push(match graph {
                        Graph::Tree => rows.with(Op::Equal, others),
                        Graph::Connected => at_most(others, rows),
                        Graph::Simple => at_most(rows, pairs(others)),
                    });
                }
                Rule::Sorted(_) | Rule::Total(_) => {}
            }
        }
        needs
            .into_iter()
            .for_each(|need| self.require(need, block.rules_line));
        self.outer.push((&block.count, first));
        self.nodes(&block.nodes);
        self.outer.pop();
    }

    /// A bound on a formula that uses no slot from `first` on.
    fn outside<'e>(&'e self, mut expr: &'e Expr, side: Side, first: Slot) -> Expr {
        while let Expr::Value(slot) = *expr
            && slot >= first
        {
            expr = side.of((&self.fields[slot].low, &self.fields[slot].high));
        }
        match expr.slots().iter().all(|&slot| slot < first) {
            true => expr.clone(),
            false => Expr::Number(side.of(self.widest.range(expr))),
        }
    }

    /// At most how many values it can have. Of long words there are more than any list needs.
    fn choices(&self, slot: Slot, first: Slot) -> Expr {
        let [low, high] = Side::BOTH.map(|side| self.outside(&Expr::Value(slot), side, first));
        let after = high.with(Op::Add, ONE);
        let choices = match &self.fields[slot].kind {
            Kind::OneOfIntegers(all) => Expr::Number(all.len() as i128),
            Kind::Word(letters) if letters.len() > 1 => {
                let letters = letters.len() as i128;
                let cap = 100 / i128::from(letters.ilog2() + 1);
                let shorter = |len: Expr, cap| {
                    let len = len.with(Op::Min, Expr::Number(cap)).with(Op::Max, ZERO);
                    Expr::Number(letters).with(Op::Pow, len)
                };
                let all = shorter(after, cap + 1).with(Op::Sub, shorter(low, cap));
                all.with(Op::Div, Expr::Number(letters - 1))
            }
            _ => after.with(Op::Sub, low),
        };
        choices.with(Op::Max, ZERO)
    }

    /// A need of each row, as seen from outside: it holds only if there are rows, and then in the
    /// first and the last.
    fn in_every_row(&self, mut need: Expr, count: &Count) -> Option<Expr> {
        if let Some(number) = count
            .row_number()
            .filter(|slot| need.slots().contains(slot))
        {
            let Field { low, high, .. } = &self.fields[number];
            need = need
                .replaced(number, low)
                .with(Op::And, need.replaced(number, high));
        }
        let has_none = at_most(count.expr(self.fields).into_owned(), ZERO);
        (need.slots().len() <= MAX_NAMES_IN_A_NEED).then(|| has_none.with(Op::Or, need))
    }

    fn require(&mut self, mut need: Expr, line: LineNumber) {
        for &(count, first) in self.outer.iter().rev() {
            let is_inner = |slot| slot >= first && Some(slot) != count.row_number();
            match need.last_slot() {
                Some(slot) if is_inner(slot) => break,
                None if need.holds(&[]) => return,
                _ => {}
            }
            let Some(outside) = self.in_every_row(need, count) else {
                return;
            };
            need = outside;
        }
        match need.last_slot() {
            Some(slot) => self.implied.conditions[slot].push((need, line)),
            None if need.holds(&[]) => {}
            None => _ = self.implied.impossible.get_or_insert(line),
        }
    }
}

const ZERO: Expr = Expr::Number(0);
const ONE: Expr = Expr::Number(1);

/// No count of rows is larger, and a product of two such does not overflow.
fn capped(count: Expr) -> Expr {
    count.with(Op::Min, Expr::Number(1 << 60))
}

/// 1 + 2 + … + `last`.
fn pairs(last: Expr) -> Expr {
    let last = capped(last);
    let twice = last.clone().with(Op::Add, ONE).with(Op::Mul, last);
    twice.with(Op::Div, Expr::Number(2))
}

pub(crate) fn at_most(a: Expr, b: Expr) -> Expr {
    a.with(Op::AtMost, b)
}
