//! The engines of the commands, and their results. Every verdict is settled here or below.

pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod list;
pub(crate) mod run;
pub(crate) mod stress;

use anyhow::{Result, anyhow};

use crate::model::{Status, Verdict};

/// The status of a run over many problems. It is an error if a word on the command line named no
/// problem, or if nothing ran.
pub(crate) fn conclude(
    verdicts: impl Iterator<Item = Verdict>,
    mistake: Option<anyhow::Error>,
) -> Result<Status> {
    let ran = verdicts.filter(|&verdict| verdict != Verdict::Skip);
    match mistake {
        Some(mistake) => Err(mistake),
        None => ran
            .map(Status::from)
            .max()
            .ok_or_else(|| anyhow!("nothing ran: every problem was skipped")),
    }
}
