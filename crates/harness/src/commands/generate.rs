//! `judge generate`: prints one input, from the spec or any other generator.

use anyhow::{Context, Result};

use super::Invocation;
use crate::compile::Session;
use crate::model::Status;
use crate::oracle::{Oracle, Todos, way_to_spec};
use crate::term::{self, escape};
use crate::workspace::Problem;

const USUAL_SIZE: u32 = 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problem whose input is made [default: that of this folder, else the one saved last]
    problem: Option<String>,
    /// The same seed gives the same input [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// From 1, which is tiny, to 100
    #[arg(long, value_name = "N", default_value_t = USUAL_SIZE, value_parser = clap::value_parser!(u32).range(1..=100))]
    size: u32,
    /// Print this worst case, or with no NAME list them
    #[arg(long, value_name = "NAME", conflicts_with_all = ["seed", "size"])]
    worst: Option<Option<String>>,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    let name = invocation.one_problem(args.problem.as_deref())?;
    let problem = Problem::load(&invocation.workspace, &name)?;
    let Session { pool, builder } = &mut invocation.session(None)?;
    let worker = pool.alone();
    let oracle = Oracle::open(builder, &problem, Todos::Block)?;
    let way = way_to_spec(&invocation.workspace, &name);
    let lacking = |what: &str| format!("{name} has no {what}, and no spec that is in use; {way}");
    let source = match &args.worst {
        None => {
            let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1 << 31));
            let source = oracle
                .random_input(0, seed, args.size)
                .with_context(|| lacking("generator"))?;
            if args.seed.is_none() {
                term::note(&format!("seed {seed}"));
            }
            source
        }
        Some(wanted) => {
            let all = oracle.worst_cases(worker)?;
            anyhow::ensure!(!all.is_empty(), lacking("worst cases"));
            let names = Vec::from_iter(all.iter().map(|source| escape::visible(source.name())));
            let Some(wanted) = wanted else {
                term::out(&(names.join("\n") + "\n"));
                return Ok(Status::Passed);
            };
            let found = all.into_iter().find(|source| source.name() == wanted);
            found.with_context(|| {
                format!(
                    "no worst case is called `{wanted}`; there are {}",
                    names.join(", ")
                )
            })?
        }
    };
    term::raw(
        &oracle
            .make(worker, &source)
            .map_err(|fault| fault.error)?
            .bytes,
    )?;
    Ok(Status::Passed)
}
