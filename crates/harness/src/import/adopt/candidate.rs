//! What one file is: a solution of which problem, or why it is none.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::package::CargoPackage;
use super::walk::Found;
use super::{beside, paths, suite};
use crate::import::{MAX_MIB, companion};
use crate::model::{AtCoderTask, Clue, Draft, Name, Source, Start, address, atcoder};
use crate::text;
use crate::workspace::{MAX_SOURCE_MIB, Workspace};

/// How many parts of its path an adopted solution remembers.
const REMEMBERED_PARTS: usize = 3;
/// How many parts of its path may be its contest's folder, as in `abc400/a/src/main.rs`.
const FOLDERS_ABOVE: usize = 4;

pub(super) struct Candidate {
    pub(super) path: PathBuf,
    pub(super) source: Source,
    /// The fingerprint of its whole path.
    pub(super) origin: String,
    /// With the problem's plain name.
    pub(super) draft: Draft,
    /// What its path alone may be read as. An earlier run may have used one of those.
    pub(super) path_names: Vec<Name>,
}

impl Candidate {
    pub(super) fn read(workspace: &Workspace, file: &Found, usual_site: &str) -> Result<Self> {
        let bytes = text::read_file(&file.path, MAX_SOURCE_MIB).context("cannot be read")?;
        ensure!(
            str::from_utf8(&bytes).is_ok() && !bytes.contains(&0),
            "it is not UTF-8 (but perhaps UTF-16 or CP949), so rustc cannot read it; save it as UTF-8"
        );
        let parts = file.whole.iter().count().saturating_sub(REMEMBERED_PARTS);
        let end = PathBuf::from_iter(file.whole.iter().skip(parts));
        let label = end.display().to_string();
        let source = Source { label, bytes };
        ensure!(source.has_main(), "a library: it has no `main`");
        ensure!(
            !paths::is_helper(&file.whole),
            "by its name it is a helper, such as a generator, and no solution"
        );
        let mut draft = problem_of(file, usual_site)?;
        if paths::may_be_a_year(&file.whole, &draft.name) {
            let warning = "the id is a folder's, and may be a year; see that it is this problem";
            draft.warnings.push(warning.into());
        }
        let folders = file.whole.iter().rev().take(FOLDERS_ABOVE);
        let mut folders = folders.filter_map(|folder| folder.to_str());
        if let Some(folder) = folders.find(|folder| atcoder::is_series(folder))
            && let Some(clue) = Clue::of(&draft.name, draft.keys.url.as_deref(), None, None)
            && !clue.is_in(folder)
        {
            draft.warnings.push(format!("it is from the folder {folder}, but its name or its manifest tells another contest; see that it solves this problem"));
        }
        let site = workspace.site(&draft.name);
        let usual = site.new_problem.edition.unwrap_or(site.edition);
        let edition = file.package()?.and_then(|package| package.edition);
        draft.keys.edition = edition.filter(|&own| own != site.edition || own != usual);
        let origin = text::fingerprint(file.real.as_os_str().as_encoded_bytes());
        draft.start = Start::Adopted {
            source: source.clone(),
            origin: origin.clone(),
        };
        let readings = [paths::by_number, paths::problem_of];
        let path_names = readings.map(|read| read(&file.whole, file.folder, usual_site));
        Ok(Self {
            path: file.path.clone(),
            path_names: path_names.into_iter().flatten().collect(),
            source,
            origin,
            draft,
        })
    }
}

/// What its cargo-compete package says of the file.
fn problem_in(contest: &CargoPackage, file: &Found) -> Result<Draft> {
    let task = contest.task_of(&file.real);
    let task = task.context("its cargo-compete package names no problem for it")?;
    let mut draft = Draft::default();
    if let Some(contest) = atcoder::placeholder_contest(&task.url) {
        draft.name = atcoder::name(&format!("{contest}-{}", task.alias));
    } else {
        draft.name = address::name(&task.url, "", "");
        draft.keys.url = Some(task.url.clone());
    }
    let warning = "`test-suite` in compete.toml was not understood, so no samples were brought";
    match contest.suite_of(task) {
        Some(path) => suite::add(&path, &mut draft)?,
        None => draft.warnings.push(warning.into()),
    }
    Ok(draft)
}

/// What a tool that the owner used says of the file, or else its path.
fn problem_of(file: &Found, usual_site: &str) -> Result<Draft> {
    if let Some(contest) = file.package()?.filter(|package| package.is_contest()) {
        return problem_in(contest, file);
    }
    let mut draft = Draft::default();
    let folder = paths::own_folder(&file.real).filter(|_| file.cph.is_none());
    if let Some(path) = &file.cph {
        let stored = text::read_file(path, MAX_MIB).and_then(companion::parse_stored);
        let stored = stored.with_context(|| format!("cannot read {}", path.display()))?;
        // A problem that was typed in has its file's path for a URL.
        if stored.keys.url.as_deref().is_some_and(address::is_http) {
            return Ok(stored);
        }
        draft.samples = stored.samples;
    } else if let Some(folder) = folder {
        draft.keys = beside::keys(folder)?;
    }
    let by_path = |site| paths::problem_of(&file.whole, file.folder, site);
    draft.name = match (&draft.keys.url, by_path(usual_site)) {
        (Some(url), _) => address::name(url, "", ""),
        (None, Ok(name)) => name,
        (None, Err(reason)) if by_path(AtCoderTask::SITE).is_ok() => {
            bail!("{reason}; if it is AtCoder's, give --site atcoder")
        }
        (None, Err(reason)) => bail!(reason),
    };
    folder.map_or(Ok(()), |folder| beside::add_cases(folder, &mut draft))?;
    Ok(draft)
}
