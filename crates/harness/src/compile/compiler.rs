//! Which rustc compiles a source.

use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::cache::Section;
use super::{Builder, rustup};
use crate::process::{Ending, Worker};
use crate::text;
use crate::workspace;

const TIME_ALLOWED: Duration = Duration::from_secs(60);

#[derive(Clone, Hash)]
pub(super) struct Compiler {
    pub(super) path: PathBuf,
    /// All that `rustc -vV` prints.
    identity: String,
}

impl Builder {
    /// The compiler at `path`. If that is rustup, the toolchain that applies in the root.
    pub(super) fn identify(&self, worker: &mut Worker, path: &Path) -> Result<Compiler> {
        // Starting rustc costs as much as 15 small cases, and twice the memory of a large check.
        let stamp = self.behind_rustup(worker, path);
        let record = stamp.map(|stamp| self.cache.entry(Section::Compilers, stamp));
        let kept = record
            .as_ref()
            .and_then(|file| fs::read_to_string(file).ok());
        let identity = match kept.filter(|identity| identity.starts_with("rustc ")) {
            Some(identity) => identity,
            None => {
                let identity = self.ask_identity(worker, path)?;
                if let Some(file) = record {
                    let _lock = workspace::lock_folder(&file.with_file_name(""))?;
                    text::write_whole(&file, identity.as_bytes())?;
                }
                identity
            }
        };
        let path = path.to_owned();
        Ok(Compiler { path, identity })
    }

    /// What changes with the file that `rustc` leads to, if it is rustup's proxy. Any other program
    /// might lead anywhere.
    fn behind_rustup(&self, worker: &mut Worker, rustc: &Path) -> Option<impl Hash + use<>> {
        let which = self.tool(rustup::of_proxy(rustc)?, TIME_ALLOWED);
        let ran = worker.capture(which.args(["which", "rustc"]), b"").ok()?;
        let file = String::from_utf8(ran.output("rustup").ok()?).ok()?;
        Some((rustup::stamp(file.trim_end().as_ref())?, file))
    }

    fn ask_identity(&self, worker: &mut Worker, path: &Path) -> Result<String> {
        let answer = worker
            .capture(self.tool(path, TIME_ALLOWED).args(["-vV"]), b"")
            .context("no compiler; install Rust, or name one with --rustc PATH")?;
        let identity = String::from_utf8_lossy(&answer.stdout).into_owned();
        ensure!(
            answer.ending == Ending::Exit(0) && identity.starts_with("rustc "),
            "{} does not answer `-vV` as rustc does; name a compiler with --rustc PATH\n{}",
            path.display(),
            answer.stderr
        );
        Ok(identity)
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
