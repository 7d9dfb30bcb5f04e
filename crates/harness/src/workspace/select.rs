//! Turns the words on a command line into problems.

use std::collections::BTreeSet;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Settings, Workspace, layout, toml};
use crate::model::{AtCoderTask, CaseName, Name, Place, ProblemKeys, address, atcoder};
use crate::term;

const NO_PROBLEMS: &str =
    "there is no problem in crates/; add one with `judge new`, `judge import` or `judge adopt`";

/// How a problem came to be in a run. One that is named is never passed over as "not started".
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    ByName,
    WithOthers,
}

pub(crate) struct Selection {
    pub(crate) names: Vec<Name>,
    named: BTreeSet<Name>,
    /// What was wrong with the first word that names no problem.
    pub(crate) mistake: Option<anyhow::Error>,
}

impl Selection {
    pub(crate) fn wanted(&self, name: &Name) -> Wanted {
        if self.named.contains(name) {
            Wanted::ByName
        } else {
            Wanted::WithOthers
        }
    }
}

/// What a word stands for. A contest has at least one problem.
enum Called {
    Problem(Name),
    Contest(Vec<Name>),
}

impl Workspace {
    /// The problems that `words` name, or all of them for no words.
    pub(crate) fn select(&self, words: &[String]) -> Result<Selection> {
        let all = self.names()?;
        ensure!(!(words.is_empty() && all.is_empty()), NO_PROBLEMS);
        let mut names = BTreeSet::from_iter(all.iter().filter(|_| words.is_empty()).cloned());
        let mut named = BTreeSet::new();
        let mut mistake = None;
        for word in words {
            match self.called(word, &all) {
                Ok(Called::Problem(name)) => drop(named.insert(name)),
                Ok(Called::Contest(contest)) => names.extend(contest),
                Err(error) => mistake = mistake.or(Some(error)),
            }
        }
        names.extend(named.iter().cloned());
        match mistake {
            Some(error) if names.is_empty() => Err(error),
            mistake => Ok(Selection {
                names: names.into_iter().collect(),
                named,
                mistake,
            }),
        }
    }

    pub(crate) fn select_one(&self, word: &str) -> Result<Name> {
        match self.called(word, &self.names()?)? {
            Called::Problem(name) => Ok(name),
            Called::Contest(names) => {
                let first = &names[0];
                bail!("`{word}` is a contest; name one of its problems, such as {first}")
            }
        }
    }

    fn called(&self, word: &str, all: &[Name]) -> Result<Called> {
        if let Some(name) = self.problem_called(word, all)? {
            return Ok(Called::Problem(name));
        }
        match self.contest_called(word, all) {
            names if names.is_empty() => self.labelled(word, all).map(Called::Problem),
            names => Ok(Called::Contest(names)),
        }
    }

    /// The problem with that label, in the first contest of the one at hand that has it.
    fn labelled(&self, word: &str, all: &[Name]) -> Result<Name> {
        let places = |name: &Name| {
            Settings::written(self, name)
                .unwrap_or_default()
                .places(name)
        };
        let label = word.to_ascii_lowercase();
        // On other sites, a number is a problem's id.
        let is_label = |(near, _): &(Name, _)| match near.site() {
            AtCoderTask::SITE => atcoder::is_task_word(&label),
            _ => atcoder::is_letter(&label),
        };
        let at_hand = self.at_hand().ok().filter(is_label);
        let (near, why) = at_hand.ok_or_else(|| unknown(word, all))?;
        let which = |contest: &str| format!("{contest}, the contest of the problem {why}");
        let near_places = places(&near);
        for Place { contest, .. } in &near_places {
            let wanted = Place::new(contest, &label);
            let fits = |name: &Name| name.site() == near.site() && places(name).contains(&wanted);
            if let Some(name) = self.contest_called(contest, all).into_iter().find(fits) {
                term::note(&format!("{name}, from {}", which(contest)));
                return Ok(name);
            }
        }
        let first = near_places.first().ok_or_else(|| unknown(word, all))?;
        bail!("{}, has no `{word}` here", which(&first.contest))
    }

    /// The problem of the current folder, or else the one that was saved last, and words that say which.
    pub(crate) fn at_hand(&self) -> Result<(Name, &'static str)> {
        let here = std::env::current_dir().unwrap_or_default();
        Ok(match self.owner_of(&here) {
            Some((name, _)) => (name, "of this folder"),
            None => (self.saved_last()?, "that was saved last"),
        })
    }

    /// The problem whose `main.rs` was saved last.
    pub(crate) fn saved_last(&self) -> Result<Name> {
        self.by_last_save()?.into_iter().next().context(NO_PROBLEMS)
    }

    /// The problems that have a `main.rs`, the latest first.
    pub(crate) fn by_last_save(&self) -> Result<Vec<Name>> {
        let saved = |name: Name| {
            let file = self.path(layout::source(&name)).metadata().ok()?;
            Some((file.modified().ok()?, name))
        };
        let mut saves = Vec::from_iter(self.names()?.into_iter().filter_map(saved));
        saves.sort();
        Ok(saves.into_iter().rev().map(|(_, name)| name).collect())
    }

    /// Tries a full name, an id, a path, then the site's own spelling or a URL.
    fn problem_called(&self, word: &str, all: &[Name]) -> Result<Option<Name>> {
        let only = |fits: &dyn Fn(&Name) -> bool| {
            let mut found = all.iter().filter(|name| fits(name));
            match (found.next(), found.next()) {
                (Some(first), Some(second)) => {
                    bail!("`{word}` fits both {first} and {second}; give the full name")
                }
                (first, _) => Ok(first.cloned()),
            }
        };
        if let Some(name) = only(&|name| name.as_str() == word)? {
            return Ok(Some(name));
        }
        if let Some(name) = only(&|name| name.id() == word)? {
            return Ok(Some(name));
        }
        // A path counts from the current folder, or else from the root.
        for path in [Path::new(word), &self.path(word)] {
            if let Ok(path) = path.canonicalize()
                && let Some((name, rest)) = self.owner_of(&path)
                && all.contains(&name)
            {
                let known = [layout::MAIN, layout::MANIFEST, layout::SETTINGS].map(Path::new);
                let is_known =
                    known.contains(&rest) || CaseName::of_file(&rest.to_string_lossy()).is_some();
                ensure!(
                    path.is_dir() || is_known,
                    "{word} would not be run: only {} is a solution; give the other a problem of its own with `judge new {name}-2`",
                    layout::source(&name)
                );
                return Ok(Some(name));
            }
        }
        let spelled = spelling(word);
        let is_spelled = |known: &str| !spelled.is_empty() && spelling(known) == spelled;
        let named = only(&|name| is_spelled(name.as_str()) || is_spelled(name.id()))?;
        // A stored `url` decides, since a problem may be named for its letter and not for its id.
        let is_url = word.contains("://");
        let wanted = address::identity(&match is_url {
            true => word.into(),
            false if word.contains('_') => format!("{}/tasks/{word}", AtCoderTask::ORIGIN),
            false => return Ok(named),
        });
        let is_wanted = |name: &Name| {
            let url = Settings::written(self, name).ok()?.url?;
            let is_real = atcoder::placeholder_contest(&url).is_none();
            is_real.then(|| address::identity(&url) == wanted)
        };
        if named.iter().any(|name| is_wanted(name) != Some(false)) {
            return Ok(named);
        }
        let by_url = all.iter().find(|name| is_wanted(name) == Some(true));
        Ok(by_url.cloned().or(named.filter(|_| !is_url)))
    }

    /// The problems whose id starts with the contest's, or whose `url` or `contests` has it.
    fn contest_called(&self, word: &str, all: &[Name]) -> Vec<Name> {
        let word = plain(word);
        let is_in = |name: &&Name| {
            let site = format!("{}-", name.site());
            let contest = word.strip_prefix(&site).unwrap_or(&word);
            let by_keys = || {
                let text = toml::read(self, &layout::settings(name)).ok();
                // Parsing every problem.toml would take far longer than looking through it.
                let text = text.filter(|text| text.to_ascii_lowercase().contains(contest))?;
                let Ok(keys) = toml::parse::<ProblemKeys>(&text) else {
                    // Its error is the contest's too.
                    return Some(text.contains(&format!("/{contest}/")));
                };
                let mut places = keys.contests.iter().flatten();
                let is_listed = places.any(|place| place.contest == contest);
                Some(is_listed || address::is_in_contest(&keys.url?, contest))
            };
            name.id().starts_with(&format!("{contest}-")) || by_keys() == Some(true)
        };
        all.iter().filter(is_in).cloned().collect()
    }
}

/// A word in lower case, or the name that a URL stands for.
fn plain(word: &str) -> String {
    if word.contains("://") {
        address::name(word, "", "").to_string()
    } else {
        word.to_ascii_lowercase()
    }
}

/// Equal for `810D` and `810-d`, and for `abc096_a` and `abc096-a`, but not for `8-10` and `810`.
fn spelling(word: &str) -> String {
    let word = plain(word);
    let runs = word.as_bytes().chunk_by(|a, b| {
        a.is_ascii_digit() == b.is_ascii_digit() && !b"-_".contains(a) && !b"-_".contains(b)
    });
    let runs = runs.filter(|run| !b"-_".contains(&run[0]));
    Vec::from_iter(runs.map(String::from_utf8_lossy)).join("-")
}

fn unknown(word: &str, all: &[Name]) -> anyhow::Error {
    let distance = |name: &&Name| {
        strsim::osa_distance(word, name.as_str()).min(strsim::osa_distance(word, name.id()))
    };
    match all.iter().min_by_key(distance) {
        Some(nearest) => anyhow!("no problem is called `{word}`; did you mean {nearest}?"),
        None => anyhow!("no problem is called `{word}`; add it with `judge import` or `judge new`"),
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
        let from_first = names.into_iter().skip(self.first - 1);
        from_first.step_by(self.step).collect()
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
