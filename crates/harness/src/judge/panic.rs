//! Why a solution crashed, as its stderr tells.

use std::fmt;

const PANICKED: &str = "panicked at ";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Panic {
    /// Its file, line and column.
    pub(super) place: String,
    /// Its line, if it is in the solution's own file.
    pub(super) line: Option<u32>,
    words: String,
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{PANICKED}{:.200}: {:.200}", self.place, self.words)
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum Crash {
    Overflow(Panic),
    Panic(Panic),
    Stack,
    /// Its stderr tells of none.
    Unknown,
}

impl Crash {
    /// The first panic counts: a thread's own is followed by that of whoever joins it, or by none.
    pub(super) fn parse(stderr: &str, label: &str) -> Self {
        let panic = stderr.split_once(PANICKED).map(|(_, rest)| {
            let mut lines = rest.lines();
            let place = lines.next().unwrap_or_default().trim_end_matches(':');
            let line = place
                .strip_prefix(label)
                .and_then(|rest| rest.split(':').nth(1)?.parse().ok());
            Panic {
                place: place.into(),
                line,
                words: lines.next().unwrap_or_default().into(),
            }
        });
        match panic {
            Some(panic)
                if panic.words.starts_with("attempt to ")
                    && panic.words.ends_with(" with overflow") =>
            {
                Self::Overflow(panic)
            }
            _ if stderr.contains("has overflowed its stack") => Self::Stack,
            Some(panic) => Self::Panic(panic),
            None => Self::Unknown,
        }
    }
}
