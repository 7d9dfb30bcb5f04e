//! The terminal. Results go to stdout; progress, notes and warnings to stderr.
//!
//! Text from outside passes through [`escape`] on its way. A closed stream is never an error.

pub(crate) mod escape;
mod progress;

use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};

use escape::cut;

pub(crate) use progress::{Progress, erase_line};

const MESSAGE_LINES: usize = 24;
pub(crate) const MESSAGE_WIDTH: usize = 400;

pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();

/// Prints a finished report. Its colours stay only on a terminal without `NO_COLOR`.
pub(crate) fn out(report: &str) {
    err("");
    let _ = anstream::stdout().write_all(report.as_bytes());
}

/// Prints a finished report on stderr.
pub(crate) fn err(report: &str) {
    let _ = io::stderr().write_all(progress::make_room().as_bytes());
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
    err(&headed("", message));
}

pub(crate) fn warn(message: &str) {
    err(&headed(&format!("{YELLOW}warning{YELLOW:#}: "), message));
}

pub(crate) fn error(error: &anyhow::Error) {
    err(&headed(
        &format!("{RED}ERROR{RED:#}: "),
        &format!("{error:#}"),
    ));
}

/// A message after `head`, with its further lines indented and cut to a screen.
pub(crate) fn headed(head: &str, message: &str) -> String {
    let mut lines = message.lines().map(|line| cut(line, MESSAGE_WIDTH));
    let mut text = format!("{head}{}\n", lines.next().unwrap_or_default());
    for line in lines.by_ref().take(MESSAGE_LINES) {
        text += format!("  {line}").trim_end();
        text.push('\n');
    }
    match lines.count() {
        0 => text,
        more => format!("{text}  {DIM}… {more} more lines{DIM:#}\n"),
    }
}

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
