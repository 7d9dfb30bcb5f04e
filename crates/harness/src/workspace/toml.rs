//! Reads the owner's TOML files, with errors that show the line.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, ensure};
use serde::de::DeserializeOwned;

use super::Workspace;
use crate::text;

const MAX_FILE_MIB: u64 = 1;

/// The text of a file from the root. One that is not there is empty.
pub(super) fn read(workspace: &Workspace, file: &str) -> Result<String> {
    if !workspace.has(file) {
        return Ok(String::new());
    }
    text::read_utf8(&workspace.path(file), MAX_FILE_MIB)
}

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml_edit::de::from_str(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start.min(text.len()));
        let lines_before = text.bytes().take(start).filter(|&byte| byte == b'\n');
        let number = lines_before.count() + 1;
        let line = text.lines().nth(number - 1).unwrap_or_default().trim();
        anyhow!("line {number}, `{line:.60}`: {}", error.message())
    })
}

pub(super) fn within(
    key: &str,
    value: Option<u64>,
    range: RangeInclusive<u64>,
) -> Result<Option<u64>> {
    if let Some(value) = value {
        let (low, high) = range.into_inner();
        ensure!(
            (low..=high).contains(&value),
            "`{key}` is {value}, but must be from {low} to {high}"
        );
    }
    Ok(value)
}
