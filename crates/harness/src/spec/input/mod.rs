//! An input as a value, its reader and its writer.

mod read;
mod value;
mod write;

pub(crate) use read::Breach;
pub(super) use read::integer;
pub(crate) use value::Input;
pub(super) use value::{Item, Token, TokenId};
