//! `input.spec`: the legal inputs of a problem, a line for a line. Nothing here reads a file or
//! starts a process.
//!
//! ```text
//! text ─► parse ─► model ─► check ─► Spec ─┬─► make:   a random input, or a named worst case
//!                                          ├─► read:   whether an input fits, and its outline
//!                                          └─► shrink: smaller inputs, cut along that outline
//! ```
//!
//! Making has the most parts. `implied` and `roles` study the spec once, and `aim` finds a worst
//! case's counts. Then `block` and `line` write the input, with the help of `column`, `tree`,
//! `unique` and `letters` for the rules, `pick` for single values, and `search` for conditions.

mod aim;
mod block;
mod check;
mod column;
mod expr;
mod implied;
mod letters;
mod lexer;
mod line;
mod make;
pub(crate) mod model;
mod parse;
mod pick;
pub(crate) mod print;
mod read;
mod roles;
mod search;
mod shrink;
#[cfg(test)]
pub(crate) mod tests;
mod tree;
mod unique;

use std::fmt;

use implied::Implied;
use model::*;

pub(crate) use make::{Request, WorstCase};
pub(crate) use read::Breach;
pub(crate) use shrink::Edits;

pub(crate) const MAX_SPEC_BYTES: usize = 64 * 1024;
/// How a spec starts that was drafted from a page.
pub(crate) const DRAFTED: &str = "# Drafted from the task's page";

pub(crate) struct Spec {
    text: String,
    nodes: Vec<Node>,
    /// By slot.
    fields: Vec<Field>,
    todos: Vec<LineNumber>,
    implied: Implied,
    /// By slot.
    roles: Vec<roles::Role>,
}

/// What is wrong with a spec, and where. It displays with that line, and a mark under the place.
#[derive(Debug)]
pub(crate) struct Error {
    line: LineNumber,
    text: String,
    /// In bytes of `text`.
    column: Option<usize>,
    message: String,
}

impl Error {
    fn new(
        spec: &str,
        line: LineNumber,
        column: Option<usize>,
        message: impl Into<String>,
    ) -> Self {
        let text = spec.lines().nth(line.wrapping_sub(1)).unwrap_or_default();
        Self {
            line,
            text: text.trim_end().replace('\t', " "),
            column,
            message: message.into(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const WIDTH: usize = 72;
        let Self {
            line,
            text,
            message,
            ..
        } = self;
        let before = text.get(..self.column.unwrap_or(0)).unwrap_or(text);
        let hidden = before.chars().count().saturating_sub(WIDTH);
        let shown = String::from_iter(text.chars().skip(hidden).take(2 * WIDTH));
        write!(f, "line {line}: {message}\n{shown}")?;
        if self.column.is_some() {
            let indent = unicode_width::UnicodeWidthStr::width(&*String::from_iter(
                before.chars().skip(hidden),
            ));
            write!(f, "\n{:indent$}^", "")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl Spec {
    /// From values that were parsed or built. `fields` is by slot. Messages quote the lines of `text`,
    /// and nothing else reads it, so it may be empty.
    pub(crate) fn new(text: &str, nodes: Vec<Node>, mut fields: Vec<Field>) -> Result<Self, Error> {
        check::check(&nodes, &mut fields)
            .map_err(|(line, why)| Error::new(text, line, None, why))?;
        let implied = Implied::of(&nodes, &fields);
        Ok(Self {
            roles: roles::find(&nodes, &fields, &implied.sums),
            text: text.into(),
            implied,
            nodes,
            fields,
            todos: Vec::new(),
        })
    }

    /// The first rule that is not written yet.
    pub(crate) fn todo(&self) -> Option<Error> {
        let line = *self.todos.first()?;
        Some(self.error(
            line,
            "it is not used until each `todo` is a rule, or is gone",
        ))
    }

    pub(crate) fn is_drafted(&self) -> bool {
        self.text.contains(DRAFTED)
    }

    fn error(&self, line: LineNumber, message: impl Into<String>) -> Error {
        Error::new(&self.text, line, None, message)
    }
}

/// The slots that are defined inside a block, from its row number on.
fn slots_of(block: &Block, fields: &[Field]) -> std::ops::Range<Slot> {
    let ends = block.nodes.iter().flat_map(|node| match node {
        Node::Line(forms) => Vec::from_iter(forms.iter().flat_map(Form::slots)),
        Node::Block(inner) => Vec::from_iter(
            inner
                .count
                .slot()
                .into_iter()
                .chain(slots_of(inner, fields)),
        ),
    });
    let all = Vec::from_iter(block.count.row_number().into_iter().chain(ends));
    let Some((&first, &last)) = all.first().zip(all.last()) else {
        return fields.len()..fields.len();
    };
    let number = fields[first]
        .list
        .as_ref()
        .and_then(|list| list.count.slot());
    number.unwrap_or(first)..last + 1
}

/// Every block, outer ones first.
fn blocks(nodes: &[Node]) -> Vec<&Block> {
    let inner = nodes.iter().filter_map(|node| match node {
        Node::Block(block) => Some([block].into_iter().chain(blocks(&block.nodes))),
        Node::Line(_) => None,
    });
    inner.flatten().collect()
}
