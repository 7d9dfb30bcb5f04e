//! Finds an oracle's parts: the calls of one program, or the owner's files and an archive's.
//! Nothing is built here.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::part::{Call, Code, Part};
use super::{Allows, Role, rules, spec_parts};
use crate::compile::{Build, Helper, Purpose};
use crate::model::{self, Name, Rule, Site};
use crate::spec::Spec;
use crate::workspace::{Archived, Cases, Judging, Metadata, Owner, Settings, Workspace, layout};

const ONE_PROGRAM_TIME: Duration = Duration::from_secs(30);
const PART_TIME: Duration = Duration::from_secs(10);
/// A reference solution also gets this many times the problem's limit, if that is more.
const REFERENCE_LIMITS: u32 = 5;

/// What each role is called in one program.
const CALLS: [(Role, &str); 4] = [
    (Role::Generator, "generate"),
    (Role::Reference, "solve"),
    (Role::Validator, "validate"),
    (Role::WorstCase, "worst"),
];

pub(super) struct Found {
    pub(super) parts: Vec<Arc<Part>>,
    /// How an output is judged by the reference's answers.
    pub(super) judging: Judging,
    /// Its samples are tried on an archive's reference.
    pub(super) archived: Option<Archived>,
    /// The one in use.
    pub(super) spec: Option<Arc<Spec>>,
    /// One that is not in use, since it has a `todo`.
    pub(super) unfinished_spec: Option<Arc<Spec>>,
    /// The path of a brute force that is still as it was started.
    pub(super) unstarted_brute: Option<String>,
    /// Why a part that might have been there is not.
    pub(super) remarks: Vec<String>,
}

/// What becomes of a spec that has a `todo`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Todos {
    /// It is not used.
    Block,
    /// It is used if nothing else makes inputs. Those may then be illegal.
    StayOpen,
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
    /// `None` unless there are inputs and a reference. It goes by the names of an archive's files,
    /// since reading them would double the time of `list`.
    pub(crate) fn of(workspace: &Workspace, name: &Name, settings: &Settings) -> Option<Self> {
        let own = Found::own(workspace, name, settings, &workspace.site(name)).ok()?;
        if own.is_one_program() {
            return Some(Self::Program);
        }
        let archived = workspace.archived(name).ok()?;
        let mut roles = Vec::from_iter(
            archived
                .iter()
                .flat_map(Archived::roles)
                .filter(|&role| !own.has_program(role)),
        );
        let source = match (own.parts.is_empty(), roles.is_empty()) {
            (true, _) => Self::Archive,
            (false, true) => Self::Parts,
            (false, false) => Self::PartsAndArchive,
        };
        roles.extend(own.parts.iter().map(|part| part.role));
        let has_no_input = || {
            archived.is_some_and(|archived| {
                archived
                    .metadata()
                    .is_ok_and(|metadata| metadata.is_output_only)
            })
        };
        (rules::allows(&roles) == Allows::Comparing
            || roles.contains(&Role::Reference) && has_no_input())
        .then_some(source)
    }
}

/// Whether `stress` would have nothing to try.
pub(crate) fn lacks_inputs(workspace: &Workspace, name: &Name) -> bool {
    let found = Settings::load(workspace, name)
        .and_then(|settings| Found::find(workspace, name, &settings, &workspace.site(name)));
    found.is_ok_and(|found| found.with(name, Todos::StayOpen).allows() == Allows::Nothing)
}

impl Found {
    pub(super) fn find(
        workspace: &Workspace,
        name: &Name,
        settings: &Settings,
        site: &Arc<Site>,
    ) -> Result<Self> {
        let mut found = Self::own(workspace, name, settings, site)?;
        if !found.is_one_program()
            && let Some(archived) = workspace.archived(name)?
        {
            found.add_archived(&archived, settings)?;
            found.archived = Some(archived);
        }
        Ok(found)
    }

    fn own(
        workspace: &Workspace,
        name: &Name,
        settings: &Settings,
        site: &Arc<Site>,
    ) -> Result<Self> {
        let mut found = Self {
            parts: Vec::new(),
            judging: settings.judging.clone(),
            archived: None,
            spec: None,
            unfinished_spec: None,
            unstarted_brute: None,
            remarks: Vec::new(),
        };
        let in_oracles = workspace.source(layout::oracle_source(name));
        match (&settings.oracle, in_oracles) {
            (Some(program), _) => found.add_calls(Helper {
                program: program.clone(),
                purpose: Purpose::Solving(Arc::default(), Build::Checked),
            }),
            (None, Ok(source)) if source.is_scaffold() => found
                .remarks
                .push(format!("{} is not started", source.label)),
            (None, Ok(source)) => found.add_calls(Helper {
                program: source.label.into(),
                purpose: Purpose::OracleOf(name.clone()),
            }),
            (None, Err(_)) => {}
        }
        if found.parts.is_empty() {
            found.add_own_files(workspace, name, settings, site)?;
        }
        match spec_parts::load(workspace, name)? {
            Some(spec) if spec.todo().is_none() => found.add_spec(spec, name),
            spec => found.unfinished_spec = spec,
        }
        Ok(found)
    }

    pub(super) fn with(mut self, name: &Name, todos: Todos) -> Self {
        let is_wanted = todos == Todos::StayOpen && self.allows() == Allows::Nothing;
        if let Some(spec) = self
            .unfinished_spec
            .take_if(|spec| is_wanted && spec.has_lines())
        {
            self.add_spec(spec, name);
        }
        self
    }

    /// Why the spec is not used.
    pub(super) fn todo(&self, name: &Name) -> Option<String> {
        Some(format!(
            "{}: {}",
            layout::spec(name),
            self.unfinished_spec.as_ref()?.todo()?
        ))
    }

    fn add_spec(&mut self, spec: Arc<Spec>, name: &Name) {
        self.parts.splice(0..0, spec_parts::parts(&spec, name));
        self.spec = Some(spec);
    }

    pub(super) fn with_role(&self, role: Role) -> impl Iterator<Item = &Arc<Part>> {
        self.parts.iter().filter(move |part| part.role == role)
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.with_role(role).next().is_some()
    }

    /// A spec only adds its inputs to an archive's.
    fn has_program(&self, role: Role) -> bool {
        self.with_role(role).any(|part| part.program().is_some())
    }

    fn is_one_program(&self) -> bool {
        self.parts.iter().any(|part| part.is_called_by_name())
    }

    pub(super) fn allows(&self) -> Allows {
        rules::allows(&Vec::from_iter(self.parts.iter().map(|part| part.role)))
    }

    fn add_calls(&mut self, helper: Helper) {
        let call = Call {
            is_by_name: true,
            takes_size: true,
            time: ONE_PROGRAM_TIME,
        };
        for (role, name) in CALLS {
            let code = Code::Program(helper.clone(), call);
            self.parts
                .push(Part::new(role, Owner::Workspace, name, code).into());
        }
    }

    fn add_own_files(
        &mut self,
        workspace: &Workspace,
        name: &Name,
        settings: &Settings,
        site: &Arc<Site>,
    ) -> Result<()> {
        let mut files = Cases::of(workspace, name).files()?;
        files.sort_by(|a, b| model::natural(a, b));
        for (file, role) in files
            .iter()
            .filter_map(|file| Some((file, Role::of(file)?)))
        {
            let path = layout::problem_file(name, file);
            let mut named = settings.judging.programs();
            if matches!(role, Role::Checker | Role::Interactor)
                || named.any(|program| program.path == Path::new(&path))
            {
                continue;
            } else if file.ends_with(".rs")
                && (workspace.source(path.clone())).is_ok_and(|source| source.is_unstarted_brute())
            {
                self.unstarted_brute = Some(path);
            } else {
                let helper = Helper {
                    program: path.clone().into(),
                    purpose: Purpose::Solving(site.clone(), Build::Checked),
                };
                self.add_file(role, file, helper, path, settings);
            }
        }
        Ok(())
    }

    /// Adds its fixed inputs, and its files for each role that the owner has none for.
    fn add_archived(&mut self, archived: &Archived, settings: &Settings) -> Result<()> {
        let metadata = archived.metadata()?;
        let label = archived.label();
        for (role, _) in CALLS {
            let files = Vec::from_iter(
                archived
                    .files
                    .iter()
                    .filter(|file| Role::by_name(file) == Some(role)),
            );
            if self.has_program(role) || files.is_empty() {
                continue;
            } else if !files.iter().any(|file| Role::of(file).is_some()) {
                self.remarks.push(format!(
                    "{label}/{} is in a language that judge cannot run",
                    files[0]
                ));
                continue;
            } else if role == Role::Reference && !self.take_judging(archived, &metadata)? {
                self.remarks.push(format!(
                    "more than one answer may be right, and {label} has no checker; set `checker` or `tolerance`"
                ));
                continue;
            }
            for file in files.into_iter().filter(|file| Role::of(file).is_some()) {
                // Its solutions were accepted by the site, where an overflow wraps.
                let helper = Helper {
                    program: archived.program(file, &metadata)?,
                    purpose: Purpose::Solving(Arc::default(), Build::Unchecked),
                };
                let mut credit = format!("{label}/{file}");
                credit.extend(metadata.author(file).map(|author| format!(", by {author}")));
                self.add_file(role, file, helper, credit, settings);
            }
        }
        let mut add_input = |name: &str, code| {
            let part = Part::new(Role::FixedInput, Owner::Archive, name, code);
            self.parts.push(part.into());
        };
        for file in archived.fixed_inputs() {
            add_input(
                file,
                Code::Stored(archived.archive.clone(), archived.path(file)),
            );
        }
        if metadata.is_output_only {
            add_input("the empty input", Code::Empty);
        }
        Ok(())
    }

    /// Judges as the archive does where `problem.toml` is silent. False if nothing can judge.
    fn take_judging(&mut self, archived: &Archived, metadata: &Metadata) -> Result<bool> {
        let judging = &mut self.judging;
        match archived.checker() {
            _ if !judging.needs_answers()
                || matches!(judging.comparer.rule, Rule::Tolerance(_)) => {}
            Some(checker) => judging.checker = Some(archived.program(checker, metadata)?),
            None if metadata.has_special_judge => return Ok(false),
            None if judging.compare.is_some() => {}
            None => judging.comparer.rule = Rule::Spacing,
        }
        Ok(true)
    }

    /// `helper` is as a reference would be built.
    fn add_file(
        &mut self,
        role: Role,
        file: &str,
        mut helper: Helper,
        credit: String,
        settings: &Settings,
    ) {
        let owner = helper.program.owner;
        let mut call = Call {
            is_by_name: false,
            takes_size: owner == Owner::Workspace,
            time: PART_TIME,
        };
        match role {
            Role::Reference => {
                call.time =
                    PART_TIME.max(REFERENCE_LIMITS * Duration::from_millis(settings.time_limit_ms))
            }
            _ => helper.purpose = Purpose::Light,
        }
        let part = Part {
            credit: Some(credit),
            ..Part::new(role, owner, file, Code::Program(helper, call))
        };
        self.parts.push(part.into());
    }
}
