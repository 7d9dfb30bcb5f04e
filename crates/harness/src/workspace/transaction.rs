//! Changes several files as one.
//!
//! The new files are written in a staging folder. Then a plan of the renames is put beside them,
//! and carried out. A rename that fails undoes the earlier ones. If `judge` is killed, the next
//! command finds the folder: with a plan it finishes the change, and without one it drops it.
//! It also drops a plan that would replace a file which the owner has changed since.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Workspace, layout};
use crate::text;

const PLAN: &str = "plan.json";

/// The right to change the workspace. One run has it at a time.
pub(crate) struct WriteLock<'a> {
    pub(crate) workspace: &'a Workspace,
    _root: File,
}

impl Workspace {
    pub(crate) fn lock(&self) -> Result<WriteLock<'_>> {
        let lock = WriteLock {
            _root: super::lock_folder(&self.root)?,
            workspace: self,
        };
        self.finish_staged()?;
        Ok(lock)
    }

    /// Mends what a killed run left, unless its writer is still at work.
    pub(super) fn recover(&self) -> Result<()> {
        if self.has(layout::STAGE) {
            let root = File::open(&self.root)?;
            if root.try_lock().is_ok() {
                self.finish_staged()?;
            }
        }
        Ok(())
    }

    fn finish_staged(&self) -> Result<()> {
        let folder = self.path(layout::STAGE);
        let finish = || -> Result<()> {
            if let Ok(plan) = fs::read(folder.join(PLAN)) {
                let plan: ChangePlan = serde_json::from_slice(&plan)?;
                plan.ensure_inside()?;
                match plan.is_outdated(self) {
                    true => plan.put_back(self)?,
                    false => plan.carry_out(self, &mut Vec::new())?,
                }
            }
            clear(self);
            Ok(())
        };
        finish().with_context(|| format!("cannot finish the change that a killed run left in {}; look through that folder, and remove it", layout::STAGE))
    }
}

/// The plan goes first, so that a folder that is half removed is never carried out again.
fn clear(workspace: &Workspace) {
    let folder = workspace.path(layout::STAGE);
    let _ = fs::remove_file(folder.join(PLAN));
    let _ = fs::remove_dir_all(folder);
}

/// Paths from the root.
#[derive(Default, Serialize, Deserialize)]
struct ChangePlan {
    removed: Vec<String>,
    added: Vec<String>,
    /// What each file that is replaced held when it was read.
    #[serde(skip)]
    read: HashMap<PathBuf, Vec<u8>>,
}

pub(crate) struct Transaction<'a> {
    workspace: &'a Workspace,
    plan: ChangePlan,
}

impl WriteLock<'_> {
    pub(crate) fn begin(&self) -> Transaction<'_> {
        Transaction {
            workspace: self.workspace,
            plan: ChangePlan::default(),
        }
    }
}

impl Transaction<'_> {
    /// Marks a file for removal, which lets `add` replace it.
    pub(crate) fn remove(&mut self, path: String) {
        if self.workspace.has(&path) {
            self.plan.removed.push(path);
        }
    }

    /// Stages new bytes for a file of the owner's. A link may be shared, so it is refused. So is
    /// the whole change, if the file no longer holds what was `read`.
    pub(crate) fn replace(
        &mut self,
        path: String,
        read: Vec<u8>,
        bytes: impl AsRef<[u8]>,
    ) -> Result<()> {
        self.plan.read.insert(self.workspace.path(&path), read);
        let old = self.workspace.path(&path).symlink_metadata()?;
        ensure!(
            !old.is_symlink(),
            "it is a link, and only a plain file is edited"
        );
        ensure!(!old.permissions().readonly(), "it is read-only");
        self.remove(path.clone());
        self.add(path.clone(), bytes)?;
        let staged = self.workspace.path(layout::STAGE).join(path);
        Ok(fs::set_permissions(staged, old.permissions())?)
    }

    /// Stages a file unless the workspace or this change has it, and says whether it did.
    pub(crate) fn add(&mut self, path: String, bytes: impl AsRef<[u8]>) -> Result<bool> {
        if self.plan.added.contains(&path)
            || (self.workspace.has(&path) && !self.plan.removed.contains(&path))
        {
            return Ok(false);
        }
        let staged = self.workspace.path(layout::STAGE).join(&path);
        let write = || {
            fs::create_dir_all(staged.parent().unwrap_or(&staged))?;
            fs::write(&staged, bytes)
        };
        write().with_context(|| format!("cannot write {path}"))?;
        self.plan.added.push(path);
        Ok(true)
    }

    /// Moves everything into place, and returns the new files.
    pub(crate) fn commit(mut self) -> Result<Vec<String>> {
        if self.plan.added.is_empty() {
            return Ok(Vec::new());
        }
        let plan = self.workspace.path(layout::STAGE).join(PLAN);
        text::write_whole(&plan, &serde_json::to_vec(&self.plan)?)?;
        let mut done = Vec::new();
        if let Err(error) = self.plan.carry_out(self.workspace, &mut done) {
            // A file that has come in the meantime is a later save.
            for (from, to) in done.into_iter().rev().filter(|(from, _)| !from.exists()) {
                let _ = fs::rename(to, from);
            }
            return Err(error);
        }
        Ok(std::mem::take(&mut self.plan.added))
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        clear(self.workspace);
    }
}

impl ChangePlan {
    fn ensure_inside(&self) -> Result<()> {
        for path in self.removed.iter().chain(&self.added) {
            let mut parts = Path::new(path).components();
            ensure!(
                parts.all(|part| matches!(part, Component::Normal(_))),
                "{path} is not in the workspace"
            );
        }
        Ok(())
    }

    /// Each file that goes, and where it is put aside. They all go before any is added.
    fn removals(&self, workspace: &Workspace) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        self.removed.iter().enumerate().map(|(number, path)| {
            let aside = workspace.path(layout::STAGE).join(number.to_string());
            (workspace.path(path), aside)
        })
    }

    /// Whether a file that is still to go has changed since the plan was written.
    fn is_outdated(&self, workspace: &Workspace) -> bool {
        let changed = |path: PathBuf| {
            let file = path.symlink_metadata().ok()?;
            Some((file.ctime(), file.ctime_nsec()))
        };
        let planned = changed(workspace.path(layout::STAGE).join(PLAN));
        self.removals(workspace)
            .any(|(path, aside)| !workspace.has(aside) && changed(path) > planned)
    }

    fn put_back(&self, workspace: &Workspace) -> io::Result<()> {
        self.removals(workspace)
            .filter(|(path, aside)| workspace.has(aside) && !workspace.has(path))
            .try_for_each(|(path, aside)| fs::rename(aside, path))
    }

    /// Makes the renames that are still to be made, and lists them in `done`.
    fn carry_out(&self, workspace: &Workspace, done: &mut Vec<(PathBuf, PathBuf)>) -> Result<()> {
        let stage = workspace.path(layout::STAGE);
        let mut rename =
            |from: PathBuf, to: PathBuf| fs::rename(&from, &to).map(|()| done.push((from, to)));
        for (path, aside) in self.removals(workspace) {
            if !workspace.has(&aside) && workspace.has(&path) {
                rename(path.clone(), aside.clone())
                    .with_context(|| format!("cannot replace {}", path.display()))?;
                // Only now is it out of an editor's reach.
                let is_as_read = |read: &Vec<u8>| fs::read(aside).is_ok_and(|bytes| bytes == *read);
                ensure!(
                    self.read.get(&path).is_none_or(is_as_read),
                    "{} was saved meanwhile, so it stays; run this again",
                    path.display()
                );
            }
        }
        for path in self.added.iter().filter(|path| stage.join(path).exists()) {
            // The topmost folder that is missing moves as one, with all that is in it.
            let folders = Path::new(path).ancestors();
            if let Some(top) = folders.take_while(|path| !workspace.has(path)).last() {
                rename(stage.join(top), workspace.path(top))
                    .with_context(|| format!("cannot make {}", top.display()))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_saved_since_it_was_read_stays() {
        let root = tempfile::tempdir().unwrap();
        let workspace = Workspace {
            root: root.path().into(),
            config: Default::default(),
        };
        let files = ["first", "second"];
        let lock = workspace.lock().unwrap();
        let mut change = lock.begin();
        for file in files {
            fs::write(workspace.path(file), "old").unwrap();
            change.replace(file.into(), "old".into(), "new").unwrap();
        }
        fs::write(workspace.path("second"), "saved").unwrap();
        assert!(
            change
                .commit()
                .unwrap_err()
                .to_string()
                .contains("was saved meanwhile")
        );
        assert_eq!(
            files.map(|file| fs::read_to_string(workspace.path(file)).unwrap()),
            ["old", "saved"]
        );
    }
}
