//! An input with its answer, and what a stored one is called.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::name::natural;

pub(crate) struct Test {
    pub(crate) input: Vec<u8>,
    /// `None` where nobody knows it. Then only the limits, and an interactor, judge the run.
    pub(crate) answer: Option<Vec<u8>>,
}

impl Test {
    pub(crate) fn unanswered(input: Vec<u8>) -> Self {
        let answer = None;
        Self { input, answer }
    }
}

/// One of a case's files. It displays as its extension.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CaseFile {
    In,
    Out,
    Ans,
}

impl CaseFile {
    pub(crate) const ALL: [Self; 3] = [Self::In, Self::Out, Self::Ans];
    pub(crate) const ANSWERS: [Self; 2] = [Self::Out, Self::Ans];

    fn extension(self) -> &'static str {
        match self {
            Self::In => "in",
            Self::Out => "out",
            Self::Ans => "ans",
        }
    }

    pub(crate) fn with_extension(extension: &str) -> Option<Self> {
        let mut files = Self::ALL.into_iter();
        files.find(|file| file.extension() == extension)
    }
}

impl fmt::Display for CaseFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.extension())
    }
}

/// Where a case that `judge` names came from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Sample,
    Stress,
    Generated,
}

/// A case's file name, less the extension.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct CaseName(String);

impl CaseName {
    /// The case that a file belongs to, and which of its files that is.
    pub(crate) fn of_file(file: &str) -> Option<(Self, CaseFile)> {
        let (name, extension) = file.rsplit_once('.')?;
        Some((Self(name.to_owned()), CaseFile::with_extension(extension)?))
    }

    pub(crate) fn numbered(origin: Origin, number: u64) -> Self {
        Self(match origin {
            Origin::Sample => format!("sample-{number}"),
            Origin::Stress => format!("stress-{number}"),
            Origin::Generated => format!("generated-{number}"),
        })
    }

    pub(crate) fn is_sample(&self) -> bool {
        self.number(Origin::Sample).is_some()
    }

    /// The N of `<origin>-N`.
    pub(crate) fn number(&self, origin: Origin) -> Option<u64> {
        let number = u64::from(self.0.split_once('-')?.1.parse::<u32>().ok()?);
        (*self == Self::numbered(origin, number)).then_some(number)
    }
}

impl FromStr for CaseName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.strip_suffix(".in").unwrap_or(name);
        if name.is_empty() || name.starts_with('.') || name.contains('/') {
            return Err("a case's name is a plain file name, such as edge-1");
        }
        Ok(Self(name.to_owned()))
    }
}

impl fmt::Display for CaseName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Ord for CaseName {
    fn cmp(&self, other: &Self) -> Ordering {
        natural(&self.0, &other.0)
    }
}

impl PartialOrd for CaseName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
