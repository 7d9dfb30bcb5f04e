//! What to start, and under which limits.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Usage;
use crate::text::MIB;

/// The most that a program other than a solution may write to one stream.
const OTHER_OUTPUT_MIB: u64 = 512;
const HELPER_MEMORY_MIB: u64 = 4096;
const HELPER_STACK_MIB: u64 = 1024;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub(super) program: PathBuf,
    pub(super) args: Vec<OsString>,
    pub(super) env: Vec<(String, OsString)>,
    /// `None` for an empty scratch folder.
    pub(super) folder: Option<PathBuf>,
    /// Whether the environment is `env` alone.
    pub(super) is_isolated: bool,
    pub(super) caps: Caps,
}

/// Where a child is stopped.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Caps {
    pub(super) cpu: Option<Duration>,
    /// Time spent waiting for a core does not count.
    pub(super) wall: Duration,
    pub(super) memory_kib: Option<u64>,
    pub(super) stack_kib: Option<u64>,
    pub(super) output_bytes: u64,
}

impl Launch {
    /// A compiler or the like. It keeps the environment, and is stopped after `time`.
    pub(crate) fn tool(program: impl Into<PathBuf>, time: Duration) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            env: Vec::new(),
            folder: None,
            is_isolated: false,
            caps: Caps {
                cpu: None,
                wall: time,
                memory_kib: None,
                stack_kib: None,
                output_bytes: OTHER_OUTPUT_MIB * MIB,
            },
        }
    }

    /// A checker, an interactor, or an oracle or a part of one: a tool with a big stack, and a cap
    /// on memory.
    pub(crate) fn helper(program: impl Into<PathBuf>, time: Duration) -> Self {
        let mut launch = Self::tool(program, time);
        launch.caps.memory_kib = Some(1024 * HELPER_MEMORY_MIB);
        launch.caps.stack_kib = Some(1024 * HELPER_STACK_MIB);
        // A debug build lets the tests of a hang, a leak or a flood reach their limit quickly.
        if cfg!(debug_assertions) && std::env::var_os("JUDGE_TEST_SMALL_LIMITS").is_some() {
            launch.caps.wall = Duration::from_secs(1);
            launch.caps.memory_kib = Some(64 * 1024);
            launch.caps.output_bytes = 4 * MIB;
        }
        launch
    }

    pub(crate) fn solution(program: &Path, limits: Limits) -> Self {
        let caps = Caps {
            cpu: Some(limits.cpu),
            // The backstop for a solution that waits instead of computing.
            wall: 2 * limits.cpu + Duration::from_secs(1),
            memory_kib: Some(limits.memory_kib + limits.extra_memory_kib),
            stack_kib: Some(limits.stack_kib),
            output_bytes: Limits::OUTPUT_MIB * MIB,
        };
        Self {
            is_isolated: true,
            caps,
            ..Self::tool(program, caps.wall)
        }
    }

    pub(crate) fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.args
            .extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    pub(crate) fn envs(
        mut self,
        variables: impl IntoIterator<Item = (impl Into<String>, impl Into<OsString>)>,
    ) -> Self {
        self.env.extend(
            variables
                .into_iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        self
    }

    pub(crate) fn within(mut self, folder: &Path) -> Self {
        self.folder = Some(folder.to_owned());
        self
    }
}

/// What a site allows a solution.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) cpu: Duration,
    pub(crate) memory_kib: u64,
    /// The site's allowance on top of the problem's limit.
    pub(crate) extra_memory_kib: u64,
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
}
