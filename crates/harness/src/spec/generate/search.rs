//! Finds values that meet conditions, by narrowing the range of each name.
//!
//! A range goes up through a formula, and what the condition allows goes back down:
//!
//! ```text
//! X + Y == 10     X: 1..=100, Y: 3..=100     so X: 1..=7, Y: 3..=9
//! X = 4                                      so Y = 6
//! ```
//!
//! Narrowing never loses a solution, but may keep values that are none. So [`Search::solve`] tries
//! a value, and where that leads nowhere it tries the parts of the range that are left.

use std::cell::Cell;

use crate::spec::expr::{Bounds, Expr, LARGEST, Op};
use crate::spec::model::Slot;

pub(super) const ANY: Bounds = (-LARGEST, LARGEST);
/// `X < Y && Y < X` would lose only one value in each pass.
const MAX_PASSES: usize = 12;

pub(super) struct Search<'a> {
    pub(super) conditions: Vec<&'a Expr>,
    /// By slot.
    pub(super) ranges: Vec<Bounds>,
    /// The work so far. A million steps take about 10 ms.
    pub(super) steps: Cell<usize>,
    has_changed: bool,
}

impl<'a> Search<'a> {
    pub(super) fn new(conditions: Vec<&'a Expr>, ranges: Vec<Bounds>) -> Self {
        Self {
            conditions,
            ranges,
            steps: Cell::new(0),
            has_changed: false,
        }
    }

    /// False if there is no solution.
    pub(super) fn narrow(&mut self) -> bool {
        self.steps.set(self.steps.get() + 8 + self.ranges.len());
        for _ in 0..MAX_PASSES {
            self.has_changed = false;
            if !(0..self.conditions.len()).all(|at| self.require(self.conditions[at])) {
                return false;
            }
            if !self.has_changed {
                break;
            }
            self.conditions.reverse();
        }
        true
    }

    /// Keeps each name within its bounds, or changes nothing if that leaves no solution.
    pub(super) fn restrict(&mut self, all: impl IntoIterator<Item = (Slot, Bounds)>) -> bool {
        let before = self.ranges.clone();
        let mut all = all.into_iter();
        let is_possible = all.all(|(slot, to)| self.keep(&Expr::Value(slot), to)) && self.narrow();
        if !is_possible {
            self.ranges = before;
        }
        is_possible
    }

    /// The range that these values would leave to `slot`.
    pub(super) fn given(
        &mut self,
        values: impl IntoIterator<Item = (Slot, i128)>,
        slot: Slot,
    ) -> Option<Bounds> {
        let before = self.ranges.clone();
        let is_possible = self.restrict(
            values
                .into_iter()
                .map(|(slot, value)| (slot, (value, value))),
        );
        is_possible.then_some(std::mem::replace(&mut self.ranges, before)[slot])
    }

    /// Narrows each of `slots` to one value, in turn. `wish` is asked once for each, with the range
    /// that is left, and the value is that or one near it.
    pub(super) fn solve(
        &mut self,
        slots: &[Slot],
        max_steps: usize,
        mut wish: impl FnMut(Slot, Bounds) -> i128,
    ) -> bool {
        let mut wishes = vec![None; slots.len()];
        let mut untried = Vec::new();
        while self.steps.get() < max_steps {
            if !self.narrow() {
                let Some(ranges) = untried.pop() else { break };
                self.ranges = ranges;
                continue;
            }
            let is_open = |&slot: &Slot| self.ranges[slot].0 < self.ranges[slot].1;
            let Some(at) = slots.iter().position(is_open) else {
                return true;
            };
            let (slot, (low, high)) = (slots[at], self.ranges[slots[at]]);
            let wished = *wishes[at].get_or_insert_with(|| wish(slot, (low, high)));
            let (value, middle) = (wished.clamp(low, high), low + (high - low) / 2);
            let far_then_near = match value {
                _ if value == low => [(middle + 1, high), (low + 1, middle)],
                _ if value == high => [(low, middle), (middle + 1, high - 1)],
                _ => [(value + 1, high), (low, value - 1)],
            };
            for part in far_then_near.into_iter().filter(|part| part.0 <= part.1) {
                self.ranges[slot] = part;
                untried.push(self.ranges.clone());
            }
            self.ranges[slot] = (value, value);
        }
        false
    }

    /// Bounds on what a formula can be.
    pub(super) fn range(&self, expr: &Expr) -> Bounds {
        self.steps.set(self.steps.get() + 1);
        let (op, a, b) = match expr {
            Expr::Number(number) => return (*number, *number),
            Expr::Value(slot) => return self.ranges[*slot],
            Expr::Abs(inner) => return sizes(self.range(inner)),
            Expr::Binary(op, sides) => (*op, self.range(&sides[0]), self.range(&sides[1])),
        };
        let corners = |join: &dyn Fn(i128, i128) -> i128| {
            let [p, q, r, s] = [
                join(a.0, b.0),
                join(a.0, b.1),
                join(a.1, b.0),
                join(a.1, b.1),
            ];
            (p.min(q).min(r.min(s)), p.max(q).max(r.max(s)))
        };
        let (low, high) = match op {
            Op::Add => (a.0 + b.0, a.1 + b.1),
            Op::Sub => (a.0 - b.1, a.1 - b.0),
            Op::Mul | Op::Pow if is_square(expr) => {
                let (least, most) = sizes(a);
                (least.saturating_mul(least), most.saturating_mul(most))
            }
            Op::Mul => corners(&i128::saturating_mul),
            Op::Min | Op::Max => corners(&|a, b| op.apply(a, b).unwrap_or(0)),
            Op::Div if b.0 > 0 || b.1 < 0 => corners(&|a, b| a / b),
            Op::Pow if a.0 > 0 => corners(&|a, b| a.saturating_pow(b.clamp(0, 128) as u32)),
            _ if expr.is_condition() => (0, 1),
            _ if a.0 == a.1 && b.0 == b.1 => op.apply(a.0, b.0).map_or(ANY, |value| (value, value)),
            Op::Rem => {
                let most = (b.1.max(-b.0) - 1).max(0);
                (a.0.clamp(-most, 0), a.1.clamp(0, most))
            }
            _ => ANY,
        };
        (low.clamp(ANY.0, ANY.1), high.clamp(ANY.0, ANY.1))
    }

    /// A lower bound that knows `R - L` is never negative where a condition has `L <= R`.
    pub(super) fn least(&self, expr: &Expr) -> i128 {
        let tighter = match expr {
            Expr::Binary(Op::Add, sides) => Some(self.least(&sides[0]) + self.least(&sides[1])),
            Expr::Binary(Op::Sub, sides) => self
                .conditions
                .iter()
                .filter_map(|condition| gap(condition, sides))
                .max(),
            _ => None,
        };
        self.range(expr).0.max(tighter.unwrap_or(ANY.0))
    }

    fn may_hold(&self, condition: &Expr) -> bool {
        let Expr::Binary(op, sides) = condition else {
            return true;
        };
        let (a, b) = match op {
            Op::And => return sides.iter().all(|side| self.may_hold(side)),
            Op::Or => return sides.iter().any(|side| self.may_hold(side)),
            _ => (self.range(&sides[0]), self.range(&sides[1])),
        };
        match op {
            Op::Less => a.0 < b.1,
            Op::AtMost => a.0 <= b.1,
            Op::Equal => a.0 <= b.1 && b.0 <= a.1,
            _ => a != b || a.0 < a.1,
        }
    }

    fn require(&mut self, condition: &Expr) -> bool {
        let Expr::Binary(op, sides) = condition else {
            return true;
        };
        let [left, right] = &**sides;
        match op {
            Op::And => self.require(left) && self.require(right),
            Op::Or if !self.may_hold(left) => self.require(right),
            Op::Or => self.may_hold(right) || self.require(left),
            Op::Unequal => self.may_hold(condition),
            Op::Equal => self.keep(left, self.range(right)) && self.keep(right, self.range(left)),
            _ => {
                let (a, b, gap) = (
                    self.range(left),
                    self.range(right),
                    i128::from(*op == Op::Less),
                );
                (a.1 + gap <= b.1 || self.keep(left, (a.0, b.1 - gap)))
                    && (a.0 + gap <= b.0 || self.keep(right, (a.0 + gap, b.1)))
            }
        }
    }

    /// Narrows the names in a formula to what leaves it within bounds. False if nothing does.
    fn keep(&mut self, expr: &Expr, to: Bounds) -> bool {
        let now = self.range(expr);
        let (low, high) = (now.0.max(to.0), now.1.min(to.1));
        if low > high || (low, high) == now {
            return low <= high;
        }
        let (op, [left, right]) = match expr {
            Expr::Number(_) => return true,
            Expr::Value(slot) => {
                (self.ranges[*slot], self.has_changed) = ((low, high), true);
                return true;
            }
            Expr::Abs(inner) => return self.keep(inner, (-high, high)),
            Expr::Binary(op, sides) => (op, &**sides),
        };
        let (a, b) = (self.range(left), self.range(right));
        let (to_left, to_right) = match op {
            Op::Add => ((low - b.1, high - b.0), (low - a.1, high - a.0)),
            Op::Sub => ((low + b.0, high + b.1), (a.0 - high, a.1 - low)),
            Op::Mul | Op::Pow if is_square(expr) => (
                if a.0 >= 0 {
                    (low.isqrt(), high.isqrt())
                } else {
                    (-high.isqrt(), high.isqrt())
                },
                ANY,
            ),
            Op::Mul => (quotient((low, high), b), quotient((low, high), a)),
            Op::Div if a.0 >= 0 && b.0 > 0 => (
                (low.saturating_mul(b.0), (high + 1).saturating_mul(b.1) - 1),
                ANY,
            ),
            Op::Rem if low == high && b.0 == b.1 && b.0 > 0 => {
                let (up, down) = ((low - a.0).rem_euclid(b.0), (a.1 - low).rem_euclid(b.0));
                ((a.0 + up, a.1 - down), ANY)
            }
            Op::Min => [b, a]
                .map(|other| (low, if other.0 > high { high } else { ANY.1 }))
                .into(),
            Op::Max => [b, a]
                .map(|other| (if other.1 < low { low } else { ANY.0 }, high))
                .into(),
            _ => return true,
        };
        self.keep(left, to_left) && self.keep(right, to_right)
    }
}

/// The least `high - low` that a condition allows, if it compares the two.
fn gap(condition: &Expr, pair @ [high, low]: &[Expr; 2]) -> Option<i128> {
    match condition {
        Expr::Binary(Op::And, sides) => sides.iter().filter_map(|side| gap(side, pair)).max(),
        Expr::Binary(op @ (Op::AtMost | Op::Less), sides) => {
            let offset = |side: &Expr, own: &Expr| {
                let slot = own.base().filter(|&slot| side.base() == Some(slot))?;
                side.clone()
                    .with(Op::Sub, own.clone())
                    .replaced(slot, &Expr::Number(0))
                    .value(&[])
            };
            Some(offset(&sides[0], low)? - offset(&sides[1], high)? + i128::from(*op == Op::Less))
        }
        _ => None,
    }
}

fn is_square(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(Op::Mul, sides) if sides[0] == sides[1])
        || matches!(expr, Expr::Binary(Op::Pow, sides) if sides[1] == Expr::Number(2))
}

/// Bounds on the absolute value.
fn sizes((low, high): Bounds) -> Bounds {
    (low.max(-high).max(0), high.max(-low))
}

/// Bounds on one factor, from those on the product and on the other factor.
fn quotient((low, high): Bounds, (least, most): Bounds) -> Bounds {
    match least + i128::from(least == 0 && most > 0 && low > 0) {
        least @ 1.. => (
            -(-low).div_euclid(if low > 0 { most } else { least }),
            high.div_euclid(if high > 0 { least } else { most }),
        ),
        _ if most < 0 => quotient((-high, -low), (-most, -least)),
        _ => ANY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::tests::fuzz_rounds;

    #[test]
    fn narrowing_never_loses_a_solution() {
        fn formula(rng: &mut fastrand::Rng, depth: u32) -> Expr {
            use Op::*;
            match rng.u32(..2 + 4 * depth) {
                0 => Expr::Number(rng.i128(-3..=4)),
                1 => Expr::Value(rng.usize(..2)),
                2 => Expr::Abs(formula(rng, depth - 1).into()),
                _ => {
                    let op = rng
                        .choice([Add, Sub, Mul, Div, Rem, Pow, Min, Max])
                        .unwrap();
                    formula(rng, depth - 1).with(op, formula(rng, depth - 1))
                }
            }
        }
        for seed in 0..20 * fuzz_rounds() {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let op = rng
                .choice([Op::Less, Op::AtMost, Op::Equal, Op::Unequal])
                .unwrap();
            let condition = formula(rng, 2).with(op, formula(rng, 1));
            let values = [rng.i128(-9..=9), rng.i128(-9..=9)];
            let ranges = values.map(|value| (value - rng.i128(0..9), value + rng.i128(0..9)));
            let mut search = Search::new(vec![&condition], ranges.into());
            let is_kept = search.narrow() && search.given((0..).zip(values), 0).is_some();
            assert!(
                is_kept || !condition.holds(&values),
                "{condition:?} {values:?} {ranges:?}"
            );
        }
    }
}
