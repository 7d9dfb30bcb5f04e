//! Single keys from the terminal, which is put back as it was however `watch` ends.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use nix::sys::termios::{
    LocalFlags, SetArg, SpecialCharacterIndices, Termios, tcgetattr, tcsetattr,
};
use nix::unistd::{getpgrp, read, tcgetpgrp};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::process;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Copy,
    CopyAnyway,
    ApplyHint,
    Stress,
    ShowCases,
    Quit,
}

pub(super) struct Keys {
    before: Termios,
    /// The number of a signal that should end the process, or 0.
    fatal_signal: Arc<AtomicUsize>,
    was_suspended: Arc<AtomicBool>,
}

fn is_in_foreground() -> bool {
    tcgetpgrp(io::stdin()) == Ok(getpgrp())
}

impl Keys {
    /// `None` without a terminal to read from.
    pub(super) fn listen() -> Result<Option<Self>> {
        if !io::stdout().is_terminal() || !is_in_foreground() {
            return Ok(None);
        }
        let keys = Self {
            before: tcgetattr(io::stdin())?,
            fatal_signal: Arc::default(),
            was_suspended: Arc::default(),
        };
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            signal_hook::flag::register_usize(signal, keys.fatal_signal.clone(), signal as usize)?;
        }
        signal_hook::flag::register(SIGCONT, keys.was_suspended.clone())?;
        keys.take_single_keys();
        Ok(Some(keys))
    }

    fn take_single_keys(&self) {
        let mut mode = self.before.clone();
        mode.local_flags
            .remove(LocalFlags::ICANON | LocalFlags::ECHO);
        mode.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
        let _ = tcsetattr(io::stdin(), SetArg::TCSANOW, &mode);
    }

    /// The key that was pressed, if one was. A signal that ends the process counts as `q`.
    pub(super) fn pressed(&self) -> Option<Key> {
        if self.fatal_signal.load(Relaxed) != 0 {
            return Some(Key::Quit);
        }
        if !is_in_foreground() {
            return None;
        }
        // The shell had the terminal meanwhile.
        if self.was_suspended.swap(false, Relaxed) {
            self.take_single_keys();
        }
        let mut typed = [0; 64];
        if !process::is_ready(io::stdin()) {
            return None;
        }
        let count = read(io::stdin(), &mut typed).ok()?;
        // An arrow key is a sequence that starts with an escape.
        typed[..count]
            .iter()
            .take_while(|&&byte| byte != 0x1b)
            .find_map(|byte| match byte {
                b'c' => Some(Key::Copy),
                b'C' => Some(Key::CopyAnyway),
                b'a' => Some(Key::ApplyHint),
                b's' => Some(Key::Stress),
                b'r' => Some(Key::ShowCases),
                b'q' => Some(Key::Quit),
                _ => None,
            })
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        if is_in_foreground() {
            let _ = tcsetattr(io::stdin(), SetArg::TCSANOW, &self.before);
        }
        if let signal @ 1.. = self.fatal_signal.load(Relaxed) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
}
