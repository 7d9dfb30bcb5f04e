//! A spec as text and as values: the lexer, the parser, the checks and the printer.

pub(super) mod check;
pub(super) mod expr;
mod lexer;
pub(crate) mod model;
mod parse;
pub(crate) mod print;
