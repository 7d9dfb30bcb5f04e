//! Which rustc compiles a source.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::{Ending, Worker};

#[derive(Clone, Hash)]
pub(super) struct Compiler {
    pub(super) path: PathBuf,
    /// All that `rustc -vV` prints.
    identity: String,
}

impl Compiler {
    /// Asks a compiler who it is. Rustup answers for the toolchain that applies in `root`.
    pub(super) fn probe(worker: &mut Worker, path: &Path, root: &Path) -> Result<Self> {
        let answer = worker.capture(path, vec!["-vV".into()], root, b"", Duration::from_secs(60));
        let answer = answer.context("no compiler; install Rust, or name one with --rustc PATH")?;
        let identity = String::from_utf8_lossy(&answer.stdout).into_owned();
        ensure!(
            answer.ending == Ending::Exit(0) && identity.starts_with("rustc "),
            "{} does not answer `-vV` as rustc does; name a compiler with --rustc PATH\n{}",
            path.display(),
            answer.stderr
        );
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

/// Whether a version or a toolchain's name, such as `1.73.0-x86_64-…`, is of that `major.minor`.
pub(super) fn is_release(name: &str, release: &str) -> bool {
    name.strip_prefix(release)
        .is_some_and(|rest| rest.starts_with(['.', '-']))
}

/// The rustc of that release, if rustup has it. Its folder is read, so nothing gets installed.
pub(super) fn installed(release: &str) -> Option<PathBuf> {
    let home = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".rustup")))?;
    let toolchains = fs::read_dir(home.join("toolchains")).ok()?.flatten();
    toolchains
        .filter(|toolchain| is_release(&toolchain.file_name().to_string_lossy(), release))
        .map(|toolchain| toolchain.path().join("bin/rustc"))
        .filter(|rustc| rustc.is_file())
        .max()
}
