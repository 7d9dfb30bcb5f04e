//! What it takes to build and run, for the length of one command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use crate::build::{Builder, Store};
use crate::process::Pool;
use crate::workspace::Workspace;

/// The pool is dropped first, since its folders are in the builder's store.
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
        let store = Store::open(workspace)?;
        Ok(Self {
            pool: Pool::new(store.scratch(), jobs)?,
            builder: Builder::new(workspace, store, rustc),
        })
    }
}
