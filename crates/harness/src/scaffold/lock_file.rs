//! Tells `Cargo.lock` of new crates, and changes no version in it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::Result;
use toml_edit::{DocumentMut, Item, Table};

use super::TOOL_TIME;
use crate::model::Name;
use crate::process::{Launch, Worker};
use crate::workspace::{Workspace, WriteLock, layout};

/// How cargo starts each entry, up to the package's name.
const ENTRY: &str = "\n[[package]]\nname = \"";

/// A package's name, and the rest of its entry.
type Entry<'a> = (&'a str, &'a str);

/// The new file is made in the staging folder and arrives by rename, so a kill leaves a whole one.
/// `shared` is the root manifest's `[workspace]`.
pub(super) fn update(
    lock: &WriteLock,
    worker: &mut Worker,
    shared: &Table,
    new: &[Name],
) -> Result<()> {
    let workspace = lock.workspace;
    if !workspace.has(layout::LOCK_FILE) {
        return Ok(());
    }
    // Its end removes the staging folder.
    let _change = lock.begin();
    let top = workspace.path(layout::STAGE).join("workspace");
    let folder = top.join(workspace.root().strip_prefix("/")?);
    fs::create_dir_all(&folder)?;
    let staged = folder.join(layout::LOCK_FILE);
    match with_copied_entries(workspace, shared, new) {
        Some(text) => fs::write(&staged, text)?,
        None => run_cargo_in(&top, &folder, workspace, worker)?,
    }
    // It may be a link, which stays one.
    let real = workspace.path(layout::LOCK_FILE).canonicalize()?;
    Ok(fs::rename(staged, real)?)
}

/// Cargo reads every member's manifest, which takes seconds in a big workspace. But a new crate
/// nearly always has the dependencies of an old one, and so gets the same entry under its own name.
/// `None` if one does not, or if the file is out of date in any other way.
fn with_copied_entries(workspace: &Workspace, shared: &Table, new: &[Name]) -> Option<String> {
    let mut members = shared.get("members")?.as_array()?.iter();
    if shared.contains_key("exclude") || !members.any(|glob| glob.as_str() == Some(layout::MEMBERS))
    {
        return None;
    }
    let text = fs::read_to_string(workspace.path(layout::LOCK_FILE)).ok()?;
    let mut parts = text.split(ENTRY);
    let header = parts.next().filter(|_| !text.contains("<<<<<<<"))?;
    let mut entries: Vec<Entry> = parts
        .map(|entry| entry.split_once('"'))
        .collect::<Option<_>>()?;
    let mut own = entries.clone();
    own.retain(|(_, rest)| !rest.contains("\nsource = "));

    let new: HashSet<_> = new.iter().map(Name::as_str).collect();
    let expected = own.iter().map(|&(name, _)| name).chain(new.iter().copied());
    if !has_only_crates(workspace, expected.collect())
        || entries.iter().any(|(name, _)| new.contains(name))
    {
        return None;
    }

    let known = by_dependencies(workspace, own);
    for name in new {
        let rest = known.get(&dependencies(workspace, name)?.to_string())?;
        entries.push((name, rest));
    }
    entries.sort_by_key(|&(name, _)| name);
    let entries = entries
        .into_iter()
        .flat_map(|(name, rest)| [ENTRY, name, "\"", rest]);
    Some([header].into_iter().chain(entries).collect())
}

/// Whether the folders in `crates/` are exactly these.
fn has_only_crates(workspace: &Workspace, names: HashSet<&str>) -> bool {
    fs::read_dir(workspace.path(layout::CRATES)).is_ok_and(|entries| {
        let folders = entries
            .flatten()
            .filter(|entry| !entry.file_type().is_ok_and(|kind| kind.is_file()));
        let folders = Vec::from_iter(folders.map(|folder| folder.file_name()));
        let is_named = |folder: &OsString| folder.to_str().is_some_and(|name| names.contains(name));
        folders.len() == names.len() && folders.iter().all(is_named)
    })
}

/// The rest of the entry that each `[dependencies]` has been given.
fn by_dependencies<'a>(workspace: &Workspace, crates: Vec<Entry<'a>>) -> HashMap<String, &'a str> {
    // One crate stands for all that have its entry.
    let examples = crates.into_iter().map(|(name, rest)| (rest, name));
    HashMap::<_, _>::from_iter(examples)
        .into_iter()
        .filter_map(|(rest, name)| {
            let dependencies = dependencies(workspace, name)?;
            is_entry_for(rest, &dependencies).then(|| (dependencies.to_string(), rest))
        })
        .collect()
}

/// A crate's `[dependencies]`, unless something else in its manifest bears on its entry.
fn dependencies(workspace: &Workspace, name: &str) -> Option<DocumentMut> {
    let manifest = workspace.manifest(&Name::of_folder(name.into()));
    let mut manifest: DocumentMut = manifest.parse().ok()?;
    let is_plain = manifest.get("package")?.get("version").is_none()
        && manifest
            .iter()
            .all(|(table, _)| ["package", "bin", "lints", "dependencies"].contains(&table));
    let table = manifest
        .remove("dependencies")
        .map_or(Ok(Default::default()), Item::into_table);
    table.ok().filter(|_| is_plain).map(Into::into)
}

/// Whether the rest of an entry lists these packages, and has no other table after it.
fn is_entry_for(rest: &str, dependencies: &DocumentMut) -> bool {
    let listed = rest
        .lines()
        .filter_map(|line| line.strip_prefix(" \"")?.split([' ', '"']).next());
    !rest.contains("\n[")
        && listed.collect::<HashSet<_>>() == dependencies.iter().map(|(name, _)| name).collect()
}

/// Cargo rewrites a lock file in place. It gets a copy to work on, among links to the rest of the
/// workspace, and to what is beside it and above it, where a path dependency may lead.
fn run_cargo_in(top: &Path, copy: &Path, workspace: &Workspace, worker: &mut Worker) -> Result<()> {
    let real = workspace.path(layout::LOCK_FILE);
    fs::copy(real, copy.join(layout::LOCK_FILE))?;
    for (real, copy) in workspace.root().ancestors().zip(copy.ancestors()) {
        for entry in fs::read_dir(real).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if name != layout::TARGET
                && !name.as_encoded_bytes().starts_with(b".")
                && !copy.join(&name).exists()
            {
                symlink(entry.path(), copy.join(&name))?;
            }
        }
    }
    let cargo = Launch::tool("cargo", TOOL_TIME)
        .args(["update", "--workspace", "--offline"])
        .args(["--quiet", "--color=never"]);
    let mut ran = worker.capture(cargo.within(copy), b"")?;
    ran.stderr = ran.stderr.replace(&*top.to_string_lossy(), "");
    ran.output("cargo").map(drop)
}
