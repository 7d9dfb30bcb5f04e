//! One job of an oracle, and the program that does it.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::find::Owner;
use crate::compile::{Build, Builder, Helper, Language, Purpose};
use crate::model::Site;
use crate::process::{Captured, Ending, Worker};
use crate::workspace::Program;

/// The program behind a part, built when it is first needed.
pub(super) enum Code<'a> {
    OneProgram(Helper),
    File {
        builder: &'a Builder,
        program: Program,
        site: Option<Arc<Site>>,
        built: OnceLock<Result<Helper, String>>,
    },
}

pub(super) struct Part<'a> {
    pub(super) code: Code<'a>,
    /// The file's name or, of a one-program oracle, the call.
    pub(super) name: String,
    pub(super) owner: Owner,
    pub(super) time_allowed: Duration,
}

/// A part hung, flooded or ate memory. That is slow to meet again.
#[derive(Debug)]
pub(crate) struct Overrun(String);

impl fmt::Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Overrun {}

impl Part<'_> {
    pub(super) fn helper(&self, worker: &mut Worker) -> Result<&Helper> {
        let (builder, program, site, built) = match &self.code {
            Code::OneProgram(helper) => return Ok(helper),
            Code::File {
                builder,
                program,
                site,
                built,
            } => (builder, program, site, built),
        };
        // An archive's solution was accepted by the site, where an overflow wraps.
        let build = if self.owner == Owner::Archive {
            Build::Unchecked
        } else {
            Build::Checked
        };
        let purpose = site
            .as_ref()
            .map_or(Purpose::Light, |site| Purpose::Solving(site, build));
        let helper = built.get_or_init(|| {
            builder
                .helper(worker, program, purpose)
                .map_err(|error| format!("{error:#}"))
        });
        helper.as_ref().map_err(|message| anyhow!("{message}"))
    }

    pub(super) fn is_interpreted(&self) -> bool {
        match &self.code {
            Code::File { program, .. } => Language::of(&program.path) == Some(Language::Python),
            Code::OneProgram(_) => false,
        }
    }

    /// A one-program oracle is told which call this is.
    pub(super) fn all_args<'b>(&'b self, args: &'b [String]) -> impl Iterator<Item = &'b String> {
        matches!(self.code, Code::OneProgram(_))
            .then_some(&self.name)
            .into_iter()
            .chain(args)
    }

    /// Such as `gen.py 7 10`.
    pub(super) fn title(&self, args: &[String]) -> String {
        [std::slice::from_ref(&self.name), args].concat().join(" ")
    }

    /// The call, as the subject of a sentence.
    pub(super) fn subject(&self, args: &[String]) -> String {
        match &self.code {
            Code::OneProgram(_) => format!("the oracle's `{}`", self.title(args)),
            Code::File { program, .. } => [&[program.to_string()], args].concat().join(" "),
        }
    }

    pub(super) fn call(
        &self,
        worker: &mut Worker,
        args: &[String],
        input: &[u8],
    ) -> Result<Captured> {
        let launch = self
            .helper(worker)?
            .launch(self.time_allowed)
            .args(self.all_args(args));
        worker
            .capture(launch, input)
            .with_context(|| format!("cannot call {}", self.subject(args)))
    }

    /// Its stdout, or an error that says how it ended.
    pub(super) fn output(&self, args: &[String], said: Captured) -> Result<Vec<u8>> {
        let is_overrun = matches!(said.ending, Ending::Over(_));
        said.output(self.subject(args)).map_err(|error| {
            if is_overrun {
                Overrun(error.to_string()).into()
            } else {
                error
            }
        })
    }
}
