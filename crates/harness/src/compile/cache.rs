//! `target/judge/`: the cache of builds, and each run's scratch folder.
//!
//! Every run holds a shared lock on the cache. The last one to leave can take the lock alone, and
//! only then sweeps, so nothing is ever removed from under a run.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::workspace::{self, Workspace, layout};

/// What a compiler must call its output.
pub(super) const OUTPUT: &str = "main";
const RECORD: &str = "record.json";
const SCRATCH: &str = "tmp";
const PYTHON_HOOKS: &str = include_str!("../../templates/sitecustomize.py");

#[derive(Clone, Copy)]
pub(super) enum Section {
    Solutions,
    Helpers,
    /// Cargo projects that build a site's crates.
    Crates,
    /// What each compiler said of its version.
    Compilers,
    /// Inputs and outputs that reports point to.
    Failures,
}

impl Section {
    const ALL: [Self; 5] = [
        Self::Solutions,
        Self::Helpers,
        Self::Crates,
        Self::Compilers,
        Self::Failures,
    ];

    fn folder(self) -> &'static str {
        match self {
            Self::Solutions => "bin",
            Self::Helpers => "helpers",
            Self::Crates => "crates",
            Self::Compilers => "compilers",
            Self::Failures => &layout::FAILURES[layout::CACHE.len() + 1..],
        }
    }

    /// How many entries a sweep keeps.
    fn capacity(self, problems: usize) -> usize {
        match self {
            Self::Solutions | Self::Helpers => 8 + 4 * problems,
            Self::Crates | Self::Compilers => 4,
            Self::Failures => 100,
        }
    }
}

pub(super) struct Cache {
    workspace: Workspace,
    folder: PathBuf,
    scratch: PathBuf,
    opened: SystemTime,
    lock: File,
}

impl Cache {
    pub(super) fn open(workspace: &Workspace) -> Result<Self> {
        let folder = workspace.path(layout::CACHE);
        let open = || -> Result<Self> {
            fs::create_dir_all(folder.join(SCRATCH))?;
            let lock = File::create(folder.join("lock"))?;
            lock.lock_shared()?;
            let scratch = tempfile::tempdir_in(folder.join(SCRATCH))?.keep();
            fs::write(scratch.join("sitecustomize.py"), PYTHON_HOOKS)?;
            Ok(Self {
                workspace: workspace.clone(),
                folder: folder.clone(),
                scratch,
                opened: SystemTime::now(),
                lock,
            })
        };
        open().with_context(|| format!("cannot write to {}", folder.display()))
    }

    /// The run's own folder. It holds what Python runs before a helper.
    pub(super) fn scratch(&self) -> &Path {
        &self.scratch
    }

    pub(super) fn oracles_project(&self) -> PathBuf {
        self.folder.join("oracles")
    }

    /// The place for what is made from `inputs`. If that exists, it is marked as just used.
    pub(super) fn entry(&self, section: Section, inputs: impl Hash) -> PathBuf {
        let folder = self.folder.join(section.folder());
        let path = folder.join(format!("{:016x}", hash(inputs)));
        let _ = File::open(&path).and_then(|entry| entry.set_modified(SystemTime::now()));
        path
    }

    /// True unless this was called before with the same `subject`.
    pub(super) fn is_first_time(&self, subject: impl Hash) -> bool {
        let mark = self.folder.join(format!("said-{:016x}", hash(subject)));
        File::create_new(mark).is_ok()
    }

    fn paths_in(&self, folder: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.folder.join(folder)).into_iter().flatten();
        entries.flatten().map(|entry| entry.path()).collect()
    }

    /// Keeps the entries that were used last: `capacity` of them, or all that this run used.
    fn sweep(&self, section: Section, capacity: usize) {
        let paths = self.paths_in(section.folder());
        if paths.len() <= capacity {
            return;
        }
        let used = |path: &Path| path.metadata().and_then(|data| data.modified()).ok();
        let mut entries = Vec::from_iter(paths.iter().map(|path| (used(path), path)));
        entries.sort();
        for (used, path) in entries.into_iter().rev().skip(capacity) {
            if used < Some(self.opened) {
                remove(path);
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        remove(&self.scratch);
        if self.lock.unlock().is_ok() && self.lock.try_lock().is_ok() {
            // These are of runs that were killed.
            self.paths_in(SCRATCH).iter().for_each(|run| remove(run));
            let crates = fs::read_dir(self.workspace.path(layout::CRATES));
            if let Ok(problems) = crates.map(Iterator::count) {
                for section in Section::ALL {
                    self.sweep(section, section.capacity(problems));
                }
            }
        }
    }
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A compiler's output, in an entry of its own.
#[derive(Clone)]
pub(super) struct Built {
    pub(super) path: PathBuf,
    pub(super) warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// The output's hash.
    output: u64,
    warnings: Vec<String>,
}

impl Built {
    /// `None` if the entry is missing or damaged.
    pub(super) fn load(entry: &Path) -> Option<Self> {
        let Record { output, warnings } =
            serde_json::from_slice(&fs::read(entry.join(RECORD)).ok()?).ok()?;
        let path = entry.join(OUTPUT);
        (hash(fs::read(&path).ok()?) == output).then_some(Self { path, warnings })
    }

    /// Makes `folder`, which holds a compiler's output, the entry.
    pub(super) fn store(entry: &Path, folder: &Path, warnings: Vec<String>) -> Result<Self> {
        let output = fs::read(folder.join(OUTPUT)).unwrap_or_default();
        ensure!(
            !output.is_empty(),
            "the compiler wrote no program; is the disk full?"
        );
        let record = Record {
            output: hash(output),
            warnings,
        };
        let store = || -> Result<()> {
            fs::write(folder.join(RECORD), serde_json::to_vec(&record)?)?;
            // Another run may have built the same meanwhile, and be using it.
            let _lock = workspace::lock_folder(entry.parent().unwrap_or(entry))?;
            if Self::load(entry).is_none() {
                remove(entry);
                fs::rename(folder, entry)?;
            }
            Ok(())
        };
        store().with_context(|| format!("cannot write {}", entry.display()))?;
        Ok(Self {
            path: entry.join(OUTPUT),
            warnings: record.warnings,
        })
    }
}
