//! Puts drafts on disk. It writes only what is missing, and each problem appears whole.

mod archive;
mod files;
mod init;
mod lock_file;
mod samples;

use std::time::Duration;

use anyhow::{Context, Result};

use crate::compile::Session;
use crate::model::{Draft, Name, ProblemKeys, Rule, Source, Start};
use crate::process::{Launch, Worker};
use crate::term;
use crate::text;
use crate::workspace::{Cases, Settings, Workspace, WriteLock, layout};
use files::Author;

pub(crate) use init::{Started, init};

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
        let lacking = archive::complete(workspace, &mut change, &mut draft)?;
        if draft.has_special_judge {
            let warning = "it has a special judge, so outputs other than the samples' may be right; set `tolerance` or `checker` in problem.toml";
            draft.warnings.push(warning.into());
        }
        let name = &draft.name;
        let site = workspace.site(name);
        let existing = workspace
            .has(layout::source(name))
            .then(|| workspace.source(layout::source(name)))
            .transpose()?;
        let mut keys = if existing.is_none() {
            files::with_site(&draft.keys, &site)
        } else {
            draft.keys.clone()
        };
        if matches!(draft.start, Start::Adopted(_))
            && draft.samples.is_empty()
            && keys.skip.is_none()
        {
            keys.needs_cases = Some(false);
        }

        let has_new_settings = change.add(layout::settings(name), files::settings(&keys)?)?;
        let of_samples = samples::add(
            &mut change,
            &Cases::of(workspace, name),
            &draft.samples,
            extra,
        )?;
        let written = |bytes| Source {
            label: layout::source(name),
            bytes,
        };
        let (source, author) = match (existing, &draft.start) {
            (Some(source), _) => (source, Author::Judge),
            (None, Start::Adopted(source)) => (source.clone(), Author::Adopted),
            (None, start) => match files::from_template(workspace, &draft)?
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
        if author == Author::Adopted {
            change.add(
                layout::crate_file(name, "rustfmt.toml"),
                "disable_all_formatting = true\n",
            )?;
        }
        let edition = keys
            .edition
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

        let mut files = change
            .commit()
            .with_context(|| format!("cannot write {name}"))?;
        self.new_crates.extend(has_new_crate.then(|| name.clone()));
        if !lacking.is_empty() {
            let path = layout::settings(name);
            match text::append(&workspace.path(&path), &lacking.to_string()) {
                Ok(()) => files.push(path),
                Err(error) => draft.warnings.push(format!("problem.toml stays as it is, since {error:#}; add these from the archive:\n{lacking}")),
            }
        }
        let of_settings = match has_new_settings {
            true => keys.skip.map(|reason| format!("it is skipped: {reason}")),
            false => unapplied(workspace, &draft),
        };
        draft
            .warnings
            .extend(of_settings.into_iter().chain(of_samples));
        Ok(Written { draft, files })
    }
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

/// A warning of what the source says, and the owner's `problem.toml` does not.
fn unapplied(workspace: &Workspace, Draft { name, keys, .. }: &Draft) -> Option<String> {
    let ours = Settings::load(workspace, name).ok()?;
    let has_own_rule = ours.judging.comparer.rule != Rule::Lines || !ours.judging.needs_answers();
    let lacking = files::keys(&ProblemKeys {
        time_limit_ms: keys
            .time_limit_ms
            .filter(|&limit| limit != ours.time_limit_ms),
        memory_limit_mb: keys
            .memory_limit_mb
            .filter(|&limit| limit != ours.memory_limit_mb),
        extra_memory_mb: keys
            .extra_memory_mb
            .filter(|_| ours.extra_memory_mb.is_none()),
        compare: keys.compare.filter(|_| !has_own_rule),
        tolerance: keys.tolerance.filter(|_| !has_own_rule),
        skip: keys
            .skip
            .clone()
            .filter(|_| ours.skip.is_none() && ours.judging.interactor.is_none()),
        ..ProblemKeys::default()
    });
    let lacking = lacking.ok().filter(|lacking| !lacking.is_empty())?;
    Some(format!(
        "problem.toml stays as it is, without these from the source:\n{lacking}"
    ))
}
