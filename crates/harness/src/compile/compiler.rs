//! Which rustc compiles a source.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Builder;
use crate::process::{Ending, Worker};

#[derive(Clone, Hash)]
pub(super) struct Compiler {
    pub(super) path: PathBuf,
    /// All that `rustc -vV` prints.
    identity: String,
}

impl Builder {
    /// The compiler at `path`. If that is rustup, the toolchain that applies in the root.
    pub(super) fn identify(&self, worker: &mut Worker, path: &Path) -> Result<Compiler> {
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
        let path = path.to_owned();
        Ok(Compiler { path, identity })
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
