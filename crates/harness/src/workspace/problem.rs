//! One problem: its source, its settings, and whether it should run at all.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Case, Cases, Settings, Wanted, Workspace, layout, toml};
use crate::model::{AtCoderTask, CaseName, Clue, Crates, Name, NotRun, Role, Site, Source, Test};
use crate::spec;
use crate::text;

pub(crate) const MAX_SOURCE_MIB: u64 = 16;
/// A line of `problem.toml`. It is no key, so that a CI job with an earlier `judge` reads the file.
pub(crate) const PAGE_WAS_READ: &str = "# The task's page has been read.";

impl Workspace {
    /// A file of code as it is now. `path` is from the root, or absolute.
    pub(crate) fn source(&self, path: String) -> Result<Source> {
        let bytes = text::read_file(&self.path(&path), MAX_SOURCE_MIB);
        Ok(Source {
            bytes: bytes.with_context(|| format!("cannot read {path}"))?,
            label: path,
        })
    }

    /// The text of the problem's manifest, which is empty if that cannot be read.
    pub(crate) fn manifest(&self, name: &Name) -> String {
        toml::read(self, &layout::manifest(name)).unwrap_or_default()
    }

    /// What `judge` noted in the manifest when it wrote the crate.
    pub(crate) fn note(&self, name: &Name, key: &str) -> Option<String> {
        let manifest: toml_edit::DocumentMut = self.manifest(name).parse().ok()?;
        let notes = manifest.get("package")?.get("metadata")?.get("judge")?;
        notes.get(key)?.as_str().map(String::from)
    }

    /// What a stored problem's files say of its AtCoder task.
    pub(crate) fn clue(&self, name: &Name) -> Option<Clue> {
        let keys = Settings::written(self, name).unwrap_or_default();
        let url = keys.url.as_deref();
        let has_task = url.and_then(AtCoderTask::at).is_some();
        let from = (!has_task).then(|| self.note(name, "from")).flatten();
        Clue::of(name, url, keys.title.as_deref(), from.as_deref())
    }

    /// Whether the problem has had all that its task's page gives. Earlier releases recorded that
    /// only by a drafted spec's first line, where there was a draft.
    pub(crate) fn has_read_page(&self, name: &Name) -> bool {
        let has =
            |file: String, mark| toml::read(self, &file).is_ok_and(|text| text.contains(mark));
        has(layout::settings(name), PAGE_WAS_READ) || has(layout::spec(name), spec::DRAFTED)
    }

    /// Whether `judge import` of the task's page would write no file.
    pub(crate) fn is_whole(&self, name: &Name) -> bool {
        let files = [layout::source, layout::manifest, layout::settings];
        files.iter().all(|file| self.has(file(name)))
            && self.has_read_page(name)
            && Cases::of(self, name).has_samples()
    }

    /// Whether `judge fetch` has more to give the problem.
    pub(crate) fn has_unread_page(&self, name: &Name) -> bool {
        name.site() == AtCoderTask::SITE && !self.has_read_page(name)
    }

    /// Whether it came from Competitive Companion, which cannot know, and nobody has said since.
    pub(crate) fn may_have_many_answers(&self, name: &Name) -> bool {
        let keys = Settings::written(self, name).unwrap_or_default();
        let is_from_page = self.has_read_page(name) || ["boj", "topcoder"].contains(&name.site());
        keys.url.is_some()
            && keys.title.is_some()
            && !is_from_page
            && keys.many_answers.is_none()
            && !keys.judges_by_itself()
    }

    /// Whether a source is more than a scaffold, or than what the owner's template gave. The
    /// manifest has that one's fingerprint, so the template is free to change.
    pub(crate) fn is_started(&self, name: &Name, source: &Source) -> bool {
        let note = format!("template = \"{}\"", source.fingerprint());
        !source.is_scaffold() && !self.manifest(name).contains(&note)
    }
}

#[derive(Clone)]
pub(crate) struct Problem {
    pub(crate) name: Name,
    /// With the problem's own edition and stack.
    pub(crate) site: Arc<Site>,
    pub(crate) settings: Settings,
    pub(crate) source: Source,
    pub(crate) cases: Cases,
}

impl Problem {
    pub(crate) fn load(workspace: &Workspace, name: &Name) -> Result<Self> {
        let source = layout::source(name);
        ensure!(
            workspace.path(&source).exists(),
            "{source} is missing: `judge new {name}` writes it, or remove the problem's folders from crates/ and testcases/"
        );
        let settings = Settings::load(workspace, name)?;
        let mut site = workspace.site(name);
        let own = Arc::make_mut(&mut site);
        own.edition = settings.edition.unwrap_or(own.edition);
        own.stack_mb.get_or_insert(settings.memory_limit_mb);
        let mut problem = Self {
            name: name.clone(),
            site,
            settings,
            source: workspace.source(source)?,
            cases: Cases::of(workspace, name),
        };
        problem.settings.judging.many_answers = problem.settings.judging.many_answers.map(|form| {
            let answers = problem.tests().filter_map(|(_, test)| test.answer);
            answers.fold(form, |form, answer| form.with(&answer))
        });
        Ok(problem)
    }

    /// The problem, unless it is to be skipped.
    pub(crate) fn load_to_run(
        workspace: &Workspace,
        name: &Name,
        wanted: Wanted,
    ) -> Result<Self, NotRun> {
        let problem = Self::load(workspace, name)?;
        if let Some(reason) = problem.settings.skip {
            return Err(NotRun::Skip(reason));
        }
        if wanted == Wanted::WithOthers && !workspace.is_started(name, &problem.source) {
            return Err(NotRun::Skip("not started".into()));
        }
        Ok(problem)
    }

    /// The stored cases that can be read. `check` tells of the others.
    pub(crate) fn tests(&self) -> impl Iterator<Item = (CaseName, Test)> {
        let read = |case: Case| {
            let test = self.cases.read(&case, &self.settings).ok()?;
            Some((case.name, test))
        };
        let cases = self.cases.all().unwrap_or_default();
        cases.into_iter().filter_map(read)
    }

    pub(crate) fn unused_helper(&self) -> Option<String> {
        let judging = &self.settings.judging;
        let is_unused = |file: &String| match Role::of(file) {
            Some(Role::Checker) => judging.checker.is_none(),
            Some(Role::Interactor) => judging.interactor.is_none(),
            _ => false,
        };
        self.cases.files().ok()?.into_iter().filter(is_unused).min()
    }

    /// The site's crates that the solution uses and its manifest does not mention. `judge` needs no
    /// manifest, but cargo and editors do.
    pub(crate) fn undeclared_crates(&self, workspace: &Workspace) -> Crates {
        if self.site.crates.is_empty() || !workspace.has(layout::manifest(&self.name)) {
            return Crates::new();
        }
        let manifest = workspace.manifest(&self.name);
        let words =
            || manifest.split(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter));
        let mut used = self.source.crates(&self.site.crates);
        used.retain(|package, _| !words().any(|word| word == package.0));
        used
    }
}
