//! Bounds and conditions. A word stands for its length, and a condition is 1 or 0.

use super::model::Slot;

/// No value is larger, so the sum of a few never overflows.
pub(crate) const LARGEST: i128 = 10_i128.pow(37);

/// Inclusive.
pub(crate) type Bounds = (i128, i128);

/// One end of a range.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Low,
    High,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Low, Self::High];

    pub(crate) fn of<T>(self, (low, high): (T, T)) -> T {
        if self == Self::Low { low } else { high }
    }
}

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

impl Op {
    /// `None` if it divides by zero, or passes [`LARGEST`].
    pub(crate) fn apply(self, a: i128, b: i128) -> Option<i128> {
        let value = match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a.checked_mul(b)?,
            Self::Div => a.checked_div(b)?,
            Self::Rem => a.checked_rem(b)?,
            Self::Pow => a.checked_pow(b.try_into().ok()?)?,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::And => a & b,
            Self::Or => a | b,
        };
        (value.unsigned_abs() <= LARGEST as u128).then_some(value)
    }
}

impl Expr {
    pub(crate) fn with(self, op: Op, right: Self) -> Self {
        Self::Binary(op, Box::new([self, right]))
    }

    /// `None` if it divides by zero, or passes [`LARGEST`].
    pub(crate) fn value(&self, values: &[i128]) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Value(slot) => Some(values[*slot]),
            Self::Abs(inner) => Some(inner.value(values)?.abs()),
            Self::Binary(op, sides) => match (sides[0].value(values), sides[1].value(values)) {
                (Some(a), Some(b)) => op.apply(a, b),
                // A comparison with no value on one side is false.
                _ => self.is_condition().then_some(0),
            },
        }
    }

    pub(crate) fn holds(&self, values: &[i128]) -> bool {
        matches!(self.value(values), Some(1))
    }

    pub(crate) fn is_condition(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Self::Binary(Less | AtMost | Equal | Unequal | And | Or, _)
        )
    }

    pub(crate) fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.each_slot(Side::High, &mut |slot, _| slots.push(slot));
        slots
    }

    pub(crate) fn last_slot(&self) -> Option<Slot> {
        self.slots().into_iter().max()
    }

    /// Each name, with the end of its range that takes the whole toward `side`, if all are positive.
    pub(crate) fn each_slot(&self, side: Side, visit: &mut dyn FnMut(Slot, Side)) {
        match self {
            Self::Number(_) => {}
            Self::Value(slot) => visit(*slot, side),
            Self::Abs(inner) => inner.each_slot(side, visit),
            Self::Binary(op, sides) => {
                let is_turned = matches!(op, Op::Sub | Op::Div);
                sides[0].each_slot(side, visit);
                sides[1].each_slot(
                    if is_turned {
                        side.of((Side::High, Side::Low))
                    } else {
                        side
                    },
                    visit,
                );
            }
        }
    }

    pub(crate) fn replaced(&self, slot: Slot, by: &Self) -> Self {
        match self {
            Self::Value(own) if *own == slot => by.clone(),
            Self::Number(_) | Self::Value(_) => self.clone(),
            Self::Abs(inner) => Self::Abs(inner.replaced(slot, by).into()),
            Self::Binary(op, sides) => sides[0]
                .replaced(slot, by)
                .with(*op, sides[1].replaced(slot, by)),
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
