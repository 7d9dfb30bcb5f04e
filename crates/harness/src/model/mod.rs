//! Plain values. Nothing here reads a file or starts a process.

pub(crate) mod address;
mod answer_form;
pub(crate) mod atcoder;
mod case;
mod code;
mod draft;
mod helper;
mod keys;
mod name;
mod place;
mod site;
mod source;
mod verdict;

pub(crate) use answer_form::AnswerForm;
pub(crate) use atcoder::{AtCoderTask, Clue};
pub(crate) use case::{CaseFile, CaseName, Origin, Test};
pub(crate) use draft::{Draft, InputCode, NOT_STARTED, Sample, Start};
pub(crate) use helper::{Language, Role};
pub(crate) use keys::{Compare, Comparer, ProblemKeys, Rule};
pub(crate) use name::{Name, natural};
pub(crate) use place::Place;
pub(crate) use site::{Crates, Edition, Package, RUSTC_LINTS, Site};
pub(crate) use source::Source;
pub(crate) use verdict::{NotRun, Status, Verdict};
