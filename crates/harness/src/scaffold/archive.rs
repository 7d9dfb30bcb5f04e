//! Copies in what `check` needs from an archive, where the problem lacks it.

use anyhow::Result;
use toml_edit::DocumentMut;

use super::files;
use crate::model::{Compare, Draft, Name, Start};
use crate::term::escape;
use crate::workspace::{Archive, Archived, Cases, Settings, Transaction, Workspace, layout};

/// Completes the draft, and adds the checker's files. If there is a `problem.toml`, it gives the
/// keys which that lacks.
pub(super) fn complete(
    workspace: &Workspace,
    change: &mut Transaction,
    draft: &mut Draft,
) -> Result<DocumentMut> {
    let name = &draft.name;
    let Some(archived) = workspace.archived(name)? else {
        return Ok(DocumentMut::new());
    };
    let metadata = archived.metadata()?;
    let stored = workspace
        .has(layout::settings(name))
        .then(|| Settings::written(workspace, name));
    let Ok(stored) = stored.transpose() else {
        draft
            .warnings
            .push("its problem.toml cannot be read, so nothing was taken from the archive".into());
        return Ok(DocumentMut::new());
    };
    let own = stored.as_ref().unwrap_or(&draft.keys);
    let mut offered = metadata.keys.clone();
    let mut copied = Vec::new();

    let cases = Cases::of(workspace, name);
    if draft.samples.is_empty() && !cases.has_samples() {
        draft.samples = archived.samples()?;
        if !draft.samples.is_empty() {
            copied.push("the samples");
        } else if cases.names()?.is_empty() && own.skip.is_none() {
            offered.needs_cases = Some(false);
            // Its cases will be the reference's answers, whose layout no sample vouches for.
            offered.compare = (archived.checker().is_none() && !own.judges_by_itself())
                .then_some(Compare::Spacing);
            if own.needs_cases.is_none() && !matches!(draft.start, Start::Adopted { .. }) {
                draft.warnings.push("the archive has no samples for it, so `check` only compiles it (`needs_cases = false`)".into());
            }
        }
    }

    draft.has_special_judge |= metadata.has_special_judge;
    if let Some(checker) = archived.checker().filter(|_| !own.judges_by_itself()) {
        let path = layout::problem_file(name, checker);
        let code = archived.archive.read(&archived.path(checker))?;
        if change.add(path.clone(), &code)?
            || workspace
                .source(path)
                .is_ok_and(|there| there.bytes == code)
        {
            offered.checker = Some(checker.into());
            copied.push(checker);
            add_testlib(change, &archived.archive)?;
        }
    }
    if !copied.is_empty() {
        add_notice(change, name, &archived, &copied)?;
    }
    draft.has_special_judge &= offered.checker.is_none() && !own.judges_by_itself();

    let mut all = files::keys(own)?;
    let mut lacking = files::keys(&offered)?;
    lacking.retain(|key, _| !all.contains_key(key));
    if stored.is_none() {
        all.extend(std::mem::take(&mut lacking).into_table());
        draft.keys = toml_edit::de::from_document(all)?;
    }
    Ok(lacking)
}

fn add_testlib(change: &mut Transaction, archive: &Archive) -> Result<()> {
    let header = archive.testlib();
    if header.is_file()
        && change.add(layout::shared_file(layout::TESTLIB), archive.read(&header)?)?
        && let Ok(licence) = archive.read(&header.with_file_name("LICENSE"))
    {
        change.add(layout::shared_file("LICENSE-testlib"), licence)?;
    }
    Ok(())
}

/// Says where the files came from. The archive's licence is copied once, for all problems.
fn add_notice(
    change: &mut Transaction,
    name: &Name,
    archived: &Archived,
    copied: &[&str],
) -> Result<()> {
    let archive = archived.archive.name();
    let terms = match archived.archive.read(&archived.archive.licence()) {
        Ok(licence) => {
            let file = format!("LICENSE-{archive}");
            let title = String::from_utf8_lossy(&licence)
                .lines()
                .find(|line| !line.trim().is_empty())
                .map(|line| escape::cut(line.trim(), 80));
            change.add(layout::shared_file(&file), licence)?;
            format!("Its licence is in ../{file}: {}", title.unwrap_or_default())
        }
        Err(_) => "It has no LICENSE file, so ask its authors before you publish them".into(),
    };
    let notice = format!(
        "Copied from {} in the archive {archive}: {}.\n{terms}.\n",
        archived.id.display(),
        copied.join(" and ")
    );
    change
        .add(layout::problem_file(name, layout::NOTICE), notice)
        .map(drop)
}
