//! What a report shows of a run: parts of its streams, and the first difference.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::Result;

use crate::compile::LONE_FILE;
use crate::text::MIB;

/// The bytes of a stream that are kept for one screen.
const SCREEN_BYTES: u64 = 2048;
/// How far back from the end of stderr a panic is looked for.
const PANIC_BYTES: u64 = MIB;
/// The bytes of a line that are kept on each side of a difference.
const LINE_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// A screenful, and only of a failure.
    Screen,
    /// Everything, pass or fail.
    Whole,
}

impl Detail {
    fn keeps(self, bytes: u64) -> u64 {
        if self == Self::Whole { u64::MAX } else { bytes }
    }
}

pub(crate) struct Evidence {
    pub(crate) detail: Detail,
    pub(crate) input: Excerpt,
    /// `None` where it went to an interactor.
    pub(crate) output: Option<Excerpt>,
    pub(crate) stderr: Excerpt,
    /// The interactor's stderr.
    pub(crate) interactor: Option<Excerpt>,
    pub(crate) difference: Option<Difference>,
}

/// The start or the end of a stream.
pub(crate) struct Excerpt {
    pub(crate) bytes: Vec<u8>,
    /// The size of the whole stream.
    pub(crate) size: u64,
}

impl Excerpt {
    pub(super) fn head(path: &Path, detail: Detail) -> Result<Self> {
        Self::read(path, detail.keeps(SCREEN_BYTES), |_, _| 0)
    }

    pub(super) fn tail(path: &Path, detail: Detail) -> Result<Self> {
        Self::read(path, detail.keeps(SCREEN_BYTES), u64::saturating_sub)
    }

    /// The end of a solution's stderr, and its last panic as one line, both with the real path.
    pub(super) fn of_stderr(
        path: &Path,
        detail: Detail,
        label: &str,
    ) -> Result<(Self, Option<String>)> {
        const PANICKED: &[u8] = b"panicked at ";
        let Self { mut bytes, size } =
            Self::read(path, detail.keeps(PANIC_BYTES), u64::saturating_sub)?;
        let panic = bytes
            .windows(PANICKED.len())
            .rposition(|window| window == PANICKED)
            .map(|at| {
                let file = at + PANICKED.len();
                if bytes[file..].starts_with(format!("{LONE_FILE}:").as_bytes()) {
                    bytes.splice(file..file + LONE_FILE.len(), label.bytes());
                }
                let text = String::from_utf8_lossy(&bytes[at..]);
                format!(
                    "{:.300}",
                    text.lines().take(2).collect::<Vec<_>>().join(" ")
                )
            });
        let start = (bytes.len() as u64).saturating_sub(detail.keeps(SCREEN_BYTES));
        Ok((
            Self {
                bytes: bytes.split_off(start as usize),
                size,
            },
            panic,
        ))
    }

    fn read(path: &Path, kept: u64, start: fn(u64, u64) -> u64) -> Result<Self> {
        let mut file = File::open(path)?;
        let size = file.metadata()?.len();
        file.seek(SeekFrom::Start(start(size, kept)))?;
        let mut bytes = Vec::new();
        file.take(kept).read_to_end(&mut bytes)?;
        Ok(Self { bytes, size })
    }
}

pub(crate) struct Difference {
    pub(crate) expected: Neighbourhood,
    pub(crate) got: Neighbourhood,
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
