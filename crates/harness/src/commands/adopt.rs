//! `judge adopt`: copies existing solutions in.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Invocation;
use crate::model::{Name, Status};
use crate::ops::adopt::{Mode, adopt};
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or folders of solutions. They are only read
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The site of the files whose path tells none
    #[arg(long, default_value = "boj")]
    site: String,
    /// Show what each file would become, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    ensure!(
        Name::is_site(&args.site),
        "--site is what a name starts with, such as boj: lower-case letters and digits"
    );
    let mode = if args.dry_run {
        Mode::DryRun
    } else {
        Mode::Write
    };
    let result = adopt(&invocation.workspace, &args.paths, &args.site, mode)?;
    report::adopt::text(&result, mode);
    Ok(result.status())
}
