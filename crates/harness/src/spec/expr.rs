//! Bounds and conditions. A word stands for its length, and a condition is 1 or 0.

use super::Slot;

/// No value is larger, so the sum of a few never overflows.
pub(super) const LARGEST: i128 = 10_i128.pow(37);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Number(i128),
    Value(Slot),
    Abs(Box<Expr>),
    Binary(Op, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

impl Expr {
    pub(crate) fn with(self, op: Op, right: Self) -> Self {
        Self::Binary(op, Box::new([self, right]))
    }

    /// `None` if it divides by zero, or passes [`LARGEST`].
    pub(crate) fn value(&self, values: &[i128]) -> Option<i128> {
        let (op, [left, right]) = match self {
            Self::Number(number) => return Some(*number),
            Self::Value(slot) => return Some(values[*slot]),
            Self::Abs(inner) => return Some(inner.value(values)?.abs()),
            Self::Binary(op, sides) => (op, &**sides),
        };
        if self.is_condition() {
            return Some((self.distance(values) == 0).into());
        }
        let a = left.value(values)?;
        let b = right.value(values)?;
        let value = match op {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a.checked_mul(b)?,
            Op::Div => a.checked_div(b)?,
            Op::Rem => a.checked_rem(b)?,
            Op::Pow => a.checked_pow(b.try_into().ok()?)?,
            Op::Min => a.min(b),
            _ => a.max(b),
        };
        (-LARGEST..=LARGEST).contains(&value).then_some(value)
    }

    /// How far a condition is from holding. A search for values that meet it goes downhill on this.
    pub(super) fn distance(&self, values: &[i128]) -> i128 {
        let Self::Binary(op, sides) = self else {
            return 0;
        };
        let [left, right] = &**sides;
        let excess = || Some(left.value(values)? - right.value(values)?);
        let distance = match op {
            Op::And => Some(left.distance(values).saturating_add(right.distance(values))),
            Op::Or => Some(left.distance(values).min(right.distance(values))),
            Op::Less => excess().map(|excess| (excess + 1).max(0)),
            Op::AtMost => excess().map(|excess| excess.max(0)),
            Op::Equal => excess().map(i128::abs),
            _ => excess().map(|excess| (excess == 0).into()),
        };
        distance.unwrap_or(LARGEST)
    }

    pub(crate) fn is_condition(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Self::Binary(Less | AtMost | Equal | Unequal | And | Or, _)
        )
    }

    pub(crate) fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Value(slot) => vec![*slot],
            Self::Abs(inner) => inner.slots(),
            Self::Binary(_, sides) => sides.iter().flat_map(Self::slots).collect(),
        }
    }

    /// The `N` of `N`, `N - 1` or `N + 1`.
    pub(crate) fn base(&self) -> Option<Slot> {
        match self {
            Self::Value(slot) => Some(*slot),
            Self::Binary(Op::Add | Op::Sub, sides) if matches!(sides[1], Self::Number(_)) => {
                sides[0].base()
            }
            _ => None,
        }
    }
}
