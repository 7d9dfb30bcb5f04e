//! What a spec needs without writing it. `repeat M {…} simple(U, V)` needs M to be at most
//! N(N-1)/2, so that becomes a condition on the line that has M. Then values are right when they
//! are chosen, and nothing is made in vain.

use super::expr::{Bounds, Side};
use super::model::*;
use super::search::Search;

/// A need that grows past so many names is left out. Making an input then finds it out.
const MAX_NAMES_IN_A_NEED: usize = 400;

/// The tables are by slot.
pub(super) struct Implied {
    /// Its bounds, as a condition.
    pub(super) within: Vec<Expr>,
    /// The conditions whose last name this is, each with the line that it comes from.
    pub(super) conditions: Vec<Vec<(Expr, LineNumber)>>,
    /// It never leaves these.
    pub(super) ranges: Vec<Bounds>,
    /// A line whose need has no name in it, and is false.
    pub(super) impossible: Option<LineNumber>,
}

struct Finder<'a> {
    fields: &'a [Field],
    implied: Implied,
    widest: Search<'a>,
    /// The counts of the blocks around this place, each with the first slot inside.
    outer: Vec<(&'a Count, Slot)>,
}

impl Implied {
    pub(super) fn of(nodes: &[Node], fields: &[Field]) -> Self {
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

    /// All that is known of these slots.
    pub(super) fn about(&self, slots: impl Iterator<Item = Slot>) -> Vec<&Expr> {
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

    fn needs_of_field(&self, slot: Slot) -> Vec<Expr> {
        let field = &self.fields[slot];
        let mut has_value = at_most(field.low.clone(), field.high.clone());
        if field.is_word() {
            has_value = has_value.with(Op::And, at_most(ZERO, field.high.clone()));
        }
        let Some(List { count, order }) = &field.list else {
            let mut needs = self.needs_of_totals(Expr::Number(1), field.totals.iter(), |_| {
                ([ZERO, Expr::Value(slot)], false)
            });
            if let Kind::OneOfIntegers(all) = &field.kind {
                let each = all
                    .iter()
                    .map(|&one| Expr::Value(slot).with(Op::Equal, Expr::Number(one)));
                needs.extend(each.reduce(|a, b| a.with(Op::Or, b)));
            }
            needs.push(has_value);
            return needs;
        };
        let first = count.row_number().unwrap_or(slot);
        let len = count.expr(self.fields).into_owned();
        let [low, high] = Side::BOTH.map(|side| self.outside(&Expr::Value(slot), side, first));
        let mut needs = self.needs_of_totals(len.clone(), field.totals.iter(), |term| match term {
            Term::Sum(_) => (
                [low.clone(), high.clone()],
                order.is_distinct && !field.is_word(),
            ),
            Term::Count(..) if field.is_word() => ([ZERO, high.clone()], false),
            Term::Count(..) => ([ZERO, Expr::Number(1)], false),
        });
        needs.push(at_most(ZERO, len.clone()));
        needs.extend(self.in_every_row(has_value, count));
        let choices = || self.choices(slot, first).with(Op::Max, ZERO);
        needs.extend(order.is_distinct.then(|| at_most(len, choices())));
        needs
    }

    /// `each` gives the least and the most that one of the `rows` adds, and whether no two add the same.
    fn needs_of_totals<'t>(
        &self,
        rows: Expr,
        totals: impl Iterator<Item = &'t Total>,
        each: impl Fn(&Term) -> ([Expr; 2], bool),
    ) -> Vec<Expr> {
        let mut needs = Vec::new();
        let mut letters: Vec<(Slot, u8, &Expr)> = Vec::new();
        for total in totals {
            let (ends, is_distinct) = each(&total.term);
            let [mut least, mut most] = ends.map(|end| rows.clone().with(Op::Mul, end));
            if is_distinct {
                let ranks = pairs(rows.clone().with(Op::Sub, Expr::Number(1)));
                (least, most) = (
                    least.with(Op::Add, ranks.clone()),
                    most.with(Op::Sub, ranks),
                );
            }
            if let Term::Count(slot, letter) = total.term
                && total.relation != Relation::AtMost
            {
                // The other letters that must be there take places too.
                letters.retain(|other| (other.0, other.1) != (slot, letter));
                for (_, _, taken) in letters.iter().filter(|other| other.0 == slot).take(8) {
                    most = most.with(Op::Sub, (*taken).clone());
                }
                letters.push((slot, letter, &total.bound));
            }
            // A formula past the largest number has no value, and a need with it would never hold.
            let is_small = |end: &Expr| {
                let (low, high) = self.widest.range(end);
                low.abs().max(high.abs()) < super::expr::LARGEST
            };
            if total.relation != Relation::AtLeast && is_small(&least) {
                needs.push(at_most(least, total.bound.clone()));
            }
            if total.relation != Relation::AtMost && is_small(&most) {
                needs.push(at_most(total.bound.clone(), most));
            }
        }
        needs
    }

    fn block(&mut self, block: &'a Block) {
        let fields = self.fields;
        let first = super::slots_of(block, fields).start;
        let rows = block.count.expr(fields).into_owned();
        self.require(at_most(ZERO, rows.clone()), block.line);
        let mut needs = self.needs_of_totals(rows.clone(), block.totals(), |term| {
            let ends = Side::BOTH.map(|side| self.outside(&term.end(side, fields), side, first));
            let is_distinct = matches!(*term, Term::Sum(Expr::Value(slot))
                if !fields[slot].is_word() && block.order(slot).is_distinct);
            (ends, is_distinct)
        });
        for rule in &block.rules {
            let rows = rows.clone();
            match rule {
                Rule::Distinct(slots) => {
                    let choices = slots.iter().map(|&slot| capped(self.choices(slot, first)));
                    let all = choices.reduce(|a, b| capped(a.with(Op::Mul, b)));
                    needs.extend(all.map(|all| at_most(rows, all.with(Op::Max, ZERO))));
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
        let after = high.with(Op::Add, Expr::Number(1));
        match &self.fields[slot].kind {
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
        }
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

/// No count of rows is larger, and a product of two such does not overflow.
fn capped(count: Expr) -> Expr {
    count.with(Op::Min, Expr::Number(1 << 60))
}

/// 1 + 2 + … + `last`.
fn pairs(last: Expr) -> Expr {
    let last = capped(last);
    let twice = last
        .clone()
        .with(Op::Add, Expr::Number(1))
        .with(Op::Mul, last);
    twice.with(Op::Div, Expr::Number(2))
}

pub(super) fn at_most(a: Expr, b: Expr) -> Expr {
    a.with(Op::AtMost, b)
}
