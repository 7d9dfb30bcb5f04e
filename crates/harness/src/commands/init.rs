//! `judge init`: starts an empty workspace.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::model::Status;
use crate::report;
use crate::scaffold;
use crate::term;
use crate::workspace::{Workspace, layout};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder, which is made if need be [default: this one]
    dir: Option<PathBuf>,
    /// Add a GitHub workflow that installs judge from this repository
    #[arg(long, value_name = "GIT_URL")]
    ci: Option<String>,
}

pub(crate) fn command(root: Option<PathBuf>, args: Args) -> Result<Status> {
    let root = args.dir.or(root).unwrap_or(".".into());
    report::written::workspace(&root, scaffold::init(&root, args.ci.as_deref())?);
    let shared = Workspace::open(Some(&root))?.shared_tables()?;
    if !shared
        .get("members")
        .is_some_and(|members| members.to_string().contains(layout::CRATES))
    {
        term::warn(
            "Cargo.toml stays as it is; for cargo and editors, it needs `members = [\"crates/*\"]` under `[workspace]`",
        );
    }
    let ignored = fs::read(root.join(layout::GITIGNORE)).unwrap_or_default();
    let is_target = |line: &str| line.trim_matches(['\u{feff}', '*', '/', ' ']) == layout::TARGET;
    if !String::from_utf8_lossy(&ignored).lines().any(is_target) {
        term::warn(".gitignore stays as it is; add `/target` to it, or git will offer every build");
    }
    Ok(Status::Passed)
}
