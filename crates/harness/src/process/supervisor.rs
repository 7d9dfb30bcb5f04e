//! The small process that starts a worker's children, holds them to their limits, and ends them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::child::{Child, writing};
use super::{Ending, Interaction, Job, Launch, Outcome, Streams, os};

/// The argument that makes `judge` a supervisor.
pub(crate) const SUPERVISE: &str = "--supervise";
/// How often a running child's time and memory are looked at. An exit is noticed at once.
const TICK: Duration = Duration::from_millis(10);
/// How long an interactor has, from reading the last of a crashed solution's output, to reject it.
const GRACE: Duration = Duration::from_millis(300);

/// Serves jobs from the socket on stdin, until it closes.
pub(crate) fn supervise() -> Result<()> {
    os::adopt_orphans();
    let supervisor = Supervisor {
        socket: io::stdin().as_fd().try_clone_to_owned()?.into(),
        child_exits: os::child_exits()?,
    };
    for line in BufReader::new(&supervisor.socket).lines() {
        let outcome = supervisor.run(serde_json::from_str(&line?)?);
        end_leftovers();
        let reply = serde_json::to_string(&outcome.map_err(|error| format!("{error:#}")))?;
        (&supervisor.socket).write_all((reply + "\n").as_bytes())?;
    }
    Ok(())
}

struct Supervisor {
    socket: UnixStream,
    child_exits: UnixStream,
}

impl Supervisor {
    fn run(&self, job: Job) -> Result<Outcome> {
        match job.streams {
            Streams::Joined(interactor) => self.interact(job.launch, interactor),
            Streams::Files { stdin, stdout } => {
                let mut child = Child::start(job.launch, File::open(stdin)?, writing(&stdout)?)?;
                loop {
                    if let Some((ending, usage)) = child.end {
                        return Ok(Outcome {
                            ending,
                            usage,
                            interactor: None,
                        });
                    }
                    self.wait_one_tick(&mut [&mut child])?;
                }
            }
        }
    }

    /// Runs a solution against an interactor, and finds out which of them gave up first.
    fn interact(&self, solution: Launch, interactor: Launch) -> Result<Outcome> {
        let (questions, to_solution) = io::pipe()?;
        let (replies, to_interactor) = io::pipe()?;
        // Copies of three ends stay open here: neither side meets a broken pipe, and the
        // interactor reads no end of input until it is known who gave up first.
        let mut interactor = Child::start(interactor, replies.try_clone()?, to_solution)?;
        let mut solution =
            Child::start(solution, questions.try_clone()?, to_interactor.try_clone()?)?;
        interactor.deadline += solution.time_allowed;
        let mut replies = Some(replies);
        let (ending, usage) = loop {
            match (solution.end, interactor.end) {
                (Some(end), _) => break end,
                (None, Some((Ending::Exit(0), _))) => replies.take().into_iter().for_each(drain),
                (None, Some(_)) => os::kill_group(solution.pid),
                (None, None) => {}
            }
            self.wait_one_tick(&mut [&mut solution, &mut interactor])?;
        };

        drain(questions);
        let crashed = matches!(ending, Ending::Exit(1..) | Ending::Signal(_));
        let mut all_read = Instant::now();
        while crashed && interactor.end.is_none() && all_read.elapsed() < GRACE {
            self.wait_one_tick(&mut [&mut interactor])?;
            if replies
                .iter()
                .any(|pipe| os::poll([pipe.as_fd()], Duration::ZERO) == [true])
            {
                all_read = Instant::now();
            }
        }
        let unprompted = interactor.end.is_some();
        drop(to_interactor);
        // The interactor's own time counts from here. After a limit, it has no say.
        interactor.deadline = Instant::now() + interactor.time_allowed;
        loop {
            match interactor.end {
                Some((verdict, _)) => {
                    let interaction = Some(Interaction {
                        ending: verdict,
                        unprompted,
                    });
                    return Ok(Outcome {
                        ending,
                        usage,
                        interactor: interaction,
                    });
                }
                None if matches!(ending, Ending::Over(_)) => os::kill_group(interactor.pid),
                None => {}
            }
            self.wait_one_tick(&mut [&mut interactor])?;
        }
    }

    /// Waits for an exit or a tick, then collects what has ended and stops what is over a limit.
    fn wait_one_tick(&self, children: &mut [&mut Child]) -> Result<()> {
        let [closed, has_exit] = os::poll([self.socket.as_fd(), self.child_exits.as_fd()], TICK);
        ensure!(!closed, "the harness is gone");
        if has_exit {
            let _ = (&self.child_exits).read(&mut [0; 64])?;
        }
        while let Ok(Some(reaped)) = os::reap() {
            if let Some(child) = children.iter_mut().find(|child| child.pid == reaped.pid) {
                child.finish(&reaped);
            }
        }
        for child in children.iter_mut().filter(|child| child.end.is_none()) {
            child.enforce();
        }
        Ok(())
    }
}

/// Reads a pipe whose reader has ended, so that its writer never blocks.
fn drain(mut pipe: io::PipeReader) {
    thread::spawn(move || io::copy(&mut pipe, &mut io::sink()));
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
