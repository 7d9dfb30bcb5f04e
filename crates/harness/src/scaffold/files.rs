//! The text of a new problem's files.

use toml::{Table, Value};

use super::Draft;
use crate::compare::Comparer;
use crate::report::escape::visible;
use crate::workspace::{Name, Settings};

pub(super) fn solution(draft: &Draft) -> String {
    let mut header = format!("//! {}", draft.name);
    header.extend(
        draft
            .title
            .as_ref()
            .map(|title| format!(": {}.", visible(title))),
    );
    header.extend(draft.url.as_ref().map(|url| format!(" <{}>", visible(url))));
    let has_proconio = draft
        .name
        .site()
        .crates
        .iter()
        .any(|known| known.name == "proconio");
    let body = match &draft.method {
        Some(method) => &method.source(),
        None if has_proconio => include_str!("../../templates/proconio.rs"),
        None => include_str!("../../templates/std.rs"),
    };
    format!("{header}\n\n{body}")
}

/// `has_library` says whether the workspace has the library of `crates/oracles`.
pub(super) fn oracle(name: &Name, has_library: bool) -> String {
    let body = match has_library {
        true => include_str!("../../templates/oracle.rs"),
        false => include_str!("../../templates/oracle-alone.rs"),
    };
    format!("//! The oracle of {name}.\n\n{body}")
}

pub(super) fn settings(draft: &Draft) -> String {
    let text = |key: &str, value: &Option<String>| {
        Some(format!("{key} = {}\n", Value::from(value.as_deref()?)))
    };
    let limit = |key: &str, value: Option<u64>, default: u64| match value {
        Some(value) => Some(format!("{key} = {value}\n")),
        None => Some(format!("# {key} = {default}\n")),
    };
    let comparer = match draft.comparer() {
        Comparer::Lines => None,
        Comparer::Tokens => Some("compare = \"tokens\"\n".into()),
        Comparer::Exact => Some("compare = \"exact\"\n".into()),
        Comparer::Tolerance(tolerance) => Some(format!("tolerance = {tolerance:e}\n")),
    };
    let lines = [
        text("title", &draft.title),
        text("url", &draft.url),
        limit(
            "time_limit_ms",
            draft.time_limit_ms,
            Settings::DEFAULT_TIME_MS,
        ),
        limit(
            "memory_limit_mb",
            draft.memory_limit_mb,
            Settings::DEFAULT_MEMORY_MB,
        ),
        comparer,
        text("skip", &draft.skip),
    ];
    lines.into_iter().flatten().collect()
}

/// A problem's manifest. It inherits only what `shared`, the root's `[workspace]`, defines.
pub(super) fn manifest(name: &Name, shared: &Table) -> String {
    let site = name.site();
    let mut text = format!(
        "[package]\nname = \"{name}\"\nedition = \"{}\"\n",
        site.edition
    );
    text.extend(
        site.rust
            .map(|release| format!("rust-version = \"{release}\"\n")),
    );
    text += &format!("\n[[bin]]\nname = \"{name}\"\npath = \"src/main.rs\"\ntest = false\n");
    if !site.crates.is_empty() {
        text += "\n[dependencies]\n";
    }
    for known in site.crates {
        text += &match shared
            .get("dependencies")
            .and_then(|all| all.get(known.name))
        {
            Some(_) => format!("{}.workspace = true\n", known.name),
            None => format!("{} = {}\n", known.name, known.requirement),
        };
    }
    text + lints(shared)
}

pub(super) fn oracles_manifest(shared: &Table) -> String {
    format!(
        "[package]\nname = \"oracles\"\nedition = \"2021\"\n{}",
        lints(shared)
    )
}

fn lints(shared: &Table) -> &'static str {
    if shared.contains_key("lints") {
        "\n[lints]\nworkspace = true\n"
    } else {
        ""
    }
}
