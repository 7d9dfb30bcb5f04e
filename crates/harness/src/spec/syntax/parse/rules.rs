//! The rules that follow a list, a word or a block.

use super::{Parser, Result, unescaped};
use crate::spec::model::{Graph, Relation, Rule, Slot, Term, Total};
use crate::spec::syntax::lexer::Kind;

impl Parser<'_> {
    pub(super) fn rules_of_field(&mut self, slot: Slot) -> Result<()> {
        loop {
            // No item starts like a rule, so a comma may come before one.
            self.at += usize::from(*self.peek(0) == Kind::Word(",") && self.is_total(1));
            if self.is_total(0) {
                let total = self.total()?;
                self.fields[slot].totals.push(total);
                continue;
            }
            match (self.peek(0).clone(), &mut self.fields[slot].list) {
                (Kind::Word("distinct"), Some(list)) => list.order.is_distinct = true,
                (Kind::Word("sorted"), Some(list)) => list.order.is_sorted = true,
                _ => return Ok(()),
            }
            self.at += 1;
        }
    }

    pub(super) fn rule(&mut self) -> Result<Option<Rule>> {
        let start = self.at;
        let word = match *self.peek(0) {
            Kind::Word("sum" | "count") => return Ok(Some(Rule::Total(self.total()?))),
            Kind::Word(word @ ("distinct" | "sorted" | "tree" | "simple" | "connected")) => word,
            _ => return Ok(None),
        };
        self.at += 1;
        self.expect("(")?;
        let mut slots = vec![self.slot()?];
        while self.eat(",") {
            slots.push(self.slot()?);
        }
        self.expect(")")?;
        Ok(Some(match (word, &slots[..]) {
            ("distinct", _) => Rule::Distinct(slots),
            ("sorted", &[slot]) => Rule::Sorted(slot),
            ("sorted", _) => return Err(self.error_at(start, "`sorted` takes one name")),
            ("tree", &[u, v]) => Rule::Graph(Graph::Tree, [u, v]),
            ("simple", &[u, v]) => Rule::Graph(Graph::Simple, [u, v]),
            (_, &[u, v]) => Rule::Graph(Graph::Connected, [u, v]),
            _ => return Err(self.error_at(start, format!("`{word}` takes two integers"))),
        }))
    }

    fn is_total(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), Kind::Word("sum" | "count"))
            && *self.peek(ahead + 1) == Kind::Word("(")
    }

    fn total(&mut self) -> Result<Total> {
        let is_sum = *self.peek(0) == Kind::Word("sum");
        self.at += 1;
        self.expect("(")?;
        let term = if is_sum {
            Term::Sum(self.sum()?)
        } else {
            let slot = self.slot()?;
            self.expect(",")?;
            let letters = match self.peek(0) {
                Kind::Text(text) => unescaped(text),
                _ => Vec::new(),
            };
            let [(letter @ '!'..='~', _)] = letters[..] else {
                return Err(self.expected(
                    "one letter, such as \"#\"; to count anything else, use a generator",
                ));
            };
            self.at += 1;
            Term::Count(slot, letter as u8)
        };
        self.expect(")")?;
        let relation = match self.peek(0) {
            Kind::Word("<=") => Relation::AtMost,
            Kind::Word("==") => Relation::Exactly,
            Kind::Word(">=") => Relation::AtLeast,
            _ => return Err(self.expected("`<=`, `==` or `>=`")),
        };
        self.at += 1;
        Ok(Total {
            term,
            relation,
            bound: self.sum()?,
        })
    }
}
