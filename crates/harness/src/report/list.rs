//! The report of `judge list`.

use serde::Serialize;

use super::escape::visible;
use super::table::Align::{Left, Right};
use super::table::table;
use super::{DIM, out};
use crate::workspace::Name;

const HEADINGS: [&str; 6] = ["problem", "title", "time", "memory", "cases", "oracle"];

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

    fn cells(&self) -> Vec<String> {
        vec![
            visible(self.name.as_str()),
            visible(self.title.as_deref().unwrap_or_default()),
            self.time_limit_ms
                .map_or("?".into(), |limit| format!("{} s", limit as f64 / 1000.0)),
            self.memory_limit_mb
                .map_or("?".into(), |limit| format!("{limit} MB")),
            self.cases.to_string(),
            if self.oracle { "yes" } else { "no" }.into(),
        ]
    }
}

pub(crate) fn text(entries: &[Entry]) {
    let mut rows = vec![
        HEADINGS
            .map(|heading| format!("{DIM}{heading}{DIM:#}"))
            .into(),
    ];
    rows.extend(entries.iter().map(Entry::cells));
    out(&table(&[Left, Left, Right, Right, Right, Left], &rows));
}

pub(crate) fn markdown(entries: &[Entry]) {
    let mut text = format!("| {} |\n|---|---|--:|--:|--:|---|\n", HEADINGS.join(" | "));
    for entry in entries {
        let mut cells: Vec<String> = entry.cells().iter().map(|cell| plain(cell)).collect();
        cells[0] = link(&cells[0], &entry.name.source_path());
        if let Some(url) = entry
            .url
            .as_ref()
            .filter(|url| url.starts_with("http://") || url.starts_with("https://"))
        {
            cells[1] = link(
                if cells[1].is_empty() {
                    "statement"
                } else {
                    &cells[1]
                },
                url,
            );
        }
        text += &format!("| {} |\n", cells.join(" | "));
    }
    out(&text);
}

/// Text that Markdown shows as it is.
fn plain(text: &str) -> String {
    let escape = |character: char| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

fn link(text: &str, target: &str) -> String {
    let encode = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._~:/?#@&=+,;%".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    format!(
        "[{text}]({})",
        target.bytes().map(encode).collect::<String>()
    )
}
