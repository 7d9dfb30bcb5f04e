//! Records an interaction: a thread passes on what each side says, and writes it down.

use std::fs::File;
use std::io::{self, BufWriter, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::os;
use crate::text::MIB;

/// Past this size, the record drops all but its end.
const MAX_BYTES: u64 = 64 * MIB;
const KEPT_END: usize = 64 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Solution,
    Interactor,
}

/// A file with a line for each line that was said, after who said it.
#[derive(Clone)]
pub(super) struct Exchange(Arc<Mutex<Record>>);

struct Record {
    file: BufWriter<File>,
    size: u64,
    /// Who is in the middle of a line.
    speaking: Option<Side>,
}

impl Exchange {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let file = BufWriter::new(File::options().read(true).write(true).open(path)?);
        Ok(Self(Arc::new(Mutex::new(Record {
            file,
            size: 0,
            speaking: None,
        }))))
    }

    /// Gives a pipe for `side` to write to. What it writes goes on to `listener`, from a thread on
    /// `core`.
    pub(super) fn relay(
        &self,
        side: Side,
        mut listener: PipeWriter,
        core: os::Core,
    ) -> io::Result<(PipeWriter, JoinHandle<()>)> {
        let (mut said, speaker): (PipeReader, _) = io::pipe()?;
        let exchange = self.clone();
        let thread = thread::Builder::new().spawn(move || {
            core.pin_this_thread();
            let mut buffer = [0; 16 * 1024];
            loop {
                let count = match said.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => return,
                    Ok(count) => count,
                };
                // The record is only evidence, so a failure to write it must not touch the verdict.
                let _ = exchange
                    .0
                    .lock()
                    .map(|mut record| record.add(side, &buffer[..count]));
                let _ = listener.write_all(&buffer[..count]);
            }
        })?;
        Ok((speaker, thread))
    }

    pub(super) fn flush(&self) {
        let _ = self.0.lock().map(|mut record| record.file.flush());
    }
}

impl Record {
    fn add(&mut self, side: Side, bytes: &[u8]) -> io::Result<()> {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let name: &[u8] = if side == Side::Solution {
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
