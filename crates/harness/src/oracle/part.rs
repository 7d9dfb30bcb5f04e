//! One job of an oracle: its role, how it is called, and how far it is trusted.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Role, Trust};
use crate::compile::Helper;
use crate::spec::Request;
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
    fn title(&self, args: &[String]) -> String {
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

/// How to make one input. It displays as what the owner would call it.
#[derive(Clone)]
pub(crate) struct InputSource {
    pub(super) part: Arc<Part>,
    pub(super) args: Vec<String>,
    /// The size that a generator was asked for.
    pub(crate) size: Option<u32>,
    /// What the spec was asked for, if it is the spec's.
    pub(crate) request: Option<Request>,
}

impl InputSource {
    pub(super) fn of(part: &Arc<Part>, args: Vec<String>) -> Self {
        Self {
            part: part.clone(),
            args,
            size: None,
            request: None,
        }
    }

    /// What the owner gave to `judge run`.
    pub(crate) fn given() -> Self {
        let part = Part::new(Role::GivenInput, Owner::Workspace, "this run", Code::Empty);
        Self::of(&part.into(), Vec::new())
    }

    pub(crate) fn stored(case: &str) -> Self {
        let part = Part::new(Role::StoredCase, Owner::Workspace, case, Code::Empty);
        Self::of(&part.into(), Vec::new())
    }

    pub(crate) fn role(&self) -> Role {
        self.part.role
    }

    /// A worst case's own name.
    pub(crate) fn name(&self) -> &str {
        self.args.first().unwrap_or(&self.part.name)
    }
}

impl fmt::Display for InputSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.part.title(&self.args))
    }
}
