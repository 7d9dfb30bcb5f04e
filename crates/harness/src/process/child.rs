//! One child of a supervisor: how it starts, when it is stopped, and how it ended.

use std::io::ErrorKind;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use nix::sys::signal::Signal;
use nix::unistd::Pid;

use super::launch::Caps;
use super::output::Output;
use super::{Ending, Launch, Limit, Usage, os};

/// A child that waits for a core is given up on after this many times its wall-clock limit.
const LOAD_FACTOR: u32 = 10;

/// A process that leads its own group. Dropping it ends the group.
pub(super) struct Child {
    pub(super) pid: Pid,
    pub(super) caps: Caps,
    started: Instant,
    pub(super) deadline: Instant,
    typing: Option<PathBuf>,
    pub(super) outputs: Vec<Output>,
    stopped_at: Option<Limit>,
    pub(super) end: Option<(Ending, Usage)>,
}

impl Child {
    /// `scratch` is its folder, unless `launch` names one.
    pub(super) fn start(
        launch: Launch,
        scratch: &Path,
        stdin: impl Into<Stdio>,
        stdout: impl Into<Stdio>,
        stderr: PathBuf,
    ) -> Result<Self> {
        let (output, stderr) = Output::to(stderr)?;
        let mut command = Command::new(&launch.program);
        command
            .args(launch.args)
            .current_dir(launch.folder.as_deref().unwrap_or(scratch))
            .process_group(0);
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        if launch.is_isolated {
            command.env_clear();
        }
        command.envs(launch.env);
        os::confine(&mut command, launch.caps);

        let started = Instant::now();
        let child = command.spawn().map_err(|error| {
            let hint = match error.kind() {
                ErrorKind::PermissionDenied => "; make it executable with `chmod +x`",
                ErrorKind::NotFound if launch.program.is_file() => {
                    "; its `#!` line must name a program that exists, and end in LF, not CRLF"
                }
                ErrorKind::NotFound => "; install it",
                _ => "",
            };
            anyhow!("cannot start {}: {error}{hint}", launch.program.display())
        })?;
        Ok(Self {
            pid: os::pid_of(&child),
            caps: launch.caps,
            started,
            deadline: started + launch.caps.wall,
            typing: launch.typing,
            outputs: vec![output],
            stopped_at: None,
            end: None,
        })
    }

    /// Stops it if it is over its time or memory. `held_up` gives how long the job has waited for a
    /// core, or for its exchange to be recorded.
    pub(super) fn enforce(&mut self, held_up: impl Fn() -> Duration) {
        let caps = self.caps;
        let now = Instant::now();
        if self.typing.as_ref().is_some_and(|file| file.exists()) {
            self.deadline = now + caps.wall;
        }
        if caps.cpu.is_some() && os::cpu_time(self.pid) > caps.cpu {
            self.stop(Limit::Cpu);
        } else if caps.memory_kib.is_some() && os::resident_kib(self.pid) > caps.memory_kib {
            self.stop(Limit::Memory);
        } else if now > self.deadline {
            // A solution that is ready to run will meet its CPU limit instead.
            if now > self.deadline + held_up() && !(caps.cpu.is_some() && os::is_runnable(self.pid))
            {
                self.stop(Limit::Wall);
            } else if now > self.deadline + (LOAD_FACTOR - 1) * caps.wall {
                self.stop(Limit::Load);
            }
        }
    }

    fn stop(&mut self, limit: Limit) {
        self.stopped_at.get_or_insert(limit);
        if self.end.is_none() {
            os::kill_group(self.pid);
            os::kill(self.pid);
        }
    }

    /// Empties its pipes once, and gives the most that one of them held.
    pub(super) fn take_output(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let mut most = 0;
        for output in &mut self.outputs {
            most = most.max(output.take(buffer)?);
        }
        let cap = self.caps.output_bytes;
        if self.outputs.iter().any(|output| output.size > cap) {
            self.stop(Limit::Output);
            self.outputs.clear();
        }
        Ok(most)
    }

    pub(super) fn finish(&mut self, reaped: &os::Reaped, buffer: &mut [u8]) -> Result<()> {
        os::kill_group(self.pid);
        let usage = Usage {
            cpu: reaped.cpu,
            wall: self.started.elapsed(),
            memory_kib: reaped.memory_kib,
        };
        let signal = reaped.status.signal();
        let ending = signal.map_or(
            Ending::Exit(reaped.status.code().unwrap_or(-1)),
            Ending::Signal,
        );
        self.end = Some((ending, usage));
        while self.take_output(buffer)? > 0 {}
        self.outputs.clear();

        let caps = self.caps;
        let over = match self.stopped_at {
            Some(Limit::Output) => Some(Limit::Output),
            _ if signal == Some(Signal::SIGXFSZ as i32) => Some(Limit::Output),
            _ if caps.memory_kib.is_some_and(|cap| usage.memory_kib > cap) => Some(Limit::Memory),
            _ if caps.cpu.is_some_and(|cap| usage.cpu > cap) => Some(Limit::Cpu),
            stopped_at => stopped_at,
        };
        self.end = Some((over.map_or(ending, Ending::Over), usage));
        Ok(())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.end.is_none() {
            os::kill_group(self.pid);
        }
    }
}
