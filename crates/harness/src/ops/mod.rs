//! The engines of the commands, and their results. Every verdict is settled here or below.

pub(crate) mod adopt;
pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod list;
pub(crate) mod run;
