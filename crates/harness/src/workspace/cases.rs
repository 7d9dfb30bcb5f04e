//! A problem's stored cases: `NAME.in`, with `NAME.out` or `NAME.ans`.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::{Settings, Workspace, WriteLock, layout};
use crate::model::{CaseFile, CaseName, Name, Test};
use crate::text;

pub(crate) const MAX_CASE_MIB: u64 = 256;

/// A case to run.
pub(crate) struct Case {
    pub(crate) name: CaseName,
    /// Which file has its answer, if any; or what keeps it from running.
    answer: Result<Option<CaseFile>, String>,
}

/// The folder that holds a problem's cases.
#[derive(Clone)]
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
        CaseFile::ALL.iter().any(|&file| self.has_file(name, file))
    }

    /// The folder's files, less the hidden ones that editors and systems leave.
    pub(crate) fn files(&self) -> Result<Vec<String>> {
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

    pub(crate) fn has_samples(&self) -> bool {
        let names = self.names().unwrap_or_default();
        names.iter().any(CaseName::is_sample)
    }

    /// The sample that has just this input and answer.
    pub(crate) fn sample_like(&self, test: &Test) -> Option<CaseName> {
        let is_like = |name: &CaseName| {
            let read = |file| self.read_file(name, file).ok();
            read(CaseFile::In).as_ref() == Some(&test.input)
                && CaseFile::ANSWERS.into_iter().find_map(read) == test.answer
        };
        self.names()
            .ok()?
            .into_iter()
            .filter(CaseName::is_sample)
            .find(is_like)
    }

    /// The cases to run, with the files that are meant as cases but cannot run.
    pub(crate) fn all(&self) -> Result<Vec<Case>> {
        let folder = layout::cases(&self.problem);
        let mut files = self.files()?;
        files.sort();
        let mut cases = Vec::new();
        for file in &files {
            let Some(right) = meant_as(file) else {
                continue;
            };
            let fault = format!("{folder}/{file} would be ignored; rename it to {right}");
            let Some((name, _)) = CaseName::of_file(&right) else {
                bail!(fault)
            };
            let answer = Err(fault);
            cases.push(Case { name, answer });
        }
        for name in names_in(&files) {
            let has = |file| files.binary_search(&format!("{name}.{file}")).is_ok();
            let answer = match CaseFile::ANSWERS.into_iter().find(|&file| has(file)) {
                Some(answer) if !has(CaseFile::In) => Err(format!(
                    "{} has no {name}.in; add the input, or remove the file",
                    self.label(&name, answer)
                )),
                Some(CaseFile::Out) if has(CaseFile::Ans) => Err(format!(
                    "{} and {name}.ans are both there; keep one answer",
                    self.label(&name, CaseFile::Out)
                )),
                answer => Ok(answer),
            };
            cases.push(Case { name, answer });
        }
        // Of two with one name, the misnamed file comes first, and stays.
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        cases.dedup_by(|a, b| a.name == b.name);
        Ok(cases)
    }

    /// As [`Self::all`], where having none is an error.
    pub(crate) fn at_least_one(&self) -> Result<Vec<Case>> {
        let cases = self.all()?;
        ensure!(
            !cases.is_empty(),
            "{}/ has no cases; add NAME.in with NAME.out, import the samples, or set `needs_cases = false`",
            layout::cases(&self.problem)
        );
        Ok(cases)
    }

    pub(crate) fn read_file(&self, name: &CaseName, file: CaseFile) -> Result<Vec<u8>> {
        let bytes = text::read_file(&self.path(name, file), MAX_CASE_MIB);
        let text = bytes.and_then(text::decode);
        text.with_context(|| format!("cannot read {}", self.label(name, file)))
    }

    /// The case's test. It lacks an answer only where `settings` call for one that is not there.
    pub(crate) fn read(&self, case: &Case, settings: &Settings) -> Result<Test> {
        let read = |file| self.read_file(&case.name, file);
        let file = case.answer.clone().map_err(anyhow::Error::msg)?;
        let answer = file.map(read).transpose()?;
        Ok(Test {
            input: read(CaseFile::In)?,
            answer: answer.or((!settings.judging.needs_answers()).then(Vec::new)),
        })
    }

    pub(crate) fn lacks_answer(&self, name: &CaseName) -> String {
        let input = self.label(name, CaseFile::In);
        format!("{input} has no {name}.out; write the expected output there")
    }

    /// Stores a new case, whole or not at all.
    pub(crate) fn add(&self, lock: &WriteLock, name: &CaseName, test: &Test) -> Result<()> {
        // An input that is stored without its answer may get one.
        if test.answer.is_none()
            || !self.is_unanswered(name)
            || self.read_file(name, CaseFile::In)? != test.input
        {
            self.ensure_free(name)?;
        }
        let mut change = lock.begin();
        change.add(self.label(name, CaseFile::In), &test.input)?;
        if let Some(answer) = &test.answer {
            change.add(self.label(name, CaseFile::Out), answer)?;
        }
        change.commit().map(drop)
    }

    pub(crate) fn is_unanswered(&self, name: &CaseName) -> bool {
        let has = |file| self.has_file(name, file);
        has(CaseFile::In) && !CaseFile::ANSWERS.into_iter().any(has)
    }

    pub(crate) fn ensure_free(&self, name: &CaseName) -> Result<()> {
        ensure!(
            !self.has(name),
            "{} already has a case called `{name}`; choose another name",
            self.problem
        );
        Ok(())
    }
}

fn names_in(files: &[String]) -> Vec<CaseName> {
    let cases = files.iter().filter_map(|file| CaseName::of_file(file));
    let mut names = Vec::from_iter(cases.map(|(name, _)| name));
    names.sort_unstable();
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
