//! The engines of the commands, and their results. Every verdict is settled here or below.

pub(crate) mod adopt;
pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod list;
pub(crate) mod run;
pub(crate) mod stress;

use anyhow::{Result, anyhow};

use crate::model::Status;

/// The status of a run over many problems. It is an error if a word on the command line named no
/// problem, or if nothing ran.
pub(crate) fn conclude(
    of_those_that_ran: impl Iterator<Item = Status>,
    mistake: Option<anyhow::Error>,
) -> Result<Status> {
    match mistake {
        Some(mistake) => Err(mistake),
        None => of_those_that_ran
            .max()
            .ok_or_else(|| anyhow!("nothing ran: every problem was skipped")),
    }
}
