//! The text of a new problem's files.

use anyhow::Result;
use toml_edit::ser::to_document;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, table, value};

use crate::model::{Draft, Edition, Name, ProblemKeys, Site};
use crate::term::escape;
use crate::workspace::{Workspace, layout};

pub(super) fn solution(draft: &Draft, site: &Site) -> String {
    let ProblemKeys { title, url, .. } = &draft.keys;
    let mut header = format!("//! {}", draft.name);
    header.extend(
        title
            .as_ref()
            .map(|title| format!(": {}.", escape::visible(title))),
    );
    header.extend(
        url.as_ref()
            .map(|url| format!(" <{}>", escape::visible(url))),
    );
    let body = match &draft.scaffold {
        Some(scaffold) => scaffold,
        None if site.crates.contains_key("proconio") => include_str!("../../templates/proconio.rs"),
        None => include_str!("../../templates/std.rs"),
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

pub(super) fn keys(keys: &ProblemKeys) -> Result<DocumentMut> {
    let mut file = to_document(keys)?;
    if let Some(tolerance) = keys.tolerance {
        // `1e-9`, and not a row of zeros to count.
        file["tolerance"] = format!("{tolerance:e}").parse()?;
    }
    Ok(file)
}

/// A limit that is not known stands as a comment, with its default.
pub(super) fn settings(known: &ProblemKeys) -> Result<String> {
    let mut filled = known.clone();
    filled
        .time_limit_ms
        .get_or_insert(ProblemKeys::DEFAULT_TIME_MS);
    filled
        .memory_limit_mb
        .get_or_insert(ProblemKeys::DEFAULT_MEMORY_MB);
    let (mut file, known) = (keys(&filled)?, keys(known)?);
    for (mut key, _) in file.iter_mut().filter(|(key, _)| !known.contains_key(key)) {
        key.leaf_decor_mut().set_prefix("# ");
    }
    Ok(file.to_string())
}

/// A problem's manifest. It inherits only what `shared`, the root's `[workspace]`, defines.
pub(super) fn manifest(name: &Name, site: &Site, shared: &Table) -> Result<String> {
    let mut manifest = package(name.as_str(), site.edition);
    if let Some(release) = &site.rust {
        manifest["package"]["rust-version"] = value(release);
    }
    let binary = [
        ("name", value(name.as_str())),
        ("path", value(layout::MAIN)),
        ("test", value(false)),
    ];
    manifest["bin"] = ArrayOfTables::from_iter([Table::from_iter(binary)]).into();
    let mut dependencies = to_document(&site.crates)?.into_table();
    for (name, requirement) in dependencies.iter_mut() {
        if shared
            .get("dependencies")
            .is_some_and(|all| all.get(name.get()).is_some())
        {
            let mut inherited = inherited();
            inherited.set_dotted(true);
            *requirement = inherited.into();
        }
    }
    if !dependencies.is_empty() {
        manifest["dependencies"] = dependencies.into();
    }
    Ok(with_lints(manifest, shared))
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
