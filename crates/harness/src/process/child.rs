//! One child of a supervisor: how it starts, when it is stopped, and how it ended.

use std::env;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use nix::sys::signal::Signal;
use nix::unistd::Pid;

use super::{Ending, Launch, Limit, Role, Usage, os};

/// A process that leads its own group. Dropping it ends the group.
pub(super) struct Child {
    pub(super) pid: Pid,
    role: Role,
    started: Instant,
    pub(super) time_allowed: Duration,
    pub(super) deadline: Instant,
    stopped_at: Option<Limit>,
    pub(super) end: Option<(Ending, Usage)>,
}

impl Child {
    pub(super) fn start(
        launch: Launch,
        stdin: impl Into<Stdio>,
        stdout: impl Into<Stdio>,
    ) -> Result<Self> {
        let mut command = Command::new(&launch.program);
        command
            .args(launch.args)
            .current_dir(launch.folder)
            .process_group(0);
        command
            .stdin(stdin)
            .stdout(stdout)
            .stderr(writing(&launch.stderr)?);
        let time_allowed = match launch.role {
            Role::Solution(limits) => {
                command.env_clear();
                limits.wall()
            }
            Role::Tool(time) => {
                for (name, _) in
                    env::vars_os().filter(|(name, _)| is_hidden(&name.to_string_lossy()))
                {
                    command.env_remove(name);
                }
                time
            }
        };
        os::confine(&mut command, launch.role);

        let started = Instant::now();
        let child = command.spawn().map_err(|error| {
            let hint = match error.kind() {
                ErrorKind::PermissionDenied => "; make it executable with `chmod +x`",
                ErrorKind::NotFound if launch.program.is_file() => {
                    "; its `#!` line must name a program that exists, and end in LF, not CRLF"
                }
                _ => "",
            };
            anyhow!("cannot start {}: {error}{hint}", launch.program.display())
        })?;
        Ok(Self {
            pid: os::pid_of(&child),
            role: launch.role,
            started,
            time_allowed,
            deadline: started + time_allowed,
            stopped_at: None,
            end: None,
        })
    }

    pub(super) fn enforce(&mut self) {
        let over = match self.role {
            Role::Solution(limits) if os::cpu_time(self.pid) > Some(limits.cpu) => Limit::Cpu,
            _ if Instant::now() > self.deadline => Limit::Wall,
            Role::Solution(limits) if os::resident_kib(self.pid) > Some(limits.memory_kib) => {
                Limit::Memory
            }
            _ => return,
        };
        self.stopped_at.get_or_insert(over);
        os::kill_group(self.pid);
        os::kill(self.pid);
    }

    pub(super) fn finish(&mut self, reaped: &os::Reaped) {
        os::kill_group(self.pid);
        let usage = Usage {
            cpu: reaped.cpu,
            wall: self.started.elapsed(),
            memory_kib: reaped.memory_kib,
        };
        let signal = reaped.status.signal();
        let over = match self.role {
            _ if signal == Some(Signal::SIGXFSZ as i32) => Some(Limit::Output),
            Role::Solution(limits) if usage.memory_kib > limits.memory_kib => Some(Limit::Memory),
            Role::Solution(limits) if usage.cpu > limits.cpu => Some(Limit::Cpu),
            _ => self.stopped_at,
        };
        let ending = match (over, signal) {
            (Some(limit), _) => Ending::Over(limit),
            (None, Some(signal)) => Ending::Signal(signal),
            (None, None) => Ending::Exit(reaped.status.code().unwrap_or(-1)),
        };
        self.end = Some((ending, usage));
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.end.is_none() {
            os::kill_group(self.pid);
        }
    }
}

/// Opens a file that the worker has emptied.
pub(super) fn writing(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

/// What `cargo run` adds to the environment, and what would change a build or swell a panic.
fn is_hidden(variable: &str) -> bool {
    ["CARGO", "RUSTC", "RUSTC_BOOTSTRAP", "RUST_BACKTRACE"].contains(&variable)
        || variable.starts_with("CARGO_PKG_")
        || variable.starts_with("CARGO_MANIFEST_")
}
