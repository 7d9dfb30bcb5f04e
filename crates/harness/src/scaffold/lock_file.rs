//! Tells `Cargo.lock` of new crates, and changes no version in it.

use std::fs;
use std::os::unix::fs::symlink;

use anyhow::Result;

use super::TOOL_TIME;
use crate::process::{Launch, Worker};
use crate::workspace::{WriteLock, layout};

/// Cargo rewrites a lock file in place, so a kill can leave it empty. It gets a copy to work on, in
/// a folder of links to the rest of the workspace.
pub(super) fn update(lock: &WriteLock, worker: &mut Worker) -> Result<()> {
    let workspace = lock.workspace;
    if !workspace.has(layout::LOCK_FILE) {
        return Ok(());
    }
    // Its end removes the staging folder.
    let _change = lock.begin();
    let copy = workspace.path(layout::STAGE).join("workspace");
    fs::create_dir_all(&copy)?;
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
    let mut ran = worker.capture(cargo.within(&copy), b"")?;
    ran.stderr = ran.stderr.replace(
        &*copy.to_string_lossy(),
        &workspace.root().to_string_lossy(),
    );
    ran.output("cargo")?;
    Ok(fs::rename(
        copy.join(layout::LOCK_FILE),
        workspace.path(layout::LOCK_FILE),
    )?)
}
