//! Finds the files that make up a problem's oracle. Nothing is built here.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::compile::Language;
use crate::model::{self, Name};
use crate::workspace::{Archived, Cases, Program, Settings, Workspace, layout};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Generator,
    Reference,
    Validator,
    WorstCase,
}

impl Kind {
    const ALL: [Self; 4] = [
        Self::Generator,
        Self::Reference,
        Self::Validator,
        Self::WorstCase,
    ];

    fn has(self, file: &str, owner: Owner) -> bool {
        let starts: &[&str] = match (self, owner) {
            (Self::Generator, Owner::Workspace) => &["gen"],
            (Self::Generator, Owner::Archive) => &["generator"],
            (Self::Reference, Owner::Workspace) => &["brute", "correct"],
            (Self::Reference, Owner::Archive) => &["correct"],
            (Self::Validator, _) => &["validator"],
            (Self::WorstCase, _) => &["singlegen"],
        };
        starts.iter().any(|start| file.starts_with(start))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Workspace,
    Archive,
}

pub(super) struct PartFile {
    pub(super) kind: Kind,
    pub(super) owner: Owner,
    pub(super) file: String,
}

pub(super) enum Found {
    /// The one program that `problem.toml` names, or else the one in `crates/oracles`.
    OneProgram(Option<Program>),
    Parts(Vec<PartFile>, Option<Archived>),
    /// What is lacking, and the way out.
    Nothing(String),
}

/// Where a problem's oracle comes from.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OracleSource {
    Program,
    Parts,
    Archive,
    PartsAndArchive,
}

impl OracleSource {
    pub(crate) fn of(
        workspace: &Workspace,
        name: &Name,
        settings: &Settings,
    ) -> Result<Option<Self>> {
        Ok(match find(workspace, name, settings)? {
            Found::Nothing(_) => None,
            Found::OneProgram(_) => Some(Self::Program),
            Found::Parts(parts, _) if parts.iter().all(|part| part.owner == Owner::Workspace) => {
                Some(Self::Parts)
            }
            Found::Parts(parts, _) if parts.iter().all(|part| part.owner == Owner::Archive) => {
                Some(Self::Archive)
            }
            Found::Parts(..) => Some(Self::PartsAndArchive),
        })
    }
}

pub(super) fn find(workspace: &Workspace, name: &Name, settings: &Settings) -> Result<Found> {
    let program = workspace.source(layout::oracle_source(name));
    if settings.oracle.is_some() || program.as_ref().is_ok_and(|source| !source.is_scaffold()) {
        return Ok(Found::OneProgram(settings.oracle.clone()));
    }
    let mut own = Cases::of(workspace, name).files()?;
    let named = || {
        [&settings.checker, &settings.interactor]
            .into_iter()
            .flatten()
    };
    own.retain(|file| {
        !named().any(|program| program.path == Path::new(&layout::problem_file(name, file)))
    });
    own.sort_by(|a, b| model::natural(a, b));
    let archived = workspace.archived(name)?;
    let in_archive = archived
        .as_ref()
        .map_or(&[][..], |archived| &archived.files);

    let mut parts = Vec::new();
    for kind in Kind::ALL {
        let of = |owner, files: &[String]| -> Vec<_> {
            let runnable = files
                .iter()
                .filter(|file| kind.has(file, owner) && Language::of(file.as_ref()).is_some());
            runnable
                .map(|file| PartFile {
                    kind,
                    owner,
                    file: file.clone(),
                })
                .collect()
        };
        let own = of(Owner::Workspace, &own);
        parts.extend(if own.is_empty() {
            of(Owner::Archive, in_archive)
        } else {
            own
        });
    }

    let lacks = |kind| !parts.iter().any(|part| part.kind == kind);
    let lacking = match (lacks(Kind::Generator), lacks(Kind::Reference)) {
        (false, false) => return Ok(Found::Parts(parts, archived)),
        (true, true) => "a generator (gen*) and a reference solution (brute*)",
        (true, false) => "a generator (gen*)",
        (false, true) => "a reference solution (brute*)",
    };
    let mut reason = match program {
        Ok(scaffold) => format!("no oracle: {} is not started", scaffold.label),
        Err(_) => format!("no oracle: {}/ lacks {lacking}", layout::cases(name)),
    };
    let is_wanted = |file: &&String| {
        [Kind::Generator, Kind::Reference]
            .into_iter()
            .any(|kind| lacks(kind) && kind.has(file, Owner::Archive))
    };
    if let (Some(file), Some(archived)) = (in_archive.iter().find(is_wanted), &archived) {
        reason += &format!(
            "; {}/{file} is in a language that judge cannot run",
            archived.label()
        );
    }
    if let Some(absent) = workspace.archives().find(|archive| !archive.exists()) {
        reason += &format!("; there is no archive at {}", absent.label);
    }
    Ok(Found::Nothing(reason))
}
