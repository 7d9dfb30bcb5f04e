//! Finds the solutions in somebody's folders, and makes a draft of each. It only reads.

mod beside;
mod candidate;
mod names;
mod package;
mod paths;
mod suite;
mod walk;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::Result;

use super::StoredTasks;
use crate::model::{Draft, Name, ProblemKeys, Source};
use crate::term::Progress;
use crate::workspace::{Workspace, layout};
use candidate::Candidate;
use names::Present;

pub(crate) use paths::name_for_id;

/// A source that so many problems share is a template, if it looks unfinished.
const TEMPLATE_COPIES: usize = 3;
/// No solution solves so many.
const SURE_TEMPLATE_COPIES: usize = 10;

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

impl LeftOut {
    pub(crate) fn new(path: PathBuf, error: &anyhow::Error) -> Self {
        let reason = format!("{error:#}");
        Self { path, reason }
    }
}

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) new: Vec<Adoption>,
    /// Under the names that they have.
    pub(crate) already_there: Vec<Draft>,
    pub(crate) left_out: Vec<LeftOut>,
}

pub(crate) fn survey(workspace: &Workspace, roots: &[PathBuf], usual_site: &str) -> Result<Survey> {
    let mut survey = Survey::default();
    let found = walk::sources(workspace, roots, usual_site, &mut survey.left_out)?;
    let progress = Progress::new("reading", found.len());
    let stored = StoredTasks::new(workspace);
    let mut problems: BTreeMap<Name, Vec<Candidate>> = BTreeMap::new();
    let mut sharers: HashMap<Vec<u8>, BTreeSet<Name>> = HashMap::new();
    for file in found {
        match progress.step(Candidate::read(workspace, &file, usual_site)) {
            Ok(candidate) => {
                let own = &candidate.draft.name;
                let there = stored.find_draft(&candidate.draft);
                let name = there
                    .filter(|there| !there.as_str().starts_with(own.as_str()))
                    .unwrap_or(own);
                let names = sharers.entry(candidate.source.bytes.clone()).or_default();
                names.insert(name.clone());
                problems.entry(name.clone()).or_default().push(candidate);
            }
            Err(error) => survey.left_out.push(LeftOut::new(file.path, &error)),
        }
    }

    let mut taken = BTreeSet::from_iter(workspace.names()?);
    taken.retain(|name| workspace.has(layout::source(name)));
    for (problem, candidates) in problems {
        let mut solutions: Vec<Candidate> = Vec::new();
        for candidate in candidates {
            let copies = sharers[&candidate.source.bytes].len();
            let is_same = |other: &&Candidate| other.source.bytes == candidate.source.bytes;
            if is_template(&candidate.source, copies) {
                survey.leave_out(candidate.path, format!(
                    "an untouched template: {copies} problems have the very same source; if it solves one, adopt that file alone"
                ));
            } else if let Some(other) = solutions.iter().find(is_same) {
                let reason = format!("the same as {}", other.path.display());
                survey.leave_out(candidate.path, reason);
            } else {
                solutions.push(candidate);
            }
        }
        survey.name_solutions(workspace, &problem, solutions, &mut taken);
    }
    Ok(survey)
}

/// One solution may well solve a problem's small, middling and large versions.
fn is_template(source: &Source, copies: usize) -> bool {
    let has_any = |code: &[&str]| code.iter().any(|code| source.has_code(code));
    let is_stub = || has_any(&["todo!", "unimplemented!", "input! {}"]);
    let is_cargos = || source.has_code("println!(\"Hello, world");
    let prints = || has_any(&["println!(\"", "print!(\""]);
    let writes = || has_any(&["writeln!", "write!", "write_all", "copy("]);
    let is_unfinished = || is_stub() || is_cargos() || !(prints() || writes());
    copies >= SURE_TEMPLATE_COPIES || copies >= TEMPLATE_COPIES && is_unfinished()
}

impl Survey {
    fn leave_out(&mut self, path: PathBuf, reason: String) {
        self.left_out.push(LeftOut { path, reason });
    }

    fn name_solutions(
        &mut self,
        workspace: &Workspace,
        problem: &Name,
        solutions: Vec<Candidate>,
        taken: &mut BTreeSet<Name>,
    ) {
        let by_path = solutions.iter().flat_map(|solution| &solution.path_names);
        let present = BTreeSet::from_iter(by_path.chain([problem]))
            .into_iter()
            .flat_map(|name| Present::with_variants(workspace, name, taken));
        let present = Vec::from_iter(present);
        let paths = solutions.iter().map(|solution| solution.path.as_path());
        let suffixes = names::suffixes(&Vec::from_iter(paths));
        let has_plain = suffixes.iter().any(String::is_empty);
        for (solution, suffix) in solutions.into_iter().zip(suffixes) {
            let mut draft = solution.draft;
            let came_from_it = |there: &&Present| match &there.origin {
                Some(origin) => *origin == solution.origin,
                None => {
                    there.from.as_ref() == Some(&solution.source.label)
                        && (suffix.is_empty() || there.name == problem.with_suffix(&suffix))
                }
            };
            if let Some(there) = present.iter().find(|there| there.is(&solution.source)) {
                draft.name = there.name.clone();
                if draft.samples.is_empty() {
                    // Its keys came with it, and the owner may have removed one since.
                    draft.keys = ProblemKeys::default();
                }
                self.already_there.push(draft);
            } else if let Some(there) = present.iter().find(came_from_it) {
                let name = &there.name;
                let reason = format!("it has changed since it became {name}, which stays as it is");
                self.leave_out(solution.path, reason);
            } else {
                let takes_plain = !has_plain && !taken.contains(problem);
                let suffix = if takes_plain { "" } else { &suffix };
                draft.name = names::free_name(problem, suffix, taken);
                taken.insert(draft.name.clone());
                self.new.push(Adoption {
                    path: solution.path,
                    is_variant: draft.name != *problem,
                    draft,
                });
            }
        }
    }
}
