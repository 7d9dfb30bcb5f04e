//! `judge copy`: checks a solution, then hands over exactly the bytes that it checked.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::{Invocation, clipboard};
use crate::model::{Status, Verdict};
use crate::ops::check::check_source;
use crate::report;
use crate::term;
use crate::workspace::{Problem, Settings, layout};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problem whose main.rs is copied [default: that of this folder, else the one saved last]
    problem: Option<String>,
    /// Copy it even if the check fails
    #[arg(long)]
    force: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let name = invocation.one_problem(args.problem.as_deref())?;
    let source = workspace.source(layout::source(&name))?;
    let session = &mut invocation.session(None)?;
    let site = workspace.site(&name);

    let results = [check_source(workspace, session, &name, &source, None)];
    term::err(&report::check::text(&results, &invocation.again()));
    report::check::warnings(&results);
    if let Some((release, ours)) = session
        .builder
        .release_mismatch(session.pool.alone(), &site)
    {
        term::warn(&format!(
            "checked with rustc {ours}, but {} has {release}; to check with that: rustup toolchain install {release} --profile minimal",
            site.title()
        ));
    }

    let status = Status::from(results[0].verdict());
    if status != Status::Passed && !args.force {
        term::note(&format!(
            "nothing was copied; `judge copy {name} --force` copies it all the same"
        ));
        return Ok(status);
    }
    let edition = site.new_problem.edition.unwrap_or(site.edition);
    let own = Problem::load(workspace, &name).map_or(edition, |problem| problem.site.edition);
    if own != edition && status == Status::Passed {
        let there = check_source(workspace, session, &name, &source, Some(edition));
        if there.verdict().is_failure() {
            term::warn(&format!(
                "it was checked as edition {own}, but {} compiles {edition} unless you choose another, and there it fails:\n{}",
                site.title(),
                there.message().unwrap_or_default()
            ));
        }
    }
    if results[0].run.is_ok() && results[0].verdict() == Verdict::Skip {
        term::warn(
            "an output differs from the stored one, which `many_answers` allows; see for yourself that it is right",
        );
    }
    if source.has_code("dbg!") {
        term::warn(&format!(
            "{} still has a `dbg!`, which prints on the site too, and slowly",
            source.label
        ));
    }
    if !source.has_main() {
        term::note("it has no `main`, so it was compiled as the function of a function problem");
    }
    if io::stdout().is_terminal() {
        let means = clipboard::copy(&source.bytes)?;
        term::note(&format!("copied {} {means}", source.label));
    } else {
        term::raw(&source.bytes)?;
    }
    let keys = Settings::written(workspace, &name).unwrap_or_default();
    keys.submit_url(&name)
        .inspect(|url| term::note(&format!("submit it at {url}")));
    Ok(Status::Passed)
}
