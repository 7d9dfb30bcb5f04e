//! Runs cargo on a private project under `target/`, so that neither the size of the workspace nor
//! a broken manifest in it matters.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::Builder;
use crate::process::{Launch, Worker};
use crate::workspace::layout;

const TIME_ALLOWED: Duration = Duration::from_secs(15 * 60);

/// Something that cargo built, or found built.
#[derive(Deserialize)]
pub(super) struct Artifact {
    pub(super) package_id: String,
    pub(super) target: Target,
    pub(super) filenames: Vec<PathBuf>,
    pub(super) executable: Option<PathBuf>,
}

impl Artifact {
    /// What `--extern` takes of a library: its code, and any file that holds its metadata.
    pub(super) fn for_rustc(&self) -> impl Iterator<Item = &PathBuf> {
        let is_metadata = |file: &&PathBuf| file.extension().is_some_and(|end| end == "rmeta");
        let files = self.filenames.iter();
        files.clone().take(1).chain(files.filter(is_metadata))
    }
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub(super) kind: Vec<String>,
}

impl Builder {
    pub(super) fn cargo(&self, project: &Path, subcommand: &str) -> Launch {
        let folders = ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"]
            .map(|variable| (variable, project.join(layout::TARGET)));
        self.tool("cargo", TIME_ALLOWED)
            .args([subcommand, "--quiet", "--color=never", "--manifest-path"])
            .args([project.join(layout::MANIFEST)])
            .envs(folders)
    }
}

/// Runs a `cargo build`.
pub(super) fn artifacts(worker: &mut Worker, build: Launch) -> Result<Vec<Artifact>> {
    let build = build.args(["--message-format=json-render-diagnostics"]);
    let messages = worker.capture(build, b"")?.output("cargo")?;
    Ok(messages
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect())
}

/// Runs a `cargo metadata`. It gives the id of each dependency of the project, by its library's name.
pub(super) fn dependencies(
    worker: &mut Worker,
    metadata: Launch,
) -> Result<BTreeMap<String, String>> {
    let metadata: Value = serde_json::from_slice(&worker.capture(metadata, b"")?.output("cargo")?)?;
    let graph = &metadata["resolve"];
    let mut nodes = graph["nodes"].as_array().into_iter().flatten();
    let root = nodes.find(|node| node["id"] == graph["root"]);
    let pair = |edge: &Value| Some((edge["name"].as_str()?.into(), edge["pkg"].as_str()?.into()));
    let edges = root.and_then(|root| root["deps"].as_array());
    let ids: Option<BTreeMap<_, _>> = edges.and_then(|edges| edges.iter().map(pair).collect());
    ids.filter(|ids| !ids.is_empty())
        .context("cargo lists no library among them")
}
