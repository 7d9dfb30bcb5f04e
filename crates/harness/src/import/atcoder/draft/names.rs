//! Which of a format's variables a symbol speaks of, and over which rows.

use super::format::{Format, Variable, VariableKind};
use super::formula::{self, Measure};
use super::need;
use super::term;
use super::token::{Symbol, Token};
use crate::spec::model::{Expr, Op, Slot};

impl Format {
    pub(super) fn is_single(&self, symbol: &Symbol) -> bool {
        self.variables.iter().any(|variable| variable.is(symbol))
    }

    /// Whether it is a letter like `i`, which stands for any row.
    pub(super) fn is_index(&self, symbol: &Symbol) -> bool {
        symbol.indices.is_empty()
            && match &*symbol.base {
                "i" | "j" | "…" => true,
                base => matches!(base.as_bytes(), [b'a'..=b'z']) && !self.is_single(symbol),
            }
    }

    /// The variables that a symbol speaks of. An item that is picked out, as `A_1` or `A_{i,i}`, is none.
    pub(super) fn named(&self, symbol: &Symbol) -> Vec<Slot> {
        let letters = symbol.indices.concat();
        let is_any_row = |base: String| {
            self.is_index(&Symbol {
                base,
                indices: Vec::new(),
            })
        };
        let is_general = letters
            .chars()
            .all(|letter| is_any_row(letter.into()) && letters.matches(letter).count() == 1);
        let fit = |variable: &Variable| {
            let own = &variable.symbol.indices;
            let mut pairs = own.iter().zip(&symbol.indices);
            // `r_s` is a name of its own, and no item of `r_i`.
            let has_label = variable.kind == VariableKind::Single
                && own.concat().starts_with(char::is_alphabetic);
            match variable.symbol.base == symbol.base {
                true if variable.is(symbol) => Some(3),
                // Where the format has both `T` and `T_i`, each means only its own.
                true if is_general => {
                    Some(1 + u8::from(own.is_empty() == letters.is_empty() && !has_label))
                }
                // `x_{i,2}` is the `x_{1,2}` of each row.
                true if variable.kind == VariableKind::Single
                    && !variable.rows.is_empty()
                    && own.len() == symbol.indices.len() =>
                {
                    pairs
                        .all(|(own, index)| own == index || is_any_row(index.clone()))
                        .then_some(2)
                }
                _ => None,
            }
        };
        let best = self.variables.iter().filter_map(fit).max();
        let is_best = |&slot: &Slot| best.is_some() && fit(&self.variables[slot]) == best;
        (0..self.variables.len()).filter(is_best).collect()
    }

    /// The variable that a symbol speaks of, if there is just one.
    pub(super) fn unique_variable(&self, symbol: &Symbol) -> Option<Slot> {
        let mut slots = self.named(symbol);
        slots.pop().filter(|_| slots.is_empty())
    }

    /// The list, or the row number of the block, whose values a symbol runs through.
    pub(super) fn owner(&self, items: &Symbol) -> Option<Slot> {
        let slot = self.unique_variable(items)?;
        let variable = &self.variables[slot];
        match (variable.dimensions(), &items.indices[..]) {
            (1, [] | [_]) => need(variable.form.is_none() || variable.kind == VariableKind::List)?,
            // A grid's values are in many lists, so only `A_{i,…}` is in one.
            (2, [row, dots]) => {
                need(row != "…" && dots == "…" && variable.kind == VariableKind::List)?
            }
            _ => return None,
        }
        match variable.kind {
            VariableKind::List => Some(slot),
            _ => variable.rows.last().copied(),
        }
    }

    /// The row number that `index` is, where `item` has it among its indices.
    pub(super) fn row(&self, index: &Symbol, item: &Symbol) -> Option<Slot> {
        need(self.is_index(index) && self.named(index).is_empty())?;
        let at = item.indices.iter().position(|own| *own == index.base)?;
        let variable = &self.variables[self.unique_variable(item)?];
        need(variable.dimensions() == item.indices.len())?;
        let row = *variable.rows.iter().nth_back(item.indices.len() - 1 - at)?;
        let own = &variable.symbol.indices[at];
        match self.variables[row].kind {
            VariableKind::Row(first, _) if own == "…" || *own == first.to_string() => Some(row),
            _ => None,
        }
    }

    /// Whether it speaks of one row at a time, as `A_i < B_j` does not.
    pub(super) fn is_of_one_row(&self, tokens: &[Token]) -> bool {
        let mut items = term::symbols(tokens);
        items.retain(|item| !item.indices.is_empty() && !self.is_single(item));
        items.is_sorted_by(|a, b| a == b || a.indices[0] == b.indices[0] && a.indices[0] != "…")
    }

    /// The term as it is meant at a place, if each of its names is known there and is before `end`.
    pub(super) fn formula(
        &self,
        term: &[Token],
        place: &Variable,
        end: Slot,
        is_word: &dyn Fn(Slot) -> bool,
    ) -> Option<Expr> {
        let is_known = |slot: Slot| {
            let other = &self.variables[slot];
            let is_value = !matches!(other.kind, VariableKind::List | VariableKind::UnstatedCount);
            slot < end && place.sees(other) && is_value
        };
        let value = |symbol: &Symbol, measure| {
            // Of `x_1 y_1 x_2 y_2`, the `x_i` that goes with `y_2` is `x_2`.
            let is_meant = |&slot: &Slot| {
                let Variable {
                    symbol: own, kind, ..
                } = &self.variables[slot];
                let is_numbered = *kind == VariableKind::Single && !own.indices.is_empty();
                is_known(slot)
                    && (!is_numbered
                        || own.indices == place.symbol.indices
                        || self.named(symbol) == [slot]
                            && own.indices.last() == symbol.indices.last())
            };
            let slot = self.named(symbol).into_iter().rfind(is_meant)?;
            (is_word(slot) == (measure == Measure::Length)).then_some(Expr::Value(slot))
        };
        formula::parse(term, &|token, measure| match token {
            Token::Row(row) if is_known(*row) && measure == Measure::Value => {
                Some(Expr::Value(*row))
            }
            // `HW` is a product, unless it is a name.
            Token::Symbol(symbol) if self.named(symbol).is_empty() && measure == Measure::Value => {
                let factors = symbol.base.chars().map(|letter| {
                    let (base, indices) = (letter.into(), symbol.indices.clone());
                    value(&Symbol { base, indices }, measure)
                });
                factors.reduce(|a, b| Some(a?.with(Op::Mul, b?)))?
            }
            Token::Symbol(symbol) => value(symbol, measure),
            _ => None,
        })
    }
}
