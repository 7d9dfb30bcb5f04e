//! A problem's oracle: its inputs, a reference solution and a validator. Any of them may be missing.
//!
//! One program, the owner's files, a spec and an archive each yield parts. Every command goes the
//! same way:
//!
//! ```text
//! make ─► ask ─► the solution runs ─► if it fails: vouch ─► before the answer is stored: review
//! ```
//!
//! The first three may end in a [`Fault`], which is never the solution's.

mod advice;
mod answer;
mod candidate;
mod find;
mod part;
mod reach;
mod reference;
mod rules;
mod spec_checks;
mod spec_parts;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::compile::{Builder, Helper};
use crate::model::Name;
use crate::process::{Captured, Ending, Launch, Worker};
use crate::spec::Request;
use crate::term;
use crate::text;
use crate::workspace::{Judging, Owner, Problem};
use find::Found;
use part::{Code, Part};
use rules::{DECLINED, InputFacts, Outcome};

pub(crate) use advice::way_to_spec;
pub(crate) use answer::{Reply, Response, Validation};
pub(crate) use candidate::{Candidate, InputSource, Legality};
pub(crate) use find::{OracleSource, Todos, lacks_inputs};
pub(crate) use reach::{Reach, Scale};
pub(crate) use rules::{Allows, Trust};
pub(crate) use spec_parts::load as load_spec;

pub(crate) use crate::model::Role;

/// What the owner's reference gets beside a spec, on any input but a worst case. A brute force that
/// takes longer has met its limit.
const BRUTE_FORCE_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Oracle<'a> {
    builder: &'a Builder,
    problem: Problem,
    found: Found,
    reference: OnceLock<Result<reference::Chosen, String>>,
    checker_needs_answers: OnceLock<bool>,
    /// The validator has answered that it is not offered.
    lacks_validator: AtomicBool,
    /// The reference in use has been tried on the stored cases.
    trial: OnceLock<Result<Reach, String>>,
    has_warned_of_reach: AtomicBool,
}

/// A part or the checker failed, or the input is illegal.
pub(crate) struct Fault {
    pub(crate) error: anyhow::Error,
    /// That of the parts which may be its cause.
    pub(crate) trust: Trust,
    pub(crate) cause: Cause,
    pub(crate) input: Option<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A part hung, flooded or ate memory. That is slow to meet again.
    Overrun,
    /// The reference takes the input for an illegal one.
    Refusal,
    Other,
}

impl Fault {
    fn new(trust: impl Into<Trust>, error: anyhow::Error) -> Self {
        Self {
            error,
            trust: trust.into(),
            cause: Cause::Other,
            input: None,
        }
    }

    pub(crate) fn on_input(mut self, source: &InputSource, input: &[u8]) -> Self {
        let subject = source.part.subject(&source.args);
        self.error = self.error.context(format!("on the input of {subject}"));
        self.input = Some(input.into());
        self
    }

    pub(crate) fn pass_over_worst_case(self, name: &Name) {
        let error = self.error;
        term::warn(&format!("{name}: a worst case was passed over: {error:#}"));
    }
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::new(Trust::Full, error)
    }
}

impl<'a> Oracle<'a> {
    pub(crate) fn open(builder: &'a Builder, problem: &Problem, todos: Todos) -> Result<Self> {
        let Problem { name, settings, .. } = problem;
        let found =
            Found::find(&builder.workspace, name, settings, &problem.site)?.with(name, todos);
        if found.judging.checker != settings.judging.checker {
            term::warn(&format!(
                "{name}: `check` lacks the archive's checker; `judge new {name}` copies it in"
            ));
        }
        if let Some(todo) = found
            .todo(name)
            .filter(|_| found.allows() != Allows::Nothing)
        {
            term::warn(&todo);
        }
        let oracle = Self {
            builder,
            problem: problem.clone(),
            found,
            reference: OnceLock::new(),
            checker_needs_answers: OnceLock::new(),
            lacks_validator: false.into(),
            trial: OnceLock::new(),
            has_warned_of_reach: false.into(),
        };
        oracle.check_samples()?;
        Ok(oracle)
    }

    /// How an output is judged by this oracle's answers.
    pub(crate) fn judging(&self) -> Judging {
        self.found.judging.clone()
    }

    pub(crate) fn allows(&self) -> Allows {
        self.found.allows()
    }

    /// Whether anything was written to reach the full size. An archive's worst cases often fall far short.
    pub(crate) fn has_full_size(&self) -> bool {
        self.found
            .with_role(Role::WorstCase)
            .any(|part| part.owner == Owner::Workspace)
    }

    /// The programs of the first part with each of these roles, and of every part that makes inputs.
    pub(crate) fn helpers(&self, roles: &[Role]) -> Vec<&Helper> {
        let most = |role| match role {
            Role::Reference | Role::Validator => 1,
            _ => usize::MAX,
        };
        let parts = roles
            .iter()
            .flat_map(|&role| self.found.with_role(role).take(most(role)));
        parts.filter_map(|part| Some(part.program()?.0)).collect()
    }

    /// The first reference's file. If it cannot be read, running it tells of that.
    pub(crate) fn reference_code(&self) -> Option<Vec<u8>> {
        let path = self
            .helpers(&[Role::Reference])
            .first()?
            .program
            .to_string();
        Some(self.builder.workspace.source(path).ok()?.bytes)
    }

    pub(crate) fn fixed_inputs(&self) -> Vec<InputSource> {
        let parts = self.found.with_role(Role::FixedInput);
        parts
            .map(|part| InputSource::of(part, Vec::new()))
            .collect()
    }

    /// The generators take turns. `None` if there is none.
    pub(crate) fn random_input(&self, turn: usize, seed: u64, size: u32) -> Option<InputSource> {
        let generators = Vec::from_iter(self.found.with_role(Role::Generator));
        let part = generators[turn.checked_rem(generators.len())?];
        let request = matches!(part.code, Code::Spec).then_some(Request::Random { seed, size });
        let size = part
            .program()
            .is_none_or(|(_, call)| call.takes_size)
            .then_some(size);
        let args = [seed].into_iter().chain(size.map(u64::from));
        Some(InputSource {
            size,
            request,
            ..InputSource::of(part, args.map(|number| number.to_string()).collect())
        })
    }

    pub(crate) fn worst_cases(&self, worker: &mut Worker) -> Result<Vec<InputSource>> {
        let mut sources = Vec::new();
        for part in self.found.with_role(Role::WorstCase) {
            if let (Code::Spec, Some(spec)) = (&part.code, self.spec()) {
                sources.extend(spec.worst_cases().into_iter().map(|worst| InputSource {
                    request: Some(Request::Worst(worst)),
                    ..InputSource::of(part, vec![worst.to_string()])
                }));
            } else if !part.is_called_by_name() {
                sources.push(InputSource::of(part, Vec::new()));
            } else if let said = self.run(worker, part, &[], b"", None)?
                && said.ending != DECLINED
            {
                let names = text::decode(said.output(part.subject(&[]))?)?;
                let names = String::from_utf8_lossy(&names);
                let names = names.lines().map(str::trim).filter(|name| !name.is_empty());
                sources.extend(names.map(|name| InputSource::of(part, vec![name.into()])));
            }
        }
        Ok(sources)
    }

    pub(crate) fn make(
        &self,
        worker: &mut Worker,
        source: &InputSource,
    ) -> Result<Candidate, Fault> {
        Ok(Candidate {
            bytes: self.bytes(worker, source)?,
            source: source.clone(),
            legality: if source.is_spec() {
                Legality::FitsSpec
            } else {
                Legality::Unchecked
            },
        })
    }

    /// What a program made, byte for byte, or a stored input as text.
    fn bytes(&self, worker: &mut Worker, source: &InputSource) -> Result<Vec<u8>, Fault> {
        let InputSource { part, args, .. } = source;
        match &part.code {
            Code::Empty => Ok(Vec::new()),
            Code::Spec => {
                let request = source.request.context("nothing was asked of the spec")?;
                // A spec may well have no input of some shape at a smaller size.
                let is_shape = matches!(request, Request::Capped(..) | Request::Mixed { .. });
                let trust = if is_shape || self.has_open_rules() {
                    part.trust
                } else {
                    Trust::Full
                };
                self.make_from_spec(request)
                    .map_err(|error| Fault::new(trust, error))
            }
            Code::Stored(archive, path) => archive
                .read(path)
                .and_then(text::decode)
                .map_err(|error| Fault::new(part.trust, error)),
            Code::Program(..) => {
                let said = self.run(worker, part, args, b"", None)?;
                Ok(self
                    .output(part, args, source, Scale::default(), said)?
                    .unwrap_or_default())
            }
        }
    }

    /// The words of a command that prints the input, from the root.
    pub(crate) fn command(&self, worker: &mut Worker, source: &InputSource) -> Option<Vec<String>> {
        if let Code::Stored(_, path) = &source.part.code {
            return Some(vec!["cat".into(), path.display().to_string()]);
        }
        if let Some(request) = source.request {
            let flags = match request {
                Request::Random { seed, size } => format!("--seed {seed} --size {size}"),
                Request::Worst(worst) => format!("--worst {worst}"),
                Request::Capped(..) | Request::Mixed { .. } => return None,
            };
            let words = ["judge", "generate", self.problem.name.as_str()]
                .into_iter()
                .chain(flags.split(' '));
            return Some(words.map(String::from).collect());
        }
        let launch = self.launch(worker, &source.part, &source.args, None).ok()?;
        Some(launch.words(self.builder.workspace.root()))
    }

    fn launch(
        &self,
        worker: &mut Worker,
        part: &Part,
        args: &[String],
        time: Option<Duration>,
    ) -> Result<Launch> {
        let (helper, call) = part.program().context("it is no program")?;
        let launch = self
            .builder
            .launch(worker, helper, time.unwrap_or(call.time))?;
        Ok(launch
            .args(call.is_by_name.then_some(&part.name))
            .args(args))
    }

    fn run(
        &self,
        worker: &mut Worker,
        part: &Part,
        args: &[String],
        input: &[u8],
        time: Option<Duration>,
    ) -> Result<Captured> {
        let launch = self.launch(worker, part, args, time)?;
        let said = worker.capture(launch, input);
        said.with_context(|| format!("cannot call {}", part.subject(args)))
    }

    /// What a part printed, or `None` if it declined.
    fn output(
        &self,
        part: &Part,
        args: &[String],
        source: &InputSource,
        scale: Scale,
        said: Captured,
    ) -> Result<Option<Vec<u8>>, Fault> {
        let mut cause = match said.ending {
            Ending::Over(_) => Cause::Overrun,
            _ => Cause::Other,
        };
        let subject = || part.subject(args);
        let ending = said.ending;
        let input = InputFacts {
            role: source.role(),
            trust: source.part.trust,
            ignores_reference: source.is_spec() || source.role() == Role::StoredCase,
            is_large: scale.is_large(),
            has_open_rules: source.is_spec() && self.has_open_rules(),
        };
        let (trust, message) = match rules::outcome(ending, (part.role, part.trust), input) {
            Outcome::Done => return Ok(Some(said.stdout)),
            Outcome::Declined => {
                let is_expected = ending == DECLINED || input.role == Role::StoredCase;
                let is_news =
                    || !input.ignores_reference || !self.has_warned_of_reach.swap(true, Relaxed);
                if !is_expected && is_news() {
                    term::warn(&format!(
                        "{} {ending} on the input of {source}, so judge goes on without it there",
                        subject()
                    ));
                }
                return Ok(None);
            }
            Outcome::Illegal(trust) => {
                let printed = String::from_utf8_lossy(&said.stdout);
                let reason = format!("{}\n{printed}", said.last_words());
                (trust, format!("calls the input illegal: {}", reason.trim()))
            }
            Outcome::Refused => {
                cause = Cause::Refusal;
                (
                    Trust::Partial,
                    format!(
                        "refuses the input as illegal: it {ending}\n{}",
                        said.last_words()
                    ),
                )
            }
            Outcome::Broke(trust) => (trust, format!("{ending}\n{}", said.last_words())),
        };
        Err(Fault {
            cause,
            ..Fault::new(trust, anyhow!("{} {}", subject(), message.trim_end()))
        })
    }
}
