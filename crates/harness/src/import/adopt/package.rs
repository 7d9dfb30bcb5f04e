//! What a `Cargo.toml` says of the sources below it: their edition and, for cargo-compete, their
//! problems and samples.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml_edit::{DocumentMut, Item};

use super::super::INTERACTIVE;
use crate::model::{Compare, Draft, Edition, ProblemKeys, Sample};
use crate::text;
use crate::workspace::{Yaml, layout};

const MAX_MANIFEST_MIB: u64 = 8;

pub(super) struct CargoPackage {
    folder: PathBuf,
    pub(super) edition: Option<Edition>,
    /// By their sources. Empty unless the package is cargo-compete's.
    tasks: HashMap<PathBuf, Task>,
}

pub(super) struct Task {
    alias: String,
    pub(super) url: String,
}

impl CargoPackage {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let manifest = manifest_in(folder)?;
        let at = |keys: &[&str]| {
            keys.iter()
                .try_fold(manifest.as_item(), |item, key| item.get(key))
        };
        let text_of = |item: &Item, key: &str| Some(item.get(key)?.as_str()?.to_owned());
        let inherited = |above: &Path| {
            text_of(
                manifest_in(above).ok()?.get("workspace")?.get("package")?,
                "edition",
            )
        };
        let edition = at(&["package", "edition"]).and_then(|year| {
            year.as_str()
                .map(String::from)
                .or_else(|| folder.ancestors().find_map(inherited))
        });
        let edition = edition.map(Edition::try_from);

        let binaries = at(&["bin"])
            .and_then(Item::as_array_of_tables)
            .into_iter()
            .flatten();
        let paths: HashMap<_, _> = binaries
            .filter_map(|binary| {
                binary
                    .get("name")?
                    .as_str()
                    .zip(binary.get("path")?.as_str())
            })
            .collect();
        let mut tasks = HashMap::new();
        let entries =
            at(&["package", "metadata", "cargo-compete", "bin"]).and_then(Item::as_table_like);
        for (key, entry) in entries.into_iter().flat_map(|entries| entries.iter()) {
            // Old packages go by the alias, and hold the binary's name and a table with the URL.
            let [binary, alias] =
                ["name", "alias"].map(|field| text_of(entry, field).unwrap_or(key.into()));
            let url = text_of(entry, "problem").or_else(|| text_of(entry.get("problem")?, "url"));
            let source = paths
                .get(binary.as_str())
                .map_or(format!("src/bin/{binary}.rs"), |&path| path.into());
            tasks.insert(
                folder.join(source),
                Task {
                    alias,
                    url: url.with_context(|| format!("`{key}` has no problem's URL"))?,
                },
            );
        }
        Ok(Self {
            folder: folder.to_owned(),
            edition: edition.transpose().map_err(anyhow::Error::msg)?,
            tasks,
        })
    }

    pub(super) fn is_contest(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// The task that a source solves. `c_fast.rs` is taken for another solution of `c.rs`.
    pub(super) fn task_of(&self, source: &Path) -> Option<&Task> {
        let first_word = source.file_stem()?.to_str()?.split(['_', '-']).next()?;
        self.tasks.get(source).or_else(|| {
            self.tasks
                .get(&source.with_file_name(format!("{first_word}.rs")))
        })
    }

    /// Adds what the task's test suite holds, if it has one.
    pub(super) fn add_suite(&self, task: &Task, draft: &mut Draft) -> Result<()> {
        let path = self.folder.join(format!("testcases/{}.yml", task.alias));
        if !path.exists() {
            return Ok(());
        }
        Yaml::read(&path)
            .and_then(|suite| add_suite(&suite, draft))
            .with_context(|| format!("cannot read {}", path.display()))
    }
}

fn manifest_in(folder: &Path) -> Result<DocumentMut> {
    Ok(text::decode_utf8(text::read_file(
        &folder.join(layout::MANIFEST),
        MAX_MANIFEST_MIB,
    )?)?
    .parse()?)
}

fn add_suite(suite: &Yaml, draft: &mut Draft) -> Result<()> {
    let keys = &mut draft.keys;
    match suite.get("type").text() {
        Some("Batch") => {}
        Some("Interactive") => keys.skip = Some(INTERACTIVE.into()),
        Some("Unsubmittable") => return Ok(()),
        _ => bail!("its `type` is neither Batch nor Interactive"),
    }
    if let Some(limit) = suite.get("timelimit").text() {
        let millis = millis(limit).filter(|millis| ProblemKeys::TIME_LIMITS_MS.contains(millis));
        keys.time_limit_ms = Some(millis.context("its `timelimit` is not like `2s 500ms`")?);
    }
    match suite.get("match") {
        // `Lines` is cargo-compete's default, and says nothing of the site.
        rule if matches!(rule.text(), Some("Lines")) || *rule == Yaml::Null => {}
        rule if rule.text() == Some("Exact") => keys.compare = Some(Compare::Exact),
        rule if rule.text() == Some("SplitWhitespace") => keys.compare = Some(Compare::Tokens),
        rule => {
            // `Float: {…}`, or the same with the tag `!Float`.
            let float = if *rule.get("Float") == Yaml::Null {
                rule
            } else {
                rule.get("Float")
            };
            let errors = [
                float.parsed::<f64>("relative_error", "a number")?,
                float.parsed("absolute_error", "a number")?,
            ];
            keys.tolerance = errors
                .into_iter()
                .flatten()
                .reduce(f64::max)
                .filter(|error| *error > 0.0 && *error < 1.0);
            draft.has_special_judge = keys.tolerance.is_none();
        }
    }
    if let Yaml::List(cases) = suite.get("cases") {
        let sample = |case: &Yaml| {
            Some(Sample {
                input: case.get("in").text()?.into(),
                output: case.get("out").text()?.into(),
            })
        };
        draft.samples = cases.iter().filter_map(sample).collect();
        if draft.samples.len() < cases.len() {
            draft
                .warnings
                .push("a case with no `in` or no `out` was left out".into());
        }
    }
    Ok(())
}

fn millis(duration: &str) -> Option<u64> {
    let part = |part: &str| {
        let unit = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let scale = [("ms", 1), ("s", 1000), ("m", 60_000)]
            .into_iter()
            .find(|&(name, _)| name == unit)?
            .1;
        Some(u64::from(part[..part.len() - unit.len()].parse::<u32>().ok()?) * scale)
    };
    duration.split_whitespace().map(part).sum()
}
