//! `judge copy`: checks a solution, then hands over exactly the bytes that it checked.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::{Invocation, clipboard};
use crate::compile::{Builder, Overflow};
use crate::model::{Name, NotRun, Status};
use crate::ops::check::check;
use crate::process::Worker;
use crate::report;
use crate::term;
use crate::workspace::{Problem, Source, layout};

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
    let source = Source::read(workspace, layout::source(&name))?;
    let session = &mut invocation.session(None)?;
    let site = workspace.site(&name);

    let load = |builder: &Builder, worker: &mut Worker, name: &Name| {
        let problem = Problem {
            source: source.clone(),
            ..Problem::load(workspace, name)?
        };
        let Some(reason) = problem.settings.skip else {
            return Ok(problem);
        };
        builder.solution(worker, &source, &site, Overflow::Checked)?;
        Err(NotRun::Skip(reason))
    };
    let results = check(session, std::slice::from_ref(&name), load, None);
    term::err(&report::check::text(&results, &invocation.again()));
    report::check::warnings(&results);
    if let Some((release, ours)) = session
        .builder
        .release_mismatch(session.pool.alone(), &site)
    {
        term::warn(&format!(
            "checked with rustc {ours}, but {} has {release}; to check with that: rustup toolchain install {release} --profile minimal",
            site.title
        ));
    }

    let status = Status::from(results[0].verdict());
    if status != Status::Passed && !args.force {
        term::note("nothing was copied; --force copies it all the same");
        return Ok(status);
    }
    if io::stdout().is_terminal() {
        let means = clipboard::copy(&source.bytes)?;
        term::note(&format!("copied {} {means}", source.label));
    } else {
        term::raw(&source.bytes)?;
    }
    Ok(Status::Passed)
}
