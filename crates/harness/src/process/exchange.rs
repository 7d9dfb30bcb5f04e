//! Records an interaction: a thread passes on what each side says, and writes it down.

use std::fs::File;
use std::io::{self, BufWriter, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::os;
use super::output::PIPE_BYTES;
use crate::text::MIB;

/// Past this size, the record drops all but its end.
const MAX_BYTES: u64 = 64 * MIB;
const KEPT_END: usize = 64 * 1024;
/// Passing on so many takes about a quarter of a second.
const MANY_MESSAGES: usize = 20_000;
/// More would push the last questions that got a reply off the screen.
const UNANSWERED_LINES: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Speaker {
    Solution,
    Interactor,
}

/// A file with a line for each line that was said, after who said it.
pub(super) struct Exchange {
    record: Arc<Mutex<Record>>,
    threads: Vec<(Speaker, JoinHandle<()>)>,
}

struct Record {
    file: BufWriter<File>,
    size: u64,
    /// How often a side was heard.
    messages: usize,
    /// How much each side said, by [`Speaker`].
    bytes: [usize; 2],
    /// Who is in the middle of a line.
    speaking: Option<Speaker>,
    /// Once the interactor has quit: how many more lines are recorded.
    lines_left: Option<usize>,
}

impl Exchange {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let file = BufWriter::new(File::options().read(true).write(true).open(path)?);
        let record = Record {
            file,
            size: 0,
            messages: 0,
            bytes: [0; 2],
            speaking: None,
            lines_left: None,
        };
        Ok(Self {
            record: Arc::new(Mutex::new(record)),
            threads: Vec::new(),
        })
    }

    /// Gives a pipe for `side` to write to. What it writes goes on to `listener`, from a thread on
    /// `core`.
    pub(super) fn relay(
        &mut self,
        side: Speaker,
        mut listener: PipeWriter,
        core: os::Core,
    ) -> io::Result<PipeWriter> {
        let (mut said, speaker): (PipeReader, _) = io::pipe()?;
        let record = self.record.clone();
        let thread = thread::Builder::new().spawn(move || {
            core.pin_this_thread();
            let mut buffer = [0; 16 * 1024];
            loop {
                let count = match said.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => break,
                    Ok(count) => count,
                };
                // The record is only evidence, so a failure to write it must not touch the verdict.
                let _ = record
                    .lock()
                    .map(|mut record| record.add(side, &buffer[..count]));
                let _ = listener.write_all(&buffer[..count]);
            }
            if let (Speaker::Interactor, Ok(mut record)) = (side, record.lock()) {
                record.lines_left = Some(UNANSWERED_LINES);
            }
        })?;
        self.threads.push((side, thread));
        Ok(speaker)
    }

    /// Whether more that `side` said may yet be passed on.
    pub(super) fn is_relaying(&self, side: Speaker) -> bool {
        self.threads
            .iter()
            .any(|(own, thread)| *own == side && !thread.is_finished())
    }

    pub(super) fn is_long(&self) -> bool {
        self.record
            .lock()
            .is_ok_and(|record| record.messages > MANY_MESSAGES)
    }

    /// Whether it has closed its output.
    pub(super) fn has_interactor_quit(&self) -> bool {
        let record = self.record.lock();
        record.is_ok_and(|record| record.lines_left.is_some())
    }

    /// Once both sides have ended: how much the solution said, if all of that is still in `pipe` and
    /// the interactor said nothing.
    pub(super) fn unheard_bytes(&self, mut pipe: &PipeReader, patience: Duration) -> Option<usize> {
        self.wait(patience);
        let unread = match os::is_ready(pipe) {
            true => pipe.read(&mut vec![0; PIPE_BYTES]).unwrap_or(0),
            false => 0,
        };
        (self.record.lock().ok()?.bytes == [unread, 0]).then_some(unread)
    }

    pub(super) fn finish(self, patience: Duration) {
        self.wait(patience);
        let _ = self.record.lock().map(|mut record| record.file.flush());
    }

    /// Waits until the last words are passed on, or `patience` is up.
    fn wait(&self, patience: Duration) {
        let start = Instant::now();
        while self.threads.iter().any(|(_, thread)| !thread.is_finished())
            && start.elapsed() < patience
        {
            thread::sleep(Duration::from_micros(100));
        }
    }
}

impl Record {
    fn add(&mut self, side: Speaker, bytes: &[u8]) -> io::Result<()> {
        self.messages += 1;
        self.bytes[side as usize] += bytes.len();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            match &mut self.lines_left {
                Some(0) => break,
                Some(left) => *left -= usize::from(line.ends_with(b"\n")),
                None => {}
            }
            let name: &[u8] = if side == Speaker::Solution {
                b"you    "
            } else {
                b"judge  "
            };
            let start = match self.speaking {
                Some(speaker) if speaker == side => [&b""[..], b""],
                Some(_) => [b"\n", name],
                None => [b"", name],
            };
            for part in [start[0], start[1], line] {
                self.file.write_all(part)?;
                self.size += part.len() as u64;
            }
            self.speaking = (!line.ends_with(b"\n")).then_some(side);
            if self.lines_left == Some(0) {
                self.file
                    .write_all(b"(the interactor has quit, so no more is recorded)\n")?;
            }
        }
        if self.size > MAX_BYTES {
            self.file.flush()?;
            let (file, mut end) = (self.file.get_mut(), vec![0; KEPT_END]);
            file.read_exact_at(&mut end, self.size - KEPT_END as u64)?;
            file.set_len(0)?;
            file.rewind()?;
            file.write_all(&[b"(the start was dropped)\n", &end[..]].concat())?;
            self.size = file.stream_position()?;
        }
        Ok(())
    }
}
