//! Builds the binaries of `crates/oracles`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, value};

use super::cache::hash;
use super::{Builder, cargo};
use crate::model::Name;
use crate::process::Worker;
use crate::text;
use crate::workspace::{self, MAX_SOURCE_MIB, layout};

impl Builder {
    /// The problem's binary in `crates/oracles`.
    pub(super) fn oracle(&self, worker: &mut Worker, name: &Name) -> Result<PathBuf> {
        let project = self.cache.oracles_project();
        let _lock = workspace::lock_folder(&project)?;
        self.write_project(&project)?;

        // Cargo goes by modification times, and would miss a file that an older one replaced.
        let stamp = project.join("sources");
        let content = content_of(&self.workspace.path(layout::ORACLES)).to_string();
        if project.join(layout::TARGET).exists()
            && fs::read_to_string(&stamp).ok().as_ref() != Some(&content)
        {
            let clean = self
                .cargo(&project, "clean")
                .args(["--release", "--package=oracles"]);
            worker.capture(clean, b"")?.output("cargo")?;
        }
        text::write_whole(&stamp, content.as_bytes())?;

        let binary = layout::oracle_binary(name);
        let build = self
            .cargo(&project, "build")
            .args(["--release", "--bin", &binary]);
        let mut artifacts = cargo::artifacts(worker, build)?.into_iter();
        artifacts
            .find_map(|artifact| artifact.executable)
            .context("cargo built no binary")
    }

    /// A copy of the workspace whose only member is `crates/oracles`.
    fn write_project(&self, project: &Path) -> Result<()> {
        let mut shared = self.workspace.shared_tables()?;
        shared.retain(|table, _| ["dependencies", "lints", "package"].contains(&table));
        shared["members"] = value(Array::from_iter([layout::ORACLES]));
        shared["resolver"] = value("2");
        let mut manifest = DocumentMut::new();
        manifest["workspace"] = shared.into();
        manifest["profile"]["release"]["overflow-checks"] = value(true);
        fs::write(project.join(layout::MANIFEST), manifest.to_string())?;
        if let Ok(lock) = fs::read(self.workspace.path(layout::LOCK_FILE)) {
            fs::write(project.join(layout::LOCK_FILE), lock)?;
        }
        let member = project.join(layout::ORACLES);
        fs::create_dir_all(project.join(layout::CRATES))?;
        let _ = fs::remove_file(&member);
        Ok(symlink(self.workspace.path(layout::ORACLES), member)?)
    }
}

/// A hash of the names and the bytes of a crate's sources.
fn content_of(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let hashes = entries.filter_map(|entry| {
        let name = entry.file_name();
        let path = entry.path();
        if name == layout::TARGET || name.as_encoded_bytes().starts_with(b".") {
            None
        } else if entry.file_type().ok()?.is_dir() {
            Some(hash((name, content_of(&path))))
        } else {
            Some(hash((name, text::read_file(&path, MAX_SOURCE_MIB).ok()?)))
        }
    });
    hashes.fold(0, u64::wrapping_add)
}
