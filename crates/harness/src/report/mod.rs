//! Everything that is printed. Results go to stdout; progress, notes and warnings to stderr.
//!
//! Text from outside passes through [`escape`] on its way. A closed stream is never an error.

pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod escape;
mod failure;
mod github;
pub(crate) mod json;
pub(crate) mod list;
mod progress;
pub(crate) mod run;
pub(crate) mod stress;
mod table;

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;

use crate::scaffold::Written;
use crate::verdict::Verdict;
use crate::workspace::Name;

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

/// What `import` or `new` put on disk.
pub(crate) fn written(Written { draft, files }: &Written) {
    let title = draft
        .title
        .as_ref()
        .map(|title| format!("   {}", escape::cut(title, 100)));
    let mut text = format!(
        "{BOLD}{}{BOLD:#}{}\n",
        escape::visible(draft.name.as_str()),
        title.unwrap_or_default()
    );
    let count = |extension| {
        files
            .iter()
            .filter(|file| file.ends_with(extension))
            .count()
    };
    let others = files
        .iter()
        .filter(|file| file.ends_with(".rs") || file.ends_with(".toml"));
    let mut lines: Vec<String> = others.map(escape::visible).collect();
    lines.sort();
    let samples = count(".in").max(count(".out"));
    lines.extend((samples > 0).then(|| counted(samples, "sample")));
    text += &match lines.is_empty() {
        true => "  already there; nothing was changed\n".into(),
        false => failure::field("wrote", lines),
    };
    out(&text);
    for warning in &draft.warnings {
        warn(&format!("{}: {warning}", draft.name));
    }
}

/// The line that sets one check of `watch` apart from the last.
pub(crate) fn rechecking(names: &BTreeSet<Name>) {
    let names: Vec<&str> = names.iter().map(Name::as_str).collect();
    // A check that was replaced may have left its progress bar on this line.
    err(&format!(
        "{}\n{DIM}checking {}{DIM:#}\n",
        progress::erase_line(),
        escape::cut(names.join(", "), 70)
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
