//! The index of problems.

use anyhow::Result;
use serde::Serialize;

use crate::model::{CaseFile, Name};
use crate::oracle::Oracle;
use crate::workspace::{Cases, Settings, Workspace};

#[derive(Serialize)]
pub(crate) struct Entry {
    pub(crate) name: Name,
    pub(crate) title: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) time_limit_ms: Option<u64>,
    pub(crate) memory_limit_mb: Option<u64>,
    pub(crate) cases: usize,
    pub(crate) oracle: bool,
}

impl Entry {
    /// A problem whose settings or cases cannot be read.
    pub(crate) fn unreadable(name: Name) -> Self {
        Self {
            name,
            title: None,
            url: None,
            time_limit_ms: None,
            memory_limit_mb: None,
            cases: 0,
            oracle: false,
        }
    }
}

pub(crate) fn entry(workspace: &Workspace, name: &Name) -> Result<Entry> {
    let (settings, cases) = (Settings::load(workspace, name)?, Cases::of(workspace, name));
    Ok(Entry {
        name: name.clone(),
        oracle: Oracle::exists(workspace, name, &settings),
        cases: cases
            .names()?
            .iter()
            .filter(|case| cases.has_file(case, CaseFile::In))
            .count(),
        time_limit_ms: Some(settings.time_limit_ms),
        memory_limit_mb: Some(settings.memory_limit_mb),
        title: settings.title,
        url: settings.url,
    })
}
