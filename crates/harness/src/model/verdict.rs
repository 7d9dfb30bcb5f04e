//! What a site says about a solution, and the exit code that sums up a run.

use std::fmt;
use std::process::ExitCode;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// Not the solution's fault: the workspace, a checker or an oracle is broken.
    Error,
    Skip,
}

impl Verdict {
    pub(crate) fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skip)
    }

    pub(crate) fn is_limit(self) -> bool {
        matches!(
            self,
            Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit
        )
    }

    /// The verdict of a problem that ran: `ERROR` if a case has it, else the first failure, else
    /// `SKIP` if a case has it.
    pub(crate) fn of_cases(cases: impl Iterator<Item = Self>) -> Self {
        let rank = |verdict: &Self| match verdict {
            Self::Error => 0,
            Self::Skip => 2,
            Self::Accepted => 3,
            _ => 1,
        };
        cases.min_by_key(rank).unwrap_or(Self::Accepted)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::Error => "ERROR",
            Self::Skip => "SKIP",
        })
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Why a problem did not run.
#[derive(Clone, Debug)]
pub(crate) enum NotRun {
    /// With the line of the first error.
    CompileError(String, Option<u32>),
    Error(String),
    Skip(String),
    /// It compiles, and has and needs no cases. That is a `SKIP` which counts as having run.
    OnlyCompiled,
    /// It ran within the limits, with no answer to compare. That too counts as having run.
    NotCompared(String),
}

impl NotRun {
    pub(crate) fn verdict(&self) -> Verdict {
        match self {
            Self::CompileError(..) => Verdict::CompileError,
            Self::Error(_) => Verdict::Error,
            Self::Skip(_) | Self::OnlyCompiled | Self::NotCompared(_) => Verdict::Skip,
        }
    }

    pub(crate) fn message(&self) -> &str {
        match self {
            Self::CompileError(message, _)
            | Self::Error(message)
            | Self::Skip(message)
            | Self::NotCompared(message) => message,
            Self::OnlyCompiled => "it compiles, and has no cases",
        }
    }

    /// `None` if it was passed over.
    pub(crate) fn status(&self) -> Option<Status> {
        (!matches!(self, Self::Skip(_))).then(|| self.verdict().into())
    }

    /// The line of the source that is at fault.
    pub(crate) fn line(&self) -> Option<u32> {
        match self {
            Self::CompileError(_, line) => *line,
            _ => None,
        }
    }

    /// For a helper program, whose failure is never a verdict on the solution.
    pub(crate) fn into_error(self) -> anyhow::Error {
        anyhow::Error::msg(self.message().to_owned())
    }
}

impl From<anyhow::Error> for NotRun {
    fn from(error: anyhow::Error) -> Self {
        Self::Error(format!("{error:#}"))
    }
}

/// How a command ended. A later one wins over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Passed = 0,
    Failed = 1,
    Error = 2,
    Interrupted = 130,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted | Verdict::Skip => Self::Passed,
            Verdict::Error => Self::Error,
            _ => Self::Failed,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
