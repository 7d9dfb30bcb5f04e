//! `judge copy`: checks a solution, then hands over exactly the bytes that it checked.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::{Invocation, Session, check};
use crate::build::Overflow;
use crate::process::Worker;
use crate::verdict::{Halt, Status};
use crate::workspace::{Name, Problem, Source};
use crate::{clipboard, report};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problem whose main.rs is copied
    problem: String,
    /// Copy it even if the check fails
    #[arg(long)]
    force: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let name = workspace.select_one(&args.problem)?;
    let source = Source::read(workspace, name.source_path())?;
    let Session { pool, builder } = &mut invocation.session(None)?;
    let site = name.site();

    let load = |worker: &mut Worker, name: &Name| {
        let problem = Problem {
            source: source.clone(),
            ..Problem::load(workspace, name)?
        };
        let Some(reason) = problem.settings.skip else {
            return Ok(problem);
        };
        builder.solution(worker, &source, site, Overflow::Checked)?;
        Err(Halt::Skip(reason))
    };
    let results = check::check(pool, builder, std::slice::from_ref(&name), load, None);
    report::err(&report::check::text(&results, &invocation.again()));
    report::check::warnings(&results);
    if let Some((release, ours)) = builder.stand_in(pool.alone(), site) {
        report::warn(&format!(
            "checked with rustc {ours}, but {} has {release}; to check with that: rustup toolchain install {release} --profile minimal",
            site.title
        ));
    }

    let status = Status::from(results[0].verdict());
    if status != Status::Passed && !args.force {
        report::note("nothing was copied; --force copies it all the same");
        return Ok(status);
    }
    if io::stdout().is_terminal() {
        let means = clipboard::copy(&source.bytes)?;
        report::note(&format!("copied {} {means}", source.label));
    } else {
        report::raw(&source.bytes)?;
    }
    Ok(Status::Passed)
}
