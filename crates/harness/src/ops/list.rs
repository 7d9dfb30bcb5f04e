//! The index of problems.

use anyhow::Result;
use serde::Serialize;

use crate::model::{CaseFile, Name};
use crate::oracle::OracleSource;
use crate::workspace::{Cases, Settings, Workspace};

#[derive(Default, Serialize)]
pub(crate) struct Entry {
    pub(crate) name: Name,
    pub(crate) title: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) time_limit_ms: Option<u64>,
    pub(crate) memory_limit_mb: Option<u64>,
    pub(crate) cases: usize,
    pub(crate) oracle: bool,
    pub(crate) oracle_from: Option<OracleSource>,
}

impl Entry {
    /// Whether its name or its title holds the word, in any case.
    pub(crate) fn holds(&self, word: &str) -> bool {
        let holds = |text: &str| text.to_lowercase().contains(&word.to_lowercase());
        holds(self.name.as_str()) || self.title.as_deref().is_some_and(holds)
    }

    /// A problem whose settings or cases cannot be read.
    pub(crate) fn unreadable(name: Name) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }
}

pub(crate) fn entry(workspace: &Workspace, name: &Name) -> Result<Entry> {
    let settings = Settings::load(workspace, name)?;
    let cases = Cases::of(workspace, name);
    let oracle_from = OracleSource::of(workspace, name, &settings);
    let has_input = |case: &_| cases.has_file(case, CaseFile::In);
    Ok(Entry {
        name: name.clone(),
        oracle: oracle_from.is_some(),
        oracle_from,
        cases: cases.names()?.into_iter().filter(has_input).count(),
        time_limit_ms: Some(settings.time_limit_ms),
        memory_limit_mb: Some(settings.memory_limit_mb),
        title: settings.title,
        url: settings.url,
    })
}
