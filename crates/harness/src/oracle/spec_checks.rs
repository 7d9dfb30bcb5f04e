//! Reads inputs against `input.spec`. It rejects only the input of `judge run`, never another part's.

use anyhow::{Result, anyhow, bail};

use super::{Fault, InputSource, Legality, Oracle, Role};
use crate::model::Origin;
use crate::spec::Breach;
use crate::term;
use crate::workspace::layout;

impl Oracle<'_> {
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

    /// For where no program validates.
    pub(super) fn validate_by_spec(
        &self,
        source: &InputSource,
        input: &[u8],
        known: Legality,
    ) -> Result<Legality, Fault> {
        let spec = match self.spec() {
            _ if known == Legality::FitsSpec => return Ok(Legality::Legal),
            None => return Ok(Legality::Unknown),
            Some(spec) => spec,
        };
        match spec.read(input) {
            Err(misfit) if source.role() == Role::GivenInput => {
                let path = layout::spec(&self.problem.name);
                Err(anyhow!(
                    "{path} calls the input illegal: {}",
                    spec.explain(&misfit, input)
                )
                .into())
            }
            Err(_) => Ok(Legality::Unknown),
            Ok(()) => Ok(Legality::Legal),
        }
    }

    /// What the owner should know of a finding on this input.
    pub(crate) fn caveat(&self, source: &InputSource) -> Option<String> {
        let is_drafted = source.is_spec() && self.spec()?.is_drafted();
        is_drafted
            .then(|| "the spec was drafted, so see that the statement allows this input".into())
    }
}
