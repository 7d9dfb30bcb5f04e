//! Names for several solutions of one problem, beside those that the workspace has.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::model::{Name, Source};
use crate::workspace::{Workspace, layout};

/// What sets each path apart from the others: the words of its file's name if those do, else those
/// of its whole path. One that has no word of its own gets an empty suffix.
pub(super) fn suffixes(paths: &[&Path]) -> Vec<String> {
    let apart = |text: fn(&Path) -> &Path| -> Vec<String> {
        let words = |path: &&Path| {
            let text = text(path)
                .with_extension("")
                .to_string_lossy()
                .to_ascii_lowercase();
            text.split(|letter: char| !letter.is_ascii_alphanumeric())
                .filter(|word| !word.is_empty() && *word != "main")
                .map(String::from)
                .collect()
        };
        let all: Vec<Vec<String>> = paths.iter().map(words).collect();
        let shared: Vec<_> = all
            .iter()
            .take(1)
            .flatten()
            .filter(|word| all.iter().all(|words| words.contains(word)))
            .collect();
        let own = |words: &Vec<String>| {
            words
                .iter()
                .filter(|word| !shared.contains(word))
                .cloned()
                .collect::<Vec<_>>()
                .join("-")
        };
        all.iter()
            .map(|words| {
                format!("{:.30}", own(words))
                    .trim_end_matches('-')
                    .to_owned()
            })
            .collect()
    };
    let by_name = apart(|path| path.file_name().map_or(path, Path::new));
    if by_name.iter().collect::<HashSet<_>>().len() == paths.len() {
        by_name
    } else {
        apart(|path| path)
    }
}

/// A solution that the workspace has.
pub(super) struct Present {
    pub(super) name: Name,
    /// That of its source now, and when it was adopted.
    fingerprints: Vec<String>,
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
        [problem]
            .into_iter()
            .chain(variants)
            .filter_map(|name| Self::read(workspace, name))
            .collect()
    }

    fn read(workspace: &Workspace, name: &Name) -> Option<Self> {
        let source = workspace.source(layout::source(name)).ok()?;
        let note = |key| workspace.note(name, key);
        Some(Self {
            name: name.clone(),
            fingerprints: [source.fingerprint()]
                .into_iter()
                .chain(note("adopted"))
                .collect(),
            from: note("from"),
            origin: note("origin"),
        })
    }

    pub(super) fn is(&self, source: &Source) -> bool {
        self.fingerprints.contains(&source.fingerprint())
    }
}

/// The problem's name with the suffix, and with a number too if that is taken.
pub(super) fn free_name(problem: &Name, suffix: &str, taken: &BTreeSet<Name>) -> Name {
    let wanted = if suffix.is_empty() {
        problem.clone()
    } else {
        problem.with_suffix(suffix)
    };
    let numbered = (2_u32..).map(|number| wanted.with_suffix(&number.to_string()));
    [wanted.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| !taken.contains(name))
        .unwrap_or(wanted.clone())
}
