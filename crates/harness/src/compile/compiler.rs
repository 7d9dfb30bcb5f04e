//! Which rustc compiles a source.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{Cache, rustup};
use crate::process::{Ending, Worker};

#[derive(Clone, Hash)]
pub(super) struct Compiler {
    pub(super) path: PathBuf,
    /// All that `rustc -vV` prints.
    identity: String,
}

impl Compiler {
    /// The compiler at `path`. If that is rustup, the toolchain that applies in `root`.
    pub(super) fn identify(
        worker: &mut Worker,
        cache: &Cache,
        path: &Path,
        root: &Path,
    ) -> Result<Self> {
        // Asking through rustup costs as much as 25 small cases, so its answer is kept.
        let record = rustup::state(path, root).map(|state| cache.identity(state));
        let identity = match record
            .as_ref()
            .and_then(|record| fs::read_to_string(record).ok())
        {
            Some(identity) => identity,
            None => {
                let identity = ask(worker, path, root)?;
                if let Some(record) = record {
                    fs::rename(worker.write("identity", identity.as_bytes())?, record)?;
                }
                identity
            }
        };
        Ok(Self {
            path: path.to_owned(),
            identity,
        })
    }

    /// Such as `1.73.0`.
    pub(super) fn version(&self) -> &str {
        self.identity.split_whitespace().nth(1).unwrap_or_default()
    }
}

fn ask(worker: &mut Worker, path: &Path, root: &Path) -> Result<String> {
    let answer = worker.capture(path, vec!["-vV".into()], root, b"", Duration::from_secs(60));
    let answer = answer.context("no compiler; install Rust, or name one with --rustc PATH")?;
    let identity = String::from_utf8_lossy(&answer.stdout).into_owned();
    ensure!(
        answer.ending == Ending::Exit(0) && identity.starts_with("rustc "),
        "{} does not answer `-vV` as rustc does; name a compiler with --rustc PATH\n{}",
        path.display(),
        answer.stderr
    );
    Ok(identity)
}
