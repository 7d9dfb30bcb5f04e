//! What it takes to build and run, for the length of one command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::{Builder, Cache};
use crate::process::Pool;
use crate::workspace::Workspace;

/// The pool is dropped first, since its folders are in the builder's cache.
pub(crate) struct Session {
    pub(crate) pool: Pool,
    pub(crate) builder: Builder,
}

impl Session {
    pub(crate) fn open(
        workspace: &Workspace,
        rustc: Option<PathBuf>,
        jobs: Option<NonZeroUsize>,
    ) -> Result<Self> {
        let cache = Cache::open(workspace)?;
        Ok(Self {
            pool: Pool::new(cache.scratch(), jobs)?,
            builder: Builder::new(workspace, cache, rustc),
        })
    }
}
