//! A draft's samples, beside those that the problem has.

use anyhow::Result;

use super::Extra;
use crate::model::{CaseFile, CaseName, Origin, Sample};
use crate::workspace::{Cases, Transaction};

/// Adds the samples that are missing, or all of them in place of the old. Warns of stale ones.
pub(super) fn add(
    change: &mut Transaction,
    cases: &Cases,
    samples: &[Sample],
    extra: Extra,
) -> Result<Option<String>> {
    let replace = extra == Extra::ReplaceSamples && !samples.is_empty();
    if replace {
        for old in cases
            .names()?
            .iter()
            .filter(|name| name.number(Origin::Sample).is_some())
        {
            CaseFile::ALL
                .into_iter()
                .for_each(|file| change.remove(cases.label(old, file)));
        }
    }
    let samples = || {
        (1..)
            .map(|number| CaseName::numbered(Origin::Sample, number))
            .zip(samples)
    };
    let differs = |name: &CaseName, file, text: &String| {
        cases.has_file(name, file)
            && !cases
                .read_file(name, file)
                .is_ok_and(|old| old == text.as_bytes())
    };
    let is_stale = |(name, sample): &(CaseName, &Sample)| {
        differs(name, CaseFile::In, &sample.input)
            || CaseFile::ANSWERS
                .into_iter()
                .any(|file| differs(name, file, &sample.output))
    };
    // Adding the others could mix the samples of two problems.
    if !replace && let Some((name, _)) = samples().find(is_stale) {
        return Ok(Some(format!(
            "{name} differs from the source's, so the samples stay as they are; --force replaces them"
        )));
    }
    for (name, sample) in
        samples().filter(|(name, _)| replace || !cases.has_file(name, CaseFile::Ans))
    {
        change.add(cases.label(&name, CaseFile::In), &sample.input)?;
        change.add(cases.label(&name, CaseFile::Out), &sample.output)?;
    }
    Ok(None)
}
