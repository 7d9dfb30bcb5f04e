//! What the library's `Cargo.toml` says.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item};

use crate::model::{Package, Site};
use crate::text;
use crate::workspace::{Workspace, layout};

const MAX_FILE_MIB: u64 = 1;

pub(super) struct Manifest {
    /// As a source writes it.
    pub(super) name: String,
    /// From the workspace's root, or absolute.
    pub(super) root_file: PathBuf,
    /// Its repository and its licence, as far as it has them.
    pub(super) credits: Vec<String>,
    /// Rust's own crates and its dependencies, as a source writes them, by whether the site has them.
    pub(super) offered_crates: Vec<String>,
    pub(super) lacking_crates: Vec<String>,
    /// Those that are on by default.
    pub(super) features: BTreeSet<String>,
}

impl Manifest {
    pub(super) fn read(workspace: &Workspace, site: &Site) -> Result<Self> {
        let folder = workspace.library().context("judge.toml names no library; give it `library = \"PATH\"`, the folder of a library crate")?;
        let path = folder.join(layout::MANIFEST);
        let read = || -> Result<Self> {
            let manifest: DocumentMut =
                text::read_utf8(&workspace.path(&path), MAX_FILE_MIB)?.parse()?;
            let shared = workspace.shared_tables()?;
            let get = |table: &str, key: &str| manifest.get(table)?.get(key);
            let credit = |key| {
                let own = get("package", key)?;
                let inherited = || shared.get("package")?.get(key)?.as_str();
                own.as_str().or_else(inherited).map(String::from)
            };
            let name = get("lib", "name")
                .or(get("package", "name"))
                .and_then(Item::as_str);
            let dependencies = manifest.get("dependencies").and_then(Item::as_table_like);
            let dependencies = dependencies.iter().flat_map(|table| table.iter());
            let dependencies = dependencies.map(|(name, _)| Package(name.into()).library());
            let (mut offered_crates, lacking_crates): (Vec<_>, _) = dependencies
                .partition(|name| site.crates.keys().any(|package| package.library() == *name));
            offered_crates.extend(["std", "core"].map(String::from));
            let (mut features, mut named) = (BTreeSet::new(), vec!["default"]);
            while let Some(feature) = named.pop() {
                let others = get("features", feature).and_then(Item::as_array);
                let others = others.filter(|_| features.insert(feature.to_owned()));
                named.extend(
                    others
                        .into_iter()
                        .flatten()
                        .filter_map(|other| other.as_str()),
                );
            }
            Ok(Self {
                name: name
                    .context("it has no `name` under [package]")?
                    .replace('-', "_"),
                root_file: folder.join(
                    get("lib", "path")
                        .and_then(Item::as_str)
                        .unwrap_or(layout::LIB),
                ),
                credits: ["repository", "license"]
                    .into_iter()
                    .filter_map(credit)
                    .collect(),
                offered_crates,
                lacking_crates,
                features,
            })
        };
        read().with_context(|| {
            format!(
                "cannot read {}; `library` in judge.toml must name the folder of a library crate",
                path.display()
            )
        })
    }
}
