//! `input.spec` as a source of inputs.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::part::{Code, Part};
use super::{Candidate, InputSource, Legality, Oracle, Role, Trust};
use crate::model::Name;
use crate::spec::{Request, Spec, WorstCase};
use crate::term;
use crate::text;
use crate::workspace::{Owner, Workspace, layout};

/// The largest file that is opened. The parser has a lower limit.
const MAX_FILE_MIB: u64 = 1;
/// At each size of the shapes: with all counts large, and with one of them short.
const MIXTURES: usize = 8;
const UNEVEN_MIXTURES: usize = 6;

/// `None` if the problem has no spec.
pub(crate) fn load(workspace: &Workspace, name: &Name) -> Result<Option<Arc<Spec>>> {
    let path = layout::spec(name);
    if !workspace.has(&path) {
        return Ok(None);
    }
    let parse = || {
        anyhow::Ok(Spec::parse(&text::read_utf8(
            &workspace.path(&path),
            MAX_FILE_MIB,
        )?)?)
    };
    Ok(Some(parse().context(path.clone())?.into()))
}

pub(super) fn parts(spec: &Spec, name: &Name) -> [Arc<Part>; 2] {
    let drafted = if spec.is_drafted() {
        ", drafted from the task's page"
    } else {
        ""
    };
    [Role::Generator, Role::WorstCase].map(|role| {
        let credit = Some(layout::spec(name) + drafted);
        Part {
            credit,
            trust: Trust::Partial,
            ..Part::new(role, Owner::Workspace, layout::SPEC, Code::Spec)
        }
        .into()
    })
}

impl Oracle<'_> {
    pub(crate) fn spec(&self) -> Option<&Spec> {
        self.found.spec.as_deref()
    }

    /// Whether the spec in use has a `todo`.
    pub(crate) fn has_open_rules(&self) -> bool {
        self.spec().is_some_and(|spec| spec.todo().is_some())
    }

    /// The open rules that an input may break. A validator's word settles them.
    pub(crate) fn doubts(&self) -> Vec<String> {
        let is_validated = self.found.has(Role::Validator);
        self.spec()
            .filter(|_| !is_validated)
            .map_or(Vec::new(), Spec::open_rules)
    }

    /// The shapes of the spec's worst cases, and mixtures of small and great values, with no count above `cap`.
    pub(crate) fn shapes(&self, seed: u64, cap: u32) -> Vec<InputSource> {
        let part = self.found.with_role(Role::WorstCase).next();
        let Some((spec, part)) = self.spec().zip(part) else {
            return Vec::new();
        };
        let source = |name: String, request| InputSource {
            request: Some(request),
            ..InputSource::of(part, vec![format!("{name} up to {cap}")])
        };
        let capped = |worst: WorstCase| source(worst.to_string(), Request::Capped(worst, cap));
        let mixed = |(short, turn)| {
            let seed = seed.wrapping_mul(MIXTURES as u64).wrapping_add(turn);
            source("mixed".into(), Request::Mixed { seed, cap, short })
        };
        let uneven = spec
            .rival_counts()
            .into_iter()
            .cycle()
            .take(UNEVEN_MIXTURES);
        let shorts = [None; MIXTURES].into_iter().chain(uneven.map(Some));
        let shapes = spec.worst_cases().into_iter().map(capped);
        shapes.chain(shorts.zip(0..).map(mixed)).collect()
    }

    /// An input that an edit made, within the spec's rules.
    pub(crate) fn mutant(&self, bytes: Vec<u8>) -> Option<Candidate> {
        let mut generators = self.found.with_role(Role::Generator);
        let part = generators.find(|part| matches!(part.code, Code::Spec))?;
        Some(Candidate {
            source: InputSource::of(part, vec!["mutant".into()]),
            bytes,
            legality: Legality::FitsSpec,
        })
    }

    pub(super) fn make_from_spec(&self, request: Request) -> Result<Vec<u8>> {
        let made = self.spec().context("there is no spec")?.make(request);
        let path = layout::spec(&self.problem.name);
        let made = made.context(path.clone())?;
        if let (Request::Worst(case), Some(shortfall)) = (request, made.shortfall) {
            term::warn(&format!(
                "{path}: in the worst case `{case}`, {shortfall}; for a larger one, write a singlegen* program"
            ));
        }
        Ok(made.input)
    }

    /// The length of the spec's worst case `random`. This refuses at once a spec that cannot make it.
    pub(crate) fn full_size(&self) -> Result<usize> {
        let Some(spec) = self.spec() else {
            return Ok(0);
        };
        let made = spec.make(Request::Worst(WorstCase::Random));
        if made.is_err() && self.has_open_rules() {
            return Ok(usize::MAX);
        }
        Ok(made.context(layout::spec(&self.problem.name))?.input.len())
    }
}
