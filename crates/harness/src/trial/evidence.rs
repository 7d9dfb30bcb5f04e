//! What a report shows of a run: parts of its streams, and the first difference.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::Result;

/// The bytes of a stream that are kept for one screen.
const SCREEN_BYTES: u64 = 2048;
/// The bytes of a line that are kept before a difference, and in all.
const LEAD_BYTES: usize = 32;
const LINE_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// A screenful, and only of a failure.
    Screen,
    /// Everything, pass or fail.
    Whole,
}

pub(crate) struct Evidence {
    pub(crate) detail: Detail,
    pub(crate) input: Excerpt,
    pub(crate) output: Excerpt,
    pub(crate) stderr: Excerpt,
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
        Self::read(path, detail, |_, _| 0)
    }

    pub(super) fn tail(path: &Path, detail: Detail) -> Result<Self> {
        Self::read(path, detail, u64::saturating_sub)
    }

    fn read(path: &Path, detail: Detail, start: fn(u64, u64) -> u64) -> Result<Self> {
        let mut file = File::open(path)?;
        let size = file.metadata()?.len();
        let kept = if detail == Detail::Whole {
            size
        } else {
            SCREEN_BYTES
        };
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
    /// `None` where the text has ended.
    pub(crate) line: Option<Vec<u8>>,
    /// The bytes that were dropped from the start of a long line.
    pub(crate) skipped: usize,
    pub(crate) after: Option<Vec<u8>>,
}

impl Neighbourhood {
    pub(super) fn around(text: &[u8], at: usize) -> Self {
        let is_newline = |byte: &u8| *byte == b'\n';
        let start = text[..at]
            .iter()
            .rposition(is_newline)
            .map_or(0, |newline| newline + 1);
        let mut skipped = 0;
        if at - start > 2 * LEAD_BYTES {
            let is_inside_a_character = |byte: &&u8| **byte & 0xc0 == 0x80;
            let lead = &text[at - LEAD_BYTES..at];
            skipped =
                at - start - LEAD_BYTES + lead.iter().take_while(is_inside_a_character).count();
        }
        let keep = |line: &[u8]| {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            line[..line.len().min(LINE_BYTES)].to_vec()
        };
        let mut onward = text[start + skipped..]
            .split_inclusive(is_newline)
            .map(keep);
        Self {
            number: 1 + text[..start].iter().filter(|byte| is_newline(byte)).count(),
            before: text[..start]
                .split_inclusive(is_newline)
                .next_back()
                .map(keep),
            line: onward.next(),
            skipped,
            after: onward.next(),
        }
    }
}
