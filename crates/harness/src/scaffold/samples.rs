//! A draft's samples, beside those that the problem has.

use anyhow::Result;

use crate::judge::trimmed;
use crate::model::{CaseFile, CaseName, Sample};
use crate::workspace::{Cases, Transaction};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Adding {
    Nothing,
    Missing,
    InPlaceOfOld,
}

/// Gives a warning if a stored sample is stale.
pub(super) fn add(
    change: &mut Transaction,
    cases: &Cases,
    samples: &[(CaseName, Sample)],
    adding: Adding,
) -> Result<Option<String>> {
    let replace = adding == Adding::InPlaceOfOld && !samples.is_empty();
    if replace {
        for old in cases.names()?.iter().filter(|name| name.is_sample()) {
            for file in CaseFile::ALL {
                change.remove(cases.label(old, file));
            }
        }
    }
    // White space at the ends of lines is lost or gained when a sample is pasted.
    let differs = |name: &CaseName, file, text: &String| {
        let old = || cases.read_file(name, file);
        cases.has_file(name, file)
            && !old().is_ok_and(|old| trimmed(&old) == trimmed(text.as_bytes()))
    };
    let is_stale = |(name, sample): &&(CaseName, Sample)| {
        differs(name, CaseFile::In, &sample.input)
            || differs(name, CaseFile::Out, &sample.output)
            || differs(name, CaseFile::Ans, &sample.output)
    };
    // Adding the others could mix the samples of two problems.
    if !replace && let Some((name, _)) = samples.iter().find(is_stale) {
        return Ok(Some(format!(
            "{name} differs from the source's, so the samples stay as they are; `judge import --force` replaces them"
        )));
    }
    for (name, sample) in samples {
        if replace || adding == Adding::Missing && !cases.has_file(name, CaseFile::Ans) {
            change.add(cases.label(name, CaseFile::In), &sample.input)?;
            change.add(cases.label(name, CaseFile::Out), &sample.output)?;
        }
    }
    Ok(None)
}
