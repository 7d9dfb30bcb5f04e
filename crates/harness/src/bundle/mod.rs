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

/// The problem's `main.rs`, and its `brute.rs` if that is started.
pub(crate) fn sources(workspace: &Workspace, name: &Name) -> Result<Vec<Source>> {
    let brute = Some(layout::problem_file(name, layout::BRUTE)).filter(|path| workspace.has(path));
    let brute = brute.map(|path| workspace.source(path)).transpose()?;
    let brute = brute.filter(|source| !source.is_unstarted_brute());
    Ok([workspace.source(layout::source(name))?]
        .into_iter()
        .chain(brute)
        .collect())
}

/// Brings the problem's sources up to date, all or none. Gives those that changed.
pub(crate) fn write(workspace: &Workspace, name: &Name) -> Result<Vec<String>> {
    let site = workspace.site(name);
    let manifest = Manifest::read(workspace, &site)?;
    let lock = workspace.lock()?;
    let mut change = lock.begin();
    for source in sources(workspace, name)? {
        let mut stage = || match bundled(workspace, &manifest, &source, &site)? {
            bytes if bytes == source.bytes => Ok(()),
            bytes => change.replace(source.label.clone(), source.bytes.clone(), bytes),
        };
        stage().with_context(|| format!("cannot bundle {}", source.label))?;
    }
    change.commit()
}

/// Whether the source uses more of the library, or another version of it, than it holds.
pub(crate) fn is_due(workspace: &Workspace, source: &Source, site: &Site) -> bool {
    Manifest::read(workspace, site).is_ok_and(|manifest| {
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
    let own = Source::unlabelled(own);
    let is_used = paths.iter().any(|path| match path.within_crate() {
        [first, rest @ ..] => first == name && (!rest.is_empty() || path.name != *name),
        [] => false,
    });
    let as_crate = ["extern crate NAME", "use NAME;", "use ::NAME"];
    for clash in as_crate.into_iter().chain(is_used.then_some("mod NAME")) {
        let clash = clash.replace("NAME", name);
        ensure!(
            !own.has_code(&clash),
            "its `{clash}` would clash with the library's module; remove that, and `use {name}::…`"
        );
    }
    if !is_used {
        return Ok(own.bytes);
    }
    let library = Library::read(workspace, manifest)?;
    let needs = Needs::of(&library, manifest, paths);
    Ok(parts
        .with(Some(&print::module(&library, &needs, manifest, site)?))
        .into())
}
