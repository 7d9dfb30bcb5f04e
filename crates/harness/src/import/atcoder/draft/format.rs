//! An input's format, apart from any constraint: its names, lists, blocks and forms of a line.

use super::formula;
use super::layout::{self, Part, Repeated, Shape, Span};
use super::term;
use super::token::{Symbol, Token};
use super::{MAX_VARIABLES, need};
use crate::spec::model::{Expr, Item, Slot};

/// How deep blocks and lists may nest.
const MAX_ROWS: usize = 4;

#[derive(Default)]
pub(super) struct Format {
    /// By slot, in the order of the input. A block or a list comes after its row number.
    pub(super) variables: Vec<Variable>,
    pub(super) entries: Vec<Entry>,
}

pub(super) enum Entry {
    /// In any of these forms.
    Line(Vec<Vec<Item>>),
    /// Its row number, and its lines.
    Block(Repeated, Slot, Vec<Entry>),
}

#[derive(Clone, Default)]
pub(super) struct Variable {
    /// As its first occurrence has it.
    pub(super) symbol: Symbol,
    /// Fit for a spec, and unlike any that is known where it stands. A row number has none.
    pub(super) name: String,
    pub(super) kind: VariableKind,
    /// The row numbers of the blocks and the list that it is in, outermost first.
    pub(super) rows: Vec<Slot>,
    /// The first slot of its line, or of its form of that line.
    pub(super) line: Slot,
    /// The number that its line starts with, if that has several forms.
    pub(super) form: Option<i128>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum VariableKind {
    /// `N`, or the `x_1` of `x_1 x_2`.
    #[default]
    Single,
    /// The `u_i` of each row of a block.
    Column,
    List,
    /// A row number, with its first and last value.
    Row(i128, Expr),
    /// In place of a row number: a block's count that is not in the input.
    UnstatedCount,
}

impl Variable {
    pub(super) fn is(&self, symbol: &Symbol) -> bool {
        self.kind == VariableKind::Single && self.symbol == *symbol
    }

    /// The row numbers of the blocks that it is in.
    pub(super) fn blocks(&self) -> &[Slot] {
        &self.rows[..self.rows.len() - usize::from(self.kind == VariableKind::List)]
    }

    /// Whether the other's name is known at its place, if that comes first.
    pub(super) fn sees(&self, other: &Self) -> bool {
        self.rows.starts_with(other.blocks()) && (other.form.is_none() || other.line == self.line)
    }

    /// How many indices pick one of its values.
    pub(super) fn dimensions(&self) -> usize {
        usize::from(self.kind != VariableKind::Single) * self.symbol.indices.len()
    }
}

impl Format {
    pub(super) fn of(blocks: &[String]) -> Option<Self> {
        let mut format = Self::default();
        format.entries = format.add(&layout::shapes(blocks)?, &Variable::default())?;
        // A count that differs from another name only in case is a slip of the page's.
        let bases = Vec::from_iter(
            format
                .variables
                .iter()
                .map(|own| own.symbol.base.to_lowercase()),
        );
        let mut counts =
            (0..bases.len()).filter(|&at| format.variables[at].kind == VariableKind::UnstatedCount);
        let is_slip = counts
            .any(|at| bases[..at].contains(&bases[at]) || bases[at + 1..].contains(&bases[at]));
        (!is_slip).then_some(format)
    }

    /// `place` has the rows, and is a single value.
    fn add(&mut self, shapes: &[Shape], place: &Variable) -> Option<Vec<Entry>> {
        let entry = |shape: &Shape| match shape {
            Shape::Block(repeated, span, body) => {
                let mut place = place.clone();
                let is_outermost = place.rows.is_empty();
                let row = self.add_row(span, &mut place, is_outermost)?;
                place.kind = match repeated {
                    Repeated::Rows => VariableKind::Column,
                    Repeated::Cases => VariableKind::Single,
                };
                Some(Entry::Block(*repeated, row, self.add(body, &place)?))
            }
            Shape::Line(forms) => {
                let form = |parts: &Vec<Part>| {
                    let mut place = place.clone();
                    place.line = self.variables.len();
                    if let (&[Part::Literal(number), ..], 2..) = (&parts[..], forms.len()) {
                        place.form = Some(number);
                    }
                    let item = |part| self.add_part(part, parts, place.clone());
                    parts.iter().map(item).collect()
                };
                Some(Entry::Line(Option::from_iter(forms.iter().map(form))?))
            }
        };
        shapes.iter().map(entry).collect()
    }

    /// Adds a row number, and takes `place` into its rows.
    fn add_row(
        &mut self,
        span: &Span,
        place: &mut Variable,
        may_be_unstated: bool,
    ) -> Option<Slot> {
        // The `K_1` of `A_{1,K_1}` is this row's K.
        let mut last = span.last.clone();
        for token in &mut last {
            if let Token::Symbol(symbol) = token
                && self.named(symbol).is_empty()
            {
                symbol.indices = vec!["i".into()];
            }
        }
        let row = self.variables.len();
        need(place.rows.len() < MAX_ROWS)?;
        let last = self.formula(&last, place, row, &|_| false);
        place.rows.push(row);
        let mut new = place.clone();
        (new.kind, new.symbol) = match last {
            Some(last) => (VariableKind::Row(span.first, last), Symbol::default()),
            None if may_be_unstated && span.first == 1 => (
                VariableKind::UnstatedCount,
                term::symbol(&span.last)?.clone(),
            ),
            None => return None,
        };
        self.variables.push(new);
        Some(row)
    }

    fn add_part(&mut self, part: &Part, line: &[Part], mut new: Variable) -> Option<Item> {
        let symbol = match part {
            Part::Literal(number) => return Some(Item::Literal(number.to_string())),
            Part::Single(symbol) | Part::List(symbol, _) => symbol,
        };
        need(self.variables.len() < MAX_VARIABLES)?;
        let is_namesake =
            |part: &&Part| matches!(part, Part::Single(other) if other.base == symbol.base);
        if let Part::List(_, span) = part {
            self.add_row(span, &mut new, false)?;
            new.kind = VariableKind::List;
        } else if line.iter().filter(is_namesake).count() > 1 {
            new.kind = VariableKind::Single;
        } else if symbol.indices == ["i"] {
            new.kind = VariableKind::Column;
        }
        let mut name = symbol.base.clone();
        if new.kind == VariableKind::Single {
            name.extend(symbol.indices.iter().flat_map(|index| ["_", index]));
        }
        new.name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        while (self.variables.iter()).any(|other| other.name == new.name && new.sees(other)) {
            new.name.push('2');
        }
        new.symbol = symbol.clone();
        self.variables.push(new);
        Some(Item::Field(self.variables.len() - 1))
    }

    /// How many rows or items a row number counts.
    pub(super) fn count(&self, row: Slot) -> Option<Expr> {
        match &self.variables[row].kind {
            VariableKind::Row(first, last) => Some(formula::plus(last.clone(), 1 - first)),
            _ => None,
        }
    }
}
