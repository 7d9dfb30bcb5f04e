//! The report of `judge list`.

use percent_encoding::percent_encode_byte;

use super::table::Align::{Left, Right};
use super::table::table;
use crate::model::address;
use crate::ops::list::Entry;
use crate::oracle::OracleSource;
use crate::term::{self, DIM, escape};
use crate::workspace::layout;

/// What Markdown reads as no more than a part of a link's target, besides letters and digits.
const PLAIN_IN_LINK: &[u8] = b"#%&+,-./:;=?@_~";
const HEADINGS: [&str; 6] = ["problem", "title", "time", "memory", "cases", "oracle"];

fn cells(entry: &Entry) -> Vec<String> {
    let seconds = |limit: u64| format!("{} s", limit as f64 / 1000.0);
    let megabytes = |limit| format!("{limit} MB");
    vec![
        escape::visible(entry.name.as_str()),
        escape::visible(entry.title.as_deref().unwrap_or_default()),
        entry.time_limit_ms.map_or("?".into(), seconds),
        entry.memory_limit_mb.map_or("?".into(), megabytes),
        entry.cases.to_string(),
        match entry.oracle_from {
            None => "no",
            Some(OracleSource::Program) => "yes",
            Some(OracleSource::Parts) => "parts",
            Some(OracleSource::Archive) => "archive",
            Some(OracleSource::PartsAndArchive) => "parts and archive",
        }
        .into(),
    ]
}

pub(crate) fn text(entries: &[Entry]) {
    let headings = HEADINGS.map(|heading| format!("{DIM}{heading}{DIM:#}"));
    let mut rows = vec![headings.into()];
    rows.extend(entries.iter().map(cells));
    term::out(&table(&[Left, Left, Right, Right, Right, Left], &rows));
}

pub(crate) fn markdown(entries: &[Entry]) {
    let mut text = format!("| {} |\n|---|---|--:|--:|--:|---|\n", HEADINGS.join(" | "));
    for entry in entries {
        let mut cells: Vec<String> = cells(entry).iter().map(|cell| plain(cell)).collect();
        cells[0] = link(&cells[0], &layout::source(&entry.name));
        if let Some(url) = entry.url.as_deref().filter(|url| address::is_http(url)) {
            let title = Some(&*cells[1]).filter(|title| !title.is_empty());
            cells[1] = link(title.unwrap_or("statement"), url);
        }
        text += &format!("| {} |\n", cells.join(" | "));
    }
    term::out(&text);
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
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || PLAIN_IN_LINK.contains(&byte) {
        true => char::from(byte).to_string(),
        false => percent_encode_byte(byte).into(),
    };
    let target: String = target.bytes().map(encode).collect();
    format!("[{text}]({target})")
}
