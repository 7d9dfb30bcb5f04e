//! Runs a solution against an interactor, and finds out which of them gave up first.

use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::child::Child;
use super::exchange::{Exchange, Speaker};
use super::supervisor::Supervisor;
use super::{Ending, Interaction, Launch, Outcome, Recording, os};

/// How long an interactor has, from reading the last of a crashed solution's output, to reject it.
const GRACE: Duration = Duration::from_millis(300);

impl Supervisor {
    /// Each side comes with the file for its stderr.
    pub(super) fn interact(
        &mut self,
        solution: (Launch, PathBuf),
        interactor: (Launch, PathBuf),
        record: &Path,
        recording: Recording,
    ) -> Result<Outcome> {
        let (questions, to_solution) = io::pipe()?;
        let (replies, to_interactor) = io::pipe()?;
        // The two take turns. On one core a turn costs less than waking another core would.
        let core = os::Core::current();
        let mut exchange = Exchange::create(record)?;
        let mut route = |side, listener| match recording {
            Recording::Off => Ok(listener),
            Recording::Whole | Recording::IfShort => exchange.relay(side, listener, core),
        };
        self.recording_since = Some(os::own_time());
        let from_interactor = route(Speaker::Interactor, to_solution)?;
        let from_solution = route(Speaker::Solution, to_interactor.try_clone()?)?;
        // Copies of three ends stay open here: neither side meets a broken pipe, and the
        // interactor reads no end of input until it is known who gave up first.
        let start = |(launch, stderr), stdin: &io::PipeReader, stdout| {
            Child::start(launch, &self.scratch, stdin.try_clone()?, stdout, stderr)
        };
        let mut interactor = start(interactor, &replies, from_interactor)?;
        let mut solution = start(solution, &questions, from_solution)?;
        core.pin(interactor.pid);
        core.pin(solution.pid);
        interactor.deadline += solution.caps.wall;
        let mut replies = Some(replies);
        let mut was_abandoned = false;
        let (ending, usage) = loop {
            match (solution.end, interactor.end) {
                (Some(end), _) => break end,
                (None, Some((Ending::Exit(0), _))) => replies.take().into_iter().for_each(drain),
                (None, Some(_)) => os::kill_group(solution.pid),
                (None, None) if recording == Recording::IfShort && exchange.is_long() => {
                    was_abandoned = true;
                    os::kill_group(interactor.pid);
                }
                (None, None) => {}
            }
            self.wait(&mut [&mut solution, &mut interactor])?;
        };

        // On a loaded machine, a busy interactor spends most of its time waiting for the core.
        let queued = os::queued_time(interactor.pid);
        drain(questions);
        let crashed = matches!(ending, Ending::Exit(1..) | Ending::Signal(_));
        let mut all_read = Instant::now();
        while crashed && interactor.end.is_none() && all_read.elapsed() < GRACE {
            self.wait(&mut [&mut interactor])?;
            if exchange.is_relaying(Speaker::Solution) || replies.iter().any(os::is_ready) {
                all_read = Instant::now();
            }
        }
        let unprompted = interactor.end.is_some();
        // The solution may have seen the end of its output, and gone, before it was reaped.
        let has_quit = unprompted || exchange.has_interactor_quit();
        drop(to_interactor);
        // The interactor's own time counts from here. After a limit, it has no say.
        interactor.deadline = Instant::now() + interactor.caps.wall;
        loop {
            match interactor.end {
                Some((verdict, own)) => {
                    let is_recorded_failure =
                        recording != Recording::Off && verdict != Ending::Exit(0);
                    let pipe = replies.as_ref().filter(|_| is_recorded_failure);
                    let unheard = pipe.and_then(|pipe| exchange.unheard_bytes(pipe, GRACE));
                    // Otherwise it may have waited for a solution that said nothing.
                    let had_no_exchange = unheard.is_some_and(|bytes| bytes > 0 || has_quit);
                    replies.into_iter().for_each(drain);
                    exchange.finish(GRACE);
                    let interactor = Some(Interaction {
                        ending: verdict,
                        unprompted,
                        had_no_exchange,
                        was_busy: 2 * own.cpu > usage.wall.saturating_sub(queued),
                        was_abandoned,
                    });
                    return Ok(Outcome {
                        ending,
                        usage,
                        interactor,
                    });
                }
                None if matches!(ending, Ending::Over(_)) => os::kill_group(interactor.pid),
                None => {}
            }
            self.wait(&mut [&mut interactor])?;
        }
    }
}

/// Reads a pipe whose reader has ended, so that its writer never blocks.
fn drain(mut pipe: io::PipeReader) {
    thread::spawn(move || io::copy(&mut pipe, &mut io::sink()));
}
