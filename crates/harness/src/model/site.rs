//! What a site compiles, and how it runs it.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ProblemKeys;

/// All that rustc warns of. `-D warnings` would override `warnings` alone.
pub(crate) const RUSTC_LINTS: [&str; 6] = [
    "warnings",
    "unused",
    "nonstandard_style",
    "deprecated",
    "future_incompatible",
    "unexpected_cfgs",
];

/// The default is a site with no row. Helper programs are built as on that one.
#[derive(Clone, Default)]
pub(crate) struct Site {
    pub(crate) title: Option<String>,
    /// The site's version of rustc, as `major.minor`.
    pub(crate) rust: Option<String>,
    pub(crate) edition: Edition,
    /// What rustc gets besides the edition and `-O`.
    pub(crate) flags: Vec<String>,
    pub(crate) lto: bool,
    /// A solution's whole environment.
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) crates: Crates,
    pub(crate) source_limit_kb: Option<u64>,
    /// `None` where the stack may grow to the memory limit.
    pub(crate) stack_mb: Option<u64>,
    pub(crate) extra_memory_mb: u64,
    /// Between two requests.
    pub(crate) pause: Duration,
    /// Where requests go in place of the site's own host.
    pub(crate) base_url: Option<String>,
    /// What a new `problem.toml` takes from its site. It is written there, and not looked up later,
    /// so that a stored problem keeps its meaning when a row changes.
    pub(crate) new_problem: ProblemKeys,
}

impl Site {
    /// The site's name in a sentence.
    pub(crate) fn title(&self) -> &str {
        self.title.as_deref().unwrap_or("this site")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Edition {
    E2015 = 2015,
    E2018 = 2018,
    #[default]
    E2021 = 2021,
    E2024 = 2024,
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", *self as u16)
    }
}

impl From<Edition> for String {
    fn from(edition: Edition) -> Self {
        edition.to_string()
    }
}

impl TryFrom<String> for Edition {
    type Error = &'static str;

    fn try_from(year: String) -> Result<Self, Self::Error> {
        let all = [Self::E2015, Self::E2018, Self::E2021, Self::E2024];
        let found = all.into_iter().find(|edition| edition.to_string() == year);
        found.ok_or(r#"an edition is "2015", "2018", "2021" or "2024""#)
    }
}

/// A `[dependencies]` table.
pub(crate) type Crates = BTreeMap<Package, Requirement>;

/// A crate's name in the registry.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Package(pub(crate) String);

impl Package {
    /// Its name in a source.
    pub(crate) fn library(&self) -> String {
        match self.0.as_str() {
            "ac-library-rs" => "ac_library".into(),
            name => name.replace('-', "_"),
        }
    }
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Hash, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"expected "=1.2.3", or { version = "=1.2.3", features = […] }"#
)]
pub(crate) enum Requirement {
    Version(String),
    Detailed {
        version: String,
        #[serde(default)]
        features: Vec<String>,
        #[serde(rename = "default-features")]
        default_features: Option<bool>,
    },
}

impl Requirement {
    pub(crate) fn version(&self) -> &str {
        let (Self::Version(version) | Self::Detailed { version, .. }) = self;
        version
    }

    pub(crate) fn features(&self) -> &[String] {
        match self {
            Self::Version(_) => &[],
            Self::Detailed { features, .. } => features,
        }
    }
}
