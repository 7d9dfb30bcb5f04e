//! A problem's stored cases: `NAME.in`, with `NAME.out` or `NAME.ans`.

use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::str::FromStr;
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::name::natural;
use super::{Name, Settings, Workspace};
use crate::text;
use crate::trial::Test;

pub(crate) const MAX_CASE_MIB: u64 = 256;

/// A case's file name, less the extension.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct CaseName(String);

impl CaseName {
    pub(crate) fn numbered(origin: &str, number: u64) -> Self {
        Self(format!("{origin}-{number}"))
    }

    /// The N of `<origin>-N`.
    pub(crate) fn number(&self, origin: &str) -> Option<u64> {
        let digits = self.0.strip_prefix(origin)?.strip_prefix('-')?;
        let number = u64::from(digits.parse::<u32>().ok()?);
        (*self == Self::numbered(origin, number)).then_some(number)
    }
}

impl FromStr for CaseName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.strip_suffix(".in").unwrap_or(name);
        if name.is_empty() || name.starts_with('.') || name.contains('/') {
            return Err("a case's name is a plain file name, such as edge-1");
        }
        Ok(Self(name.to_owned()))
    }
}

impl fmt::Display for CaseName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A case whose files are in order.
pub(crate) struct Case {
    pub(crate) name: CaseName,
    answer_extension: Option<&'static str>,
}

/// The folder that holds a problem's cases.
pub(crate) struct Cases {
    folder: PathBuf,
    label: String,
}

impl Cases {
    pub(crate) const EXTENSIONS: [&str; 3] = ["in", "out", "ans"];

    pub(crate) fn of(workspace: &Workspace, name: &Name) -> Self {
        let label = name.cases_path();
        Self {
            folder: workspace.path(&label),
            label,
        }
    }

    /// One file of a case, from the root.
    pub(crate) fn label(&self, name: &CaseName, extension: &str) -> String {
        format!("{}/{name}.{extension}", self.label)
    }

    pub(crate) fn path(&self, name: &CaseName, extension: &str) -> PathBuf {
        self.folder.join(format!("{name}.{extension}"))
    }

    pub(crate) fn has_file(&self, name: &CaseName, extension: &str) -> bool {
        self.path(name, extension).symlink_metadata().is_ok()
    }

    /// Whether any file of that case exists.
    pub(crate) fn has(&self, name: &CaseName) -> bool {
        Self::EXTENSIONS
            .iter()
            .any(|extension| self.has_file(name, extension))
    }

    /// The folder's files, less the hidden ones that editors and systems leave.
    fn files(&self) -> Result<Vec<String>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(|| format!("cannot read {}", self.label))?,
        };
        let mut files = Vec::new();
        for entry in entries {
            files.push(entry?.file_name().to_string_lossy().into_owned());
        }
        files.retain(|file| !file.starts_with('.'));
        Ok(files)
    }

    /// Every name that has a file, in natural order.
    pub(crate) fn names(&self) -> Result<Vec<CaseName>> {
        Ok(names_in(&self.files()?))
    }

    /// The cases to run. A file that is meant as a case, but cannot run, is an error.
    pub(crate) fn runnable(&self, settings: &Settings) -> Result<Vec<Case>> {
        let mut files = self.files()?;
        files.sort();
        for file in &files {
            if let Some(right) = meant_as(file) {
                bail!(
                    "{}/{file} would be ignored; rename it to {right}",
                    self.label
                );
            }
        }
        let mut cases = Vec::new();
        for name in names_in(&files) {
            let has = |extension| files.binary_search(&format!("{name}.{extension}")).is_ok();
            let label = |extension| self.label(&name, extension);
            let answer_extension = ["out", "ans"].into_iter().find(|&extension| has(extension));
            match answer_extension {
                Some(answer) if !has("in") => {
                    bail!(
                        "{} has no {name}.in; add the input, or remove the file",
                        label(answer)
                    )
                }
                Some("out") if has("ans") => {
                    bail!(
                        "{} and {name}.ans are both there; keep one answer",
                        label("out")
                    )
                }
                None if settings.needs_answers() => {
                    bail!(
                        "{} has no {name}.out; write the expected output there",
                        label("in")
                    )
                }
                _ => cases.push(Case {
                    name,
                    answer_extension,
                }),
            }
        }
        ensure!(
            !cases.is_empty(),
            "{}/ has no cases; add NAME.in with NAME.out, or import the samples",
            self.label
        );
        Ok(cases)
    }

    pub(crate) fn read_file(&self, name: &CaseName, extension: &str) -> Result<Vec<u8>> {
        let bytes = text::read_file(&self.path(name, extension), MAX_CASE_MIB);
        let text = bytes.and_then(text::decode);
        text.with_context(|| format!("cannot read {}", self.label(name, extension)))
    }

    pub(crate) fn read(&self, case: &Case) -> Result<Test> {
        let read = |extension| self.read_file(&case.name, extension);
        let answer = case.answer_extension.map(read).transpose()?;
        Ok(Test {
            input: read("in")?,
            answer: Some(answer.unwrap_or_default()),
        })
    }

    /// Keeps other runs from adding cases until the result is dropped.
    pub(crate) fn take_turn(&self) -> Result<fs::File> {
        super::take_turn(&self.folder)
    }

    /// Stores a new case. Each file appears whole, and none is overwritten.
    pub(crate) fn add(&self, name: &CaseName, test: &Test) -> Result<()> {
        let write = |extension, bytes: &[u8]| -> Result<()> {
            fs::create_dir_all(&self.folder)?;
            let readable = fs::Permissions::from_mode(0o666);
            let mut file = tempfile::Builder::new()
                .permissions(readable)
                .tempfile_in(&self.folder)?;
            file.write_all(bytes)?;
            file.persist_noclobber(self.path(name, extension))?;
            Ok(())
        };
        for (extension, bytes) in [("in", Some(&test.input)), ("out", test.answer.as_ref())] {
            let written = bytes.map_or(Ok(()), |bytes| write(extension, bytes));
            written.with_context(|| format!("cannot write {}", self.label(name, extension)))?;
        }
        Ok(())
    }
}

fn names_in(files: &[String]) -> Vec<CaseName> {
    let split = files.iter().filter_map(|file| file.rsplit_once('.'));
    let mut names: Vec<CaseName> = split
        .filter(|(_, extension)| Cases::EXTENSIONS.contains(extension))
        .map(|(name, _)| CaseName(name.to_owned()))
        .collect();
    names.sort_by(|a, b| natural(&a.0, &b.0));
    names.dedup();
    names
}

/// The right name of a case or a `problem.toml` that an editor gave capitals or a `.txt`.
fn meant_as(file: &str) -> Option<String> {
    let bare = file.strip_suffix(".txt").unwrap_or(file);
    let (name, extension) = bare.rsplit_once('.')?;
    let extension = extension.to_ascii_lowercase();
    let right = if bare.eq_ignore_ascii_case(Settings::FILE) {
        Settings::FILE.to_owned()
    } else if Cases::EXTENSIONS.contains(&extension.as_str()) {
        format!("{name}.{extension}")
    } else {
        return None;
    };
    (right != file).then_some(right)
}
