//! A run on the owner's terminal: its output is shown as it comes, and it may read what is typed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use nix::sys::stat::Mode;

use super::{Job, Launch, Outcome, Streams, Worker, os};

const REFRESH: Duration = Duration::from_millis(5);

pub(crate) struct LiveRun {
    pub(crate) outcome: Outcome,
    pub(crate) typed: Vec<u8>,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

impl Worker {
    /// Runs the program on `input`, or else on what is typed, a line at a time.
    pub(crate) fn run_live(&mut self, mut launch: Launch, input: Option<&[u8]>) -> Result<LiveRun> {
        let stdout = self.write("live.out", b"")?;
        let stderr = self.write("live.err", b"")?;
        let stdin = match input {
            Some(input) => self.write("live.in", input)?,
            None => {
                launch.typing = Some(self.path("typed"));
                nix::unistd::mkfifo(&self.path("typed"), Mode::S_IRWXU)?;
                self.path("typed")
            }
        };
        let mut keyboard = input.is_none().then(|| Typing::into(&stdin)).transpose()?;
        let mut new_stdout = File::open(&stdout)?;
        let mut new_stderr = File::open(&stderr)?;
        let job = Job {
            launch,
            streams: Streams::Files {
                stdin: stdin.clone(),
                stdout: stdout.clone(),
            },
            stderr: stderr.clone(),
        };

        let outcome = thread::scope(|scope| {
            let run = scope.spawn(|| self.run(&job));
            loop {
                let has_ended = run.is_finished();
                // Debug output usually comes before the answer that it is about.
                let _ = io::copy(&mut new_stderr, &mut io::stderr());
                let _ =
                    io::copy(&mut new_stdout, &mut io::stdout()).and_then(|_| io::stdout().flush());

                if has_ended {
                    break run.join().map_err(|_| anyhow!("a worker panicked"))?;
                }
                keyboard.iter_mut().for_each(Typing::pass_on);
                thread::sleep(REFRESH);
            }
        })?;
        let typed = keyboard.map(|keyboard| keyboard.typed).unwrap_or_default();
        Ok(LiveRun {
            outcome,
            typed,
            stdout: fs::read(stdout)?,
            stderr: fs::read(stderr)?,
        })
    }
}

/// Carries what is typed to a named pipe, and never waits on either.
struct Typing<'a> {
    /// `None` after Ctrl-D.
    terminal: Option<File>,
    path: &'a Path,
    pipe: Option<File>,
    /// The pipe was opened, which works only once the supervisor is opening its end.
    was_opened: bool,
    typed: Vec<u8>,
    sent: usize,
}

impl<'a> Typing<'a> {
    fn into(path: &'a Path) -> io::Result<Self> {
        let terminal = Some(io::stdin().as_fd().try_clone_to_owned()?.into());
        Ok(Self {
            terminal,
            path,
            pipe: None,
            was_opened: false,
            typed: Vec::new(),
            sent: 0,
        })
    }

    fn pass_on(&mut self) {
        if !self.was_opened {
            self.pipe = File::options()
                .write(true)
                .custom_flags(nix::libc::O_NONBLOCK)
                .open(self.path)
                .ok();
            self.was_opened = self.pipe.is_some();
        }
        let mut line = [0; 4096];
        while let Some(terminal) = self
            .terminal
            .as_mut()
            .filter(|terminal| os::is_ready(terminal))
        {
            match terminal.read(&mut line) {
                Ok(count @ 1..) => self.typed.extend(&line[..count]),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => self.terminal = None,
            }
        }
        if let Some(pipe) = self.pipe.as_mut().filter(|_| self.sent < self.typed.len()) {
            self.sent += pipe.write(&self.typed[self.sent..]).unwrap_or(0);
        }
        if self.terminal.is_none() && self.was_opened {
            // From here on, the program has nobody to wait for.
            let _ = fs::remove_file(self.path);
            self.pipe.take_if(|_| self.sent == self.typed.len());
        }
    }
}
