//! One problem: its source, its settings, and whether it should run at all.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Cases, Settings, Wanted, Workspace, layout};
use crate::model::{NOT_STARTED, Name, NotRun, Site};
use crate::text;

pub(crate) const MAX_SOURCE_MIB: u64 = 16;

/// One file of Rust, as it was when it was read.
#[derive(Clone)]
pub(crate) struct Source {
    /// Its path, as reports show it.
    pub(crate) label: String,
    pub(crate) bytes: Vec<u8>,
}

impl Source {
    pub(crate) fn read(workspace: &Workspace, from_root: String) -> Result<Self> {
        let bytes = text::read_file(&workspace.path(&from_root), MAX_SOURCE_MIB);
        Ok(Self {
            bytes: bytes.with_context(|| format!("cannot read {from_root}"))?,
            label: from_root,
        })
    }

    /// Whether the scaffold's `todo!` is still there, outside a `//` comment.
    pub(crate) fn is_scaffold(&self) -> bool {
        // Without white space, since a formatter may have broken the line.
        let text = String::from_utf8_lossy(&self.bytes);
        let code = text.lines().filter_map(|line| line.split("//").next());
        let packed: String = code.flat_map(str::split_whitespace).collect();
        packed.contains(&NOT_STARTED.replace(' ', ""))
    }
}

pub(crate) struct Problem {
    pub(crate) name: Name,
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
        Ok(Self {
            name: name.clone(),
            site: workspace.site(name),
            settings: Settings::load(workspace, name)?,
            source: Source::read(workspace, source)?,
            cases: Cases::of(workspace, name),
        })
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
        if wanted == Wanted::WithAll && problem.source.is_scaffold() {
            return Err(NotRun::Skip("not started".into()));
        }
        Ok(problem)
    }
}
