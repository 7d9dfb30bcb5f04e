//! `judge bundle`: copies the modules that a source needs from the owner's library to its end.
//!
//! ```text
//! Cargo.toml ─► manifest ─┐
//! *.rs ─► tokens ─────────┴─► library ─► needs ─► print ─► block
//!                             the source ──┘
//! ```
//!
//! It reads tokens, and resolves only the names of modules and of their items. In doubt, it takes more.

mod block;
mod library;
mod manifest;
mod needs;
mod paths;
mod print;
mod tokens;

use anyhow::{Context, Result, ensure};

use crate::model::{Name, Site, Source};
use crate::workspace::{Workspace, layout};
use block::Parts;
use library::Library;
use manifest::Manifest;
use needs::Needs;

/// Brings the problem's `main.rs` and `brute.rs` up to date, both or neither. Gives those that changed.
pub(crate) fn write(workspace: &Workspace, name: &Name) -> Result<Vec<String>> {
    let manifest = Manifest::read(workspace)?;
    let lock = workspace.lock()?;
    let mut change = lock.begin();
    let brute = Some(layout::problem_file(name, layout::BRUTE)).filter(|path| workspace.has(path));
    for path in [layout::source(name)].into_iter().chain(brute) {
        let source = workspace.source(path.clone())?;
        let is_unstarted = path.ends_with(layout::BRUTE) && source.is_unstarted_brute();
        let mut stage = || match bundled(workspace, &manifest, &source, &workspace.site(name))? {
            bytes if bytes == source.bytes || is_unstarted => Ok(()),
            bytes => change.replace(path.clone(), source.bytes.clone(), bytes),
        };
        stage().with_context(|| format!("cannot bundle {path}"))?;
    }
    change.commit()
}

/// Whether the source uses more of the library, or another version of it, than it holds.
pub(crate) fn is_due(workspace: &Workspace, source: &Source, site: &Site) -> bool {
    Manifest::read(workspace).is_ok_and(|manifest| {
        match bundled(workspace, &manifest, source, site) {
            Ok(bytes) => bytes != source.bytes,
            Err(_) => source.path_roots().contains(&manifest.name),
        }
    })
}

fn bundled(
    workspace: &Workspace,
    manifest: &Manifest,
    source: &Source,
    site: &Site,
) -> Result<Vec<u8>> {
    let text = str::from_utf8(&source.bytes)
        .ok()
        .context("it is not UTF-8; save it as UTF-8")?;
    let parts = Parts::of(text)?;
    let own = parts.with(None);
    let name = &manifest.name;
    let paths = paths::all(&tokens::lex(&own));
    if !paths.iter().any(|path| {
        path.within_crate().len() > 1 && path.within_crate()[0] == *name
            || path.segments == [name.clone()] && path.name != *name
    }) {
        return Ok(own.into());
    }
    let own = Source {
        label: String::new(),
        bytes: own.into(),
    };
    for clash in [format!("mod {name}"), format!("extern crate {name}")] {
        ensure!(
            !own.has_code(&clash),
            "its `{clash}` would clash with the library's module; remove that, and `use {name}::…`"
        );
    }
    let library = Library::read(workspace, manifest)?;
    let needs = Needs::of(&library, name, paths);
    Ok(parts
        .with(Some(&print::module(&library, &needs, manifest, site)?))
        .into())
}
