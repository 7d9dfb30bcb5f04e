//! Builds files aside, then moves them into the workspace. A failed move undoes the earlier ones.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Workspace;

pub(crate) struct Transaction<'a> {
    workspace: &'a Workspace,
    folder: TempDir,
    /// Paths from the root, in the order in which they appear.
    added: Vec<String>,
    removed: Vec<String>,
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(workspace: &'a Workspace, scratch: &Path) -> Result<Self> {
        // A rename cannot leave its file system, and `target/` may be a volume of its own.
        let is_near = scratch.metadata()?.dev() == workspace.root().metadata()?.dev();
        let folder = tempfile::tempdir_in(if is_near { scratch } else { workspace.root() })?;
        Ok(Self {
            workspace,
            folder,
            added: Vec::new(),
            removed: Vec::new(),
        })
    }

    /// Marks a file for removal, which lets `add` replace it.
    pub(crate) fn remove(&mut self, path: String) {
        if self.workspace.has(&path) {
            self.removed.push(path);
        }
    }

    /// Stages a file unless the workspace has it, and says whether it did.
    pub(crate) fn add(&mut self, path: String, text: impl AsRef<[u8]>) -> Result<bool> {
        if self.workspace.has(&path) && !self.removed.contains(&path) {
            return Ok(false);
        }
        let staged = self.folder.path().join(&path);
        fs::create_dir_all(staged.parent().unwrap_or(self.folder.path()))?;
        fs::write(staged, text).with_context(|| format!("cannot stage {path}"))?;
        self.added.push(path);
        Ok(true)
    }

    /// Moves everything into place, and returns the new files.
    pub(crate) fn commit(self) -> Result<Vec<String>> {
        let mut done = Vec::new();
        let result = self.move_all(&mut done);
        if result.is_err() {
            for (from, to) in done.into_iter().rev() {
                let _ = fs::rename(to, from);
            }
        }
        result.map(|()| self.added)
    }

    fn move_all(&self, done: &mut Vec<(PathBuf, PathBuf)>) -> Result<()> {
        let mut rename =
            |from: PathBuf, to: PathBuf| fs::rename(&from, &to).map(|()| done.push((from, to)));
        for (i, path) in self.removed.iter().enumerate() {
            let moved = rename(
                self.workspace.path(path),
                self.folder.path().join(i.to_string()),
            );
            moved.with_context(|| format!("cannot replace {path}"))?;
        }
        for path in &self.added {
            // The topmost folder that is missing moves as one, with all that is in it.
            let missing = Path::new(path)
                .ancestors()
                .take_while(|path| !self.workspace.has(path));
            if let Some(top) = missing.last() {
                let moved = rename(self.folder.path().join(top), self.workspace.path(top));
                moved.with_context(|| format!("cannot make {}", top.display()))?;
            }
        }
        Ok(())
    }
}
