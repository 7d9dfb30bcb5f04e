//! Names for several solutions of one problem, beside those that the workspace has.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::model::{Name, Source};
use crate::workspace::{Workspace, layout};

/// What sets each path apart from the others: the words of its file's name if those do, else those
/// of its whole path. One that has no word of its own gets an empty suffix.
pub(super) fn suffixes(paths: &[&Path]) -> Vec<String> {
    let file_names = paths
        .iter()
        .map(|path| path.file_name().unwrap_or_default());
    let by_name = own_words(file_names.map(Path::new));
    match by_name.iter().collect::<HashSet<_>>().len() == paths.len() {
        true => by_name,
        false => own_words(paths.iter().copied()),
    }
}

/// For each path, the words that not all of them have.
fn own_words<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let all = Vec::from_iter(paths.map(words));
    let is_own = |word: &String| !all.iter().all(|words| words.contains(word));
    let suffix = |words: &Vec<String>| {
        let own = Vec::from_iter(words.iter().filter(|word| is_own(word)).cloned()).join("-");
        format!("{own:.30}").trim_end_matches('-').to_owned()
    };
    all.iter().map(suffix).collect()
}

fn words(path: &Path) -> Vec<String> {
    let text = path.with_extension("").display().to_string();
    text.split(|letter: char| !letter.is_ascii_alphanumeric())
        .map(str::to_ascii_lowercase)
        .filter(|word| !word.is_empty() && word != "main")
        .collect()
}

/// A solution that the workspace has.
pub(super) struct Present {
    pub(super) name: Name,
    /// That of its source now, and when it was adopted.
    fingerprints: [Option<String>; 2],
    /// The end of the path that it was adopted from.
    pub(super) from: Option<String>,
    /// The fingerprint of that whole path, where it was noted.
    pub(super) origin: Option<String>,
}

impl Present {
    pub(super) fn with_variants(
        workspace: &Workspace,
        problem: &Name,
        taken: &BTreeSet<Name>,
    ) -> Vec<Self> {
        let start = problem.with_suffix("");
        let variants = taken
            .range(start.clone()..)
            .take_while(|name| name.as_str().starts_with(start.as_str()));
        let names = [problem].into_iter().chain(variants);
        Vec::from_iter(names.filter_map(|name| Self::read(workspace, name)))
    }

    fn read(workspace: &Workspace, name: &Name) -> Option<Self> {
        let source = workspace.source(layout::source(name)).ok()?;
        let note = |key| workspace.note(name, key);
        Some(Self {
            name: name.clone(),
            fingerprints: [Some(source.fingerprint()), note("adopted")],
            from: note("from"),
            origin: note("origin"),
        })
    }

    pub(super) fn is(&self, source: &Source) -> bool {
        self.fingerprints.contains(&Some(source.fingerprint()))
    }
}

/// The problem's name with the suffix, and with a number too if that is taken.
pub(super) fn free_name(problem: &Name, suffix: &str, taken: &BTreeSet<Name>) -> Name {
    let wanted = match suffix {
        "" => problem.clone(),
        _ => problem.with_suffix(suffix),
    };
    let numbered = (2_u32..).map(|number| wanted.with_suffix(&number.to_string()));
    let mut names = [wanted.clone()].into_iter().chain(numbered);
    names.find(|name| !taken.contains(name)).unwrap_or(wanted)
}
