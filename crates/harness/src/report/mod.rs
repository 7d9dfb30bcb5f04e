//! Renders results as text or JSON. It decides nothing.

pub(crate) mod adopt;
pub(crate) mod bench;
pub(crate) mod check;
mod failure;
pub(crate) mod fetch;
mod github;
pub(crate) mod json;
pub(crate) mod list;
mod repeat;
pub(crate) mod run;
pub(crate) mod stress;
mod table;
pub(crate) mod watch;
pub(crate) mod written;

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::model::Verdict;
use crate::term::{GREEN, RED, YELLOW};

pub(crate) use repeat::RepeatCommand;

fn painted(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Accepted => GREEN,
        Verdict::Skip => YELLOW,
        _ => RED,
    };
    format!("{style}{verdict}{style:#}")
}

fn millis(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1000.0)
}

fn mebibytes(kib: u64) -> String {
    format!("{:.1} MiB", kib as f64 / 1024.0)
}

/// The last line of a run.
#[derive(Default, Serialize)]
struct Counts {
    passed: usize,
    failed: usize,
    skipped: usize,
}

impl Counts {
    fn of(verdicts: impl Iterator<Item = Verdict>) -> Self {
        let mut counts = Self::default();
        for verdict in verdicts {
            match verdict {
                Verdict::Accepted => counts.passed += 1,
                Verdict::Skip => counts.skipped += 1,
                _ => counts.failed += 1,
            }
        }
        counts
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        match self.skipped {
            0 => Ok(()),
            skipped => write!(f, ", {skipped} skipped"),
        }
    }
}
