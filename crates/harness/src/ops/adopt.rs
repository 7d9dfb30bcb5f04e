//! Copies existing solutions in. Each arrives whole, so a run that is stopped is finished by the
//! next.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::import::{self, Adoption, LeftOut, Survey};
use crate::model::{Draft, Name, Status};
use crate::scaffold::{Extra, Writer};
use crate::term::Progress;
use crate::workspace::{Cases, Workspace, layout};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Write,
    DryRun,
}

pub(crate) struct Adopted {
    pub(crate) path: PathBuf,
    pub(crate) name: Name,
    pub(crate) is_variant: bool,
    pub(crate) has_samples: bool,
}

#[derive(Default)]
pub(crate) struct AdoptResult {
    pub(crate) adopted: Vec<Adopted>,
    pub(crate) already_there: usize,
    /// Of those, how many got files that they lacked.
    pub(crate) completed: usize,
    pub(crate) left_out: Vec<LeftOut>,
    /// Solutions that could not be written.
    pub(crate) failed: Vec<LeftOut>,
    /// Each with the problems that it is about.
    pub(crate) warnings: BTreeMap<String, Vec<Name>>,
}

impl AdoptResult {
    pub(crate) fn status(&self) -> Status {
        let has_solutions = self.adopted.len() + self.already_there > 0;
        if has_solutions && self.failed.is_empty() {
            Status::Passed
        } else {
            Status::Error
        }
    }
}

pub(crate) fn adopt(
    workspace: &Workspace,
    paths: &[PathBuf],
    usual_site: &str,
    mode: Mode,
) -> Result<AdoptResult> {
    // It is opened first, so that the names that are found free stay so.
    let mut writer = (mode == Mode::Write)
        .then(|| Writer::open(workspace))
        .transpose()?;
    let Survey {
        new,
        already_there,
        left_out,
    } = import::survey(workspace, paths, usual_site)?;
    let mut result = AdoptResult {
        already_there: already_there.len(),
        left_out,
        ..AdoptResult::default()
    };
    if let Some(writer) = &mut writer {
        // A run that was stopped did not get to the lock file.
        writer.new_crates = already_there
            .iter()
            .map(|draft| draft.name.clone())
            .collect();
        // An archive, or a test suite, may have come since.
        let progress = Progress::new("looking for samples", already_there.len());
        for draft in already_there {
            if progress.step(Cases::of(workspace, &draft.name).names()?.is_empty()) {
                let path = workspace.path(layout::source(&draft.name));
                match writer.write(draft, Extra::Nothing) {
                    Ok(written) => result.completed += usize::from(!written.files.is_empty()),
                    Err(error) => result.failed.push(LeftOut {
                        path,
                        reason: format!("{error:#}"),
                    }),
                }
            }
        }
    }
    let progress = Progress::new("adopting", new.len());
    for Adoption {
        path,
        draft,
        is_variant,
    } in new
    {
        let written = match &mut writer {
            Some(writer) => writer
                .write(draft, Extra::Nothing)
                .map(|written| written.draft),
            None => Ok(draft),
        };
        match progress.step(written) {
            Ok(Draft {
                name,
                samples,
                warnings,
                ..
            }) => {
                warnings.into_iter().for_each(|warning| {
                    result
                        .warnings
                        .entry(warning)
                        .or_default()
                        .push(name.clone())
                });
                result.adopted.push(Adopted {
                    path,
                    name,
                    is_variant,
                    has_samples: !samples.is_empty(),
                });
            }
            Err(error) => result.failed.push(LeftOut {
                path,
                reason: format!("{error:#}"),
            }),
        }
    }
    Ok(result)
}
