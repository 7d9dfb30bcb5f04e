//! A problem that is not on disk yet: what every importer makes, and `judge new` too.

use serde::Deserialize;

use super::{CaseName, Name, Origin, ProblemKeys, Source};

/// How the `todo!` of every scaffold begins.
pub(crate) const NOT_STARTED: &str = "todo!(\"not started";

#[derive(Clone, Default)]
pub(crate) struct Draft {
    pub(crate) name: Name,
    pub(crate) keys: ProblemKeys,
    pub(crate) start: Start,
    pub(crate) samples: Vec<(CaseName, Sample)>,
    /// The text of an `input.spec`.
    pub(crate) spec: Option<String>,
    /// What a template's `{{input}}` becomes.
    pub(crate) input: Option<InputCode>,
    /// Outputs other than the samples' may be right, and nothing here can tell yet.
    pub(crate) has_special_judge: bool,
    /// It is from an AtCoder task's page or from `fetch`, and that page need not be read again.
    pub(crate) is_from_page: bool,
    pub(crate) warnings: Vec<String>,
}

/// The statements that read a task's input with `proconio`.
#[derive(Clone, Default)]
pub(crate) struct InputCode {
    /// Not indented.
    pub(crate) lines: Vec<String>,
    /// Every name that they define, if the code after them sees them all. It sees none in a loop.
    pub(crate) names: Option<Vec<String>>,
}

/// What a new `main.rs` holds.
#[derive(Clone, Default)]
pub(crate) enum Start {
    #[default]
    Template,
    /// A scaffold that fits this very problem.
    Scaffold(String),
    /// An existing solution, labelled with the end of its path. `origin` is the whole path's
    /// fingerprint.
    Adopted { source: Source, origin: String },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Sample {
    pub(crate) input: String,
    pub(crate) output: String,
}

impl Sample {
    pub(crate) fn new(input: impl Into<String>, output: impl Into<String>) -> Self {
        let (input, output) = (input.into(), output.into());
        Self { input, output }
    }

    pub(crate) fn numbered(samples: Vec<Self>) -> Vec<(CaseName, Self)> {
        let names = (1..).map(|number| CaseName::numbered(Origin::Sample, number));
        names.zip(samples).collect()
    }
}

impl Draft {
    pub(crate) fn new(name: Name, keys: ProblemKeys, samples: Vec<Sample>) -> Self {
        Self {
            name,
            keys,
            samples: Sample::numbered(samples),
            ..Self::default()
        }
    }
}
