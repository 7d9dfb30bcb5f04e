//! Turns the words on a command line into problems.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};

use super::Workspace;
use crate::model::Name;

/// How a problem came to be in a run. One that is named is never passed over as "not started".
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    ByName,
    WithAll,
}

pub(crate) struct Selection {
    pub(crate) names: Vec<Name>,
    pub(crate) wanted: Wanted,
    /// What was wrong with the first word that names no problem.
    pub(crate) mistake: Option<anyhow::Error>,
}

impl Workspace {
    /// The problems that `words` name, or all of them for no words.
    pub(crate) fn select(&self, words: &[String]) -> Result<Selection> {
        let all = self.names()?;
        if words.is_empty() {
            ensure!(
                !all.is_empty(),
                "there is no problem in crates/; add one with `judge import` or `judge new`"
            );
            return Ok(Selection {
                names: all,
                wanted: Wanted::WithAll,
                mistake: None,
            });
        }
        let (mut names, mut mistake) = (Vec::new(), None);
        for word in words {
            match self.resolve(word, &all) {
                Ok(name) => names.push(name),
                Err(error) => mistake = mistake.or(Some(error)),
            }
        }
        names.sort();
        names.dedup();
        match mistake {
            Some(error) if names.is_empty() => Err(error),
            mistake => Ok(Selection {
                names,
                wanted: Wanted::ByName,
                mistake,
            }),
        }
    }

    pub(crate) fn select_one(&self, word: &str) -> Result<Name> {
        self.resolve(word, &self.names()?)
    }

    fn resolve(&self, word: &str, all: &[Name]) -> Result<Name> {
        if let Some(name) = all.iter().find(|name| name.as_str() == word) {
            return Ok(name.clone());
        }
        let by_id: Vec<&Name> = all.iter().filter(|name| name.id() == word).collect();
        match by_id[..] {
            [] => {}
            [name] => return Ok(name.clone()),
            [first, second, ..] => {
                bail!("`{word}` fits both {first} and {second}; give the full name")
            }
        }
        // A path counts from the current folder, or else from the root.
        for path in [Path::new(word), &self.path(word)] {
            if let Ok(path) = path.canonicalize()
                && let Some((name, _)) = self.owner_of(&path)
                && all.contains(&name)
            {
                return Ok(name);
            }
        }
        let distance = |name: &&Name| {
            strsim::osa_distance(word, name.as_str()).min(strsim::osa_distance(word, name.id()))
        };
        match all.iter().min_by_key(distance) {
            Some(nearest) => bail!("no problem is called `{word}`; did you mean {nearest}?"),
            None => {
                bail!("no problem is called `{word}`; add it with `judge import` or `judge new`")
            }
        }
    }
}

/// `K/N`: every Nth problem, from the Kth on.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    first: usize,
    step: usize,
}

impl Shard {
    pub(crate) fn take(self, names: Vec<Name>) -> Vec<Name> {
        names
            .into_iter()
            .skip(self.first - 1)
            .step_by(self.step)
            .collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(k, n)| (k.parse(), n.parse())) {
            Some((Ok(first), Ok(step))) if (1..=step).contains(&first) => Ok(Self { first, step }),
            _ => Err("expected K/N with K from 1 to N, such as 2/4"),
        }
    }
}
