//! Copies in what `check` needs from an archive, where the problem lacks it.

use anyhow::Result;

use crate::model::{Compare, Draft, Name, ProblemKeys, Sample, Source, Start};
use crate::term::escape;
use crate::workspace::{Archive, Archived, Cases, Transaction, Workspace, layout};

/// Gives the draft its samples, adds the checker's files, and returns the archive's keys. `own` are
/// those that the problem has without them.
pub(super) fn complete(
    workspace: &Workspace,
    change: &mut Transaction,
    draft: &mut Draft,
    own: &ProblemKeys,
) -> Result<ProblemKeys> {
    let name = &draft.name;
    let Some(archived) = workspace.archived(name)? else {
        return Ok(ProblemKeys::default());
    };
    let metadata = archived.metadata()?;
    draft.has_special_judge |= metadata.has_special_judge;
    let mut offered = metadata.keys;
    let mut copied = Vec::new();

    let cases = Cases::of(workspace, name);
    if !draft.samples.iter().any(|(case, _)| case.is_sample()) && !cases.has_samples() {
        let samples = archived.samples()?;
        if !samples.is_empty() {
            draft.samples.extend(Sample::numbered(samples));
            copied.push("the samples");
        } else if draft.samples.is_empty() && cases.names()?.is_empty() && own.skip.is_none() {
            offered.needs_cases = Some(false);
            // Its cases will be the reference's answers, whose layout no sample vouches for.
            offered.compare = (archived.checker().is_none() && !own.judges_by_itself())
                .then_some(Compare::Spacing);
            if own.needs_cases.is_none() && !matches!(draft.start, Start::Adopted { .. }) {
                draft.warnings.push("the archive has no samples for it, so `check` only compiles it (`needs_cases = false`)".into());
            }
        }
    }
    if let Some(checker) = archived.checker().filter(|_| !own.judges_by_itself()) {
        let path = layout::problem_file(name, checker);
        let code = archived.archive.read(&archived.path(checker))?;
        let is_copy = |there: Source| there.bytes == code;
        if change.add(path.clone(), &code)? || workspace.source(path).is_ok_and(is_copy) {
            offered.checker = Some(checker.into());
            copied.push(checker);
            add_testlib(change, &archived.archive)?;
        }
    }
    if !copied.is_empty() {
        add_notice(change, name, &archived, &copied)?;
    }
    Ok(offered)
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
    change.add(layout::problem_file(name, layout::NOTICE), notice)?;
    Ok(())
}
