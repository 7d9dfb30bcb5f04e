//! Runs every child that is measured or may hang: solutions, checkers, oracles and compilers.
//!
//! ```text
//! judge ─┬─ worker thread ══ socket ══ supervisor ─┬─ program      a process group
//!        │                                         └─ interactor   another, if there is one
//!        └─ worker thread ══ socket ══ supervisor ─── …
//! ```
//!
//! A supervisor is this same executable, started once for each worker. It is there because:
//!
//! - Peak memory is inherited over `fork`, so a child must come from a small parent.
//! - When `judge` dies, even by `kill -9`, the socket closes and the supervisor ends its children.
//!
//! A worker sends a [`Job`] as one line of JSON, and gets an [`Outcome`] back. Stdin is a file.
//! Stdout and stderr are pipes that the supervisor empties into files, so nothing deadlocks or
//! fills memory, and a full disk is the supervisor's error and not the program's.
//! All of the harness's `unsafe` is in [`os`].

mod child;
mod exchange;
mod interaction;
mod launch;
mod live;
mod os;
mod output;
mod pool;
mod supervisor;
mod worker;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use launch::{Launch, Limits};
pub(crate) use live::LiveRun;
pub(crate) use os::{
    MACOS_STACK_MIB, catch_interrupts, end_with_parent, hard_stack_limit_kib, is_interrupted,
    is_ready, today,
};
pub(crate) use pool::Pool;
pub(crate) use supervisor::{SUPERVISE, supervise};
pub(crate) use worker::{Captured, Worker, this_program};

#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) launch: Launch,
    pub(crate) streams: Streams,
    pub(crate) stderr: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Streams {
    Files {
        stdin: PathBuf,
        stdout: PathBuf,
    },
    /// Stdin and stdout are joined to those of an interactor.
    Joined {
        interactor: Box<Launch>,
        stderr: PathBuf,
        exchange: PathBuf,
        recording: Recording,
    },
}

/// What becomes of the exchange between a solution and its interactor.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Recording {
    Whole,
    /// It is recorded, but abandoned if it has so many turns that this would take long.
    IfShort,
    Off,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) ending: Ending,
    pub(crate) usage: Usage,
    pub(crate) interactor: Option<Interaction>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Interaction {
    pub(crate) ending: Ending,
    /// It ended on what the solution had written, and not because the solution was gone.
    pub(crate) unprompted: bool,
    /// It failed without writing a byte, or reading one, or waiting for one.
    pub(crate) had_no_exchange: bool,
    /// It was computing for most of the time that the solution ran.
    pub(crate) was_busy: bool,
    /// See [`Recording::IfShort`]. Then nothing else here means anything.
    pub(crate) was_abandoned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exit(i32),
    Signal(i32),
    Over(Limit),
    /// A helper in Rust exited with 0, though a thread of its own had panicked.
    ThreadPanic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    /// Other work on the machine kept it from running.
    Load,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    pub(crate) memory_kib: u64,
}

impl Ending {
    /// `SIGKILL` that was not `judge`'s own comes from a person, or from a system short of memory.
    pub(crate) const KILLED: Self = Self::Signal(nix::libc::SIGKILL);
    /// What `sitecustomize.py` makes of an exception that nothing caught.
    pub(crate) const PYTHON_RAISED: Self = Self::Exit(70);
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exit(code) => write!(f, "exited with code {code}"),
            Self::Signal(signal) => write!(f, "was killed by {}", os::signal_name(signal)),
            Self::ThreadPanic => f.write_str("panicked in a thread"),
            Self::Over(Limit::Cpu | Limit::Wall) => f.write_str("timed out"),
            Self::Over(Limit::Memory) => f.write_str("used too much memory"),
            Self::Over(Limit::Output) => f.write_str("wrote too much"),
            Self::Over(Limit::Load) => {
                f.write_str("hardly got to run, under the machine's other load")
            }
        }
    }
}
