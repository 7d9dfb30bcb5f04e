//! `input.spec`: the legal inputs of a problem, a line for a line. Nothing here reads a file or
//! starts a process.
//!
//! ```text
//! text ─► parse ─► Spec ─┬─► make:   a random input, or a named worst case
//!                        ├─► read:   whether an input fits, and its outline
//!                        └─► shrink: smaller inputs, cut along that outline
//! ```

mod block;
mod expr;
mod implied;
mod lexer;
mod line;
mod make;
mod parse;
mod pick;
mod read;
mod shrink;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt;

use expr::Expr;
use implied::Implied;

pub(crate) use make::{Request, WorstCase};
pub(crate) use read::Breach;
pub(crate) use shrink::Edits;

pub(crate) const MAX_SPEC_BYTES: usize = 64 * 1024;
/// How a spec starts that was drafted from a page.
pub(crate) const DRAFTED: &str = "# Drafted from the task's page";

/// A name's place in a table of values. Slots rise in the order of the file.
type Slot = usize;
/// From 1.
type LineNumber = usize;

pub(crate) struct Spec {
    text: String,
    nodes: Vec<Node>,
    /// By slot.
    fields: Vec<Field>,
    todos: Vec<LineNumber>,
    implied: Implied,
}

enum Node {
    /// One line of the input, in any of these forms.
    Line(Vec<Form>),
    Block(Block),
}

struct Form {
    line: LineNumber,
    items: Vec<Item>,
    /// The slots of its single integers and words.
    singles: Vec<Slot>,
    condition: Option<Expr>,
}

enum Item {
    Literal(String),
    Field(Slot),
}

struct Field {
    name: String,
    line: LineNumber,
    /// Inclusive bounds on an integer, or on a word's length.
    low: Expr,
    high: Expr,
    /// `None` for an integer.
    letters: Option<Vec<u8>>,
    list: Option<List>,
}

struct List {
    len: Expr,
    order: Order,
}

#[derive(Clone, Copy, Default)]
struct Order {
    is_distinct: bool,
    is_sorted: bool,
}

struct Block {
    line: LineNumber,
    count: Expr,
    nodes: Vec<Node>,
    /// The names that are defined inside it.
    slots: std::ops::Range<Slot>,
    rules: Vec<Rule>,
    rules_line: LineNumber,
}

/// What holds across the rows of a block.
enum Rule {
    Distinct(Vec<Slot>),
    Sorted(Slot),
    Sum { term: Expr, most: Expr },
    Graph(Graph, [Slot; 2]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Graph {
    Tree,
    Simple,
    Connected,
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
        let text = spec.lines().nth(line - 1).unwrap_or_default();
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

/// Every block, outer ones first.
fn blocks(nodes: &[Node]) -> Vec<&Block> {
    let inner = nodes.iter().filter_map(|node| match node {
        Node::Block(block) => Some([block].into_iter().chain(blocks(&block.nodes))),
        Node::Line(_) => None,
    });
    inner.flatten().collect()
}
