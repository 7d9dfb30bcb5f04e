//! Which rustc compiles a source.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::cache::Section;
use super::{Builder, rustup};
use crate::process::{Ending, Worker};
use crate::text;
use crate::workspace;

#[derive(Clone, Hash)]
pub(super) struct Compiler {
    pub(super) path: PathBuf,
    /// All that `rustc -vV` prints.
    identity: String,
}

impl Builder {
    /// The compiler at `path`. If that is rustup, the toolchain that applies in the root.
    pub(super) fn identify(&self, worker: &mut Worker, path: &Path) -> Result<Compiler> {
        let with = |identity| Compiler {
            path: path.to_owned(),
            identity,
        };
        // Asking through rustup costs as much as 25 small cases, so its answer is kept.
        let state = rustup::state(path, self.workspace.root());
        let record = state.map(|state| self.cache.entry(Section::Compilers, state));
        let kept = record
            .as_ref()
            .and_then(|record| fs::read_to_string(record).ok());
        if let Some(identity) = kept.filter(|identity| identity.starts_with("rustc ")) {
            return Ok(with(identity));
        }
        let answer = worker
            .capture(self.tool(path, Duration::from_secs(60)).args(["-vV"]), b"")
            .context("no compiler; install Rust, or name one with --rustc PATH")?;
        let identity = String::from_utf8_lossy(&answer.stdout).into_owned();
        ensure!(
            answer.ending == Ending::Exit(0) && identity.starts_with("rustc "),
            "{} does not answer `-vV` as rustc does; name a compiler with --rustc PATH\n{}",
            path.display(),
            answer.stderr
        );
        if let Some(record) = record {
            let _lock = workspace::lock_folder(record.parent().unwrap_or(&record))?;
            text::write_whole(&record, identity.as_bytes())?;
        }
        Ok(with(identity))
    }
}

impl Compiler {
    pub(super) fn is_nightly(&self) -> bool {
        self.version().ends_with("-nightly") || self.version().ends_with("-dev")
    }

    /// The target that it builds for.
    pub(super) fn host(&self) -> &str {
        self.identity
            .lines()
            .find_map(|line| line.strip_prefix("host: "))
            .unwrap_or_default()
    }

    /// Such as `1.73.0`.
    pub(super) fn version(&self) -> &str {
        self.identity.split_whitespace().nth(1).unwrap_or_default()
    }
}
