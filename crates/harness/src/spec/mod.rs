//! `input.spec`: the legal inputs of a problem, a line for a line. Nothing here reads a file or
//! starts a process.
//!
//! ```text
//! text ─► syntax ─► Spec ─┬─► generate: a random input, or a named worst case
//!                         ├─► input:    whether an input fits, and its value
//!                         └─► edit:     smaller inputs and mutants, made from such a value
//! ```

mod edit;
mod generate;
mod input;
mod syntax;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt;

use generate::{Implied, roles};
use model::*;
use syntax::{check, expr};

pub(crate) use edit::{Dictionary, MAX_MUTANT_BYTES, Reductions};
pub(crate) use generate::{Request, WorstCase};
pub(crate) use input::Breach;
pub(crate) use syntax::{model, print};

pub(crate) const MAX_SPEC_BYTES: usize = 64 * 1024;
/// How a spec starts that was drafted from a page.
pub(crate) const DRAFTED: &str = "# Drafted from the task's page";

pub(crate) struct Spec {
    text: String,
    nodes: Vec<Node>,
    /// By slot.
    fields: Vec<Field>,
    todos: Vec<(LineNumber, String)>,
    implied: Implied,
    /// By slot.
    roles: Vec<roles::Usage>,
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
        let (line, _) = *self.todos.first()?;
        Some(self.error(
            line,
            "it is not used until each `todo` is a rule, or is gone",
        ))
    }

    /// The text of each `todo`.
    pub(crate) fn open_rules(&self) -> Vec<String> {
        self.todos.iter().map(|(_, rule)| rule.clone()).collect()
    }

    /// False if it has nothing but `todo`s.
    pub(crate) fn has_lines(&self) -> bool {
        !self.nodes.is_empty()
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
