//! What rustup has. Its toolchains are read from its folder, so that none is ever installed.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, DirEntry};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Each toolchain's name, and its rustc.
pub(super) struct Toolchains(BTreeMap<String, PathBuf>);

impl Toolchains {
    pub(super) fn read() -> Self {
        let named = env::var_os("RUSTUP_HOME").map(PathBuf::from);
        let home = named.or_else(|| Some(env::home_dir()?.join(".rustup")));
        let folder = home.and_then(|home| fs::read_dir(home.join("toolchains")).ok());
        let with_rustc = |entry: DirEntry| {
            let name = entry.file_name().display().to_string();
            (name, entry.path().join("bin/rustc"))
        };
        let entries = folder.into_iter().flatten().flatten();
        Self(entries.map(with_rustc).collect())
    }

    /// The rustc of that release.
    pub(super) fn rustc(&self, release: &str) -> Option<&Path> {
        let mut all = self.0.iter();
        let found = all.rfind(|(name, rustc)| is_release(name, release) && rustc.is_file());
        found.map(|(_, rustc)| rustc.as_path())
    }
}

/// Whether a version or a toolchain's name, such as `1.73.0-x86_64-…`, is of that `major.minor`.
pub(super) fn is_release(name: &str, release: &str) -> bool {
    name.strip_prefix(release)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
}

/// The rustup that this `rustc` is another name for.
pub(super) fn of_proxy(rustc: &Path) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    let mut files = env::split_paths(&folders).map(|folder| folder.join(rustc));
    let proxy = files.find(|file| file.is_file())?;
    let rustup = proxy.with_file_name("rustup");
    (stamp(&proxy)? == stamp(&rustup)?).then_some(rustup)
}

/// Equal for two names of one file, until that is changed or replaced.
pub(super) fn stamp(path: &Path) -> Option<(u64, i64, i64)> {
    let file = path.metadata().ok()?;
    Some((file.ino(), file.ctime(), file.ctime_nsec()))
}
