//! What each site compiles.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Name;

const BUILT_IN: &str = include_str!("../../sites/sites.toml");

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Site {
    /// The site's name in a sentence.
    pub(crate) title: String,
    /// The site's version of rustc, as `major.minor`.
    pub(crate) rust: Option<String>,
    pub(crate) edition: Edition,
    /// What rustc gets besides the edition and `-O`.
    pub(crate) flags: Vec<String>,
    pub(crate) crates: BTreeMap<String, Requirement>,
    pub(crate) source_limit_kb: Option<usize>,
    /// `None` where the stack may grow to the memory limit.
    pub(crate) stack_mb: Option<u64>,
}

/// A site with no row of its own. Helper programs are built as on this one.
impl Default for Site {
    fn default() -> Self {
        Self {
            title: "this site".into(),
            rust: None,
            edition: Edition::E2021,
            flags: Vec::new(),
            crates: BTreeMap::new(),
            source_limit_kb: None,
            stack_mb: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Edition {
    #[serde(rename = "2021")]
    E2021 = 2021,
    #[serde(rename = "2024")]
    E2024 = 2024,
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", *self as u16)
    }
}

/// The value of a crate's line under `[dependencies]`.
#[derive(Clone, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Requirement {
    Version(String),
    WithFeatures {
        version: String,
        features: Vec<String>,
    },
}

/// The rows, by what a problem's name starts with.
#[derive(Clone)]
pub(crate) struct Sites(BTreeMap<String, Arc<Site>>);

impl Sites {
    pub(crate) fn built_in() -> Self {
        #[derive(Deserialize)]
        struct File {
            sites: BTreeMap<String, Site>,
        }
        let File { sites } =
            toml_edit::de::from_str(BUILT_IN).expect("the built-in rows are valid");
        Self(
            sites
                .into_iter()
                .map(|(prefix, site)| (prefix, site.into()))
                .collect(),
        )
    }

    pub(crate) fn of(&self, name: &Name) -> Arc<Site> {
        self.0.get(name.site()).cloned().unwrap_or_default()
    }
}
