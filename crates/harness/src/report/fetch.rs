//! The report of `judge fetch`: a line for each problem as it is done.

use std::io::{self, IsTerminal};
use std::time::Instant;

use anyhow::Result;
use indicatif::HumanDuration;

use crate::model::Status;
use crate::scaffold::Written;
use crate::term::{self, Progress, escape};

/// Where no bar is shown, the time left is told after every so many problems.
const NOTE_EVERY: usize = 100;

pub(crate) struct Report {
    all: usize,
    completed: usize,
    unchanged: usize,
    failed: usize,
    start: Instant,
    progress: Progress,
}

impl Report {
    pub(crate) fn new(all: usize) -> Self {
        Self {
            all,
            completed: 0,
            unchanged: 0,
            failed: 0,
            start: Instant::now(),
            progress: Progress::with_time_left("fetching", all),
        }
    }

    fn done(&self) -> usize {
        self.completed + self.unchanged + self.failed
    }

    pub(crate) fn problem(&mut self, written: &Result<Written>) {
        match self.progress.step(written) {
            Ok(written) => {
                let mut added = super::written::file_lines(written);
                for line in &mut added {
                    *line = line.rsplit('/').next().unwrap_or_default().into();
                }
                if added.is_empty() {
                    self.unchanged += 1;
                    added.push("nothing was lacking".into());
                } else {
                    self.completed += 1;
                }
                let name = escape::visible(written.draft.name.as_str());
                term::out(&format!("{name}   {}\n", added.join(", ")));
                super::written::warnings(written);
            }
            Err(error) => {
                self.failed += 1;
                term::error(error);
            }
        }
        let (done, all) = (self.done(), self.all);
        if done % NOTE_EVERY == 0 && done < all && !io::stderr().is_terminal() {
            let ratio = (all - done) as f64 / done as f64;
            let left = HumanDuration(self.start.elapsed().mul_f64(ratio));
            term::note(&format!("{done} of {all} done, about {left} left"));
        }
    }

    pub(crate) fn end(self) -> Status {
        let left = self.all - self.done();
        drop(self.progress);
        let mut line = format!(
            "\n{} completed, {} unchanged, {} failed",
            self.completed, self.unchanged, self.failed
        );
        if left > 0 {
            line += &format!(", {left} left; `judge fetch` goes on from here");
        }
        term::out(&(line + "\n"));
        match self.failed {
            0 => Status::Passed,
            _ => Status::Error,
        }
    }
}
