//! The two things that cargo builds: a site's crates, and the oracles in `crates/oracles`.
//!
//! Each gets a private project under `target/`, so that neither the size of the workspace nor a
//! broken manifest in it matters.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml_edit::ser::to_document;
use toml_edit::{Array, DocumentMut, Value, table, value};

use super::cache::Cache;
use super::compiler::Compiler;
use crate::model::{Name, Site};
use crate::process::Worker;
use crate::workspace::{self, Workspace, layout};

const TIME_ALLOWED: Duration = Duration::from_secs(15 * 60);

/// The files that cargo built, by the name of their target.
type Artifacts = BTreeMap<String, PathBuf>;

/// The flags that give rustc the site's crates. They are built once for each compiler.
pub(super) fn site_crates(
    worker: &mut Worker,
    cache: &Cache,
    site: &Site,
    compiler: &Compiler,
) -> Result<Vec<OsString>> {
    let mut manifest = DocumentMut::new();
    manifest["package"]["name"] = value("site");
    manifest["package"]["edition"] = value("2021");
    manifest["workspace"] = table();
    manifest["dependencies"] = to_document(&site.crates)?.into_item();
    let manifest = manifest.to_string();
    let project = cache.crate_build((&manifest, compiler));
    let _lock = workspace::lock_folder(&project)?;
    let record = project.join("artifacts.json");
    let recorded = fs::read(&record)
        .ok()
        .and_then(|json| serde_json::from_slice::<Artifacts>(&json).ok());
    let artifacts = match recorded.filter(|built| built.values().all(|file| file.exists())) {
        Some(artifacts) => artifacts,
        None => {
            fs::create_dir_all(project.join("src"))?;
            fs::write(project.join("src/lib.rs"), "")?;
            fs::write(project.join(layout::MANIFEST), manifest)?;
            let rustc = Value::from(compiler.path.to_string_lossy().as_ref());
            let built = build(
                worker,
                &project,
                ["--config", &format!("build.rustc={rustc}")],
            );
            let artifacts = built.with_context(|| {
                format!(
                    "cannot build the crates of {}, which needs the registry once",
                    site.title
                )
            })?;
            fs::write(record, serde_json::to_vec(&artifacts)?)?;
            artifacts
        }
    };

    let mut flags = Vec::new();
    for package in site.crates.keys() {
        let name = package.replace('-', "_");
        let library = artifacts
            .get(&name)
            .with_context(|| format!("cargo built no library called {name}"))?;
        let folder = library.parent().unwrap_or(&project);
        flags.push(format!("--extern={name}={}", library.display()).into());
        flags.push(format!("-Ldependency={}", folder.display()).into());
    }
    Ok(flags)
}

/// Builds one problem's oracle, in a copy of the workspace whose only member is `crates/oracles`.
pub(super) fn oracle(
    worker: &mut Worker,
    cache: &Cache,
    workspace: &Workspace,
    name: &Name,
) -> Result<PathBuf> {
    let project = cache.oracle_build();
    let _lock = workspace::lock_folder(&project)?;
    let mut shared = workspace.shared_tables()?;
    shared.retain(|table, _| ["dependencies", "lints", "package"].contains(&table));
    shared["members"] = value(Array::from_iter([layout::ORACLES]));
    shared["resolver"] = value("2");
    let mut manifest = DocumentMut::new();
    manifest["workspace"] = shared.into();
    manifest["profile"]["release"]["overflow-checks"] = value(true);
    let manifest = manifest.to_string();
    fs::write(project.join(layout::MANIFEST), manifest)?;
    if let Ok(lock) = fs::read(workspace.path(layout::LOCK_FILE)) {
        fs::write(project.join(layout::LOCK_FILE), lock)?;
    }
    let member = project.join(layout::ORACLES);
    fs::create_dir_all(project.join(layout::CRATES))?;
    let _ = fs::remove_file(&member);
    symlink(workspace.path(layout::ORACLES), member)?;

    let binary = layout::oracle_binary(name);
    let mut artifacts = build(worker, &project, ["--bin", &binary])?;
    artifacts.remove(&binary).context("cargo built no binary")
}

fn build(worker: &mut Worker, project: &Path, extra: [&str; 2]) -> Result<Artifacts> {
    #[derive(Deserialize)]
    struct Artifact {
        target: Target,
        filenames: Vec<PathBuf>,
    }
    #[derive(Deserialize)]
    struct Target {
        name: String,
    }

    let args = [
        "build",
        "--release",
        "--quiet",
        "--color=never",
        "--target-dir=target",
        "--message-format=json-render-diagnostics",
    ];
    let args = args.into_iter().chain(extra).map(OsString::from).collect();
    let cargo = worker.capture(Path::new("cargo"), args, project, b"", TIME_ALLOWED)?;
    let messages = cargo.output("cargo")?;
    let lines = messages.split(|&byte| byte == b'\n');
    let artifacts = lines.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
    Ok(artifacts
        .filter_map(|built| Some((built.target.name, built.filenames.into_iter().next()?)))
        .collect())
}
