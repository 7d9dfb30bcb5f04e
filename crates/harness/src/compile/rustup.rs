//! What rustup has, read from its folder. It is never called, so it never installs anything.

use std::hash::Hash;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn home() -> Option<PathBuf> {
    let named = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    named.or_else(|| Some(env::home_dir()?.join(".rustup")))
}

/// Each toolchain's name, and its rustc.
pub(super) struct Toolchains(Vec<(String, PathBuf)>);

impl Toolchains {
    pub(super) fn read() -> Self {
        let folder = home().and_then(|home| fs::read_dir(home.join("toolchains")).ok());
        let entries = folder.into_iter().flatten().flatten();
        let mut toolchains: Vec<_> = entries
            .map(|entry| {
                (
                    entry.file_name().to_string_lossy().into_owned(),
                    entry.path().join("bin/rustc"),
                )
            })
            .collect();
        toolchains.sort();
        Self(toolchains)
    }

    /// The rustc of that release.
    pub(super) fn rustc(&self, release: &str) -> Option<&Path> {
        let found = self
            .0
            .iter()
            .rfind(|(name, rustc)| is_release(name, release) && rustc.is_file());
        found.map(|(_, rustc)| rustc.as_path())
    }
}

/// Whether a version or a toolchain's name, such as `1.73.0-x86_64-…`, is of that `major.minor`.
pub(super) fn is_release(name: &str, release: &str) -> bool {
    name.strip_prefix(release)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
}

/// All that decides which compiler `rustc` runs in `root`, or `None` if it is not rustup's proxy.
pub(super) fn state(rustc: &Path, root: &Path) -> Option<impl Hash> {
    let stamp = |path: &Path| {
        path.metadata()
            .ok()
            .map(|file| (file.ino(), file.ctime(), file.ctime_nsec()))
    };
    let folders = env::var_os("PATH")?;
    let proxy = env::split_paths(&folders)
        .map(|folder| folder.join(rustc))
        .find(|path| path.is_file())?;
    if stamp(&proxy)? != stamp(&proxy.with_file_name("rustup"))? {
        return None;
    }
    // A toolchain file may name a compiler anywhere, so nothing here would notice it change.
    let has_file = |folder: &Path| {
        ["rust-toolchain", "rust-toolchain.toml"]
            .iter()
            .any(|file| folder.join(file).exists())
    };
    let named = env::var("RUSTUP_TOOLCHAIN").unwrap_or_default();
    if root.ancestors().any(has_file) || named.contains('/') {
        return None;
    }
    let settings = fs::read(home()?.join("settings.toml")).ok()?;
    let compilers: Vec<_> = Toolchains::read()
        .0
        .into_iter()
        .map(|(name, rustc)| (name, stamp(&rustc)))
        .collect();
    Some((named, settings, compilers, root.to_owned()))
}
