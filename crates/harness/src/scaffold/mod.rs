//! Puts a new problem on disk. It writes only what is missing, and each folder appears whole.

mod files;
mod method;
mod stage;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::compare::Comparer;
use crate::process::Worker;
use crate::session::Session;
use crate::workspace::{CaseName, Cases, Name, Settings, Workspace, take_turn};
use stage::Stage;

pub(crate) use method::{Method, Scalar, Type};

pub(crate) const SAMPLE: &str = "sample";
const TOOL_TIME: Duration = Duration::from_secs(120);

/// A problem that is not on disk yet: what every importer makes, and `judge new` too.
pub(crate) struct Draft {
    pub(crate) name: Name,
    pub(crate) title: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) time_limit_ms: Option<u64>,
    pub(crate) memory_limit_mb: Option<u64>,
    pub(crate) skip: Option<String>,
    /// For a problem that is a method to write, not a program.
    pub(crate) method: Option<Method>,
    pub(crate) samples: Vec<Sample>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(crate) struct Sample {
    pub(crate) input: String,
    pub(crate) output: String,
}

impl Draft {
    pub(crate) fn new(name: Name) -> Self {
        Self {
            name,
            title: None,
            url: None,
            time_limit_ms: None,
            memory_limit_mb: None,
            skip: None,
            method: None,
            samples: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn comparer(&self) -> Comparer {
        self.method
            .as_ref()
            .map_or(Comparer::Lines, Method::comparer)
    }
}

/// What to do besides writing the files that the problem lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extra {
    Nothing,
    ReplaceSamples,
    AddOracle,
}

/// What the writer did.
pub(crate) struct Written {
    pub(crate) draft: Draft,
    /// The new files, from the root.
    pub(crate) files: Vec<String>,
}

/// Writes the draft that `name_it` returns. That runs once no other writer is at work.
pub(crate) fn write(
    workspace: &Workspace,
    extra: Extra,
    name_it: impl FnOnce() -> Draft,
) -> Result<Written> {
    let _turn = take_turn(&workspace.path("crates"))?;
    let mut draft = name_it();
    let mut session = Session::open(workspace, None, None)?;
    let worker = session.pool.alone();
    let (name, shared) = (draft.name.clone(), workspace.shared_tables()?);

    let mut stage = Stage::new(workspace, worker)?;
    let settings = format!("{}/{}", name.cases_path(), Settings::FILE);
    let of_settings = match stage.add(settings, files::settings(&draft))? {
        true => draft
            .skip
            .as_ref()
            .map(|reason| format!("it is skipped: {reason}")),
        false => unapplied(workspace, &draft),
    };
    let of_samples = stage_samples(
        &mut stage,
        &Cases::of(workspace, &name),
        &draft.samples,
        extra,
    )?;
    draft
        .warnings
        .extend(of_settings.into_iter().chain(of_samples));
    if !stage.exists(name.source_path().as_ref()) {
        let source = formatted(worker, workspace, files::solution(&draft));
        stage.add(name.source_path(), source)?;
    }
    stage.add(
        format!("crates/{name}/Cargo.toml"),
        files::manifest(&name, &shared),
    )?;
    if extra == Extra::AddOracle {
        let has_library = workspace.path("crates/oracles/src/lib.rs").exists();
        stage.add(name.oracle_path(), files::oracle(&name, has_library))?;
        stage.add(
            "crates/oracles/Cargo.toml".into(),
            files::oracles_manifest(&shared),
        )?;
    }

    let files = stage
        .commit()
        .with_context(|| format!("cannot write {name}"))?;
    if files.iter().any(|file| file.ends_with("/Cargo.toml"))
        && let Err(error) = update_lock_file(worker, workspace)
    {
        draft.warnings.push(format!(
            "Cargo.lock is out of date; run `cargo update --workspace`: {error:#}"
        ));
    }
    Ok(Written { draft, files })
}

/// Stages the samples that are missing, or all of them in place of the old. Warns of stale ones.
fn stage_samples(
    stage: &mut Stage,
    cases: &Cases,
    samples: &[Sample],
    extra: Extra,
) -> Result<Option<String>> {
    let replace = extra == Extra::ReplaceSamples && !samples.is_empty();
    if replace {
        for old in cases
            .names()?
            .iter()
            .filter(|name| name.number(SAMPLE).is_some())
        {
            Cases::EXTENSIONS
                .iter()
                .for_each(|extension| stage.retire(cases.label(old, extension)));
        }
    }
    let samples = || {
        (1..)
            .map(|number| CaseName::numbered(SAMPLE, number))
            .zip(samples)
    };
    let differs = |name: &CaseName, extension, text: &String| {
        cases.has_file(name, extension)
            && !cases
                .read_file(name, extension)
                .is_ok_and(|old| old == text.as_bytes())
    };
    let is_stale = |(name, sample): &(CaseName, &Sample)| {
        differs(name, "in", &sample.input)
            || ["out", "ans"]
                .iter()
                .any(|extension| differs(name, extension, &sample.output))
    };
    // Adding the others could mix the samples of two problems.
    if !replace && let Some((name, _)) = samples().find(is_stale) {
        return Ok(Some(format!(
            "{name} differs from the source's, so the samples stay as they are; --force replaces them"
        )));
    }
    for (name, sample) in samples().filter(|(name, _)| replace || !cases.has_file(name, "ans")) {
        stage.add(cases.label(&name, "in"), sample.input.clone())?;
        stage.add(cases.label(&name, "out"), sample.output.clone())?;
    }
    Ok(None)
}

/// A warning of what the source says, and the owner's `problem.toml` does not.
fn unapplied(workspace: &Workspace, draft: &Draft) -> Option<String> {
    let ours = Settings::load(workspace, &draft.name).ok()?;
    let has_own_rule = ours.comparer != Comparer::Lines || !ours.needs_answers();
    let lacks = |line: &&str| match line.split(' ').next() {
        Some("time_limit_ms") => draft.time_limit_ms != Some(ours.time_limit_ms),
        Some("memory_limit_mb") => draft.memory_limit_mb != Some(ours.memory_limit_mb),
        Some("compare" | "tolerance") => !has_own_rule,
        Some("skip") => ours.skip.is_none() && ours.interactor.is_none(),
        _ => false,
    };
    let theirs = files::settings(draft);
    let lacking = theirs.lines().filter(lacks).collect::<Vec<_>>().join("\n");
    (!lacking.is_empty())
        .then(|| format!("problem.toml stays as it is, without these from the source:\n{lacking}"))
}

/// The source as the workspace's rustfmt would have it. Without rustfmt, nothing minds.
fn formatted(worker: &mut Worker, workspace: &Workspace, source: String) -> String {
    let args = vec!["--edition=2021".into()];
    let ran = worker.capture(
        Path::new("rustfmt"),
        args,
        workspace.root(),
        source.as_bytes(),
        TOOL_TIME,
    );
    let output = ran.and_then(|rustfmt| rustfmt.output("rustfmt")).ok();
    output
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .unwrap_or(source)
}

/// Adds the new crate to the lock file, if there is one, and changes no version.
fn update_lock_file(worker: &mut Worker, workspace: &Workspace) -> Result<()> {
    if workspace.path("Cargo.lock").exists() {
        let args = [
            "update",
            "--workspace",
            "--offline",
            "--quiet",
            "--color=never",
        ]
        .map(Into::into);
        let cargo = worker.capture(
            Path::new("cargo"),
            args.into(),
            workspace.root(),
            b"",
            TOOL_TIME,
        )?;
        cargo.output("cargo")?;
    }
    Ok(())
}
