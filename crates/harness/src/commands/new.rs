//! `judge new`: writes the files that a problem lacks, offline.

use anyhow::{Result, anyhow, ensure};

use super::Invocation;
use crate::model::{Draft, Name, ProblemKeys, Status};
use crate::report;
use crate::scaffold::{Extra, Writer};
use crate::workspace::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// <site>-<id>, such as boj-1000
    name: String,
    /// Also start an oracle, for `judge stress`
    #[arg(long)]
    oracle: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    let name = args.name.parse::<Name>().or_else(|rule| {
        workspace
            .select_one(&args.name)
            .map_err(|_| anyhow!("`{}` is no name for a problem: {rule}", args.name))
    })?;
    if args.oracle {
        let named = Settings::load(workspace, &name)?.oracle;
        ensure!(
            named.is_none(),
            "{name} has the oracle that its problem.toml names; remove that `oracle` to start another"
        );
    }
    let extra = if args.oracle {
        Extra::AddOracle
    } else {
        Extra::Nothing
    };
    let draft = Draft::new(name, ProblemKeys::default(), Vec::new());
    report::written::text(&Writer::open(workspace)?.write(draft, extra)?);
    Ok(Status::Passed)
}
