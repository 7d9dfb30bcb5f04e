//! Finds the solutions in somebody's folders, and makes a draft of each. It only reads.

mod names;
mod package;
mod paths;
mod walk;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::Result;

use super::StoredTasks;
use crate::model::{Draft, Name, ProblemKeys, Source, Start, address};
use crate::term::Progress;
use crate::text;
use crate::workspace::{MAX_SOURCE_MIB, Workspace, layout};
use names::Present;
use walk::Found;

/// A source that this many problems share is a template that was never filled in.
const TEMPLATE_COPIES: usize = 3;
/// cargo-compete stores no memory limit. Under the default one, right solutions would fail.
const ATCODER_MEMORY_MB: u64 = 1024;
/// How many parts of its path an adopted solution remembers.
const REMEMBERED_PARTS: usize = 3;

pub(crate) struct Adoption {
    pub(crate) path: PathBuf,
    pub(crate) draft: Draft,
    /// Its name has a suffix.
    pub(crate) is_variant: bool,
}

pub(crate) struct LeftOut {
    pub(crate) path: PathBuf,
    pub(crate) reason: String,
}

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) new: Vec<Adoption>,
    /// Under the names that they have.
    pub(crate) already_there: Vec<Draft>,
    pub(crate) left_out: Vec<LeftOut>,
}

struct Candidate {
    path: PathBuf,
    source: Source,
    /// With the problem's plain name.
    draft: Draft,
}

pub(crate) fn survey(workspace: &Workspace, roots: &[PathBuf], usual_site: &str) -> Result<Survey> {
    let mut survey = Survey::default();
    let found = walk::sources(workspace, roots, usual_site, &mut survey.left_out)?;
    let progress = Progress::new("reading", found.len());
    let mut problems: BTreeMap<Name, Vec<Candidate>> = BTreeMap::new();
    let mut sharers: HashMap<Vec<u8>, BTreeSet<Name>> = HashMap::new();
    let stored = StoredTasks::new(workspace);
    for file in found {
        match progress.step(candidate(workspace, &file, usual_site)) {
            Ok(mut candidate) => {
                let name = &candidate.draft.name;
                let is_own = |there: &&Name| there.as_str().starts_with(name.as_str());
                if let Some(there) = stored
                    .find_draft(&candidate.draft)
                    .filter(|there| !is_own(there))
                {
                    candidate.draft.name = there.clone();
                }
                sharers
                    .entry(candidate.source.bytes.clone())
                    .or_default()
                    .insert(candidate.draft.name.clone());
                problems
                    .entry(candidate.draft.name.clone())
                    .or_default()
                    .push(candidate);
            }
            Err(reason) => survey.left_out.push(LeftOut {
                path: file.path,
                reason,
            }),
        }
    }

    let mut taken: BTreeSet<Name> = workspace
        .names()?
        .into_iter()
        .filter(|name| workspace.has(layout::source(name)))
        .collect();
    for (problem, candidates) in problems {
        let mut solutions: Vec<Candidate> = Vec::new();
        for candidate in candidates {
            let copies = sharers[&candidate.source.bytes].len();
            let reason = match solutions
                .iter()
                .find(|other| other.source.bytes == candidate.source.bytes)
            {
                _ if copies >= TEMPLATE_COPIES => {
                    format!(
                        "an untouched template: {copies} problems have the very same source; if it solves one, adopt that file alone"
                    )
                }
                Some(other) => format!("the same as {}", other.path.display()),
                None => {
                    solutions.push(candidate);
                    continue;
                }
            };
            survey.left_out.push(LeftOut {
                path: candidate.path,
                reason,
            });
        }
        if !solutions.is_empty() {
            name_solutions(workspace, &problem, solutions, &mut taken, &mut survey);
        }
    }
    Ok(survey)
}

fn name_solutions(
    workspace: &Workspace,
    problem: &Name,
    solutions: Vec<Candidate>,
    taken: &mut BTreeSet<Name>,
    survey: &mut Survey,
) {
    let variant = problem.with_suffix("");
    let variants = taken
        .range(variant.clone()..)
        .take_while(|name| name.as_str().starts_with(variant.as_str()));
    let present: Vec<_> = [problem]
        .into_iter()
        .chain(variants)
        .filter_map(|name| Present::read(workspace, name))
        .collect();
    let suffixes = names::suffixes(
        &solutions
            .iter()
            .map(|solution| solution.path.as_path())
            .collect::<Vec<_>>(),
    );
    for (
        Candidate {
            path,
            source,
            draft,
        },
        suffix,
    ) in solutions.into_iter().zip(suffixes)
    {
        if let Some(there) = present.iter().find(|there| there.is(&source)) {
            survey.already_there.push(Draft {
                name: there.name.clone(),
                start: Start::Adopted(source),
                ..draft
            });
        } else if let Some(there) = present.iter().find(|there| {
            there.came_from(&source)
                && (suffix.is_empty() || there.name == problem.with_suffix(&suffix))
        }) {
            survey.left_out.push(LeftOut {
                path,
                reason: format!(
                    "it has changed since it became {}, which stays as it is",
                    there.name
                ),
            });
        } else {
            let name = names::free_name(problem, &suffix, taken);
            taken.insert(name.clone());
            survey.new.push(Adoption {
                path,
                is_variant: name != *problem,
                draft: Draft {
                    name,
                    start: Start::Adopted(source),
                    ..draft
                },
            });
        }
    }
}

fn candidate(workspace: &Workspace, file: &Found, usual_site: &str) -> Result<Candidate, String> {
    let bytes = text::read_file(&file.path, MAX_SOURCE_MIB)
        .map_err(|error| format!("cannot be read: {error:#}"))?;
    let parts = file.whole.iter().count().saturating_sub(REMEMBERED_PARTS);
    let source = Source {
        label: PathBuf::from_iter(file.whole.iter().skip(parts))
            .display()
            .to_string(),
        bytes,
    };
    if !source.has_main() {
        return Err("a library: it has no `main`".into());
    }
    if paths::is_helper(&file.whole) {
        return Err("by its name it is a helper, such as a generator, and no solution".into());
    }
    let package = file
        .package
        .as_deref()
        .map(|package| package.as_ref().map_err(String::clone))
        .transpose()?;
    let mut draft = match package.filter(|package| package.is_contest()) {
        Some(contest) => {
            let task = contest
                .task_of(&file.real)
                .ok_or("its cargo-compete package names no problem for it")?;
            let name = address::name(&task.url, "", "");
            let memory_limit_mb = (name.site() == "atcoder").then_some(ATCODER_MEMORY_MB);
            let keys = ProblemKeys {
                url: Some(task.url.clone()),
                memory_limit_mb,
                ..ProblemKeys::default()
            };
            let mut draft = Draft::new(name, keys, Vec::new());
            contest
                .add_suite(task, &mut draft)
                .map_err(|error| format!("{error:#}"))?;
            draft
        }
        None => Draft::new(
            paths::problem_of(&file.whole, file.folder, usual_site)?,
            ProblemKeys::default(),
            Vec::new(),
        ),
    };
    if paths::may_be_a_year(&file.whole, &draft.name) {
        draft
            .warnings
            .push("the id is a folder's, and may be a year; see that it is this problem".into());
    }
    let site = workspace.site(&draft.name);
    draft.keys.edition = package
        .and_then(|package| package.edition)
        .filter(|&edition| edition != site.new_problem.edition.unwrap_or(site.edition));
    draft.start = Start::Adopted(source.clone());
    Ok(Candidate {
        path: file.path.clone(),
        source,
        draft,
    })
}
