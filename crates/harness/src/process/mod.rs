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
//! A worker sends a [`Job`] as one line of JSON, and gets an [`Outcome`] back. Streams are files,
//! so nothing deadlocks or fills memory. All of the harness's `unsafe` is in [`os`].

mod child;
mod os;
mod pool;
mod supervisor;
mod worker;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use os::{catch_interrupts, end_with_parent, is_interrupted};
pub(crate) use pool::Pool;
pub(crate) use supervisor::{SUPERVISE, supervise};
pub(crate) use worker::{Captured, Worker, this_program};

/// How long a checker, an interactor or an oracle is given. In a debug build, a test of one that
/// hangs sets a variable so as not to wait that out.
pub(crate) fn helper_time(usual: Duration) -> Duration {
    let is_shortened =
        cfg!(debug_assertions) && std::env::var_os("JUDGE_TEST_SMALL_LIMITS").is_some();
    if is_shortened {
        Duration::from_secs(1)
    } else {
        usual
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) launch: Launch,
    pub(crate) streams: Streams,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Streams {
    Files {
        stdin: PathBuf,
        stdout: PathBuf,
    },
    /// Stdin and stdout are joined to those of an interactor.
    Joined(Launch),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Launch {
    pub(crate) program: PathBuf,
    pub(crate) args: Vec<OsString>,
    pub(crate) folder: PathBuf,
    pub(crate) stderr: PathBuf,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Gets an empty environment, and the site's limits.
    Solution(Limits),
    /// Any other program. It keeps the environment, and is stopped after this long.
    Tool(Duration),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub(crate) cpu: Duration,
    pub(crate) memory_kib: u64,
    pub(crate) stack_kib: u64,
}

impl Limits {
    /// The most that a solution may write to one stream.
    pub(crate) const OUTPUT_MIB: u64 = 64;

    /// How much of the time and of the memory a run used, where 1 is all of it.
    pub(crate) fn shares(self, usage: Usage) -> [f64; 2] {
        [
            usage.cpu.div_duration_f64(self.cpu),
            usage.memory_kib as f64 / self.memory_kib as f64,
        ]
    }

    /// The backstop for a solution that waits instead of computing.
    fn wall(self) -> Duration {
        2 * self.cpu + Duration::from_secs(1)
    }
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exit(i32),
    Signal(i32),
    Over(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    pub(crate) memory_kib: u64,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exit(code) => write!(f, "exited with code {code}"),
            Self::Signal(signal) => write!(f, "was killed by {}", os::signal_name(signal)),
            Self::Over(Limit::Cpu | Limit::Wall) => f.write_str("timed out"),
            Self::Over(Limit::Memory) => f.write_str("used too much memory"),
            Self::Over(Limit::Output) => f.write_str("wrote too much"),
        }
    }
}
