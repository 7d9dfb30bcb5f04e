//! Finds the Rust files below the paths that the owner named.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};

use super::package::CargoPackage;
use super::paths::{self, Folder};
use super::{LeftOut, beside};
use crate::workspace::{Workspace, layout};

/// The manifest nearest above a source, or why it cannot be read.
type Nearest = Option<Rc<Result<CargoPackage, String>>>;

pub(super) struct Found {
    pub(super) path: PathBuf,
    /// From the top, since any folder above it may name its site.
    pub(super) whole: PathBuf,
    /// The same, with no link in it.
    pub(super) real: PathBuf,
    package: Nearest,
    pub(super) folder: Folder,
    /// cph's file about it.
    pub(super) cph: Option<PathBuf>,
}

impl Found {
    pub(super) fn package(&self) -> Result<Option<&CargoPackage>> {
        let package = self.package.as_deref().map(Result::as_ref).transpose();
        package.map_err(|reason| anyhow!("{reason}"))
    }
}

pub(super) fn sources(
    workspace: &Workspace,
    roots: &[PathBuf],
    usual_site: &str,
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for root in roots {
        let whole = root
            .canonicalize()
            .with_context(|| format!("cannot read {}", root.display()))?;
        let above = whole
            .ancestors()
            .skip(1)
            .take(3)
            .find(|folder| folder.join(layout::MANIFEST).is_file());
        let package = above
            .map(read_package)
            .filter(|package| package.is_ok())
            .map(Rc::new);
        Walk {
            workspace,
            usual_site,
            found: &mut found,
            left_out,
        }
        .visit(root, whole, package, Folder::OfOneProblem);
    }
    let mut seen = HashSet::new();
    found.retain(|file| seen.insert(file.real.clone()));
    let mut cph_files = HashMap::new();
    for file in &mut found {
        let folder = file.real.with_file_name("");
        let files = cph_files
            .entry(folder)
            .or_insert_with_key(|folder| beside::cph_files(folder));
        file.cph = file
            .real
            .file_name()
            .and_then(|name| files.remove(name.to_str()?));
    }
    Ok(found)
}

fn read_package(folder: &Path) -> Result<CargoPackage, String> {
    let package = folder
        .canonicalize()
        .map_err(Into::into)
        .and_then(|folder| CargoPackage::read(&folder));
    package.map_err(|error| {
        format!(
            "{} cannot be read: {}",
            folder.join(layout::MANIFEST).display(),
            error.to_string().lines().next().unwrap_or_default()
        )
    })
}

struct Walk<'a> {
    workspace: &'a Workspace,
    usual_site: &'a str,
    found: &'a mut Vec<Found>,
    left_out: &'a mut Vec<LeftOut>,
}

impl Walk<'_> {
    fn visit(&mut self, path: &Path, whole: PathBuf, mut package: Nearest, folder: Folder) {
        let mut leave_out = |reason: String| {
            self.left_out.push(LeftOut {
                path: path.to_owned(),
                reason,
            })
        };
        let real = path.canonicalize().unwrap_or(whole.clone());
        if !path.is_dir() {
            return match is_rust(path) {
                true => self.found.push(Found {
                    path: path.to_owned(),
                    real,
                    whole,
                    package,
                    folder,
                    cph: None,
                }),
                false if is_undefined(path) => leave_out(
                    "BaekjoonHub did not know its language; if it is Rust, rename it to .rs".into(),
                ),
                false => leave_out("it is no .rs file".into()),
            };
        }
        if layout::PROBLEM_FOLDERS
            .iter()
            .any(|own| real.starts_with(self.workspace.path(own)))
        {
            return leave_out("it is in this workspace already".into());
        }
        let mut entries: Vec<_> = match fs::read_dir(path) {
            Ok(entries) => entries.flatten().collect(),
            Err(error) => return leave_out(format!("cannot be read: {error}")),
        };
        entries.retain(|entry| {
            entry.file_name() != layout::TARGET
                && !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        if entries
            .iter()
            .any(|entry| entry.file_name() == layout::MANIFEST)
        {
            package = Some(Rc::new(read_package(path)));
        }
        let with_ids = entries.iter().filter(|entry| {
            is_rust(&entry.path()) && paths::has_own_id(&entry.path(), self.usual_site)
        });
        let folder = if with_ids.count() > 1 {
            Folder::OfManyProblems
        } else {
            Folder::OfOneProblem
        };
        for entry in entries {
            let path = entry.path();
            if path.is_symlink() && path.is_dir() {
                self.left_out.push(LeftOut {
                    path,
                    reason: "a link to a folder is not followed; name that folder too".into(),
                });
            } else if is_rust(&path) || is_undefined(&path) || path.is_dir() {
                self.visit(
                    &path,
                    whole.join(entry.file_name()),
                    package.clone(),
                    folder,
                );
            }
        }
    }
}

fn is_rust(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("rs"))
}

fn is_undefined(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "undefined")
}
