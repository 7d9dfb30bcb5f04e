//! Where a problem stands in its contests. A task can be in several, under a label in each.

use serde::{Deserialize, Serialize};

use super::address::is_plain;
use super::{AtCoderTask, Name, ProblemKeys, atcoder};

/// It is written as `abc049/c`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Place {
    pub(crate) contest: String,
    label: String,
}

impl Place {
    pub(crate) fn new(contest: &str, label: &str) -> Self {
        Self {
            contest: contest.to_ascii_lowercase(),
            label: atcoder::plain(label),
        }
    }

    pub(crate) fn of_task(task: AtCoderTask) -> Option<Self> {
        format!("{}/{}", task.contest, task.letter?).try_into().ok()
    }

    /// What an AtCoder task's address and title say.
    pub(crate) fn of_page(keys: &ProblemKeys) -> Option<Self> {
        Self::of_task(AtCoderTask::at(keys.url.as_deref()?)?.titled(keys.title.as_deref()))
    }
}

impl TryFrom<String> for Place {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_word = |word: &str| !word.is_empty() && is_plain(word);
        match text.split_once('/') {
            Some((contest, label)) if is_word(contest) && is_word(label) => {
                Ok(Self::new(contest, label))
            }
            _ => Err("expected a contest and a label, such as \"abc049/c\""),
        }
    }
}

impl From<Place> for String {
    fn from(place: Place) -> Self {
        format!("{}/{}", place.contest, place.label)
    }
}

impl ProblemKeys {
    /// The places of the problem with these keys. That of the contest imported last comes first.
    pub(crate) fn places(&self, name: &Name) -> Vec<Place> {
        let by_name =
            || atcoder::split(name.id()).map(|(contest, label)| Place::new(&contest, &label));
        let mut places = self.contests.clone().unwrap_or_default();
        let own = Place::of_page(self).or_else(by_name);
        places.extend(own.filter(|own| places.iter().all(|place| place.contest != own.contest)));
        places
    }

    /// The key `contests` with this place first, unless it is the first already.
    pub(crate) fn joined(&self, name: &Name, place: Option<Place>) -> Option<Vec<Place>> {
        let mut places = self.places(name);
        let place = place.filter(|place| places.first() != Some(place))?;
        places.retain(|other| other.contest != place.contest);
        places.insert(0, place);
        Some(places)
    }

    /// The page on which the problem is submitted, where that is known.
    pub(crate) fn submit_url(&self, name: &Name) -> Option<String> {
        let url = self.url.as_deref().unwrap_or_default();
        if let Some(AtCoderTask { contest, id, .. }) = AtCoderTask::at(url) {
            let latest = self.contests.iter().flatten().next();
            let contest = latest.map_or(&contest, |place| &place.contest);
            return Some(format!(
                "{}/contests/{contest}/submit?taskScreenName={id}",
                AtCoderTask::ORIGIN
            ));
        }
        let (contest, letter) = name.as_str().strip_prefix("codeforces-")?.split_once('-')?;
        let kind = if url.contains("/gym/") {
            "gym"
        } else {
            "contest"
        };
        let (contest, letter) = (contest.parse::<u32>().ok()?, letter.to_ascii_uppercase());
        (letter.len() <= 2)
            .then(|| format!("https://codeforces.com/{kind}/{contest}/submit/{letter}"))
    }
}
