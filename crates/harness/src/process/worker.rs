//! What runs one job at a time: a supervisor, and a scratch folder for the files of its jobs.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fmt};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Ending, Job, Launch, Outcome, SUPERVISE, Streams, is_interrupted, os};
use crate::text::MIB;

/// How soon a waiting worker notices Ctrl-C.
const INTERRUPT_POLL: Duration = Duration::from_millis(50);
/// The scratch folder that children run in.
const CHILDREN: &str = "cwd";
/// How much of a tool's stderr is kept.
const MAX_STDERR: u64 = 32 * MIB;
/// How many of its last lines tell why a helper broke.
const LAST_LINES: usize = 20;

/// A command that starts `judge` again. On Linux it works even after the file was rebuilt.
pub(crate) fn this_program() -> io::Result<Command> {
    let running = Path::new("/proc/self/exe");
    let mut command = Command::new(if running.exists() {
        running.into()
    } else {
        env::current_exe()?
    });
    command.arg0("judge");
    Ok(command)
}

pub(crate) struct Worker {
    folder: PathBuf,
    supervisor: Option<SupervisorHandle>,
}

/// What a tool did.
pub(crate) struct Captured {
    pub(crate) ending: Ending,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

impl Captured {
    pub(crate) fn new(mut ending: Ending, stdout: Vec<u8>, stderr: String) -> Self {
        if ending == Ending::Exit(0) && stderr.contains("thread '<unnamed>'") {
            ending = Ending::ThreadPanic;
        }
        Self {
            ending,
            stdout,
            stderr,
        }
    }

    pub(crate) fn read(ending: Ending, stdout: Vec<u8>, stderr: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(stderr)?
            .take(MAX_STDERR)
            .read_to_end(&mut bytes)?;
        Ok(Self::new(
            ending,
            stdout,
            String::from_utf8_lossy(bytes.trim_ascii_end()).into(),
        ))
    }

    /// The end of its stderr, where a traceback or a panic is.
    pub(crate) fn last_words(&self) -> &str {
        let start = self
            .stderr
            .rmatch_indices('\n')
            .nth(LAST_LINES - 1)
            .map_or(0, |(at, _)| at + 1);
        &self.stderr[start..]
    }

    /// Its stdout, or an error that says how the tool called `what` ended, and what it said.
    pub(crate) fn output(self, what: impl fmt::Display) -> Result<Vec<u8>> {
        let failure = || format!("{what} {}\n{}", self.ending, self.stderr);
        ensure!(
            self.ending == Ending::Exit(0),
            failure().trim_end().to_owned()
        );
        Ok(self.stdout)
    }
}

impl Worker {
    pub(super) fn new(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder)?;
        Ok(Self {
            folder,
            supervisor: None,
        })
    }

    /// Another worker, whose jobs all run on one core. Cores differ in speed, and programs that
    /// take turns would otherwise settle on a core each.
    pub(crate) fn pinned(&self) -> Result<Self> {
        let mut pinned = Self::new(self.folder.join("pinned"))?;
        let supervisor = SupervisorHandle::start(&pinned.empty_folder(CHILDREN)?)?;
        os::Core::current().pin(os::pid_of(&supervisor.process));
        pinned.supervisor = Some(supervisor);
        Ok(pinned)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// A scratch file with these bytes. It is written over, since making a file costs as much as
    /// a tenth of a small case.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path(name);
        let write = || {
            let mut file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?;
            file.write_all(bytes)?;
            // Some file systems flush a file that is truncated first and written then.
            if file.metadata()?.len() > bytes.len() as u64 {
                file.set_len(bytes.len() as u64)?;
            }
            io::Result::Ok(())
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// A folder with nothing in it, whatever the last job left there.
    pub(crate) fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name);
        if !fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_none()) {
            let _ = fs::remove_dir_all(&path);
            fs::create_dir(&path).with_context(|| format!("cannot make {}", path.display()))?;
        }
        Ok(path)
    }

    pub(crate) fn run(&mut self, job: &Job) -> Result<Outcome> {
        ensure!(!is_interrupted(), "interrupted");
        let scratch = self.empty_folder(CHILDREN)?;
        let mut supervisor = match self.supervisor.take() {
            Some(supervisor) => supervisor,
            None => SupervisorHandle::start(&scratch)?,
        };
        // On an error the handle is dropped, which ends the job.
        let reply = supervisor.ask(job)?;
        self.supervisor = Some(supervisor);
        reply.map_err(|message| anyhow!(message))
    }

    /// Runs a program that is not a solution, and collects what it wrote.
    pub(crate) fn capture(&mut self, launch: Launch, input: &[u8]) -> Result<Captured> {
        let stdin = self.write("tool.in", input)?;
        let stdout = self.write("tool.out", b"")?;
        let stderr = self.write("tool.err", b"")?;
        let streams = Streams::Files {
            stdin,
            stdout: stdout.clone(),
        };
        let outcome = self.run(&Job {
            launch,
            streams,
            stderr: stderr.clone(),
        })?;
        let stdout = match outcome.ending {
            Ending::Exit(_) => fs::read(stdout)?,
            _ => Vec::new(),
        };
        Captured::read(outcome.ending, stdout, &stderr)
    }
}

/// A supervisor, and the socket whose closing ends it.
struct SupervisorHandle {
    process: Child,
    socket: BufReader<UnixStream>,
}

impl SupervisorHandle {
    fn start(scratch: &Path) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        // In a group of its own, it outlives Ctrl-C for long enough to end its children.
        let mut command = this_program()?;
        for (name, _) in env::vars_os().filter(|(name, _)| is_hidden(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        let process = command
            .arg(SUPERVISE)
            .arg(scratch)
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a supervisor")?;
        Ok(Self {
            process,
            socket: BufReader::new(ours),
        })
    }

    fn ask(&mut self, job: &Job) -> Result<Result<Outcome, String>> {
        let request = serde_json::to_string(job)? + "\n";
        self.socket.get_mut().write_all(request.as_bytes())?;
        while !os::poll(&[self.socket.get_ref().as_fd()], INTERRUPT_POLL)[0] {
            ensure!(!is_interrupted(), "interrupted");
        }
        let mut reply = String::new();
        self.socket.read_line(&mut reply)?;
        serde_json::from_str(&reply).context("the supervisor of this job was killed")
    }
}

impl Drop for SupervisorHandle {
    fn drop(&mut self) {
        let _ = self.socket.get_ref().shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// What no child sees: what `cargo run` adds to the environment, and what would change a build,
/// swell a panic or change how Python runs a helper.
fn is_hidden(variable: &str) -> bool {
    ["CARGO", "RUSTC", "RUSTC_BOOTSTRAP", "RUST_BACKTRACE"].contains(&variable)
        || ["CARGO_PKG_", "CARGO_MANIFEST_", "PYTHON"]
            .iter()
            .any(|start| variable.starts_with(start))
}
