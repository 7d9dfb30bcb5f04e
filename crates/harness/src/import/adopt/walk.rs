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
    let mut walk = Walk {
        workspace,
        usual_site,
        found: Vec::new(),
        left_out,
    };
    for root in roots {
        let whole = root
            .canonicalize()
            .with_context(|| format!("cannot read {}", root.display()))?;
        let mut above = whole.ancestors().skip(1).take(3);
        let above = above.find(|folder| folder.join(layout::MANIFEST).is_file());
        let package = above.map(read_package).filter(Result::is_ok).map(Rc::new);
        walk.visit(root, whole, package, Folder::OfOneProblem);
    }
    let mut found = walk.found;
    let mut seen = HashSet::new();
    found.retain(|file| seen.insert(file.real.clone()));
    let mut cph_files = HashMap::new();
    for file in &mut found {
        let folder = file.real.with_file_name("");
        let files = cph_files
            .entry(folder)
            .or_insert_with_key(|folder| beside::cph_files(folder));
        let name = file.real.file_name();
        file.cph = name.and_then(|name| files.remove(name.to_str()?));
    }
    Ok(found)
}

fn read_package(folder: &Path) -> Result<CargoPackage, String> {
    let read = || CargoPackage::read(&folder.canonicalize()?);
    read().map_err(|error| {
        let (manifest, error) = (folder.join(layout::MANIFEST), error.to_string());
        let reason = error.lines().next().unwrap_or_default();
        format!("{} cannot be read: {reason}", manifest.display())
    })
}

struct Walk<'a> {
    workspace: &'a Workspace,
    usual_site: &'a str,
    found: Vec<Found>,
    left_out: &'a mut Vec<LeftOut>,
}

impl Walk<'_> {
    fn visit(&mut self, path: &Path, whole: PathBuf, mut package: Nearest, folder: Folder) {
        let mut leave_out = |reason: String| {
            let path = path.to_owned();
            self.left_out.push(LeftOut { path, reason })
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
        let is_inside = |own| real.starts_with(self.workspace.path(own));
        if layout::PROBLEM_FOLDERS.into_iter().any(is_inside) {
            return leave_out("it is in this workspace already".into());
        }
        let mut names: Vec<_> = match fs::read_dir(path) {
            Ok(entries) => entries.flatten().map(|entry| entry.file_name()).collect(),
            Err(error) => return leave_out(format!("cannot be read: {error}")),
        };
        names.retain(|name| name != layout::TARGET && !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        if names.iter().any(|name| name == layout::MANIFEST) {
            package = Some(Rc::new(read_package(path)));
        }
        let has_id = |file: &&Path| is_rust(file) && paths::has_own_id(file, self.usual_site);
        let folder = match names.iter().map(Path::new).filter(has_id).count() {
            0 | 1 => Folder::OfOneProblem,
            _ => Folder::OfManyProblems,
        };
        for name in names {
            let path = path.join(&name);
            if path.is_symlink() && path.is_dir() {
                let reason = "a link to a folder is not followed; name that folder too".into();
                self.left_out.push(LeftOut { path, reason });
            } else if is_rust(&path) || is_undefined(&path) || path.is_dir() {
                self.visit(&path, whole.join(name), package.clone(), folder);
            }
        }
    }
}

fn is_rust(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("rs"))
}

fn is_undefined(path: &Path) -> bool {
    path.extension() == Some("undefined".as_ref())
}
