//! cargo-compete's test suite: a task's limit, its way of comparing, and its samples.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::beside;
use crate::import::INTERACTIVE;
use crate::model::{Compare, Draft, ProblemKeys, Sample};
use crate::workspace::Yaml;

/// Adds what the suite holds, if there is one.
pub(super) fn add(path: &Path, draft: &mut Draft) -> Result<()> {
    if !path.exists() {
        return Ok(());
    }
    let mut add = || -> Result<()> {
        let suite = Yaml::read(path)?;
        add_keys_and_cases(&suite, draft)?;
        let extensions = suite.get("extend").items().iter();
        for folder in extensions.filter_map(|entry| entry.get("path").text()) {
            add_files(&path.with_file_name("").join(folder), draft)?;
        }
        Ok(())
    };
    add().with_context(|| format!("cannot read {}", path.display()))
}

/// Once the site's full tests are downloaded, the samples are among those files.
fn add_files(folder: &Path, draft: &mut Draft) -> Result<()> {
    let [inputs, outputs] = ["in", "out"].map(|inner| folder.join(inner));
    let files = beside::file_names(&inputs);
    let wants_samples = draft.samples.is_empty();
    let (samples, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| {
        wants_samples
            && ["sample", "example"].iter().any(|word| file.contains(word))
            && outputs.join(file).exists()
    });
    let read = |file: &String| beside::sample(&inputs.join(file), &outputs.join(file));
    let samples = samples.into_iter().map(read).collect::<Result<_>>()?;
    draft.samples.extend(Sample::numbered(samples));
    if !others.is_empty() {
        let warning = "of the tests that its suite's `extend` names, only samples are brought; copy others into testcases/ as NAME.in and NAME.out";
        draft.warnings.push(warning.into());
    }
    Ok(())
}

fn add_keys_and_cases(suite: &Yaml, draft: &mut Draft) -> Result<()> {
    let keys = &mut draft.keys;
    match suite.get("type").text() {
        Some("Batch") => {}
        Some("Interactive") => keys.skip = Some(INTERACTIVE.into()),
        Some("Unsubmittable") => return Ok(()),
        _ => bail!("its `type` is neither Batch nor Interactive"),
    }
    if let Some(limit) = suite.get("timelimit").text() {
        let millis = millis(limit).filter(|millis| ProblemKeys::TIME_LIMITS_MS.contains(millis));
        keys.time_limit_ms = Some(millis.context("its `timelimit` is not like `2s 500ms`")?);
    }
    match suite.get("match") {
        // `Lines` is cargo-compete's default, and says nothing of the site.
        rule if matches!(rule.text(), Some("Lines")) || *rule == Yaml::Null => {}
        rule if rule.text() == Some("Exact") => keys.compare = Some(Compare::Exact),
        rule if rule.text() == Some("SplitWhitespace") => keys.compare = Some(Compare::Tokens),
        rule => {
            // `Float: {…}`, or the same with the tag `!Float`.
            let float = match rule.get("Float") {
                Yaml::Null => rule,
                float => float,
            };
            let relative = float.parsed::<f64>("relative_error", "a number")?;
            let absolute = float.parsed("absolute_error", "a number")?;
            let larger = relative.into_iter().chain(absolute).reduce(f64::max);
            keys.tolerance = larger.filter(|error| *error > 0.0 && *error < 1.0);
            draft.has_special_judge = keys.tolerance.is_none();
        }
    }
    let cases = suite.get("cases").items();
    let sample = |case: &Yaml| Some(Sample::new(case.get("in").text()?, case.get("out").text()?));
    draft.samples = Sample::numbered(cases.iter().filter_map(sample).collect());
    if draft.samples.len() < cases.len() {
        let warning = "a case with no `in` or no `out` was left out";
        draft.warnings.push(warning.into());
    }
    Ok(())
}

fn millis(duration: &str) -> Option<u64> {
    let part = |part: &str| {
        let unit = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let units = [("ms", 1), ("s", 1000), ("m", 60_000)];
        let (_, scale) = units.into_iter().find(|&(name, _)| name == unit)?;
        Some(u64::from(part[..part.len() - unit.len()].parse::<u32>().ok()?) * scale)
    };
    duration.split_whitespace().map(part).sum()
}
