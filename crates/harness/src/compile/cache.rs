//! `target/judge/`: the cache of builds, and each run's scratch folder.
//!
//! Every run holds a shared lock on the cache. The last one to leave can take the lock alone, and
//! only then sweeps, so nothing is ever removed from under a run.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::workspace::{Workspace, layout};

/// The cache keeps this many binaries for each problem, and `SPARE_BINARIES` more.
const BINARIES_PER_PROBLEM: usize = 4;
const SPARE_BINARIES: usize = 8;
/// For how many compilers the cache keeps the identity and a build of a site's crates.
const COMPILERS: usize = 3;

pub(super) struct Cache {
    workspace: Workspace,
    folder: PathBuf,
    scratch: PathBuf,
    lock: File,
}

impl Cache {
    pub(super) fn open(workspace: &Workspace) -> Result<Self> {
        let folder = workspace.path(layout::CACHE);
        let open = || -> Result<Self> {
            for section in ["bin", "compilers", "tmp"] {
                fs::create_dir_all(folder.join(section))?;
            }
            let lock = File::create(folder.join("lock"))?;
            lock.lock_shared()?;

            let scratch = tempfile::tempdir_in(folder.join("tmp"))?.keep();
            Ok(Self {
                workspace: workspace.clone(),
                folder: folder.clone(),
                scratch,
                lock,
            })
        };
        open().with_context(|| format!("cannot write to {}", folder.display()))
    }

    pub(super) fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// The cache's place for a binary that is made from `inputs`.
    pub(super) fn binary(&self, inputs: impl Hash) -> PathBuf {
        self.entry("bin", inputs)
    }

    /// The cache's place for a cargo project that builds a site's crates.
    pub(super) fn crate_build(&self, inputs: impl Hash) -> PathBuf {
        self.entry("crates", inputs)
    }

    /// The cache's place for what `rustc -vV` prints while rustup is in this state.
    pub(super) fn identity(&self, state: impl Hash) -> PathBuf {
        self.entry("compilers", state)
    }

    pub(super) fn oracle_build(&self) -> PathBuf {
        self.folder.join("oracles")
    }

    /// Names an entry, and marks it as just used if it exists.
    fn entry(&self, section: &str, inputs: impl Hash) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        inputs.hash(&mut hasher);
        let path = self
            .folder
            .join(format!("{section}/{:016x}", hasher.finish()));
        let _ = File::open(&path).and_then(|entry| entry.set_modified(SystemTime::now()));
        path
    }

    /// Removes all but the `keep` entries that were used last.
    fn prune(&self, section: &str, keep: usize) {
        let entries = fs::read_dir(self.folder.join(section))
            .into_iter()
            .flatten();
        let mut entries: Vec<_> = entries.flatten().collect();
        if entries.len() > keep {
            entries
                .sort_by_cached_key(|entry| entry.metadata().and_then(|data| data.modified()).ok());
            for path in entries[..entries.len() - keep]
                .iter()
                .map(fs::DirEntry::path)
            {
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.scratch);
        if self.lock.unlock().is_ok() && self.lock.try_lock().is_ok() {
            self.prune("tmp", 0);
            self.prune("crates", COMPILERS);
            self.prune("compilers", COMPILERS);
            if let Ok(problems) = fs::read_dir(self.workspace.path(layout::CRATES)) {
                self.prune(
                    "bin",
                    SPARE_BINARIES + BINARIES_PER_PROBLEM * problems.count(),
                );
            }
        }
    }
}
