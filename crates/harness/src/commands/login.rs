//! `judge login`: stores the cookie that the owner copies from their browser.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::keyboard::Keyboard;
use crate::import::Cookie;
use crate::model::Status;
use crate::term;
use crate::text;

const PROMPT: &str = "\
Log in to https://atcoder.jp in your browser, and open its developer tools (F12).
Under Application or Storage, open Cookies, and copy the value of REVEL_SESSION.
Paste it here and press Enter. It is not shown. An empty line forgets the stored one.
";
/// A paste is over after this much quiet.
const QUIET: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The usual error for a stray argument would quote it, and it may be the cookie
    #[arg(hide = true, allow_hyphen_values = true)]
    stray: Vec<String>,
}

pub(crate) fn command(args: Args) -> Result<Status> {
    ensure!(
        args.stray.is_empty(),
        "`judge login` takes no argument; run it alone, and paste the cookie when it asks"
    );
    let keyboard = io::stdin().is_terminal().then(Keyboard::take).transpose()?;
    term::err(PROMPT);
    let pasted = match keyboard {
        Some(keyboard) => read_line(&keyboard),
        None => text::read_stream(io::stdin(), 1),
    };
    let cookie = pasted.and_then(|pasted| {
        let has_line = pasted.contains(&b'\n');
        let cookie = Cookie::parse(pasted)?;
        // A tool that failed to read the clipboard prints nothing, and that is no wish to log out.
        ensure!(cookie.is_some() || has_line, "the input is empty");
        Ok(cookie)
    });
    match cookie.context("nothing was changed; paste only the value of REVEL_SESSION")? {
        Some(cookie) => term::note(&format!("stored in {}", cookie.store()?.display())),
        None => Cookie::forget().map(|()| term::note("no cookie is stored now"))?,
    }
    Ok(Status::Passed)
}

/// A terminal that edits the line itself would cut a long one. What is pasted after a line break is
/// read too, or else the shell would get it.
fn read_line(keyboard: &Keyboard) -> Result<Vec<u8>> {
    const BACKSPACE: u8 = 0x08;
    const DELETE: u8 = 0x7f;
    const CTRL_D: u8 = 0x04;
    const CTRL_U: u8 = 0x15;
    let mut line = Vec::new();
    loop {
        thread::sleep(QUIET);
        let typed = keyboard.typed().context("the terminal has closed")?;
        if typed.is_empty() && line.contains(&b'\n') {
            return Ok(line);
        }
        for byte in typed {
            ensure!(byte != CTRL_D, "the input ended before Enter");
            match byte {
                BACKSPACE | DELETE => drop(line.pop()),
                CTRL_U => line.clear(),
                _ => line.push(byte),
            }
        }
    }
}
