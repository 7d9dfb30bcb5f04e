//! What a report shows of a run: parts of its streams, and the first difference.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::Result;

use crate::compile::LONE_FILE;
use crate::text::MIB;

/// The bytes of a stream that are kept for one screen.
const SCREEN_BYTES: u64 = 2048;
const WINDOW_BYTES: u64 = 64 * 1024;
/// How far back from the end of stderr a panic is looked for.
const PANIC_BYTES: u64 = MIB;
/// The bytes of a line that are kept on each side of a difference.
const LINE_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// A screenful, and only of a failure.
    Screen,
    /// A screenful, pass or fail.
    AlwaysScreen,
    /// All of each stream that is not huge, pass or fail. A huge one is cut, and kept as a file.
    Window,
    /// Everything, pass or fail.
    Whole,
}

impl Detail {
    fn keeps(self) -> u64 {
        match self {
            Self::Whole => u64::MAX,
            Self::Window => WINDOW_BYTES,
            Self::Screen | Self::AlwaysScreen => SCREEN_BYTES,
        }
    }
}

pub(crate) struct Evidence {
    pub(crate) detail: Detail,
    pub(crate) input: Excerpt,
    /// Which of the input's tests failed, and an input with that test alone.
    pub(crate) failed_test: Option<(String, Excerpt)>,
    /// `None` where it went to an interactor.
    pub(crate) output: Option<Excerpt>,
    pub(crate) stderr: Excerpt,
    /// The interactor's stderr.
    pub(crate) interactor: Option<Excerpt>,
    /// What the solution and the interactor said to each other.
    pub(crate) exchange: Option<Excerpt>,
    pub(crate) compiler_warnings: Vec<String>,
    pub(crate) difference: Option<Difference>,
}

/// The start or the end of a stream.
pub(crate) struct Excerpt {
    pub(crate) bytes: Vec<u8>,
    /// The size of the whole stream.
    pub(crate) size: u64,
    /// A file that holds the whole stream, from the root.
    pub(crate) whole: Option<String>,
}

impl Excerpt {
    /// A screenful.
    pub(crate) fn start_of(bytes: &[u8]) -> Self {
        Self {
            bytes: bytes[..bytes.len().min(SCREEN_BYTES as usize)].into(),
            size: bytes.len() as u64,
            whole: None,
        }
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.size > self.bytes.len() as u64
    }

    pub(super) fn head(path: &Path, detail: Detail) -> Result<Self> {
        Self::read(path, detail.keeps(), |_, _| 0)
    }

    pub(super) fn tail(path: &Path, detail: Detail) -> Result<Self> {
        Self::read(path, detail.keeps(), u64::saturating_sub)
    }

    /// As much of the end of stderr as is searched for a panic.
    pub(super) fn for_panics(path: &Path) -> Result<Self> {
        Self::read(path, PANIC_BYTES, u64::saturating_sub)
    }

    /// With the solution's real path in each panic.
    pub(super) fn relabelled(mut self, label: &str) -> Self {
        let [old, new] = [LONE_FILE, label].map(|file| format!("panicked at {file}:"));
        let mut bytes = Vec::with_capacity(self.bytes.len());
        for chunk in self.bytes.utf8_chunks() {
            bytes.extend(chunk.valid().replace(&old, &new).bytes());
            bytes.extend(chunk.invalid());
        }
        self.size += bytes.len() as u64;
        self.size -= self.bytes.len() as u64;
        Self { bytes, ..self }
    }

    fn read(path: &Path, kept: u64, start: fn(u64, u64) -> u64) -> Result<Self> {
        let mut file = File::open(path)?;
        let size = file.metadata()?.len();
        file.seek(SeekFrom::Start(start(size, kept)))?;
        let mut bytes = Vec::new();
        file.take(kept).read_to_end(&mut bytes)?;
        Ok(Self {
            bytes,
            size,
            whole: None,
        })
    }
}

pub(crate) struct Difference {
    pub(crate) expected: Neighbourhood,
    pub(crate) got: Neighbourhood,
    pub(crate) hint: Option<super::Hint>,
}

/// The line that holds a difference, with the one before it and the one after.
pub(crate) struct Neighbourhood {
    /// Counts from 1.
    pub(crate) number: usize,
    pub(crate) before: Option<Vec<u8>>,
    /// The part of the line that is near the difference. `None` where the text has ended.
    pub(crate) line: Option<Vec<u8>>,
    /// Where in `line` the difference is.
    pub(crate) column: usize,
    pub(crate) after: Option<Vec<u8>>,
}

impl Neighbourhood {
    pub(super) fn around(text: &[u8], at: usize) -> Self {
        let is_newline = |byte: &u8| *byte == b'\n';
        let start = text[..at]
            .iter()
            .rposition(is_newline)
            .map_or(0, |newline| newline + 1);
        let column = (at - start).min(LINE_BYTES);
        let keep = |line: &[u8]| {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            line[..line.len().min(2 * LINE_BYTES)].to_vec()
        };
        let mut onward = text[at - column..].split_inclusive(is_newline).map(keep);
        Self {
            number: 1 + text[..start].iter().filter(|byte| is_newline(byte)).count(),
            before: text[..start]
                .split_inclusive(is_newline)
                .next_back()
                .map(keep),
            line: onward.next(),
            column,
            after: onward.next(),
        }
    }
}
