//! Tells `Cargo.lock` of new crates, and changes no version in it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::Result;
use toml_edit::DocumentMut;

use super::TOOL_TIME;
use crate::model::Name;
use crate::process::{Launch, Worker};
use crate::workspace::{Workspace, WriteLock, layout};

/// How cargo starts each entry, up to the package's name.
const ENTRY: &str = "\n[[package]]\nname = \"";

/// The new file is made in the staging folder and arrives by rename, so a kill leaves a whole one.
pub(super) fn update(lock: &WriteLock, worker: &mut Worker) -> Result<()> {
    let workspace = lock.workspace;
    if !workspace.has(layout::LOCK_FILE) {
        return Ok(());
    }
    // Its end removes the staging folder.
    let _change = lock.begin();
    let folder = workspace.path(layout::STAGE).join("workspace");
    fs::create_dir_all(&folder)?;
    let staged = folder.join(layout::LOCK_FILE);
    match with_copied_entries(workspace) {
        Some(text) => fs::write(&staged, text)?,
        None => run_cargo_in(&folder, workspace, worker)?,
    }
    Ok(fs::rename(staged, workspace.path(layout::LOCK_FILE))?)
}

/// Cargo reads every member's manifest, which takes seconds in a big workspace. But a new crate
/// nearly always has the dependencies of an old one, and so gets the same entry under its own name.
/// `None` if one does not.
fn with_copied_entries(workspace: &Workspace) -> Option<String> {
    let shared = workspace.shared_tables().ok()?;
    let mut members = shared.get("members")?.as_array()?.iter();
    if shared.contains_key("exclude") || !members.any(|glob| glob.as_str() == Some(layout::MEMBERS))
    {
        return None;
    }
    let text = fs::read_to_string(workspace.path(layout::LOCK_FILE)).ok()?;
    let mut parts = text.split(ENTRY);
    let header = parts.next()?;
    // Each is a package's name, and the rest of its entry.
    let mut entries: Vec<(&str, &str)> = parts
        .map(|entry| entry.split_once('"'))
        .collect::<Option<_>>()?;

    // One crate stands for all that have its entry.
    let examples: BTreeMap<_, _> = entries.iter().map(|&(name, rest)| (rest, name)).collect();
    let known: HashMap<_, _> = examples
        .into_iter()
        .filter(|(rest, _)| !rest.contains("\nsource = ") && !rest.contains("\n["))
        .filter_map(|(rest, name)| Some((requirements(workspace, name)?, rest)))
        .collect();

    let locked: HashSet<_> = entries.iter().map(|&(name, _)| name).collect();
    let folders = fs::read_dir(workspace.path(layout::CRATES)).ok()?;
    let folders: Vec<_> = folders
        .map(|folder| folder.ok()?.file_name().into_string().ok())
        .collect::<Option<_>>()?;
    for name in folders
        .iter()
        .filter(|name| !name.starts_with('.') && !locked.contains(name.as_str()))
    {
        entries.push((name, known.get(&requirements(workspace, name)?)?));
    }
    entries.sort_by_key(|&(name, _)| name);
    let entries = entries
        .into_iter()
        .flat_map(|(name, rest)| [ENTRY, name, "\"", rest]);
    Some([header].into_iter().chain(entries).collect())
}

/// All of a crate's manifest that bears on its entry.
fn requirements(workspace: &Workspace, name: &str) -> Option<String> {
    let manifest = workspace.manifest(&Name::of_folder(name.into()));
    let mut manifest: DocumentMut = manifest.parse().ok()?;
    let package = manifest.remove("package")?;
    manifest.retain(|table, _| !["bin", "lints"].contains(&table));
    let is_plain = package.get("name")?.as_str()? == name && package.get("version").is_none();
    is_plain.then(|| manifest.to_string())
}

/// Cargo rewrites a lock file in place. It gets a copy to work on, among links to the rest of the
/// workspace.
fn run_cargo_in(copy: &Path, workspace: &Workspace, worker: &mut Worker) -> Result<()> {
    for entry in fs::read_dir(workspace.root())? {
        let name = entry?.file_name();
        if name == layout::LOCK_FILE {
            fs::copy(workspace.path(&name), copy.join(&name))?;
        } else if name != layout::TARGET && !name.as_encoded_bytes().starts_with(b".") {
            symlink(workspace.path(&name), copy.join(&name))?;
        }
    }
    let cargo = Launch::tool("cargo", TOOL_TIME).args([
        "update",
        "--workspace",
        "--offline",
        "--quiet",
        "--color=never",
    ]);
    let mut ran = worker.capture(cargo.within(copy), b"")?;
    ran.stderr = ran.stderr.replace(
        &*copy.to_string_lossy(),
        &workspace.root().to_string_lossy(),
    );
    ran.output("cargo").map(drop)
}
