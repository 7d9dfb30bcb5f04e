//! What a `Cargo.toml` says of the sources below it: their edition and, for cargo-compete, their
//! problems and samples.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use heck::ToKebabCase;
use toml_edit::{DocumentMut, Item};

use crate::model::Edition;
use crate::text;
use crate::workspace::layout;

const MAX_MANIFEST_MIB: u64 = 8;
const COMPETE_CONFIG: &str = "compete.toml";
const USUAL_SUITE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";
/// The kinds of target that may be a solution, and the folder that each is usually in.
const TARGETS: [(&str, &str); 2] = [("bin", "src/bin"), ("example", "examples")];

pub(super) struct CargoPackage {
    folder: PathBuf,
    name: String,
    /// `None` if the manifest is only a workspace's.
    pub(super) edition: Option<Edition>,
    /// By their sources. Empty unless the package is cargo-compete's.
    tasks: HashMap<PathBuf, Task>,
}

pub(super) struct Task {
    binary: String,
    pub(super) alias: String,
    pub(super) url: String,
}

impl CargoPackage {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let manifest = manifest_in(folder)?;
        let at = |keys: &[&str]| {
            keys.iter()
                .try_fold(manifest.as_item(), |item, key| item.get(key))
        };
        let package = at(&["package"]);
        let inherited = |above: &Path| {
            let root = manifest_in(above).ok()?;
            text_of(root.get("workspace")?.get("package")?, "edition")
        };
        let edition = at(&["package", "edition"]).and_then(|year| match year.as_str() {
            Some(year) => Some(year.into()),
            None => folder.ancestors().find_map(inherited),
        });
        let edition = edition.map(Edition::try_from).transpose();
        let unstated = package.map(|_| Edition::E2015);
        let name = package.and_then(|package| text_of(package, "name"));

        let mut tasks = HashMap::new();
        for (kind, usual_folder) in TARGETS {
            let targets = at(&[kind]).and_then(Item::as_array_of_tables);
            let mut paths = HashMap::new();
            for target in targets.into_iter().flatten() {
                let text = |key| target.get(key)?.as_str();
                paths.extend(text("name").zip(text("path")));
            }
            let entries =
                at(&["package", "metadata", "cargo-compete", kind]).and_then(Item::as_table_like);
            for (key, entry) in entries.into_iter().flat_map(|entries| entries.iter()) {
                // Old packages go by the alias, and hold the binary's name and a table with the URL.
                let [binary, alias] =
                    ["name", "alias"].map(|field| text_of(entry, field).unwrap_or(key.into()));
                let url =
                    text_of(entry, "problem").or_else(|| text_of(entry.get("problem")?, "url"));
                let url = url.with_context(|| format!("`{key}` has no problem's URL"))?;
                let source = paths
                    .get(binary.as_str())
                    .map_or(format!("{usual_folder}/{binary}.rs"), |&path| path.into());
                tasks.insert(folder.join(source), Task { binary, alias, url });
            }
        }
        Ok(Self {
            folder: folder.to_owned(),
            name: name.unwrap_or_default(),
            edition: edition.map_err(Error::msg)?.or(unstated),
            tasks,
        })
    }

    pub(super) fn is_contest(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// The task that a source solves. `c_fast.rs` is taken for another solution of `c.rs`.
    pub(super) fn task_of(&self, source: &Path) -> Option<&Task> {
        let first_word = source.file_stem()?.to_str()?.split(['_', '-']).next()?;
        let plain = source.with_file_name(format!("{first_word}.rs"));
        self.tasks.get(source).or(self.tasks.get(&plain))
    }

    /// Where the task's test suite would be, by the template in the nearest `compete.toml`. `None`
    /// if that has a field that is not known here.
    pub(super) fn suite_of(&self, task: &Task) -> Option<PathBuf> {
        let configured = self.folder.ancestors().find_map(|base| {
            let config = read_toml(&base.join(COMPETE_CONFIG)).ok()?;
            Some((base, config.get("test-suite")?.as_str()?.to_owned()))
        });
        let (base, template) = configured.unwrap_or((&self.folder, USUAL_SUITE.into()));
        let mut pieces = template.split("{{");
        let mut path = pieces.next()?.to_owned();
        for piece in pieces {
            let (field, rest) = piece.split_once("}}")?;
            let (variable, filter) = field.split_once('|').unwrap_or((field, ""));
            let value = match variable.trim() {
                "manifest_dir" => self.folder.to_str()?,
                "contest" => &self.name,
                "bin_name" => &task.binary,
                "bin_alias" | "problem" => &task.alias,
                _ => return None,
            };
            path += &match filter.trim() {
                "" => value.into(),
                "kebabcase" => value.to_kebab_case(),
                _ => return None,
            };
            path += rest;
        }
        Some(base.join(path))
    }
}

fn text_of(item: &Item, key: &str) -> Option<String> {
    Some(item.get(key)?.as_str()?.to_owned())
}

fn manifest_in(folder: &Path) -> Result<DocumentMut> {
    read_toml(&folder.join(layout::MANIFEST))
}

fn read_toml(path: &Path) -> Result<DocumentMut> {
    Ok(text::read_utf8(path, MAX_MANIFEST_MIB)?.parse()?)
}
