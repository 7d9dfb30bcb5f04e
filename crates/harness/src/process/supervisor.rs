//! The small process that starts a worker's children, holds them to their limits, and ends them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::child::Child;
use super::output::{Output, PIPE_BYTES};
use super::{Job, Outcome, Streams, os};

/// The argument that makes `judge` a supervisor. The next one is its children's scratch folder.
pub(crate) const SUPERVISE: &str = "--supervise";
/// How often a running child's time and memory are looked at. An exit is noticed at once.
const TICK: Duration = Duration::from_millis(10);
/// How long a pipe that held little is left to fill. Waking the supervisor for every line would be
/// charged to the program that prints it.
const PIPE_REST: Duration = Duration::from_millis(2);

/// Serves jobs from the socket on stdin, until it closes.
pub(crate) fn supervise(scratch: PathBuf) -> Result<()> {
    os::adopt_orphans();
    let socket: UnixStream = io::stdin().as_fd().try_clone_to_owned()?.into();
    let mut supervisor = Supervisor {
        socket: socket.try_clone()?,
        child_exits: os::child_exits()?,
        scratch,
        buffer: vec![0; PIPE_BYTES],
        next_tick: Instant::now(),
        rest: Duration::ZERO,
        recording_since: None,
    };
    for line in BufReader::new(&socket).lines() {
        let outcome = supervisor.run(serde_json::from_str(&line?)?);
        end_leftovers();
        let reply = serde_json::to_string(&outcome.map_err(|error| format!("{error:#}")))?;
        (&socket).write_all((reply + "\n").as_bytes())?;
    }
    Ok(())
}

pub(super) struct Supervisor {
    socket: UnixStream,
    child_exits: UnixStream,
    pub(super) scratch: PathBuf,
    buffer: Vec<u8>,
    next_tick: Instant,
    /// How long the next wait leaves the pipes alone.
    rest: Duration,
    /// In an interaction, this process's own time when the recording began.
    pub(super) recording_since: Option<Duration>,
}

impl Supervisor {
    fn run(&mut self, job: Job) -> Result<Outcome> {
        self.next_tick = Instant::now() + TICK;
        self.rest = PIPE_REST;
        self.recording_since = None;
        match job.streams {
            Streams::Joined {
                interactor,
                stderr,
                exchange,
                recording,
            } => self.interact(
                (job.launch, job.stderr),
                (*interactor, stderr),
                &exchange,
                recording,
            ),
            Streams::Files { stdin, stdout } => {
                let (output, stdout) = Output::to(stdout)?;
                let stdin = File::open(stdin)?;
                let mut child = Child::start(job.launch, &self.scratch, stdin, stdout, job.stderr)?;
                child.outputs.push(output);
                loop {
                    if let Some((ending, usage)) = child.end {
                        return Ok(Outcome {
                            ending,
                            usage,
                            interactor: None,
                        });
                    }
                    self.wait(&mut [&mut child])?;
                }
            }
        }
    }

    /// Waits for an exit, some output or a tick. Then it collects what has ended, and stops what is
    /// over a limit.
    pub(super) fn wait(&mut self, children: &mut [&mut Child]) -> Result<()> {
        let mut fds = vec![self.socket.as_fd(), self.child_exits.as_fd()];
        if self.rest.is_zero() {
            let outputs = children.iter().flat_map(|child| &child.outputs);
            fds.extend(outputs.filter_map(Output::fd));
        }
        let ready = os::poll(&fds, if self.rest.is_zero() { TICK } else { self.rest });
        ensure!(!ready[0], "the harness is gone");
        if ready[1] {
            let _ = (&self.child_exits).read(&mut [0; 64])?;
        }
        while let Ok(Some(reaped)) = os::reap() {
            if let Some(child) = children.iter_mut().find(|child| child.pid == reaped.pid) {
                child.finish(&reaped, &mut self.buffer)?;
            }
        }
        let mut most = 0;
        for child in children.iter_mut() {
            most = most.max(child.take_output(&mut self.buffer)?);
        }
        self.rest = if (1..PIPE_BYTES / 32).contains(&most) {
            PIPE_REST
        } else {
            Duration::ZERO
        };

        if Instant::now() >= self.next_tick {
            self.next_tick = Instant::now() + TICK;
            let pids: Vec<_> = children.iter().map(|child| child.pid).collect();
            let held_up = || {
                let recording = self
                    .recording_since
                    .map(|since| os::own_time().saturating_sub(since));
                pids.iter()
                    .copied()
                    .map(os::queued_time)
                    .chain(recording)
                    .sum()
            };
            for child in children.iter_mut().filter(|child| child.end.is_none()) {
                child.enforce(held_up);
            }
        }
        Ok(())
    }
}

/// Ends what a job left behind, even outside its process group.
fn end_leftovers() {
    while let Ok(reaped) = os::reap() {
        if reaped.is_none() {
            os::children().into_iter().for_each(os::kill);
            thread::sleep(Duration::from_millis(1));
        }
    }
}
