//! A problem's stored cases: `NAME.in`, with `NAME.out` or `NAME.ans`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::{Settings, Workspace, layout};
use crate::model::{CaseFile, CaseName, Name, Test};
use crate::text;

pub(crate) const MAX_CASE_MIB: u64 = 256;

/// A case whose files are in order.
pub(crate) struct Case {
    pub(crate) name: CaseName,
    answer: Option<CaseFile>,
}

/// The folder that holds a problem's cases.
pub(crate) struct Cases {
    problem: Name,
    folder: PathBuf,
}

impl Cases {
    pub(crate) fn of(workspace: &Workspace, problem: &Name) -> Self {
        Self {
            problem: problem.clone(),
            folder: workspace.path(layout::cases(problem)),
        }
    }

    /// One file of a case, from the root.
    pub(crate) fn label(&self, name: &CaseName, file: CaseFile) -> String {
        layout::case_file(&self.problem, name, file)
    }

    fn path(&self, name: &CaseName, file: CaseFile) -> PathBuf {
        self.folder.join(format!("{name}.{file}"))
    }

    pub(crate) fn has_file(&self, name: &CaseName, file: CaseFile) -> bool {
        self.path(name, file).symlink_metadata().is_ok()
    }

    /// Whether any file of that case exists.
    pub(crate) fn has(&self, name: &CaseName) -> bool {
        CaseFile::ALL
            .into_iter()
            .any(|file| self.has_file(name, file))
    }

    /// The folder's files, less the hidden ones that editors and systems leave.
    fn files(&self) -> Result<Vec<String>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => {
                entries.with_context(|| format!("cannot read {}", layout::cases(&self.problem)))?
            }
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
                    layout::cases(&self.problem)
                );
            }
        }
        let mut cases = Vec::new();
        for name in names_in(&files) {
            let has = |file| files.binary_search(&format!("{name}.{file}")).is_ok();
            let label = |file| self.label(&name, file);
            let answer = CaseFile::ANSWERS.into_iter().find(|&file| has(file));
            match answer {
                Some(answer) if !has(CaseFile::In) => {
                    bail!(
                        "{} has no {name}.in; add the input, or remove the file",
                        label(answer)
                    )
                }
                Some(CaseFile::Out) if has(CaseFile::Ans) => {
                    bail!(
                        "{} and {name}.ans are both there; keep one answer",
                        label(CaseFile::Out)
                    )
                }
                None if settings.needs_answers() => {
                    bail!(
                        "{} has no {name}.out; write the expected output there",
                        label(CaseFile::In)
                    )
                }
                _ => cases.push(Case { name, answer }),
            }
        }
        ensure!(
            !cases.is_empty(),
            "{}/ has no cases; add NAME.in with NAME.out, or import the samples",
            layout::cases(&self.problem)
        );
        Ok(cases)
    }

    pub(crate) fn read_file(&self, name: &CaseName, file: CaseFile) -> Result<Vec<u8>> {
        let bytes = text::read_file(&self.path(name, file), MAX_CASE_MIB);
        let text = bytes.and_then(text::decode);
        text.with_context(|| format!("cannot read {}", self.label(name, file)))
    }

    pub(crate) fn read(&self, case: &Case) -> Result<Test> {
        let read = |file| self.read_file(&case.name, file);
        let answer = case.answer.map(read).transpose()?;
        Ok(Test {
            input: read(CaseFile::In)?,
            answer: Some(answer.unwrap_or_default()),
        })
    }

    /// Keeps other runs from adding cases until the result is dropped.
    pub(crate) fn lock_folder(&self) -> Result<fs::File> {
        super::lock_folder(&self.folder)
    }

    /// Stores a new case. Each file appears whole, and none is overwritten.
    pub(crate) fn add(&self, name: &CaseName, test: &Test) -> Result<()> {
        let write = |kind, bytes: &[u8]| -> Result<()> {
            fs::create_dir_all(&self.folder)?;
            let readable = fs::Permissions::from_mode(0o666);
            let mut file = tempfile::Builder::new()
                .permissions(readable)
                .tempfile_in(&self.folder)?;
            file.write_all(bytes)?;
            file.persist_noclobber(self.path(name, kind))?;
            Ok(())
        };
        for (file, bytes) in [
            (CaseFile::In, Some(&test.input)),
            (CaseFile::Out, test.answer.as_ref()),
        ] {
            let written = bytes.map_or(Ok(()), |bytes| write(file, bytes));
            written.with_context(|| format!("cannot write {}", self.label(name, file)))?;
        }
        Ok(())
    }
}

fn names_in(files: &[String]) -> Vec<CaseName> {
    let mut names: Vec<CaseName> = files
        .iter()
        .filter_map(|file| Some(CaseName::of_file(file)?.0))
        .collect();
    names.sort();
    names.dedup();
    names
}

/// The right name of a case or a `problem.toml` that an editor gave capitals or a `.txt`.
fn meant_as(file: &str) -> Option<String> {
    let bare = file.strip_suffix(".txt").unwrap_or(file);
    let (name, extension) = bare.rsplit_once('.')?;
    let extension = extension.to_ascii_lowercase();
    let right = if bare.eq_ignore_ascii_case(layout::SETTINGS) {
        layout::SETTINGS.to_owned()
    } else if CaseFile::with_extension(&extension).is_some() {
        format!("{name}.{extension}")
    } else {
        return None;
    };
    (right != file).then_some(right)
}
