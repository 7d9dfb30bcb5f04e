//! Puts drafts on disk. It writes only what is missing, and each problem appears whole.

mod files;
mod samples;

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::compile::Session;
use crate::model::{Comparer, Draft, ProblemKeys};
use crate::term;
use crate::workspace::{self, Cases, Settings, Transaction, Workspace, layout};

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

/// Writes any number of drafts, while no other writer is at work. When it is dropped, the lock
/// file learns of all the new crates at once.
pub(crate) struct Writer<'a> {
    workspace: &'a Workspace,
    session: Session,
    /// The root manifest's `[workspace]`.
    shared: toml_edit::Table,
    has_new_crates: bool,
    _lock: File,
}

impl<'a> Writer<'a> {
    pub(crate) fn open(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self {
            _lock: workspace::lock_folder(&workspace.path(layout::CRATES))?,
            session: Session::open(workspace, None, None)?,
            shared: workspace.shared_tables()?,
            has_new_crates: false,
            workspace,
        })
    }

    pub(crate) fn write(&mut self, mut draft: Draft, extra: Extra) -> Result<Written> {
        let (workspace, name) = (self.workspace, &draft.name);
        let site = workspace.site(name);
        let mut change =
            Transaction::new(workspace, &self.session.pool.alone().empty_folder("stage")?)?;

        let of_settings = match change.add(layout::settings(name), files::settings(&draft.keys)?)? {
            true => draft
                .keys
                .skip
                .as_ref()
                .map(|reason| format!("it is skipped: {reason}")),
            false => unapplied(workspace, &draft),
        };
        let of_samples = samples::add(
            &mut change,
            &Cases::of(workspace, name),
            &draft.samples,
            extra,
        )?;
        if !workspace.has(layout::source(name)) {
            change.add(
                layout::source(name),
                self.formatted(files::solution(&draft, &site)),
            )?;
        }
        let mut has_new_crate = change.add(
            layout::manifest(name),
            files::manifest(name, &site, &self.shared)?,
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
        self.has_new_crates |= has_new_crate;
        draft
            .warnings
            .extend(of_settings.into_iter().chain(of_samples));
        Ok(Written { draft, files })
    }

    /// The source as the workspace's rustfmt would have it. Without rustfmt, nothing minds.
    fn formatted(&mut self, source: String) -> Vec<u8> {
        let formatted = self.run("rustfmt", &["--edition=2021"], source.as_bytes());
        formatted.unwrap_or(source.into())
    }

    fn run(&mut self, tool: &str, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let (worker, args) = (
            self.session.pool.alone(),
            args.iter().map(Into::into).collect(),
        );
        worker
            .capture(
                Path::new(tool),
                args,
                self.workspace.root(),
                input,
                TOOL_TIME,
            )?
            .output(tool)
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        let update = [
            "update",
            "--workspace",
            "--offline",
            "--quiet",
            "--color=never",
        ];
        if self.has_new_crates
            && self.workspace.has(layout::LOCK_FILE)
            && let Err(error) = self.run("cargo", &update, b"")
        {
            term::warn(&format!(
                "Cargo.lock is out of date; run `cargo update --workspace`: {error:#}"
            ));
        }
    }
}

/// A warning of what the source says, and the owner's `problem.toml` does not.
fn unapplied(workspace: &Workspace, Draft { name, keys, .. }: &Draft) -> Option<String> {
    let ours = Settings::load(workspace, name).ok()?;
    let has_own_rule = ours.comparer != Comparer::Lines || !ours.needs_answers();
    let lacking = files::keys(&ProblemKeys {
        time_limit_ms: keys
            .time_limit_ms
            .filter(|&limit| limit != ours.time_limit_ms),
        memory_limit_mb: keys
            .memory_limit_mb
            .filter(|&limit| limit != ours.memory_limit_mb),
        compare: keys.compare.filter(|_| !has_own_rule),
        tolerance: keys.tolerance.filter(|_| !has_own_rule),
        skip: keys
            .skip
            .clone()
            .filter(|_| ours.skip.is_none() && ours.interactor.is_none()),
        ..ProblemKeys::default()
    });
    let lacking = lacking.ok().filter(|lacking| !lacking.is_empty())?;
    Some(format!(
        "problem.toml stays as it is, without these from the source:\n{lacking}"
    ))
}
