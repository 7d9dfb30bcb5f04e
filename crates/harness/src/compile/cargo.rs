//! Runs cargo on a private project under `target/`, so that neither the size of the workspace nor
//! a broken manifest in it matters.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use crate::process::{Launch, Worker};
use crate::workspace::layout;

const TIME_ALLOWED: Duration = Duration::from_secs(15 * 60);

/// Something that cargo built, or found built.
#[derive(Deserialize)]
pub(super) struct Artifact {
    pub(super) package_id: String,
    pub(super) target: Target,
    pub(super) filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub(super) name: String,
    pub(super) kind: Vec<String>,
}

pub(super) fn command(project: &Path, subcommand: &str) -> Launch {
    let folders = ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"]
        .map(|variable| (variable, project.join(layout::TARGET)));
    Launch::tool("cargo", TIME_ALLOWED)
        .args([subcommand, "--quiet", "--color=never"])
        .envs(folders)
        .within(project)
}

/// Runs a `cargo build`.
pub(super) fn artifacts(worker: &mut Worker, build: Launch) -> Result<Vec<Artifact>> {
    let messages = worker
        .capture(
            build.args(["--message-format=json-render-diagnostics"]),
            b"",
        )?
        .output("cargo")?;
    Ok(messages
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect())
}
