//! What is typed, at once and without echo. The terminal is put back however the command ends.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use nix::sys::termios::{
    LocalFlags, SetArg, SpecialCharacterIndices, Termios, tcgetattr, tcsetattr,
};
use nix::unistd::{getpgrp, read, tcgetpgrp};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::process;

pub(super) struct Keyboard {
    before: Termios,
    /// The number of a signal that should end the process, or 0.
    fatal_signal: Arc<AtomicUsize>,
    was_suspended: Arc<AtomicBool>,
}

fn is_in_background() -> bool {
    tcgetpgrp(io::stdin()).is_ok_and(|group| group != getpgrp())
}

impl Keyboard {
    /// Stdin must be a terminal.
    pub(super) fn take() -> Result<Self> {
        let keyboard = Self {
            before: tcgetattr(io::stdin())?,
            fatal_signal: Arc::default(),
            was_suspended: Arc::default(),
        };
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            let flag = keyboard.fatal_signal.clone();
            signal_hook::flag::register_usize(signal, flag, signal as usize)?;
        }
        signal_hook::flag::register(SIGCONT, keyboard.was_suspended.clone())?;
        keyboard.take_single_keys();
        Ok(keyboard)
    }

    fn take_single_keys(&self) {
        let mut mode = self.before.clone();
        mode.local_flags
            .remove(LocalFlags::ICANON | LocalFlags::ECHO);
        mode.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
        let _ = tcsetattr(io::stdin(), SetArg::TCSANOW, &mode);
    }

    /// What has been typed since the last call. `None` if the terminal has closed, or if a signal
    /// will end the process when this is dropped.
    pub(super) fn typed(&self) -> Option<Vec<u8>> {
        if self.fatal_signal.load(Relaxed) != 0 {
            return None;
        }
        if is_in_background() {
            return Some(Vec::new());
        }
        // The shell had the terminal meanwhile.
        if self.was_suspended.swap(false, Relaxed) {
            self.take_single_keys();
        }
        if !process::is_ready(io::stdin()) {
            return Some(Vec::new());
        }
        let mut typed = [0; 4096];
        let count = read(io::stdin(), &mut typed).ok()?;
        (count > 0).then(|| typed[..count].into())
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        if !is_in_background() {
            let _ = tcsetattr(io::stdin(), SetArg::TCSANOW, &self.before);
        }
        if let signal @ 1.. = self.fatal_signal.load(Relaxed) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
}
