//! One job of an oracle: its role, how it is called, and how far it is trusted.

use std::path::PathBuf;
use std::time::Duration;

use super::{Role, Trust};
use crate::compile::Helper;
use crate::workspace::{Archive, Owner};

pub(super) struct Part {
    pub(super) role: Role,
    pub(super) owner: Owner,
    pub(super) trust: Trust,
    /// The file's name, or the call.
    pub(super) name: String,
    /// Its path and its author, where a report names them.
    pub(super) credit: Option<String>,
    pub(super) code: Code,
}

pub(super) enum Code {
    Program(Helper, Call),
    /// An input that is stored as it is.
    Stored(Archive, PathBuf),
    Empty,
    /// The problem's `input.spec`.
    Spec,
}

/// How a part's program is called.
#[derive(Clone, Copy)]
pub(super) struct Call {
    /// The program does every job, and is told this one's name first.
    pub(super) is_by_name: bool,
    /// A generator gets a size after its seed.
    pub(super) takes_size: bool,
    pub(super) time: Duration,
}

impl Part {
    pub(super) fn new(role: Role, owner: Owner, name: &str, code: Code) -> Self {
        Self {
            role,
            owner,
            trust: owner.into(),
            name: name.into(),
            credit: None,
            code,
        }
    }

    pub(super) fn program(&self) -> Option<(&Helper, Call)> {
        match &self.code {
            Code::Program(helper, call) => Some((helper, *call)),
            Code::Stored(..) | Code::Empty | Code::Spec => None,
        }
    }

    pub(super) fn is_called_by_name(&self) -> bool {
        self.program().is_some_and(|(_, call)| call.is_by_name)
    }

    /// Such as `gen.py 7 10`.
    pub(super) fn title(&self, args: &[String]) -> String {
        [std::slice::from_ref(&self.name), args].concat().join(" ")
    }

    /// The call, as the subject of a sentence.
    pub(super) fn subject(&self, args: &[String]) -> String {
        match self.program() {
            Some((_, call)) if call.is_by_name => format!("the oracle's `{}`", self.title(args)),
            Some((helper, _)) => [&[helper.program.to_string()], args].concat().join(" "),
            None => self.title(args),
        }
    }
}
