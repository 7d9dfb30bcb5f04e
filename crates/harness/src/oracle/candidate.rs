//! An input to try: its bytes, where they came from, and what is known of their being legal.

use std::fmt;
use std::sync::Arc;

use super::Role;
use super::part::{Code, Part};
use crate::spec::Request;
use crate::workspace::Owner;

pub(crate) struct Candidate {
    pub(crate) source: InputSource,
    pub(crate) bytes: Vec<u8>,
    pub(crate) legality: Legality,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Legality {
    /// Nothing has been asked yet.
    Unchecked,
    /// The spec made it, or an edit that keeps the spec's rules. A validator may still refuse it.
    FitsSpec,
    Legal,
    /// There is nothing that could say.
    Unknown,
}

impl Candidate {
    /// What the owner gave to `judge run`.
    pub(crate) fn given(bytes: Vec<u8>) -> Self {
        let source = InputSource::named(Role::GivenInput, "this run");
        Self {
            source,
            bytes,
            legality: Legality::Unchecked,
        }
    }
}

/// How an input is made. It displays as what the owner would call it.
#[derive(Clone)]
pub(crate) struct InputSource {
    pub(super) part: Arc<Part>,
    pub(super) args: Vec<String>,
    /// The size that a generator was asked for.
    pub(crate) size: Option<u32>,
    /// What the spec was asked for.
    pub(super) request: Option<Request>,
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

    /// For an input that no part made.
    pub(super) fn named(role: Role, name: &str) -> Self {
        Self::of(
            &Part::new(role, Owner::Workspace, name, Code::Empty).into(),
            Vec::new(),
        )
    }

    pub(crate) fn role(&self) -> Role {
        self.part.role
    }

    pub(crate) fn is_spec(&self) -> bool {
        matches!(self.part.code, Code::Spec)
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
