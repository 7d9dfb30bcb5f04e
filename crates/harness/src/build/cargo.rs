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

use super::compiler::Compiler;
use super::store::Store;
use crate::process::Worker;
use crate::site::Site;
use crate::workspace::{Name, Workspace, take_turn};

const TIME_ALLOWED: Duration = Duration::from_secs(15 * 60);

/// The files that cargo built, by the name of their target.
type Artifacts = BTreeMap<String, PathBuf>;

/// The flags that give rustc the site's crates. They are built once for each compiler.
pub(super) fn site_crates(
    worker: &mut Worker,
    store: &Store,
    site: &Site,
    compiler: &Compiler,
) -> Result<Vec<OsString>> {
    let mut manifest = String::from(
        "[package]\nname = \"site\"\nedition = \"2021\"\nversion = \"0.0.0\"\n[workspace]\n[dependencies]\n",
    );
    for dependency in site.crates {
        manifest += &format!("{} = {}\n", dependency.name, dependency.requirement);
    }
    let project = store.crate_build((&manifest, compiler));
    let _turn = take_turn(&project)?;
    let record = project.join("artifacts.json");
    let recorded = fs::read(&record)
        .ok()
        .and_then(|json| serde_json::from_slice::<Artifacts>(&json).ok());
    let artifacts = match recorded.filter(|built| built.values().all(|file| file.exists())) {
        Some(artifacts) => artifacts,
        None => {
            fs::create_dir_all(project.join("src"))?;
            fs::write(project.join("src/lib.rs"), "")?;
            fs::write(project.join("Cargo.toml"), manifest)?;
            let rustc = toml::Value::from(compiler.path.to_string_lossy().as_ref());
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
    for dependency in site.crates {
        let name = dependency.name.replace('-', "_");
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
    store: &Store,
    workspace: &Workspace,
    name: &Name,
) -> Result<PathBuf> {
    let project = store.oracle_build();
    let _turn = take_turn(&project)?;
    let mut shared = workspace.shared_tables()?;
    shared.retain(|table, _| ["dependencies", "lints", "package"].contains(&table));
    shared.insert("members".into(), vec!["crates/oracles"].into());
    shared.insert("resolver".into(), "2".into());
    let root = toml::Table::from_iter([("workspace".into(), shared.into())]);
    let manifest = format!("{root}\n[profile.release]\noverflow-checks = true\n");
    fs::write(project.join("Cargo.toml"), manifest)?;
    if let Ok(lock) = fs::read(workspace.path("Cargo.lock")) {
        fs::write(project.join("Cargo.lock"), lock)?;
    }
    let member = project.join("crates/oracles");
    fs::create_dir_all(project.join("crates"))?;
    let _ = fs::remove_file(&member);
    symlink(workspace.path("crates/oracles"), member)?;

    let binary = format!("{name}-oracle");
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
