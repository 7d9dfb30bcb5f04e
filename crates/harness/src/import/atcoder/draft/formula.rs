//! A term's tokens as the spec's `Expr`. A division in it is exact until it is [`rounded`].

use super::need;
use super::token::{MAX_DIGITS, Token};
use crate::spec::model::{Expr, Op, Side};

/// No real term comes near these, and a spec has limits of its own.
const MAX_TOKENS: usize = 60;
const MAX_DEPTH: usize = 8;

/// What is asked of a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Value,
    Length,
}

/// What a name stands for.
type Names<'a> = &'a dyn Fn(&Token, Measure) -> Option<Expr>;

struct Parser<'a> {
    rest: &'a [Token],
    depth: usize,
    name: Names<'a>,
}

pub(super) fn parse(rest: &[Token], name: Names) -> Option<Expr> {
    need(rest.len() <= MAX_TOKENS)?;
    let depth = 0;
    let mut parser = Parser { rest, depth, name };
    parser.sum().filter(|_| parser.rest.is_empty())
}

impl Parser<'_> {
    fn eat(&mut self, signs: &str) -> Option<char> {
        let [Token::Sign(sign), rest @ ..] = self.rest else {
            return None;
        };
        need(signs.contains(*sign))?;
        self.rest = rest;
        Some(*sign)
    }

    fn sum(&mut self) -> Option<Expr> {
        let mut sum = self.product()?;
        while let Some(sign) = self.eat("+-") {
            let op = if sign == '+' { Op::Add } else { Op::Sub };
            sum = joined(sum, op, self.product()?)?;
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Expr> {
        let mut product = self.power()?;
        let mut op = Op::Mul;
        loop {
            op = match (self.eat("*/%"), self.rest.first()) {
                (Some('*'), _) => Op::Mul,
                (Some('/'), _) => Op::Div,
                (Some(_), _) => Op::Rem,
                // `N/2M` could be read in two ways.
                (None, Some(Token::Sign('('))) if op == Op::Mul => op,
                (None, Some(Token::Symbol(_) | Token::Row(_))) if op == Op::Mul => op,
                _ => return Some(product),
            };
            product = joined(product, op, self.power()?)?;
        }
    }

    fn power(&mut self) -> Option<Expr> {
        self.depth += 1;
        need(self.depth <= MAX_DEPTH)?;
        let is_name = matches!(self.rest.first(), Some(Token::Symbol(_)));
        let mut power = match self.eat("-") {
            Some(_) => joined(Expr::Number(0), Op::Sub, self.power()?)?,
            None => self.atom()?,
        };
        if self.eat("^").is_some() {
            // In `HW^2`, only W is squared.
            need(!is_name || matches!(power, Expr::Value(_)))?;
            power = joined(power, Op::Pow, self.power()?)?;
        }
        self.depth -= 1;
        Some(power)
    }

    fn atom(&mut self) -> Option<Expr> {
        match (self.rest.split_off_first()?, self.rest) {
            (Token::Number(number), _) => Some(Expr::Number(*number)),
            (Token::Sign('('), _) => self.sum().filter(|_| self.eat(")").is_some()),
            (Token::Sign('|'), [word, Token::Sign('|'), rest @ ..]) => {
                self.rest = rest;
                let magnitude = || Some(Expr::Abs((self.name)(word, Measure::Value)?.into()));
                (self.name)(word, Measure::Length).or_else(magnitude)
            }
            (Token::Sign('|'), _) => {
                Some(Expr::Abs(self.sum()?.into())).filter(|_| self.eat("|").is_some())
            }
            (Token::Symbol(symbol), _) if symbol.base == "min" || symbol.base == "max" => {
                let is_min = symbol.base == "min";
                let op = if is_min { Op::Min } else { Op::Max };
                let mut all = self.eat("(⦃").and_then(|_| self.sum())?;
                while self.eat(",").is_some() {
                    all = joined(all, op, self.sum()?)?;
                }
                self.eat(")⦄").and(Some(all))
            }
            (name, _) => (self.name)(name, Measure::Value),
        }
    }
}

/// A constant is worked out if it is an integer, and a fraction's factor joins its numerator.
fn joined(left: Expr, op: Op, right: Expr) -> Option<Expr> {
    use Expr::Number;
    match (left, op, right) {
        (Number(a), op, Number(b)) if op != Op::Div || a.checked_rem(b)? == 0 => {
            let value = Number(a).with(op, Number(b)).value(&[])?;
            (value.to_string().len() <= MAX_DIGITS).then_some(Number(value))
        }
        (Expr::Binary(Op::Div, sides), Op::Mul, factor)
        | (factor, Op::Mul, Expr::Binary(Op::Div, sides)) => {
            let [numerator, divisor] = *sides;
            joined(joined(numerator, Op::Mul, factor)?, Op::Div, divisor)
        }
        (left, op, right) => Some(left.with(op, right)),
    }
}

/// With a number added, and no more signs than that needs.
pub(super) fn plus(expr: Expr, number: i128) -> Expr {
    match (&expr, number) {
        (Expr::Number(own), _) => Expr::Number(own + number),
        (Expr::Binary(op @ (Op::Add | Op::Sub), sides), _)
            if matches!(sides[1], Expr::Number(_)) =>
        {
            let own = Expr::Number(0).with(*op, sides[1].clone()).value(&[]);
            plus(sides[0].clone(), number + own.unwrap_or(0))
        }
        (_, 0) => expr,
        (_, 1..) => expr.with(Op::Add, Expr::Number(number)),
        _ => expr.with(Op::Sub, Expr::Number(-number)),
    }
}

pub(super) fn negated(expr: Expr) -> Option<Expr> {
    joined(Expr::Number(0), Op::Sub, expr)
}

/// Whether any of these operators is in it.
pub(super) fn uses(expr: &Expr, ops: &[Op]) -> bool {
    match expr {
        Expr::Binary(op, sides) => ops.contains(op) || sides.iter().any(|side| uses(side, ops)),
        Expr::Abs(inner) => uses(inner, ops),
        _ => false,
    }
}

/// The integer bound that says the same: a lower one is rounded up, and an upper one down.
/// The spec's `/` rounds toward zero, so `least` must show that nothing negative is divided.
pub(super) fn rounded(
    expr: &Expr,
    side: Side,
    least: &dyn Fn(&Expr) -> Option<i128>,
) -> Option<Expr> {
    let is_whole = |expr: &Expr| !uses(expr, &[Op::Div]);
    let (op, [a, b]) = match expr {
        Expr::Binary(op, sides) if !is_whole(expr) => (*op, (**sides).clone()),
        _ => return is_whole(expr).then(|| expr.clone()),
    };
    match op {
        Op::Min | Op::Max => joined(rounded(&a, side, least)?, op, rounded(&b, side, least)?),
        Op::Add | Op::Sub if is_whole(&b) => joined(rounded(&a, side, least)?, op, b),
        Op::Div if is_whole(&a) && is_whole(&b) && least(&a)? >= 0 && least(&b)? > 0 => {
            let numerator = match side {
                Side::Low => plus(joined(a, Op::Add, b.clone())?, -1),
                Side::High => a,
            };
            Some(match (numerator, b) {
                (Expr::Number(a), Expr::Number(b)) => Expr::Number(a / b),
                (a, b) => a.with(Op::Div, b),
            })
        }
        _ => None,
    }
}
