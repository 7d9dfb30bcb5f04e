//! Puts drafts on disk. It writes only what is missing, and each problem appears whole.

mod archive;
mod cases;
mod files;
mod init;
mod input;
mod lock_file;
mod samples;
mod settings;
mod template;
mod with;

use std::time::Duration;

use anyhow::{Context, Result};

use crate::compile::Session;
use crate::model::{Draft, Name, Source, Start};
use crate::process::{Launch, Worker};
use crate::term;
use crate::workspace::{Settings, Workspace, WriteLock, layout};
use files::Author;

pub(crate) use cases::{complete, join_contest, set_keys};
pub(crate) use init::{Started, init};
pub(crate) use template::starting_crates;
pub(crate) use with::{Begun, With, begin};

const TOOL_TIME: Duration = Duration::from_secs(120);

/// The command for which a draft is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    New,
    NewOracle,
    Adopt,
    Import,
    /// It replaces the samples.
    ForcedImport,
    Fetch,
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

    pub(crate) fn write(&mut self, mut draft: Draft, occasion: Occasion) -> Result<Written> {
        let untouched = self.untouched_source(&draft, occasion);
        let workspace = self.workspace;
        let mut change = self.lock.begin();
        let edition = cases::add(workspace, &mut change, &mut draft, occasion)?.edition;
        let name = &draft.name;
        let site = workspace.site(name);
        let label = layout::source(name);
        let is_new = !workspace.has(&label) || untouched.is_some();
        if is_new && matches!(draft.start, Start::Template) && self.new_crates.is_empty() {
            draft.warnings.extend(template::warnings(workspace, name)?);
        }
        let (source, author) = match &draft.start {
            _ if !is_new => (workspace.source(label)?, Author::Judge),
            Start::Adopted { source, origin } => (source.clone(), Author::Adopted { origin }),
            start => match (template::filled(workspace, &draft)?, start) {
                (Some(bytes), Start::Template) => (Source { label, bytes }, Author::Template),
                _ => {
                    let scaffold = files::scaffold(&draft, &site);
                    let bytes = formatted(self.session.pool.alone(), workspace, scaffold);
                    (Source { label, bytes }, Author::Judge)
                }
            },
        };
        if let Some(old) = untouched {
            let manifest = workspace.source(layout::manifest(name))?;
            let noted = String::from_utf8_lossy(&manifest.bytes)
                .replace(&old.fingerprint(), &source.fingerprint());
            if noted.as_bytes() != manifest.bytes {
                change.replace(manifest.label, manifest.bytes, noted)?;
            }
            change.replace(old.label, old.bytes, &source.bytes)?;
        }
        change.add(layout::source(name), &source.bytes)?;
        if author.is_adopted() {
            let path = layout::crate_file(name, "rustfmt.toml");
            change.add(path, "disable_all_formatting = true\n")?;
        }
        let edition = edition.unwrap_or(site.edition);
        let manifest = files::manifest(name, &site, edition, (&source, author), &self.shared)?;
        let mut has_new_crate = change.add(layout::manifest(name), manifest)?;
        if occasion == Occasion::NewOracle {
            change.add(layout::oracle_source(name), files::oracle(workspace, name))?;
            let manifest = files::oracles_manifest(&self.shared);
            has_new_crate |= change.add(layout::ORACLES_MANIFEST.into(), manifest)?;
        }

        let files = change
            .commit()
            .with_context(|| format!("cannot write {name}"))?;
        self.new_crates.extend(has_new_crate.then(|| name.clone()));
        Ok(Written { draft, files })
    }

    /// The `main.rs`, if it is still just what Competitive Companion started, and this draft can read the input.
    fn untouched_source(
        &mut self,
        Draft { name, input, .. }: &Draft,
        occasion: Occasion,
    ) -> Option<Source> {
        let workspace = self.workspace;
        input.as_ref().filter(|_| {
            occasion == Occasion::Import
                && !workspace.has_read_page(name)
                && workspace.has(layout::manifest(name))
        })?;
        let source = workspace.source(layout::source(name)).ok()?;
        let earlier = Draft::new(
            name.clone(),
            Settings::written(workspace, name).ok()?,
            Vec::new(),
        );
        let scaffold = files::scaffold(&earlier, &workspace.site(name));
        let is_untouched = workspace.note(name, "template") == Some(source.fingerprint())
            || source.bytes == formatted(self.session.pool.alone(), workspace, scaffold);
        is_untouched.then_some(source)
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        let worker = self.session.pool.alone();
        if !self.new_crates.is_empty()
            && let Err(error) =
                lock_file::update(&self.lock, worker, &self.shared, &self.new_crates)
        {
            term::warn(&format!(
                "Cargo.lock is out of date; run `cargo update --workspace`: {error:#}"
            ));
        }
    }
}

/// The source as the workspace's rustfmt would have it. Without rustfmt, nothing minds.
fn formatted(worker: &mut Worker, workspace: &Workspace, source: String) -> Vec<u8> {
    let rustfmt = Launch::tool("rustfmt", TOOL_TIME).args(["--edition=2021"]);
    let ran = worker.capture(rustfmt.within(workspace.root()), source.as_bytes());
    let formatted = ran.and_then(|ran| ran.output("rustfmt"));
    formatted.unwrap_or(source.into())
}
