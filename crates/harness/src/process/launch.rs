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
    /// A file that exists for as long as a person is typing. The wall-clock limit starts once it is gone.
    pub(super) typing: Option<PathBuf>,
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
            typing: None,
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
            output_bytes: limits.output_mib * MIB,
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
        for (name, value) in variables {
            self.env.push((name.into(), value.into()));
        }
        self
    }

    /// The words of a command that does the same from `root`.
    pub(crate) fn words(&self, root: &Path) -> Vec<String> {
        let args = self.args.iter().map(Path::new);
        let words = [&*self.program].into_iter().chain(args);
        let words = words.map(|word| word.strip_prefix(root).unwrap_or(word));
        words.map(|word| word.display().to_string()).collect()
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
    /// The most that it may write to one stream.
    pub(crate) output_mib: u64,
}

impl Limits {
    pub(crate) const USUAL_OUTPUT_MIB: u64 = 64;

    /// The limits for an input whose answer is so long. A right output may be longer still.
    pub(crate) fn with_room_for(mut self, answer_bytes: usize) -> Self {
        self.output_mib = self.output_mib.max((2 * answer_bytes as u64).div_ceil(MIB));
        self
    }

    /// How much of the time and of the memory a run used, where 1 is all of it.
    pub(crate) fn shares(self, usage: Usage) -> [f64; 2] {
        [
            usage.cpu.div_duration_f64(self.cpu),
            usage.memory_kib as f64 / self.memory_kib as f64,
        ]
    }
}
