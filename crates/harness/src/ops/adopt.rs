//! Copies existing solutions in. Each arrives whole, so a run that is stopped is finished by the
//! next.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::import::{self, Adoption, LeftOut, Survey};
use crate::model::{AtCoderTask, Name, Status};
use crate::oracle::OracleSource;
use crate::scaffold::{Occasion, Writer};
use crate::term::Progress;
use crate::workspace::{Cases, Settings, Workspace, layout};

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

/// Where a problem can get its cases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CaseSource {
    AtCoder,
    Oracle,
    /// An archive, of which none is named yet.
    Archive,
    Baekjoon,
    Companion,
}

impl CaseSource {
    /// `None` if the problem has cases, or a `skip`.
    fn of(workspace: &Workspace, name: &Name) -> Option<Self> {
        if !Cases::of(workspace, name).names().ok()?.is_empty() {
            return None;
        }
        let settings = Settings::load(workspace, name).ok()?;
        Some(match name.site() {
            _ if settings.skip.is_some() => return None,
            AtCoderTask::SITE => Self::AtCoder,
            _ if OracleSource::of(workspace, name, &settings).is_some() => Self::Oracle,
            "boj" if workspace.archives().next().is_none() => Self::Archive,
            "boj" => Self::Baekjoon,
            _ => Self::Companion,
        })
    }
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
    /// How many of all those solutions still have no case.
    pub(crate) without_cases: BTreeMap<CaseSource, usize>,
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
    let old_names = Vec::from_iter(already_there.iter().map(|draft| draft.name.clone()));
    if let Some(writer) = &mut writer {
        // A run that was stopped did not get to the lock file.
        writer.new_crates = old_names.clone();
        // An archive, or a test suite, may have come since.
        let progress = Progress::new("looking for samples", already_there.len());
        for draft in already_there {
            if progress.step(Cases::of(workspace, &draft.name).names()?.is_empty()) {
                let path = workspace.path(layout::source(&draft.name));
                match writer.write(draft, Occasion::Adopt) {
                    Ok(written) => result.completed += usize::from(!written.files.is_empty()),
                    Err(error) => result.failed.push(LeftOut::new(path, &error)),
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
            Some(writer) => writer.write(draft, Occasion::Adopt).map(|done| done.draft),
            None => Ok(draft),
        };
        match progress.step(written) {
            Ok(draft) => {
                for warning in draft.warnings {
                    let names = result.warnings.entry(warning).or_default();
                    names.push(draft.name.clone());
                }
                result.adopted.push(Adopted {
                    path,
                    name: draft.name,
                    is_variant,
                    has_samples: !draft.samples.is_empty(),
                });
            }
            Err(error) => result.failed.push(LeftOut::new(path, &error)),
        }
    }
    if mode == Mode::Write {
        let new_names = result.adopted.iter().map(|solution| &solution.name);
        let names = new_names.chain(&old_names);
        for source in names.filter_map(|name| CaseSource::of(workspace, name)) {
            *result.without_cases.entry(source).or_default() += 1;
        }
    }
    Ok(result)
}
