//! The keys of `watch`.

use std::io::{self, IsTerminal};

use anyhow::Result;
use nix::unistd::{getpgrp, tcgetpgrp};

use crate::commands::keyboard::Keyboard;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Copy,
    CopyAnyway,
    ApplyHint,
    Stress,
    Brute,
    Debug,
    ShowCases,
    Quit,
}

/// `None` without a terminal to read from.
pub(super) fn listen() -> Result<Option<Keyboard>> {
    let is_ours = io::stdout().is_terminal() && tcgetpgrp(io::stdin()) == Ok(getpgrp());
    is_ours.then(Keyboard::take).transpose()
}

/// The key that was pressed, if one was. A signal that ends the process counts as `q`.
pub(super) fn pressed(keyboard: &Keyboard) -> Option<Key> {
    let Some(typed) = keyboard.typed() else {
        return Some(Key::Quit);
    };
    // An arrow key is a sequence that starts with an escape.
    let mut keys = typed.iter().take_while(|&&byte| byte != 0x1b);
    keys.find_map(|byte| match byte {
        b'c' => Some(Key::Copy),
        b'C' => Some(Key::CopyAnyway),
        b'a' => Some(Key::ApplyHint),
        b's' => Some(Key::Stress),
        b'b' => Some(Key::Brute),
        b'd' => Some(Key::Debug),
        b'r' => Some(Key::ShowCases),
        b'q' => Some(Key::Quit),
        _ => None,
    })
}
