//! Finds the workspace and its problems by reading folders. It never asks cargo.

mod archive;
mod cases;
mod config;
pub(crate) mod layout;
mod problem;
mod select;
mod settings;
mod toml;
mod transaction;
mod yaml;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Table};

use crate::model::{Name, Site};
use config::Config;

pub(crate) use archive::{Archive, Archived, Metadata};
pub(crate) use cases::{Case, Cases, MAX_CASE_MIB};
pub(crate) use problem::{MAX_SOURCE_MIB, PAGE_WAS_READ, Problem};
pub(crate) use select::{Selection, Shard, Wanted};
pub(crate) use settings::{Judging, OverflowRule, Owner, Program, Settings};
pub(crate) use transaction::{Transaction, WriteLock};
pub(crate) use yaml::Yaml;

#[derive(Clone)]
pub(crate) struct Workspace {
    root: PathBuf,
    config: Arc<Config>,
}

impl Workspace {
    /// The workspace at `root`, or else the nearest one upward from the current folder.
    pub(crate) fn open(root: Option<&Path>) -> Result<Self> {
        const NEEDS: &str = "a workspace is a folder with Cargo.toml, crates/ and testcases/";
        let is_root = |folder: &Path| {
            let has = |inner| folder.join(inner).is_dir();
            folder.join(layout::MANIFEST).is_file() && layout::PROBLEM_FOLDERS.into_iter().all(has)
        };
        let root = if let Some(root) = root {
            ensure!(is_root(root), "{} is no workspace: {NEEDS}", root.display());
            root.canonicalize()?
        } else {
            let here = env::current_dir().context("cannot read the current folder")?;
            let root = here.ancestors().find(|folder| is_root(folder));
            root.map(Path::to_owned).with_context(|| {
                let here = here.display();
                format!("no workspace at or above {here}: {NEEDS}; name one with --root DIR, or start one with `judge init`")
            })?
        };
        let mut workspace = Self {
            root,
            config: Arc::default(),
        };
        let config = toml::read(&workspace, layout::CONFIG).and_then(|text| Config::parse(&text));
        workspace.config = config.context(layout::CONFIG)?.into();
        workspace.recover()?;
        Ok(workspace)
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn path(&self, from_root: impl AsRef<Path>) -> PathBuf {
        self.root.join(from_root)
    }

    pub(crate) fn site(&self, name: &Name) -> Arc<Site> {
        self.site_called(name.site())
    }

    pub(crate) fn site_called(&self, prefix: &str) -> Arc<Site> {
        self.config.site(prefix)
    }

    /// The words of the command that opens a new `main.rs`. There may be none.
    pub(crate) fn editor(&self) -> &[String] {
        &self.config.open
    }

    /// The folder of the owner's library crate, from the root or absolute.
    pub(crate) fn library(&self) -> Option<PathBuf> {
        self.config.library.as_deref().map(with_home)
    }

    /// Whether there is anything at a path from the root, even a broken link.
    pub(crate) fn has(&self, path: impl AsRef<Path>) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    /// Every problem that has a crate or a folder of cases, in natural order.
    pub(crate) fn names(&self) -> Result<Vec<Name>> {
        let mut names = HashSet::new();
        for parent in [layout::TESTCASES, layout::CRATES] {
            let entries = fs::read_dir(self.path(parent));
            for entry in entries.with_context(|| format!("cannot read {parent}/"))? {
                let entry = entry?;
                let name = problem_name(&entry.file_name().to_string_lossy());
                let is_folder = entry.file_type()?.is_dir() || entry.path().is_dir();
                let has = |file| entry.path().join(file).exists();
                let is_library = |name: &Name| {
                    !names.contains(name)
                        && parent == layout::CRATES
                        && has(layout::LIB)
                        && !has(layout::MAIN)
                };
                let name = name.filter(|name| is_folder && !is_library(name));
                names.extend(name);
            }
        }
        let mut names = Vec::from_iter(names);
        names.sort_unstable();
        Ok(names)
    }

    /// Any `stress` here waits until the result is dropped, so that it slows no check down.
    pub(crate) fn pause_stress(&self) -> std::io::Result<fs::File> {
        let folder = fs::File::open(self.path(layout::TESTCASES))?;
        folder.lock_shared().map(|()| folder)
    }

    pub(crate) fn wait_while_paused(&self) {
        let _ = fs::File::open(self.path(layout::TESTCASES)).and_then(|folder| folder.lock());
    }

    /// The root manifest's `[workspace]`: what its members may inherit.
    pub(crate) fn shared_tables(&self) -> Result<Table> {
        let shared = toml::read(self, layout::MANIFEST).and_then(|text| shared_tables(&text));
        shared.with_context(|| format!("cannot read {}", layout::MANIFEST))
    }

    /// The problem that an absolute path lies in, and the rest of the path.
    pub(crate) fn owner_of<'a>(&self, path: &'a Path) -> Option<(Name, &'a Path)> {
        let inside = |parent| path.strip_prefix(self.path(parent)).ok();
        let mut parts = layout::PROBLEM_FOLDERS.into_iter().find_map(inside)?.iter();
        Some((problem_name(parts.next()?.to_str()?)?, parts.as_path()))
    }
}

/// A manifest's `[workspace]`.
pub(crate) fn shared_tables(manifest: &str) -> Result<Table> {
    let shared = manifest.parse::<DocumentMut>()?.remove("workspace");
    Ok(shared.unwrap_or_default().into_table().unwrap_or_default())
}

/// Waits until no other run has this folder. It is ours until the result is dropped.
pub(crate) fn lock_folder(folder: &Path) -> Result<fs::File> {
    let lock = || {
        fs::create_dir_all(folder)?;
        let handle = fs::File::open(folder)?;
        handle.lock().map(|()| handle)
    };
    lock().with_context(|| format!("cannot lock {}", folder.display()))
}

/// A path of `judge.toml`, with the home folder for a leading `~`.
fn with_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

fn problem_name(folder: &str) -> Option<Name> {
    let is_problem = !folder.starts_with('.') && !layout::NOT_PROBLEMS.contains(&folder);
    is_problem.then(|| Name::of_folder(folder.to_owned()))
}
