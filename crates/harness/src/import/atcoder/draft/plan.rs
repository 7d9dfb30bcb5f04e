//! A spec in the making: what the constraints have said so far of each of a format's variables.

use std::collections::BTreeSet;

use super::format::{Format, VariableKind};
use super::formula;
use super::story::Story;
use super::token::Token;
use crate::spec::model::{Expr, Op, Relation, Rule, Side, Slot, Term};

#[derive(Clone)]
pub(super) struct Plan<'a> {
    pub(super) format: &'a Format,
    pub(super) story: &'a Story,
    /// By slot.
    pub(super) facts: Vec<Facts>,
}

#[derive(Clone, Default)]
pub(super) struct Facts {
    pub(super) is_word: bool,
    /// It is a list whose items have no spaces between them. Only the samples tell.
    pub(super) is_joined: bool,
    /// Bounds on an integer, or on a word's length.
    pub(super) lows: Vec<Expr>,
    pub(super) highs: Vec<Expr>,
    pub(super) letters: BTreeSet<u8>,
    /// If there are any, it is one of them.
    pub(super) choices: Vec<String>,
    /// For the `where` of its line.
    pub(super) conditions: Vec<Expr>,
    /// Across a list's items or a word's letters. A block's are with its row number.
    pub(super) rules: Vec<Rule>,
}

pub(super) fn push_new<T: PartialEq>(all: &mut Vec<T>, one: T) {
    all.extend((!all.contains(&one)).then_some(one));
}

impl Facts {
    pub(super) fn bounds(&mut self, side: Side) -> &mut Vec<Expr> {
        match side {
            Side::Low => &mut self.lows,
            Side::High => &mut self.highs,
        }
    }
}

impl Plan<'_> {
    /// The plan changes only if the step succeeds.
    pub(super) fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let mut tried = self.clone();
        step(&mut tried).map(|()| *self = tried).is_some()
    }

    /// The term as it is meant at the variable `at`, if all its names come before `end`.
    pub(super) fn formula(&self, term: &[Token], at: Slot, end: Slot) -> Option<Expr> {
        let (place, is_word) = (&self.format.variables[at], |slot: Slot| {
            self.facts[slot].is_word
        });
        self.format.formula(term, place, end, &is_word)
    }

    /// The integer bound that a formula is, where `gap` strict comparisons lie between.
    pub(super) fn bound(&self, formula: &Expr, side: Side, gap: i128) -> Option<Expr> {
        let (rounding, gap) = match (side, gap) {
            (_, 0) => (side, 0),
            (Side::Low, _) => (Side::High, gap),
            (Side::High, _) => (Side::Low, -gap),
        };
        let least = |expr: &Expr| estimate(expr, &self.estimates(Side::Low));
        formula::rounded(formula, rounding, &least).map(|bound| formula::plus(bound, gap))
    }

    /// Each variable's least or greatest value, if every bound rises with the names in it.
    pub(super) fn estimates(&self, side: Side) -> Vec<Option<i128>> {
        let mut all = Vec::new();
        for (variable, facts) in self.format.variables.iter().zip(&self.facts) {
            let of = |bound| estimate(bound, &all);
            all.push(match (&variable.kind, side) {
                (VariableKind::Row(first, _), Side::Low) => Some(*first),
                (VariableKind::Row(_, last), Side::High) => of(last),
                (_, Side::Low) => facts.lows.iter().filter_map(of).max(),
                (_, Side::High) => facts.highs.iter().filter_map(of).min(),
            });
        }
        all
    }

    /// Each pair of which the first is known to be at most the second.
    fn inequalities(&self) -> Vec<[Expr; 2]> {
        let mut all = Vec::new();
        for (slot, facts) in self.facts.iter().enumerate() {
            let own = || Expr::Value(slot);
            all.extend(facts.lows.iter().map(|low| [low.clone(), own()]));
            all.extend(facts.highs.iter().map(|high| [own(), high.clone()]));
            for condition in &facts.conditions {
                if let Expr::Binary(Op::AtMost | Op::Less | Op::Equal, sides) = condition {
                    all.push((**sides).clone());
                }
            }
            for rule in &facts.rules {
                if let Rule::Total(total) = rule
                    && let Term::Sum(term) = &total.term
                    && total.relation != Relation::AtLeast
                {
                    all.push([term.clone(), total.bound.clone()]);
                    let is_list = self.format.variables[slot].kind == VariableKind::List;
                    let count = self.format.count(slot - usize::from(is_list));
                    if let Some(count) = count.filter(|_| total.relation == Relation::Exactly) {
                        let sum = term.clone().with(Op::Mul, count);
                        all.extend([
                            [sum.clone(), total.bound.clone()],
                            [total.bound.clone(), sum],
                        ]);
                    }
                }
            }
        }
        all
    }

    /// Gives a variable a bound that it lacks. If `A + B ≤ 9` is known, then A is at most 9.
    pub(super) fn infer_bounds(&mut self) {
        let known = self.inequalities();
        for slot in 0..self.facts.len() {
            let [least, most] = [Side::Low, Side::High].map(|side| self.estimates(side));
            let (mut low, mut high) = (None, None);
            for [a, b] in &known {
                let rises =
                    a.slots().contains(&slot) && !formula::uses(a, &[Op::Sub, Op::Rem, Op::Min]);
                low = low.or(estimate(a, &least).filter(|_| *b == Expr::Value(slot)));
                high = high.or(estimate(b, &most).filter(|_| rises));
            }
            let facts = &mut self.facts[slot];
            let low = low.or((facts.is_word && high.is_some()).then_some(1));
            for (side, inferred) in [(Side::Low, low), (Side::High, high)] {
                let bounds = facts.bounds(side);
                bounds.extend(inferred.filter(|_| bounds.is_empty()).map(Expr::Number));
            }
        }
    }
}

fn estimate(expr: &Expr, values: &[Option<i128>]) -> Option<i128> {
    let is_known = expr.slots().iter().all(|&slot| values[slot].is_some());
    let values = Vec::from_iter(values.iter().map(|value| value.unwrap_or(0)));
    is_known.then(|| expr.value(&values))?
}
