//! Completes a problem's folder in `testcases/`.
//!
//! Keys come from the owner's wish, the stored file, the source, an archive and the site. Of two
//! that differ or clash, the earlier in that list wins. A source gives its keys, samples and spec
//! once, so whatever the problem lacks after that is the owner's doing.

use anyhow::{Context, Result};
use toml_edit::Item;

use super::samples::Adding;
use super::settings::{SettingsFile, lines};
use super::{Occasion, Written, archive, samples};
use crate::model::{AtCoderTask, Draft, Name, Place, ProblemKeys, Start};
use crate::workspace::{Cases, PAGE_WAS_READ, Transaction, Workspace, layout};

/// Gives a problem what it lacks in `testcases/`, and leaves its crate alone.
pub(crate) fn complete(workspace: &Workspace, mut draft: Draft) -> Result<Written> {
    let lock = workspace.lock()?;
    let mut change = lock.begin();
    add(workspace, &mut change, &mut draft, Occasion::Fetch)?;
    let files = change.commit()?;
    Ok(Written { draft, files })
}

/// Notes that a problem which lacks nothing is this task of a contest's list.
pub(crate) fn join_contest(
    workspace: &Workspace,
    name: Name,
    task: AtCoderTask,
) -> Result<Written> {
    let lock = workspace.lock()?;
    let mut change = lock.begin();
    let mut file = SettingsFile::read(workspace, &name)?;
    let mut keys = file.known.clone();
    keys.contests = keys.joined(&name, Place::of_task(task)).or(keys.contests);
    file.set(&keys)?;
    file.write(&mut change)
        .with_context(|| format!("cannot edit {}", layout::settings(&name)))?;
    let draft = Draft::new(name, ProblemKeys::default(), Vec::new());
    Ok(Written {
        draft,
        files: change.commit()?,
    })
}

/// Sets keys at the owner's wish, and gives their lines.
pub(crate) fn set_keys(workspace: &Workspace, name: &Name, keys: ProblemKeys) -> Result<String> {
    let lock = workspace.lock()?;
    let mut change = lock.begin();
    let lines = lines(&keys)?.to_string();
    SettingsFile::read(workspace, name)?.overrule(&mut change, keys)?;
    change.commit().map(|_| lines)
}

/// Adds the samples, the spec, the keys and what an archive has. Returns all the problem's keys.
pub(super) fn add(
    workspace: &Workspace,
    change: &mut Transaction,
    draft: &mut Draft,
    occasion: Occasion,
) -> Result<ProblemKeys> {
    let name = &draft.name.clone();
    let cases = Cases::of(workspace, name);
    let mut file = SettingsFile::read(workspace, name)?;
    let stored = file.known.clone();
    let is_adopted = matches!(draft.start, Start::Adopted { .. });
    let is_import = matches!(occasion, Occasion::Import | Occasion::ForcedImport);
    let is_repeat = !file.is_new() && has_had_source(workspace, draft, &stored, occasion);
    // Any other import only says what it would have set.
    let offered = draft.keys.clone();
    let mut keys = stored.clone();
    if !is_repeat {
        if file.is_new() || draft.is_from_page || is_adopted {
            keys = keys.or(offered.clone());
        }
        let from_archive = archive::complete(workspace, change, draft, &keys)?;
        keys = keys.or(from_archive.clone());
        draft.keys = std::mem::take(&mut draft.keys).or(from_archive);
        if let Some(spec) = &draft.spec {
            change.add(layout::spec(name), spec)?;
        }
    }
    if is_import {
        // A title from this page says nothing of the label at a stored `url`.
        let known = if stored.url.is_some() { &stored } else { &keys };
        keys.contests = known
            .joined(name, Place::of_page(&offered))
            .or(keys.contests);
    }
    let is_new = !workspace.has(layout::source(name));
    let has_no_case = draft.samples.is_empty() && cases.names()?.is_empty();
    if is_new && is_adopted && has_no_case && keys.skip.is_none() {
        keys.needs_cases.get_or_insert(false);
    }
    if is_new && file.is_new() {
        keys = keys.or(workspace.site(name).new_problem.clone());
    }
    file.set(&keys)?;
    if is_adopted && name.site() == AtCoderTask::SITE {
        file.guess_memory_limit();
    }
    let page_note = (draft.is_from_page && !file.has_line(PAGE_WAS_READ)).then_some(PAGE_WAS_READ);
    if let Some(line) = page_note {
        file.add_line(line);
    }

    let warnings = &mut draft.warnings;
    if draft.has_special_judge && !keys.judges_by_itself() {
        warnings.push("it has a special judge, so outputs other than the samples' may be right; set `tolerance` or `checker` in problem.toml, or `many_answers`".into());
    }
    if let (None, Some(reason)) = (&stored.skip, &keys.skip) {
        warnings.push(format!("it is skipped: {reason}"));
    }
    let overruled = lines(&overruled(&keys, offered))?;
    if !overruled.is_empty() {
        warnings.push(format!(
            "problem.toml keeps its own values, without these from the source:\n{overruled}"
        ));
    }
    match (file.is_new(), file.write(change)) {
        (false, Err(error)) => {
            let (had, mut lacking) = (lines(&stored)?, lines(&keys)?);
            lacking
                .retain(|key, value| had.get(key).map(Item::to_string) != Some(value.to_string()));
            warnings.push(format!(
                "problem.toml stays as it is, since {error:#}; add these:\n{lacking}{}",
                page_note.unwrap_or_default()
            ));
        }
        (_, written) => written?,
    }
    let adding = match occasion {
        Occasion::ForcedImport => Adding::InPlaceOfOld,
        Occasion::Import if !cases.has_samples() => Adding::Missing,
        _ if is_repeat => Adding::Nothing,
        _ => Adding::Missing,
    };
    warnings.extend(samples::add(change, &cases, &draft.samples, adding)?);
    Ok(keys)
}

/// Whether the problem has already had what the draft's source gives. Only a source gives a title.
fn has_had_source(
    workspace: &Workspace,
    draft: &Draft,
    stored: &ProblemKeys,
    occasion: Occasion,
) -> bool {
    match occasion {
        Occasion::New | Occasion::NewOracle => false,
        _ if workspace.has_read_page(&draft.name) => true,
        Occasion::Adopt => false,
        // The spec may be a draft of an earlier release, whose first line was the only record.
        _ if draft.is_from_page => {
            stored.title.is_some() && workspace.has(layout::spec(&draft.name))
        }
        _ => stored.title.is_some(),
    }
}

/// What a source says of how to judge, and the problem's keys do not.
fn overruled(keys: &ProblemKeys, offered: ProblemKeys) -> ProblemKeys {
    let time = keys.time_limit_ms.unwrap_or(ProblemKeys::DEFAULT_TIME_MS);
    let memory = keys.memory_limit_mb;
    let memory = memory.unwrap_or(ProblemKeys::DEFAULT_MEMORY_MB);
    let lacks_extra = keys.extra_memory_mb.is_none();
    let lacks_rule = !keys.judges_by_itself();
    let lacks_compare = lacks_rule && keys.compare.is_none();
    let lacks_skip = keys.skip.is_none() && keys.interactor.is_none();
    ProblemKeys {
        time_limit_ms: offered.time_limit_ms.filter(|&limit| limit != time),
        memory_limit_mb: offered.memory_limit_mb.filter(|&limit| limit != memory),
        extra_memory_mb: offered.extra_memory_mb.filter(|_| lacks_extra),
        compare: offered.compare.filter(|_| lacks_compare),
        tolerance: offered.tolerance.filter(|_| lacks_rule),
        many_answers: offered
            .many_answers
            .filter(|_| lacks_rule && keys.many_answers.is_none()),
        skip: offered.skip.filter(|_| lacks_skip),
        ..ProblemKeys::default()
    }
}
