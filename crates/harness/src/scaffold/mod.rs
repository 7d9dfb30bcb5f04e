//! Puts drafts on disk. It writes only what is missing, and each problem appears whole.

mod archive;
mod files;
mod init;
mod lock_file;
mod samples;
mod settings;
mod template;
mod with;

use std::time::Duration;

use anyhow::{Context, Result};

use crate::compile::Session;
use crate::model::{Draft, Name, ProblemKeys, Source, Start, Task};
use crate::process::{Launch, Worker};
use crate::term;
use crate::workspace::{Cases, Settings, Transaction, Workspace, WriteLock, layout};
use files::Author;

pub(crate) use init::{Started, init};
pub(crate) use with::{With, begin};

const TOOL_TIME: Duration = Duration::from_secs(120);

/// What to do besides writing the files that the problem lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extra {
    Nothing,
    ReplaceSamples,
    AddOracle,
}

/// What the writer did.
pub(crate) struct Written {
    pub(crate) draft: Draft,
    /// The new files, from the root.
    pub(crate) files: Vec<String>,
}

impl Written {
    /// The `main.rs`, if it is new.
    pub(crate) fn new_source(&self) -> Option<String> {
        Some(layout::source(&self.draft.name)).filter(|source| self.files.contains(source))
    }
}

/// Writes any number of drafts, while no other writer is at work. When it is dropped, the lock
/// file learns of all the new crates at once.
pub(crate) struct Writer<'a> {
    workspace: &'a Workspace,
    session: Session,
    /// The root manifest's `[workspace]`.
    shared: toml_edit::Table,
    /// The problems for which the lock file is owed an update.
    pub(crate) new_crates: Vec<Name>,
    lock: WriteLock<'a>,
}

impl<'a> Writer<'a> {
    pub(crate) fn open(workspace: &'a Workspace) -> Result<Self> {
        for absent in workspace.archives().filter(|archive| !archive.exists()) {
            term::warn(&format!(
                "judge.toml names {}, but there is no archive there, with a folder testcase/",
                absent.label
            ));
        }
        Ok(Self {
            lock: workspace.lock()?,
            session: Session::open(workspace, None, None)?,
            shared: workspace.shared_tables()?,
            new_crates: Vec::new(),
            workspace,
        })
    }

    pub(crate) fn write(&mut self, mut draft: Draft, extra: Extra) -> Result<Written> {
        let workspace = self.workspace;
        let mut change = self.lock.begin();
        let edition = add_cases(workspace, &mut change, &mut draft, extra)?.edition;
        if matches!(draft.start, Start::Template)
            && !workspace.has(layout::source(&draft.name))
            && self.new_crates.is_empty()
        {
            draft
                .warnings
                .extend(template::warnings(workspace, &draft.name)?);
        }
        let name = &draft.name;
        let site = workspace.site(name);
        let existing = workspace
            .has(layout::source(name))
            .then(|| workspace.source(layout::source(name)))
            .transpose()?;
        let written = |bytes| Source {
            label: layout::source(name),
            bytes,
        };
        let (source, author) = match (existing, &draft.start) {
            (Some(source), _) => (source, Author::Judge),
            (None, Start::Adopted { source, origin }) => {
                (source.clone(), Author::Adopted { origin })
            }
            (None, start) => match template::filled(workspace, &draft)?
                .filter(|_| matches!(start, Start::Template))
            {
                Some(bytes) => (written(bytes), Author::Template),
                None => (
                    written(formatted(
                        self.session.pool.alone(),
                        workspace,
                        files::scaffold(&draft, &site),
                    )),
                    Author::Judge,
                ),
            },
        };
        change.add(layout::source(name), &source.bytes)?;
        if author.is_adopted() {
            change.add(
                layout::crate_file(name, "rustfmt.toml"),
                "disable_all_formatting = true\n",
            )?;
        }
        let edition = edition
            .or_else(|| Settings::load(workspace, name).ok()?.edition)
            .unwrap_or(site.edition);
        let mut has_new_crate = change.add(
            layout::manifest(name),
            files::manifest(name, &site, edition, (&source, author), &self.shared)?,
        )?;
        if extra == Extra::AddOracle {
            change.add(layout::oracle_source(name), files::oracle(workspace, name))?;
            has_new_crate |= change.add(
                layout::ORACLES_MANIFEST.into(),
                files::oracles_manifest(&self.shared),
            )?;
        }

        let files = change
            .commit()
            .with_context(|| format!("cannot write {name}"))?;
        self.new_crates.extend(has_new_crate.then(|| name.clone()));
        Ok(Written { draft, files })
    }
}

/// Gives a problem what it lacks in `testcases/`, and leaves its crate alone.
pub(crate) fn complete(workspace: &Workspace, mut draft: Draft) -> Result<Written> {
    let lock = workspace.lock()?;
    let mut change = lock.begin();
    add_cases(workspace, &mut change, &mut draft, Extra::Nothing)?;
    let files = change.commit()?;
    Ok(Written { draft, files })
}

/// Sets keys in the owner's `problem.toml`, and gives their lines.
pub(crate) fn set_keys(workspace: &Workspace, name: &Name, keys: &ProblemKeys) -> Result<String> {
    let lock = workspace.lock()?;
    let mut change = lock.begin();
    settings::set(workspace, &mut change, name, keys)?;
    change.commit()?;
    Ok(files::keys(keys)?.to_string())
}

/// Adds the samples, `problem.toml` and what an archive has. Returns the keys for a new `problem.toml`.
fn add_cases(
    workspace: &Workspace,
    change: &mut Transaction,
    draft: &mut Draft,
    extra: Extra,
) -> Result<ProblemKeys> {
    let from_archive = archive::complete(workspace, change, draft)?;
    if draft.has_special_judge {
        let warning = "it has a special judge, so outputs other than the samples' may be right; set `tolerance` or `checker` in problem.toml, or `many_answers`";
        draft.warnings.push(warning.into());
    }
    let name = &draft.name;
    let cases = Cases::of(workspace, name);
    let is_adopted = matches!(draft.start, Start::Adopted { .. });
    if is_adopted
        && draft.samples.is_empty()
        && draft.keys.skip.is_none()
        && cases.names()?.is_empty()
    {
        draft.keys.needs_cases = Some(false);
    }
    let mut keys = match workspace.has(layout::source(name)) {
        true => draft.keys.clone(),
        false => files::with_site(&draft.keys, &workspace.site(name)),
    };
    if is_adopted && name.site() == Task::SITE {
        keys.memory_limit_mb
            .get_or_insert(ProblemKeys::ATCODER_MEMORY_MB);
    }
    let mut warnings = match change.add(layout::settings(name), files::settings(&keys)?)? {
        true => Vec::from_iter(
            keys.skip
                .iter()
                .map(|reason| format!("it is skipped: {reason}")),
        ),
        false => settings::complete(workspace, change, draft, from_archive)?,
    };
    warnings.extend(samples::add(change, &cases, &draft.samples, extra)?);
    if let Some(spec) = &draft.spec {
        change.add(layout::spec(name), spec)?;
    }
    draft.warnings.extend(warnings);
    Ok(keys)
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        if !self.new_crates.is_empty()
            && let Err(error) = lock_file::update(
                &self.lock,
                self.session.pool.alone(),
                &self.shared,
                &self.new_crates,
            )
        {
            term::warn(&format!(
                "Cargo.lock is out of date; run `cargo update --workspace`: {error:#}"
            ));
        }
    }
}

/// The source as the workspace's rustfmt would have it. Without rustfmt, nothing minds.
fn formatted(worker: &mut Worker, workspace: &Workspace, source: String) -> Vec<u8> {
    let rustfmt = Launch::tool("rustfmt", TOOL_TIME)
        .args(["--edition=2021"])
        .within(workspace.root());
    let formatted = worker
        .capture(rustfmt, source.as_bytes())
        .and_then(|ran| ran.output("rustfmt"));
    formatted.unwrap_or(source.into())
}
