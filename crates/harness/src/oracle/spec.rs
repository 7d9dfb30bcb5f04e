//! `input.spec` as a source of parts. It adds inputs, and never rejects those of another part.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::part::{Code, Part};
use super::{Fault, InputSource, Oracle, Role, Trust};
use crate::model::{Name, Origin};
use crate::spec::{Breach, Request, Spec, WorstCase};
use crate::term;
use crate::text;
use crate::workspace::{Owner, Workspace, layout};

/// The largest file that is opened. The parser has a lower limit.
const MAX_FILE_MIB: u64 = 1;
/// At each size of the shapes.
const MIXTURES: u64 = 8;

/// `None` if the problem has no spec.
pub(super) fn load(workspace: &Workspace, name: &Name) -> Result<Option<Arc<Spec>>> {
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
        let mixed = |turn| {
            source(
                "mixed".into(),
                Request::Mixed(seed.wrapping_mul(MIXTURES).wrapping_add(turn), cap),
            )
        };
        let shapes = spec.worst_cases().into_iter().map(capped);
        shapes.chain((0..MIXTURES).map(mixed)).collect()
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
        Ok(made.context(layout::spec(&self.problem.name))?.input.len())
    }

    /// A sample is the site's word, so a spec with another layout is wrong. Some samples do break a bound.
    pub(super) fn check_samples(&self) -> Result<()> {
        let Some(spec) = self.spec() else {
            return Ok(());
        };
        let cases = &self.problem.cases;
        let path = layout::spec(&self.problem.name);
        for name in cases
            .names()?
            .iter()
            .filter(|name| name.number(Origin::Sample).is_some())
        {
            if let Ok(input) = cases.read_file(name, crate::model::CaseFile::In)
                && let Err(misfit) = spec.read(&input)
            {
                let why = spec.explain(&misfit, &input);
                match misfit.breach {
                    Breach::Layout => {
                        bail!("{path} does not have the layout of {name}, so correct it: {why}")
                    }
                    Breach::Range => {
                        term::warn(&format!("{name} is outside what {path} allows: {why}"))
                    }
                }
            }
        }
        Ok(())
    }

    /// Where no program validates: whether the input is known to be legal.
    pub(super) fn validate_by_spec(
        &self,
        source: &InputSource,
        input: &[u8],
    ) -> Result<bool, Fault> {
        let Some(spec) = self.spec() else {
            return Ok(false);
        };
        // What the spec made fits it, and so does each edit of that.
        match source.request.map_or_else(|| spec.read(input), |_| Ok(())) {
            Err(misfit) if source.role() == Role::GivenInput => {
                let path = layout::spec(&self.problem.name);
                Err(anyhow!(
                    "{path} calls the input illegal: {}",
                    spec.explain(&misfit, input)
                )
                .into())
            }
            read => Ok(read.is_ok()),
        }
    }

    /// What the owner should know of a finding on this input.
    pub(crate) fn caveat(&self, source: &InputSource) -> Option<String> {
        let is_drafted = source.request.is_some() && self.spec()?.is_drafted();
        is_drafted
            .then(|| "the spec was drafted, so see that the statement allows this input".into())
    }
}
