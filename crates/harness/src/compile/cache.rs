//! `target/judge/`: the cache of builds, and each run's scratch folder.
//!
//! Every run holds a shared lock on the cache. The last one to leave can take the lock alone, and
//! only then sweeps, so nothing is ever removed from under a run.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::workspace::{self, Workspace, layout};

/// What a compiler must call its output.
pub(super) const OUTPUT: &str = "main";
const RECORD: &str = "record.json";
const SCRATCH: &str = "tmp";

#[derive(Clone, Copy)]
pub(super) enum Section {
    Solutions,
    Helpers,
    PrecompiledHeaders,
    /// Cargo projects that build a site's crates.
    Crates,
    /// What `rustc -vV` printed.
    Compilers,
    /// Inputs and outputs that reports point to.
    Failures,
}

impl Section {
    const ALL: [Self; 6] = [
        Self::Solutions,
        Self::Helpers,
        Self::PrecompiledHeaders,
        Self::Crates,
        Self::Compilers,
        Self::Failures,
    ];

    fn folder(self) -> &'static str {
        match self {
            Self::Solutions => "bin",
            Self::Helpers => "helpers",
            Self::PrecompiledHeaders => "headers",
            Self::Crates => "crates",
            Self::Compilers => "compilers",
            Self::Failures => layout::FAILURES
                .trim_start_matches(layout::CACHE)
                .trim_start_matches('/'),
        }
    }

    /// How many entries a sweep keeps.
    fn capacity(self, problems: usize) -> usize {
        match self {
            Self::Solutions | Self::Helpers => 8 + 4 * problems,
            Self::PrecompiledHeaders | Self::Crates | Self::Compilers => 4,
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

    pub(super) fn scratch(&self) -> &Path {
        &self.scratch
    }

    pub(super) fn oracles_project(&self) -> PathBuf {
        self.folder.join("oracles")
    }

    /// The place for what is made from `inputs`. If that exists, it is marked as just used.
    pub(super) fn entry(&self, section: Section, inputs: impl Hash) -> PathBuf {
        let path = self
            .folder
            .join(format!("{}/{:016x}", section.folder(), hash(inputs)));
        let _ = File::open(&path).and_then(|entry| entry.set_modified(SystemTime::now()));
        path
    }

    /// Keeps the entries that were used last: `capacity` of them, or all that this run used.
    fn sweep(&self, section: Section, capacity: usize) {
        let entries: Vec<_> = fs::read_dir(self.folder.join(section.folder()))
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        if entries.len() <= capacity {
            return;
        }
        let mut entries: Vec<_> = entries
            .iter()
            .map(|entry| {
                (
                    entry.metadata().and_then(|data| data.modified()).ok(),
                    entry.path(),
                )
            })
            .collect();
        entries.sort();
        for (_, path) in entries
            .iter()
            .rev()
            .skip(capacity)
            .filter(|(used, _)| *used < Some(self.opened))
        {
            remove(path);
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        remove(&self.scratch);
        if self.lock.unlock().is_ok() && self.lock.try_lock().is_ok() {
            let killed_runs = fs::read_dir(self.folder.join(SCRATCH))
                .into_iter()
                .flatten()
                .flatten();
            killed_runs.for_each(|run| remove(&run.path()));
            if let Ok(problems) =
                fs::read_dir(self.workspace.path(layout::CRATES)).map(Iterator::count)
            {
                Section::ALL
                    .into_iter()
                    .for_each(|section| self.sweep(section, section.capacity(problems)));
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

fn hash_of_file(path: &Path) -> Option<u64> {
    fs::read(path).ok().map(hash)
}

/// A compiler's output, in an entry of its own.
#[derive(Clone)]
pub(super) struct Built {
    pub(super) path: PathBuf,
    pub(super) warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    output: Option<u64>,
    /// The files that the compiler read, and that are no part of the entry's name.
    headers: Vec<(PathBuf, Option<u64>)>,
    warnings: Vec<String>,
}

impl Built {
    /// `None` if the entry is missing or damaged, or if a header has changed since.
    pub(super) fn load(entry: &Path) -> Option<Self> {
        let record: Record = serde_json::from_slice(&fs::read(entry.join(RECORD)).ok()?).ok()?;
        let path = entry.join(OUTPUT);
        let is_sound = hash_of_file(&path) == record.output
            && record
                .headers
                .iter()
                .all(|(header, hash)| hash_of_file(header) == *hash);
        is_sound.then_some(Self {
            path,
            warnings: record.warnings,
        })
    }

    /// Makes `folder`, which holds a compiler's output, the entry.
    pub(super) fn store(
        entry: &Path,
        folder: &Path,
        headers: Vec<PathBuf>,
        warnings: Vec<String>,
    ) -> Result<Self> {
        let output = fs::read(folder.join(OUTPUT))
            .ok()
            .filter(|output| !output.is_empty());
        let record = Record {
            warnings,
            output: Some(hash(
                output.context("the compiler wrote no program; is the disk full?")?,
            )),
            headers: headers
                .into_iter()
                .map(|header| (header.clone(), hash_of_file(&header)))
                .collect(),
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
