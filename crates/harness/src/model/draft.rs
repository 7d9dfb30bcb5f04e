//! A problem that is not on disk yet: what every importer makes, and `judge new` too.

use serde::Deserialize;

use super::{Name, ProblemKeys};

/// How the `todo!` of every scaffold begins.
pub(crate) const NOT_STARTED: &str = "todo!(\"not started";

pub(crate) struct Draft {
    pub(crate) name: Name,
    pub(crate) keys: ProblemKeys,
    /// A start for `main.rs` that fits this very problem.
    pub(crate) scaffold: Option<String>,
    pub(crate) samples: Vec<Sample>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(crate) struct Sample {
    pub(crate) input: String,
    pub(crate) output: String,
}

impl Draft {
    pub(crate) fn new(name: Name, keys: ProblemKeys, samples: Vec<Sample>) -> Self {
        Self {
            name,
            keys,
            scaffold: None,
            samples,
            warnings: Vec::new(),
        }
    }
}
