//! A child's stdout or stderr: a pipe, emptied into a file.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::os;

/// What a pipe holds on Linux.
pub(super) const PIPE_BYTES: usize = 64 * 1024;

pub(super) struct Output {
    /// `None` once the child has closed it.
    pipe: Option<PipeReader>,
    /// A file that the worker has emptied. It is opened only if there is something for it.
    path: PathBuf,
    file: Option<File>,
    pub(super) size: u64,
}

impl Output {
    pub(super) fn to(path: PathBuf) -> Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        os::set_nonblocking(&reader)?;
        let output = Self {
            pipe: Some(reader),
            path,
            file: None,
            size: 0,
        };
        Ok((output, writer))
    }

    pub(super) fn fd(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    /// Moves up to a bufferful, and says how much that was.
    pub(super) fn take(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let count = match self.pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer)) {
            Ok(0) => {
                self.pipe = None;
                return Ok(0);
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(0),
            count => count?,
        };
        self.size += count as u64;
        self.write(&buffer[..count])
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok(count)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self
                .file
                .insert(File::options().write(true).open(&self.path)?),
        };
        file.write_all(bytes)
    }
}
