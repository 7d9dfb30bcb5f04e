//! Everything that is printed. Results go to stdout; progress, notes and warnings to stderr.
//!
//! Text from outside passes through [`escape`] on its way. A closed stream is never an error.

pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod escape;
mod failure;
mod github;
pub(crate) mod json;
mod progress;
pub(crate) mod run;
pub(crate) mod stress;
mod table;

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;

use crate::verdict::Verdict;

pub(crate) use progress::Progress;

const RED: Style = AnsiColor::Red.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// Prints a finished report. Its colours stay only on a terminal without `NO_COLOR`.
pub(crate) fn out(report: &str) {
    let _ = anstream::stdout().write_all(report.as_bytes());
}

/// Prints a finished report on stderr.
pub(crate) fn err(report: &str) {
    let _ = anstream::stderr().write_all(report.as_bytes());
}

/// Puts bytes on stdout just as they are.
pub(crate) fn raw(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

pub(crate) fn note(message: &str) {
    err(&failure::headed("", message));
}

pub(crate) fn warn(message: &str) {
    err(&failure::headed(
        &format!("{YELLOW}warning{YELLOW:#}: "),
        message,
    ));
}

pub(crate) fn error(error: &anyhow::Error) {
    err(&failure::headed(
        &format!("{RED}ERROR{RED:#}: "),
        &format!("{error:#}"),
    ));
}

/// How to call `judge` so that it does the same again.
pub(crate) struct Again {
    /// The workspace has the alias `cargo judge`.
    pub(crate) has_alias: bool,
    /// The root, if the current folder is outside it.
    pub(crate) far_root: Option<PathBuf>,
    pub(crate) rustc: Option<PathBuf>,
}

impl Again {
    fn command(&self, words: &[&str]) -> String {
        let mut line = String::new();
        if let Some(root) = &self.far_root {
            line += &format!("cd {} && ", escape::shell_word(&root.to_string_lossy()));
        }
        line += if self.has_alias {
            "cargo judge"
        } else {
            "judge"
        };
        let rustc = self
            .rustc
            .iter()
            .flat_map(|rustc| ["--rustc".into(), rustc.to_string_lossy()]);
        for word in words.iter().map(|&word| word.into()).chain(rustc) {
            line += &format!(" {}", escape::shell_word(&word));
        }
        line
    }
}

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

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
