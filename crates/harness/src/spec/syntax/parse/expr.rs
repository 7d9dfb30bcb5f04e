//! Bounds and conditions, by the precedence of their operators.

use super::{Parser, Result};
use crate::spec::expr::{Expr, Op};
use crate::spec::syntax::lexer::{self, Kind};

/// The operators of each precedence, loosest first.
const LEVELS: [&[(&str, Op)]; 5] = [
    &[("||", Op::Or)],
    &[("&&", Op::And)],
    &[
        ("<", Op::Less),
        ("<=", Op::AtMost),
        (">", Op::Less),
        (">=", Op::AtMost),
        ("==", Op::Equal),
        ("!=", Op::Unequal),
    ],
    &[("+", Op::Add), ("-", Op::Sub)],
    &[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)],
];
const COMPARISONS: usize = 2;
const SUMS: usize = 3;

impl Parser<'_> {
    pub(super) fn sum(&mut self) -> Result<Expr> {
        self.binary(SUMS)
    }

    pub(super) fn binary(&mut self, level: usize) -> Result<Expr> {
        let Some(operators) = LEVELS.get(level) else {
            return self.power();
        };
        let mut left = self.binary(level + 1)?;
        // The `b` of `a < b < c`.
        let mut middle: Option<Expr> = None;
        while let Some(&(sign, op)) = operators.iter().find(|(sign, _)| self.eat(sign)) {
            let at = self.at - 1;
            let right = self.binary(level + 1)?;
            if level < COMPARISONS && !(left.is_condition() && right.is_condition()) {
                return Err(self.error_at(
                    at,
                    format!("expected a comparison on each side of `{sign}`"),
                ));
            }
            let join = |a: Expr, b: Expr| {
                if sign.starts_with('>') {
                    b.with(op, a)
                } else {
                    a.with(op, b)
                }
            };
            left = match middle.take() {
                Some(middle) => left.with(Op::And, join(middle, right.clone())),
                None => self.folded(join(left, right.clone()))?,
            };
            middle = (level == COMPARISONS).then_some(right);
        }
        Ok(left)
    }

    fn power(&mut self) -> Result<Expr> {
        if self.eat("-") {
            let inner = self.deeper(Self::power)?;
            return self.folded(Expr::Number(0).with(Op::Sub, inner));
        }
        let base = self.atom()?;
        if !self.eat("^") {
            return Ok(base);
        }
        let exponent = self.deeper(Self::power)?;
        self.folded(base.with(Op::Pow, exponent))
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.at;
        match (self.peek(0).clone(), self.peek(1)) {
            (Kind::Number(number), _) => {
                self.at += 1;
                Ok(Expr::Number(number))
            }
            (Kind::Word("("), _) => {
                self.at += 1;
                let inner = self.deeper(|parser| parser.binary(0))?;
                self.expect(")").map(|()| inner)
            }
            (Kind::Word(function @ ("min" | "max" | "abs" | "len")), Kind::Word("(")) => {
                self.at += 2;
                let called = self.deeper(|parser| parser.call(function))?;
                self.expect(")").and_then(|()| self.folded(called))
            }
            _ => {
                let slot = self.slot()?;
                let name = &self.fields[slot].name;
                match self.fields[slot].is_word() {
                    false => Ok(Expr::Value(slot)),
                    true => Err(self.error_at(
                        start,
                        format!("`{name}` is a word; its length is `len({name})`"),
                    )),
                }
            }
        }
    }

    fn call(&mut self, function: &str) -> Result<Expr> {
        match function {
            "len" => match self.slot()? {
                slot if self.fields[slot].is_word() => Ok(Expr::Value(slot)),
                _ => Err(self.error_at(self.at - 1, "expected the name of a word")),
            },
            "abs" => Ok(Expr::Abs(self.sum()?.into())),
            _ => {
                let op = if function == "min" { Op::Min } else { Op::Max };
                let mut all = self.sum()?;
                while self.eat(",") {
                    all = all.with(op, self.sum()?);
                }
                Ok(all)
            }
        }
    }

    /// A constant is worked out once, here.
    pub(super) fn folded(&self, expr: Expr) -> Result<Expr> {
        if expr.is_condition() || !expr.slots().is_empty() {
            return Ok(expr);
        }
        let message = format!(
            "this divides by zero, has a negative power, or is too large: {}",
            lexer::TOO_LARGE
        );
        expr.value(&[])
            .map(Expr::Number)
            .ok_or_else(|| self.error_at(self.at - 1, message))
    }
}
