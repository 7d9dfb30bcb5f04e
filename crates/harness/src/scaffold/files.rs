//! The text of a new problem's files.

use anyhow::Result;
use toml_edit::ser::to_document;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, table, value};

use super::input;
use crate::model::{self, Draft, Edition, Name, ProblemKeys, RUSTC_LINTS, Site, Source, Start};
use crate::term::escape;
use crate::workspace::{Workspace, layout};

/// The built-in start for a `main.rs`.
pub(super) fn scaffold(draft: &Draft, site: &Site) -> String {
    let ProblemKeys { title, url, .. } = &draft.keys;
    let mut header = format!("//! {}", draft.name);
    if let Some(title) = title {
        header += &format!(": {}.", escape::visible(title));
    }
    if let Some(url) = url {
        header += &format!(" <{}>", escape::visible(url));
    }
    let body = match &draft.start {
        Start::Scaffold(scaffold) => scaffold.clone(),
        _ if site.crates.keys().any(|package| package.0 == "proconio") => {
            input::program(draft.input.as_ref())
        }
        _ => include_str!("../../templates/std.rs").into(),
    };
    format!("{header}\n\n{body}")
}

/// Where the workspace lacks the library of `crates/oracles`, the oracle answers the calls itself.
pub(super) fn oracle(workspace: &Workspace, name: &Name) -> String {
    let body = match workspace.has(layout::ORACLES_LIBRARY) {
        true => include_str!("../../templates/oracle.rs"),
        false => include_str!("../../templates/oracle-alone.rs"),
    };
    format!("//! The oracle of {name}.\n\n{body}")
}

/// Where a `main.rs` came from, as far as its manifest cares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author<'a> {
    Judge,
    Template,
    Adopted { origin: &'a str },
}

impl Author<'_> {
    pub(super) fn is_adopted(self) -> bool {
        matches!(self, Self::Adopted { .. })
    }
}

/// A problem's manifest. It inherits only what `shared`, the root's `[workspace]`, defines.
pub(super) fn manifest(
    name: &Name,
    site: &Site,
    edition: Edition,
    (source, author): (&Source, Author),
    shared: &Table,
) -> Result<String> {
    let mut manifest = package(name.as_str(), edition);
    // Cargo refuses a `rust-version` from before the edition.
    if let Some(release) = &site.rust
        && (edition != Edition::E2024 || model::natural(release, "1.85").is_ge())
    {
        manifest["package"]["rust-version"] = value(release);
    }
    let notes = match author {
        Author::Judge => Vec::new(),
        Author::Template => vec![("template", source.fingerprint())],
        Author::Adopted { origin } => vec![
            ("adopted", source.fingerprint()),
            ("from", source.label.clone()),
            ("origin", origin.into()),
        ],
    };
    if !notes.is_empty() {
        manifest["package"]["metadata"] = nested([("judge", Table::from_iter(notes))]);
    }
    let binary = [
        ("name", value(name.as_str())),
        ("path", value(layout::MAIN)),
        ("test", value(false)),
    ];
    manifest["bin"] = ArrayOfTables::from_iter([Table::from_iter(binary)]).into();

    // Cargo warns of any crate that the source does not use.
    let mut dependencies = to_document(&source.crates(&site.crates))?.into_table();
    let shared_crates = shared.get("dependencies").unwrap_or(&Item::None);
    for (name, requirement) in dependencies.iter_mut() {
        if shared_crates.get(name.get()).is_some() {
            let mut inherited = inherited();
            inherited.set_dotted(true);
            *requirement = inherited.into();
        }
    }
    if !dependencies.is_empty() {
        manifest["dependencies"] = dependencies.into();
    }
    if !author.is_adopted() {
        return Ok(with_lints(manifest, shared));
    }
    let allowed = |lints: &[&str]| Table::from_iter(lints.iter().map(|&lint| (lint, "allow")));
    manifest["lints"] = nested([
        ("rust", allowed(&RUSTC_LINTS)),
        ("clippy", allowed(&["all"])),
    ]);
    Ok(manifest.to_string())
}

/// A table that holds only tables, and needs no heading of its own.
fn nested<const N: usize>(tables: [(&str, Table); N]) -> Item {
    let mut outer = Table::from_iter(tables);
    outer.set_implicit(true);
    outer.into()
}

pub(super) fn oracles_manifest(shared: &Table) -> String {
    with_lints(package("oracles", Edition::E2021), shared)
}

fn package(name: &str, edition: Edition) -> DocumentMut {
    let mut manifest = DocumentMut::new();
    manifest["package"] = table();
    manifest["package"]["name"] = value(name);
    manifest["package"]["edition"] = value(edition.to_string());
    manifest
}

fn inherited() -> Table {
    Table::from_iter([("workspace", true)])
}

fn with_lints(mut manifest: DocumentMut, shared: &Table) -> String {
    if shared.contains_key("lints") {
        manifest["lints"] = Item::Table(inherited());
    }
    manifest.to_string()
}
