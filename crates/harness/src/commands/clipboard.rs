//! Puts text on the system's clipboard, or else asks the terminal to.

use std::io::{self, Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::term;

const TIME_ALLOWED: Duration = Duration::from_secs(5);

/// The programs to try, in order: the variable that shows one can work, its name, its arguments.
const PROGRAMS: [(Option<&str>, &str, &[&str]); 6] = [
    (None, "pbcopy", &[]),
    (None, WINDOWS, &[]),
    (Some("WAYLAND_DISPLAY"), "wl-copy", &[]),
    (Some("DISPLAY"), "xclip", &["-selection", "clipboard"]),
    (Some("DISPLAY"), "xsel", &["--clipboard", "--input"]),
    // tmux drops the OSC 52 of a program inside it, but sends its own to the terminal.
    (Some("TMUX"), "tmux", &["load-buffer", "-w", "-"]),
];
const WINDOWS: &str = "clip.exe";

/// Copies the text, and says by what means.
pub(crate) fn copy(text: &[u8]) -> Result<String> {
    for (variable, program, args) in PROGRAMS {
        let may_work = variable
            .is_none_or(|variable| env::var_os(variable).is_some_and(|value| !value.is_empty()));
        if may_work && feed(program, args, &encoded(program, text)).unwrap_or(false) {
            return Ok(format!("to the clipboard, with {program}"));
        }
    }
    term::raw(format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text)).as_bytes())?;
    let setting = if env::var_os("TMUX").is_some() {
        "run `tmux set -g set-clipboard on`"
    } else {
        "allow that in its settings"
    };
    Ok(format!(
        "through the terminal (OSC 52); if nothing pastes, {setting}, or pipe `judge copy`"
    ))
}

/// Windows reads anything but UTF-16 in the system's code page, which garbles Korean.
fn encoded(program: &str, text: &[u8]) -> Vec<u8> {
    if program != WINDOWS {
        return text.to_vec();
    }
    String::from_utf8_lossy(text)
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// Whether the program took the bytes. It runs outside the supervisor, because on X11 and Wayland
/// it leaves a child behind that must live on to serve the paste.
fn feed(program: &str, args: &[&str], bytes: &[u8]) -> io::Result<bool> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(bytes)?;
    stdin.rewind()?;
    let mut child = Command::new(program)
        .args(args)
        // pbcopy takes its encoding from the locale.
        .envs(cfg!(target_os = "macos").then_some(("LC_ALL", "en_US.UTF-8")))
        .stdin(stdin)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let start = Instant::now();
    while child.try_wait()?.is_none() && start.elapsed() < TIME_ALLOWED {
        thread::sleep(Duration::from_millis(5));
    }
    child.kill()?;
    Ok(child.wait()?.success())
}
