//! A plan as the values of a spec. A row number that nothing uses is left out, so the slots change.

use super::format::{Entry, VariableKind};
use super::formula::plus;
use super::plan::{Facts, Plan};
use crate::spec::model::*;

struct Builder<'a> {
    plan: &'a Plan<'a>,
    /// The spec's slot, by the plan's.
    slots: Vec<Slot>,
    line: LineNumber,
    fields: Vec<Field>,
    gaps: Vec<String>,
}

impl Plan<'_> {
    /// The spec's nodes and fields, and what they leave out. No variable may be incomplete.
    pub(super) fn build(&self) -> (Vec<Node>, Vec<Field>, Vec<String>) {
        let mut builder = Builder {
            plan: self,
            slots: vec![0; self.facts.len()],
            line: 0,
            fields: Vec::new(),
            gaps: Vec::new(),
        };
        let nodes = builder.nodes(&self.format.entries);
        (nodes, builder.fields, builder.gaps)
    }

    /// Whether a bound, a `where` or a sum has its value.
    fn is_used(&self, slot: Slot) -> bool {
        let has = |expr: &Expr| expr.slots().contains(&slot);
        let is_in = |rule: &Rule| match rule {
            Rule::Total(total) => {
                has(&total.bound) || matches!(&total.term, Term::Sum(term) if has(term))
            }
            _ => false,
        };
        self.facts.iter().any(|facts| {
            let all = [&facts.lows, &facts.highs, &facts.conditions];
            all.into_iter().flatten().any(has) || facts.rules.iter().any(is_in)
        })
    }
}

impl Builder<'_> {
    fn nodes(&mut self, entries: &[Entry]) -> Vec<Node> {
        let node = |entry: &Entry| match entry {
            Entry::Line(forms) => Node::Line(forms.iter().map(|items| self.form(items)).collect()),
            Entry::Block(_, row, body) => {
                self.line += 1;
                let (line, count, nodes) = (self.line, self.count(*row), self.nodes(body));
                self.line += 1;
                let (rules, rules_line) = (self.rules(*row), self.line);
                Node::Block(Block {
                    line,
                    count,
                    nodes,
                    rules,
                    rules_line,
                })
            }
        };
        entries.iter().map(node).collect()
    }

    fn form(&mut self, items: &[Item]) -> Form {
        self.line += 1;
        let mut conditions = Vec::new();
        let items = Vec::from_iter(items.iter().map(|item| match *item {
            Item::Field(slot) => {
                conditions.extend(&self.plan.facts[slot].conditions);
                Item::Field(self.field(slot))
            }
            _ => item.clone(),
        }));
        let conditions = conditions.into_iter().map(|each| self.expr(each));
        let condition = conditions.reduce(|a, b| a.with(Op::And, b));
        Form {
            line: self.line,
            items,
            condition,
        }
    }

    fn define(&mut self, slot: Slot, field: Field) -> Slot {
        self.slots[slot] = self.fields.len();
        self.fields.push(field);
        self.slots[slot]
    }

    fn count(&mut self, row: Slot) -> Count {
        let (variables, line) = (&self.plan.format.variables, self.line);
        let unwritten =
            |name: &str, [low, high]: [Expr; 2]| Field::new(name, line, Kind::Unwritten, low, high);
        let VariableKind::Row(first, last) = &variables[row].kind else {
            let range = self.range(row);
            return Count::Unstated(self.define(row, unwritten("", range)));
        };
        if !self.plan.is_used(row) {
            return Count::Stated(plus(self.expr(last), 1 - first));
        }
        // It is `i`, unless that is the name of a variable or of an outer row number.
        let mut name = String::from("i");
        let outer = variables[row]
            .rows
            .iter()
            .filter(|&&outer| outer < row && self.plan.is_used(outer));
        let outer = Vec::from_iter(outer.map(|&outer| &self.fields[self.slots[outer]].name));
        while variables.iter().any(|other| other.name == name) || outer.contains(&&name) {
            name.push('i');
        }
        let range = [Expr::Number(*first), self.expr(last)];
        Count::Numbered(self.define(row, unwritten(&name, range)))
    }

    fn field(&mut self, slot: Slot) -> Slot {
        let (variable, facts) = (&self.plan.format.variables[slot], &self.plan.facts[slot]);
        let count = (variable.kind == VariableKind::List).then(|| self.count(slot - 1));
        let mut field = self.value(slot, &variable.name, facts);
        self.slots[slot] = self.fields.len();
        let mut order = Order::default();
        for rule in self.rules(slot) {
            match rule {
                Rule::Total(total) => field.totals.push(total),
                Rule::Sorted(_) => order.is_sorted = true,
                _ => order.is_distinct = true,
            }
        }
        let letters = self.joined(&field, slot);
        match (count, letters) {
            (Some(Count::Stated(len)), Some(letters)) if order == Order::default() => {
                (field.kind, field.low, field.high) = (Kind::Word(letters), len.clone(), len);
            }
            (count, _) => field.list = count.map(|count| List { count, order }),
        }
        self.define(slot, field)
    }

    /// The letters of the word that a list of such items is, if it is one.
    fn joined(&self, item: &Field, slot: Slot) -> Option<Vec<u8>> {
        use Expr::Number;
        match (&item.kind, &item.low, &item.high) {
            _ if !self.plan.facts[slot].is_joined => None,
            (Kind::Word(letters), Number(1), Number(1)) => Some(letters.clone()),
            (Kind::Integer, &Number(low @ 0..=9), &Number(high @ 0..=9)) => {
                let digits = Vec::from_iter((low..=high).map(|digit| b'0' + digit as u8));
                (low <= high && !self.plan.is_used(slot)).then_some(digits)
            }
            _ => None,
        }
    }

    fn value(&mut self, slot: Slot, name: &str, facts: &Facts) -> Field {
        if !facts.choices.is_empty() {
            let field = Field::one_of(name, self.line, facts.choices.clone());
            let ends = [&field.low, &field.high].map(|end| (!facts.is_word).then(|| end.clone()));
            if [Side::Low, Side::High].map(|side| self.tightest(facts, side)) != ends
                || !facts.letters.is_empty()
            {
                self.gaps
                    .push(format!("{name} has bounds besides these values"));
            }
            return field;
        }
        let [low, high] = self.range(slot);
        let letters = Vec::from_iter(facts.letters.iter().copied());
        let kind = facts.is_word.then_some(Kind::Word(letters));
        Field::new(name, self.line, kind.unwrap_or(Kind::Integer), low, high)
    }

    fn range(&self, slot: Slot) -> [Expr; 2] {
        Side::BOTH.map(|side| {
            self.tightest(&self.plan.facts[slot], side)
                .unwrap_or(Expr::Number(0))
        })
    }

    fn tightest(&self, facts: &Facts, side: Side) -> Option<Expr> {
        let (bounds, op) = match side {
            Side::Low => (&facts.lows, Op::Max),
            Side::High => (&facts.highs, Op::Min),
        };
        let join = |a: Expr, b| a.with(op, b);
        let bounds = bounds.iter().map(|bound| self.expr(bound));
        let (numbers, formulas): (Vec<_>, _) = bounds.partition(|bound| bound.slots().is_empty());
        let best = numbers.into_iter().reduce(join);
        let best = best.and_then(|best| best.value(&[]).map(Expr::Number));
        best.into_iter().chain(formulas).reduce(join)
    }

    fn rules(&self, owner: Slot) -> Vec<Rule> {
        let mut rules = self.plan.facts[owner].rules.clone();
        let renumber = |slot: &mut Slot| *slot = self.slots[*slot];
        for rule in &mut rules {
            match rule {
                Rule::Distinct(slots) => slots.iter_mut().for_each(renumber),
                Rule::Sorted(slot) => renumber(slot),
                Rule::Graph(_, ends) => ends.iter_mut().for_each(renumber),
                Rule::Total(Total { term, bound, .. }) => {
                    *bound = self.expr(bound);
                    match term {
                        Term::Sum(term) => *term = self.expr(term),
                        Term::Count(slot, _) => renumber(slot),
                    }
                }
            }
        }
        rules
    }

    fn expr(&self, expr: &Expr) -> Expr {
        match expr {
            Expr::Number(_) => expr.clone(),
            Expr::Value(slot) => Expr::Value(self.slots[*slot]),
            Expr::Abs(inner) => Expr::Abs(self.expr(inner).into()),
            Expr::Binary(op, sides) => self.expr(&sides[0]).with(*op, self.expr(&sides[1])),
        }
    }
}
