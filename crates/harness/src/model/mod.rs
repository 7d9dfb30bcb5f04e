//! Plain values. Nothing here reads a file or starts a process.

mod case;
mod draft;
mod keys;
mod name;
mod site;
mod verdict;

pub(crate) use case::{CaseFile, CaseName, Origin, Test};
pub(crate) use draft::{Draft, NOT_STARTED, Sample};
pub(crate) use keys::{Compare, Comparer, ProblemKeys};
pub(crate) use name::Name;
pub(crate) use site::{Edition, Site, Sites};
pub(crate) use verdict::{NotRun, Status, Verdict};
