//! What a spec says without writing it. `repeat M {…} simple(U, V)` needs M to be at most
//! N(N-1)/2, so that becomes a condition on the line that has M. Then values are right when they
//! are chosen, and nothing is made in vain.

use super::expr::{Expr, LARGEST, Op};
use super::{Block, Field, Graph, LineNumber, Node, Rule, Term, Total};

/// The tables are by slot.
pub(super) struct Implied {
    /// The conditions whose last name this is, each with the line that it comes from.
    pub(super) conditions: Vec<Vec<(Expr, LineNumber)>>,
    /// A line whose need has no name in it, and is false.
    pub(super) impossible: Option<LineNumber>,
    /// It decides how much input there is.
    pub(super) is_count: Vec<bool>,
    /// It bounds a name on a later line, and so decides how many values that can have.
    pub(super) is_limit: Vec<bool>,
    /// Where it counts tests: how many of the largest there can be.
    pub(super) large_tests: Vec<Option<i128>>,
    /// Estimates, which take each bound to rise with the names in it.
    pub(super) least: Vec<i128>,
    pub(super) most: Vec<i128>,
}

impl Implied {
    pub(super) fn of(nodes: &[Node], fields: &[Field]) -> Self {
        let slots = fields.len();
        let mut implied = Self {
            conditions: vec![Vec::new(); slots],
            impossible: None,
            is_count: vec![false; slots],
            is_limit: vec![false; slots],
            large_tests: vec![None; slots],
            least: Vec::new(),
            most: Vec::new(),
        };
        for field in fields {
            for slot in field.high.slots() {
                implied.is_limit[slot] |= fields[slot].line != field.line;
            }
            implied
                .least
                .push(field.low.value(&implied.least).unwrap_or(-LARGEST));
            implied
                .most
                .push(field.high.value(&implied.most).unwrap_or(LARGEST));
        }
        implied.visit(nodes, fields, &mut Vec::new());
        // What bounds a count is one too.
        for (slot, field) in fields.iter().enumerate().rev() {
            implied.is_count[slot] |= field.is_word();
            if implied.is_count[slot] {
                implied.counts(&field.high);
            }
        }
        for block in super::blocks(nodes) {
            implied.note_tests(block, fields);
        }
        implied
    }

    fn counts(&mut self, expr: &Expr) {
        expr.slots()
            .into_iter()
            .for_each(|slot| self.is_count[slot] = true);
    }

    /// A block's rows are tests if they have counts of their own.
    fn note_tests(&mut self, block: &Block, fields: &[Field]) {
        let has_sum = block
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::Total(_)));
        let has_inner =
            block.nodes.len() > 1 && super::slots_of(block, fields).any(|slot| self.is_count[slot]);
        let fitting = block.rules.iter().filter_map(|rule| match rule {
            Rule::Total(Total {
                term: Term::Sum(term),
                bound: most,
                ..
            }) => {
                let each = term.value(&self.most)?.max(1);
                Some((most.value(&self.most)? + each - 1) / each)
            }
            _ => None,
        });
        let fitting = fitting.max().unwrap_or(LARGEST).max(1);
        if let Some(slot) = block
            .count
            .expr(fields)
            .base()
            .filter(|_| has_sum || has_inner)
        {
            self.large_tests[slot] = Some(fitting);
        }
    }

    fn visit<'a>(&mut self, nodes: &'a [Node], fields: &[Field], outer: &mut Vec<&'a Block>) {
        for node in nodes {
            match node {
                Node::Line(forms) => {
                    let slots = forms
                        .iter()
                        .flat_map(|form| &form.items)
                        .filter_map(|item| match item {
                            super::Item::Field(slot) => Some(*slot),
                            super::Item::Literal(_) => None,
                        });
                    let own = Vec::from_iter(slots);
                    for field in own.iter().map(|&slot| &fields[slot]) {
                        field
                            .list
                            .iter()
                            .for_each(|list| self.counts(&list.count.expr(fields)));
                        for need in needs_of_field(field, fields) {
                            // Where one form cannot be made, another can.
                            if forms.len() == 1
                                || need.slots().iter().any(|slot| own.contains(slot))
                            {
                                self.require(need, field.line, outer, fields);
                            }
                        }
                    }
                }
                Node::Block(block) => {
                    self.counts(&block.count.expr(fields));
                    self.require(
                        at_most(Expr::Number(0), block.count.expr(fields).into_owned()),
                        block.line,
                        outer,
                        fields,
                    );
                    for rule in &block.rules {
                        if let Rule::Graph(_, [_, v]) = rule {
                            self.counts(&fields[*v].high);
                        }
                        if let Some(need) = self.need_of_rule(rule, block, fields) {
                            self.require(need, block.rules_line, outer, fields);
                        }
                    }
                    outer.push(block);
                    self.visit(&block.nodes, fields, outer);
                    outer.pop();
                }
            }
        }
    }

    fn need_of_rule(&self, rule: &Rule, block: &Block, fields: &[Field]) -> Option<Expr> {
        let rows = block.count.expr(fields).into_owned();
        let need = match rule {
            Rule::Total(Total {
                term: Term::Sum(term),
                bound: most,
                ..
            }) => at_most(
                rows.with(Op::Mul, Expr::Number(term.value(&self.least)?)),
                most.clone(),
            ),
            Rule::Distinct(slots) => {
                let choices = slots.iter().map(|&slot| choices(&fields[slot]));
                at_most(
                    rows,
                    choices
                        .map(capped)
                        .reduce(|a, b| capped(a.with(Op::Mul, b)))?,
                )
            }
            Rule::Graph(graph, [u, v]) => {
                let others = fields[*v]
                    .high
                    .clone()
                    .with(Op::Sub, fields[*u].low.clone());
                match graph {
                    Graph::Tree => rows.with(Op::Equal, others),
                    Graph::Connected => at_most(others, rows),
                    Graph::Simple => {
                        let others = capped(others);
                        let pairs = others
                            .clone()
                            .with(Op::Add, Expr::Number(1))
                            .with(Op::Mul, others);
                        at_most(rows, pairs.with(Op::Div, Expr::Number(2)))
                    }
                }
            }
            _ => return None,
        };
        need.slots()
            .iter()
            .all(|&slot| slot < super::slots_of(block, fields).start)
            .then_some(need)
    }

    /// Outside a block, a need of its rows holds only if there are any.
    fn require(&mut self, mut need: Expr, line: LineNumber, outer: &[&Block], fields: &[Field]) {
        let last = |need: &Expr| need.slots().into_iter().max();
        if last(&need).is_none() && need.distance(&[]) == 0 {
            return;
        }
        for block in outer.iter().rev() {
            if last(&need).is_some_and(|slot| slot >= super::slots_of(block, fields).start) {
                break;
            }
            need =
                at_most(block.count.expr(fields).into_owned(), Expr::Number(0)).with(Op::Or, need);
        }
        match last(&need) {
            Some(slot) => self.conditions[slot].push((need, line)),
            None if need.distance(&[]) > 0 => self.impossible = self.impossible.or(Some(line)),
            None => {}
        }
    }
}

/// No count of rows is larger, and a product of two such does not overflow.
fn capped(count: Expr) -> Expr {
    count.with(Op::Min, Expr::Number(1 << 60))
}

fn at_most(a: Expr, b: Expr) -> Expr {
    a.with(Op::AtMost, b)
}

/// How many values it can have. Of long words there are more than any list needs.
fn choices(field: &Field) -> Expr {
    let after = field.high.clone().with(Op::Add, Expr::Number(1));
    match (if field.is_word() {
        field.letters().len()
    } else {
        1
    }) as i128
    {
        1 => after.with(Op::Sub, field.low.clone()),
        letters => {
            let cap = Expr::Number(100 / i128::from(letters.ilog2() + 1));
            let shorter = |len: Expr, cap: Expr| {
                Expr::Number(letters).with(
                    Op::Pow,
                    len.with(Op::Min, cap).with(Op::Max, Expr::Number(0)),
                )
            };
            let too_short = shorter(field.low.clone(), cap.clone());
            let all = shorter(after, cap.with(Op::Add, Expr::Number(1)));
            all.with(Op::Sub, too_short)
                .with(Op::Div, Expr::Number(letters - 1))
        }
    }
}

fn needs_of_field(field: &Field, fields: &[Field]) -> Vec<Expr> {
    let mut has_value = at_most(field.low.clone(), field.high.clone());
    if field.is_word() {
        has_value = has_value.with(Op::And, at_most(Expr::Number(0), field.high.clone()));
    }
    let Some(list) = &field.list else {
        return vec![has_value];
    };
    let mut needs = vec![
        at_most(Expr::Number(0), list.count.expr(fields).into_owned()),
        at_most(list.count.expr(fields).into_owned(), Expr::Number(0)).with(Op::Or, has_value),
    ];
    let enough = list.order.is_distinct.then(|| choices(field));
    needs.extend(enough.map(|choices| {
        at_most(
            list.count.expr(fields).into_owned(),
            choices.with(Op::Max, Expr::Number(0)),
        )
    }));
    needs
}
