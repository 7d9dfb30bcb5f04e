//! Makes an oracle of the files that were found, and builds them.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::find::{Found, Kind, Owner, PartFile, find};
use super::part::{Code, Part};
use super::{Form, Oracle};
use crate::compile::{Build, Builder, Purpose};
use crate::model::{Name, NotRun, Rule, Site};
use crate::process::{Pool, Worker};
use crate::term::{self, Progress};
use crate::workspace::{Archived, Problem, Workspace, layout};

const ONE_PROGRAM_TIME: Duration = Duration::from_secs(30);
const PART_TIME: Duration = Duration::from_secs(10);
/// A reference solution also gets this many times the problem's limit, if that is more.
const REFERENCE_LIMITS: u32 = 5;

impl<'a> Oracle<'a> {
    /// The problem's oracle, or a `SKIP` that says what it lacks. An archive's answers come with
    /// their own way of judging an output, which `problem` is changed to.
    pub(crate) fn open(
        workspace: &Workspace,
        builder: &'a Builder,
        worker: &mut Worker,
        problem: &mut Problem,
    ) -> Result<Self, NotRun> {
        match find(workspace, &problem.name, &problem.settings)? {
            Found::Nothing(lacking) => Err(NotRun::Skip(lacking)),
            Found::Parts(files, archived) => Self::of_parts(builder, problem, files, archived),
            Found::OneProgram(named) => {
                let _progress = Progress::new("building the oracle", 1);
                let helper = match named {
                    Some(program) => builder.helper(
                        worker,
                        &program,
                        Purpose::Solving(&Site::default(), Build::Checked),
                    )?,
                    None => builder.oracle(worker, &problem.name)?,
                };
                let call = |name: &str| Part {
                    code: Code::OneProgram(helper.clone()),
                    name: name.into(),
                    owner: Owner::Workspace,
                    time_allowed: ONE_PROGRAM_TIME,
                };
                Ok(Self {
                    form: Form::OneProgram,
                    generators: vec![call("generate")],
                    references: vec![call("solve")],
                    validator: Some(call("validate")),
                    worst_cases: vec![call("worst")],
                    lacks_validator: false.into(),
                })
            }
        }
    }

    pub(crate) fn open_if_any(
        workspace: &Workspace,
        builder: &'a Builder,
        worker: &mut Worker,
        problem: &mut Problem,
    ) -> Result<Option<Self>> {
        match Self::open(workspace, builder, worker, problem) {
            Err(NotRun::Skip(_)) => Ok(None),
            opened => opened.map(Some).map_err(NotRun::into_error),
        }
    }

    fn of_parts(
        builder: &'a Builder,
        problem: &mut Problem,
        files: Vec<PartFile>,
        archived: Option<Archived>,
    ) -> Result<Self, NotRun> {
        let uses_archive = files.iter().any(|file| file.owner == Owner::Archive);
        let archive = archived
            .as_ref()
            .filter(|_| uses_archive)
            .map(|archived| archived.metadata().map(|metadata| (archived, metadata)))
            .transpose()?;
        let reference_time =
            PART_TIME.max(REFERENCE_LIMITS * Duration::from_millis(problem.settings.time_limit_ms));
        let mut credits = Vec::new();
        let mut parts = |kind| -> Result<Vec<_>> {
            let part = |PartFile { owner, file, .. }: &PartFile| {
                let (program, site, credit) = match archive
                    .as_ref()
                    .filter(|_| *owner == Owner::Archive)
                {
                    Some((archived, metadata)) => {
                        let author = metadata.author(file).map(|author| format!(", by {author}"));
                        let credit =
                            format!("{}/{file}{}", archived.label(), author.unwrap_or_default());
                        (archived.program(file, metadata)?, Arc::default(), credit)
                    }
                    None => {
                        let path = layout::problem_file(&problem.name, file);
                        (PathBuf::from(&path).into(), problem.site.clone(), path)
                    }
                };
                credits.extend(
                    matches!(kind, Kind::Generator | Kind::Reference)
                        .then(|| (file.clone(), credit)),
                );
                let is_reference = kind == Kind::Reference;
                Ok(Part {
                    code: Code::File {
                        builder,
                        program,
                        site: is_reference.then_some(site),
                        built: OnceLock::new(),
                    },
                    name: file.clone(),
                    owner: *owner,
                    time_allowed: if is_reference {
                        reference_time
                    } else {
                        PART_TIME
                    },
                })
            };
            files
                .iter()
                .filter(|file| file.kind == kind)
                .map(part)
                .collect()
        };
        let (generators, references) = (parts(Kind::Generator)?, parts(Kind::Reference)?);
        let (validator, worst_cases) = (
            parts(Kind::Validator)?.into_iter().next(),
            parts(Kind::WorstCase)?,
        );

        let (settings, mut stored_comparer) = (&mut problem.settings, None);
        if let Some((archived, metadata)) =
            archive.filter(|_| references[0].owner == Owner::Archive)
            && settings.needs_answers()
            && !matches!(settings.comparer.rule, Rule::Tolerance(_))
        {
            match archived.checker() {
                Some(checker) => {
                    settings.checker = Some(archived.program(checker, &metadata)?);
                    term::warn(&format!(
                        "{0}: `check` lacks the archive's checker; `judge new {0}` copies it in",
                        problem.name
                    ));
                }
                None if metadata.has_special_judge => {
                    return Err(NotRun::Skip(format!(
                        "no oracle: more than one answer may be right, and {} has no checker; set `checker` or `tolerance`",
                        archived.label()
                    )));
                }
                None => {
                    stored_comparer = Some(settings.comparer);
                    settings.comparer.rule = Rule::Tokens;
                }
            }
        }
        let form = Form::Parts {
            archived,
            credits,
            stored_comparer,
        };
        Ok(Self {
            form,
            generators,
            references,
            validator,
            worst_cases,
            lacks_validator: false.into(),
        })
    }

    /// Builds the parts side by side, and `also` beside them.
    pub(crate) fn build_all(
        &self,
        pool: &mut Pool,
        name: &Name,
        also: impl Fn(&mut Worker) + Sync,
    ) -> Result<()> {
        let jobs: Vec<_> = self.parts().map(Some).chain([None]).collect();
        let progress = Progress::new(&format!("{name} building"), jobs.len());
        let built = pool.map(&jobs, |worker, job| {
            progress.step(match job {
                Some(part) => part.helper(worker).map(drop),
                None => {
                    also(worker);
                    Ok(())
                }
            })
        });
        // The first is the reference. If it is broken, another may take its place.
        built.into_iter().skip(1).collect()
    }
}
