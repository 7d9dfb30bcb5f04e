//! Which AtCoder task a problem is.
//!
//! A task has an id, and a letter in each contest that uses it. The two need not agree: C of abc049
//! is `arc065_a`, which is C of arc065 too. A file is named for either.

use std::path::Path;

use super::Name;
use super::address::{self, Address, is_plain};

/// Tasks whose ids start otherwise than their contest's.
const RENAMED: [(&str, &str); 3] = [
    ("sumitb2019", "sumitrust2019"),
    ("codefestival-2016-qual", "code-festival-2016-qual"),
    ("codefestival-2016-final", "cf16-final"),
];
/// Series whose contests are numbered.
pub(crate) const SERIES: [&str; 5] = ["abc", "arc", "agc", "ahc", "awc"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AtCoderTask {
    pub(crate) contest: String,
    pub(crate) id: String,
    /// In lower case. `None` where no page has told it.
    pub(crate) letter: Option<String>,
}

impl AtCoderTask {
    pub(crate) const SITE: &str = "atcoder";
    pub(crate) const ORIGIN: &str = "https://atcoder.jp";

    /// The task that a URL's path names, on any host.
    pub(crate) fn at(url: &str) -> Option<Self> {
        let (contest, id) = path(url)?;
        Some(Self {
            contest,
            id: id?,
            letter: None,
        })
    }

    /// A title is `C - Name`.
    pub(crate) fn titled(self, title: Option<&str>) -> Self {
        let letter = title.and_then(|title| title.split_once(" - "));
        let letter = letter.map(|(letter, _)| plain(letter));
        Self { letter, ..self }
    }

    pub(crate) fn list_url(origin: &str, contest: &str) -> String {
        format!("{origin}/contests/{contest}/tasks")
    }

    pub(crate) fn url(&self, origin: &str) -> String {
        format!("{}/{}", Self::list_url(origin, &self.contest), self.id)
    }

    pub(crate) fn name(&self) -> Name {
        name(&self.id)
    }
}

/// The problem's name for an id such as `abc049-c`.
pub(crate) fn name(id: &str) -> Name {
    Name::from_words(&[AtCoderTask::SITE], &[id])
}

/// What a stored problem's files say of its task.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Clue {
    Known(AtCoderTask),
    Guess(Guess),
}

/// A contest and a word, as in `abc049-c`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Guess {
    prefix: String,
    word: String,
    /// What the word more likely is.
    reading: Reading,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reading {
    Letter,
    EndOfId,
}

impl Clue {
    /// `file` is the end of the path that it was adopted from.
    pub(crate) fn of(
        name: &Name,
        url: Option<&str>,
        title: Option<&str>,
        file: Option<&str>,
    ) -> Option<Self> {
        let url = url.filter(|url| address::site(url) == AtCoderTask::SITE);
        if let Some(task) = url.and_then(AtCoderTask::at) {
            return Some(Self::Known(task.titled(title)));
        }
        let mut stems = file
            .iter()
            .flat_map(|file| Path::new(file).ancestors())
            .filter_map(|path| path.file_stem()?.to_str());
        let letter = stems
            .find(|stem| !["main", "src"].contains(stem))
            .and_then(|stem| stem.split(['_', '-']).next())
            .map(plain);
        let (prefix, word) = match url.and_then(placeholder_contest) {
            Some(contest) => (contest, letter.clone()?),
            None => split(name.id()).filter(|_| name.site() == AtCoderTask::SITE)?,
        };
        let reading = match letter == Some(plain(&word)) {
            true => Reading::Letter,
            false => Reading::EndOfId,
        };
        Some(Self::Guess(Guess {
            prefix,
            word,
            reading,
        }))
    }

    /// Whether the task may be one of that contest's.
    pub(crate) fn is_in(&self, contest: &str) -> bool {
        match self {
            Self::Known(task) => task.contest == contest || task.id.starts_with(contest),
            Self::Guess(guess) => guess.contest() == contest,
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => a.id.eq_ignore_ascii_case(&b.id),
            (Self::Guess(a), Self::Guess(b)) => a.prefix == b.prefix && a.word == b.word,
            (Self::Guess(guess), Self::Known(task)) | (Self::Known(task), Self::Guess(guess)) => {
                guess.fits(task)
            }
        }
    }
}

impl Guess {
    /// The contest whose list should have the task.
    pub(crate) fn contest(&self) -> String {
        let Self { prefix, word, .. } = self;
        let renamed =
            |(old, new): (&str, &str)| Some(format!("{new}{}", prefix.strip_prefix(old)?));
        match RENAMED.into_iter().find_map(renamed) {
            Some(contest) => contest,
            None if prefix.starts_with("past20") && !prefix.contains('-') => {
                format!("{prefix}-open")
            }
            None if ["tenka1-2017", "tenka1-2018", "tenka1-2019"].contains(&&**prefix)
                && &**word < "c" =>
            {
                format!("{prefix}-beginner")
            }
            // Daily Training's ids have underscores.
            None if prefix.starts_with("adt-") => prefix.replace('-', "_"),
            None => prefix.clone(),
        }
    }

    /// The tasks of a list that it may mean, the likelier first.
    pub(crate) fn among<'a>(&self, list: &'a [AtCoderTask]) -> Vec<&'a AtCoderTask> {
        let mut readings = [Reading::EndOfId, Reading::Letter];
        readings.sort_by_key(|&reading| reading != self.reading);
        let find = |reading| list.iter().find(|task| self.reads_as(reading, task));
        let mut tasks = Vec::from_iter(readings.into_iter().filter_map(find));
        tasks.dedup();
        tasks
    }

    pub(crate) fn is_letter(&self) -> bool {
        self.reading == Reading::Letter
    }

    fn reads_as(&self, reading: Reading, task: &AtCoderTask) -> bool {
        match reading {
            Reading::Letter => {
                task.letter == Some(plain(&self.word)) && task.contest == self.contest()
            }
            Reading::EndOfId => {
                let id = task.id.split(['_', '-']);
                let words = self.prefix.split('-').chain([&*self.word]);
                id.map(str::to_ascii_lowercase).eq(words)
            }
        }
    }

    /// Without the list, the less likely reading counts only where the contest's letters and its
    /// own ids are not shifted against each other, as those of arc058 are.
    fn fits(&self, task: &AtCoderTask) -> bool {
        let end_of_id = task.id.strip_prefix(&format!("{}_", task.contest));
        let is_shifted = match (end_of_id, task.letter.as_deref()) {
            (Some(end), Some(own)) => end != own && is_letter(end) && is_letter(own) && own != "ex",
            _ => false,
        };
        [Reading::Letter, Reading::EndOfId]
            .into_iter()
            .any(|reading| (reading == self.reading || !is_shifted) && self.reads_as(reading, task))
    }
}

impl std::fmt::Display for Guess {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "task `{}` in {}", self.word, self.contest())
    }
}

/// The contest of a path like AtCoder's, and the task's id if it has one.
pub(crate) fn path(url: &str) -> Option<(String, Option<String>)> {
    let address = Address::parse(url);
    let old_contest = address.host.strip_suffix(".contest.atcoder.jp");
    let (contest, id) = match (old_contest, &address.path[..]) {
        (Some(contest), ["tasks", id]) => (contest, Some(*id)),
        (_, ["contests", contest, "tasks", id]) => (*contest, Some(*id)),
        (_, ["contests", contest] | ["contests", contest, "tasks"]) => (*contest, None),
        _ => return None,
    };
    let is_legal = is_plain(contest) && id.is_none_or(is_plain);
    is_legal.then(|| (contest.to_ascii_lowercase(), id.map(String::from)))
}

/// The address of `abc440` or `abc440_a`, and of the like in Daily Training. Another contest's id
/// could as well be a mistyped file's name.
pub(crate) fn url_of_id(id: &str) -> Option<String> {
    let id = Some(id).filter(|id| is_plain(id))?.to_ascii_lowercase();
    let list = |contest| AtCoderTask::list_url(AtCoderTask::ORIGIN, contest);
    match id.split_once('_') {
        None => is_series(&id).then(|| list(&id)),
        Some(("adt", _)) => Some(list(&id)),
        Some((contest, word)) => (is_series(contest) && (is_letter(word) || is_number(word)))
            .then(|| format!("{}/{id}", list(contest))),
    }
}

/// The contest of the URL that cargo-compete writes before a contest starts.
pub(crate) fn placeholder_contest(url: &str) -> Option<String> {
    match Address::parse(url).path[..] {
        ["contests", contest, .., last] if last.contains("FIXME") && is_plain(contest) => {
            Some(contest.to_ascii_lowercase())
        }
        _ => None,
    }
}

/// Equal for `Ex` and `ex`, and for `001` and `1`.
pub(super) fn plain(letter: &str) -> String {
    let letter = letter.trim();
    let number = letter.parse().map(|number: u32| number.to_string());
    number.unwrap_or_else(|_| letter.to_ascii_lowercase())
}

pub(crate) fn is_letter(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [b'a'..=b'z'] | [b'a'..=b'z', b'0'..=b'9'] | b"ex"
    )
}

fn is_number(word: &str) -> bool {
    word.len() <= 3 && word.parse::<u16>().is_ok()
}

/// Whether a word could stand for a task in its contest: `a`, `ag`, `001`, `a01`, `ex26` or `practicea`.
pub(crate) fn is_task_word(word: &str) -> bool {
    let letters = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let rest = word.strip_prefix("practice");
    letters.len() <= 2 && word.len() - letters.len() <= 3 || rest.is_some_and(is_letter)
}

/// The problem for a file called like `past202012_j`, or like `001` in the folder `typical90`.
pub(crate) fn name_of_file(file: &str, folder: &str) -> Option<Name> {
    let slug = |text| Name::from_words(&[], &[text]).id().to_owned();
    let mut id = slug(file);
    let has_contest = split(&id).is_some_and(|(prefix, word)| {
        prefix.len() > 1 && prefix.parse::<u32>().is_err() && is_task_word(&word)
    });
    if !has_contest && is_task_word(id.split('-').next()?) && !folder.is_empty() {
        id = format!("{}-{id}", slug(folder));
    }
    let (prefix, word) = split(&id).filter(|(_, word)| is_task_word(word))?;
    Some(name(&format!("{prefix}-{word}")))
}

/// Whether a contest is one like abc049.
pub(crate) fn is_series(contest: &str) -> bool {
    contest.split_at_checked(3).is_some_and(|(series, number)| {
        SERIES.contains(&series) && number.len() <= 4 && number.parse::<u16>().is_ok()
    })
}

/// The start of an id, and its word for the task. What follows that marks a variant.
pub(crate) fn split(id: &str) -> Option<(String, String)> {
    let words = Vec::from_iter(id.split('-'));
    let first = |fits: &dyn Fn(&str) -> bool| (1..words.len()).find(|&at| fits(words[at]));
    let at = first(&|word| is_series(words[0]) || is_letter(word))
        .or_else(|| first(&is_number))
        .or_else(|| first(&is_task_word))
        .or_else(|| first(&|_| true))?;
    Some((words[..at].join("-"), words[at].into()))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn clue(id: &str, file: &str) -> Clue {
        let name = format!("atcoder-{id}").parse().unwrap();
        Clue::of(&name, None, None, Some(file)).unwrap()
    }

    fn task([contest, letter, id]: [&str; 3]) -> AtCoderTask {
        let url = format!("https://atcoder.jp/contests/{contest}/tasks/{id}");
        AtCoderTask::at(&url)
            .unwrap()
            .titled(Some(&format!("{letter} - T")))
    }

    #[rstest]
    #[case("abc049-c", "c", ["abc049", "C", "arc065_a"], true)]
    #[case("abc049-c", "abc049_c", ["abc049", "C", "arc065_a"], true)]
    #[case("abc049-c-fast", "c_fast", ["abc049", "C", "arc065_a"], true)]
    #[case("abc049-c", "c", ["abc049", "D", "arc065_b"], false)]
    #[case("abc049-c", "c", ["abc050", "C", "arc066_a"], false)]
    #[case("arc058-c", "c", ["arc058", "C", "arc058_a"], true)]
    #[case("arc058-c", "c", ["arc058", "E", "arc058_c"], false)]
    #[case("arc058-c", "arc058_c", ["arc058", "C", "arc058_a"], false)]
    #[case("arc058-c", "arc058_c", ["arc058", "E", "arc058_c"], true)]
    #[case("abc259-h", "h", ["abc259", "Ex", "abc259_h"], true)]
    #[case("abc259-ex", "abc259_ex", ["abc259", "Ex", "abc259_h"], true)]
    #[case("abc007-3-2", "abc007_3_2", ["abc007", "C", "abc007_3"], true)]
    #[case("abc007-c", "abc007_c", ["abc007", "C", "abc007_3"], true)]
    #[case("typical90-001", "001", ["typical90", "001", "typical90_a"], true)]
    #[case("diverta2019-2-a", "x", ["diverta2019-2", "A", "diverta2019_2_a"], true)]
    #[case("tessoku-book-a01", "a01", ["tessoku-book", "A01", "tessoku_book_a"], true)]
    #[case("apg4b-ex1", "ex1", ["APG4b", "EX1", "APG4b_cv"], true)]
    #[case("abs-practicea", "practicea", ["abs", "PracticeA", "practice_1"], true)]
    #[case("tdpc-dice", "tdpc_dice", ["tdpc", "D", "tdpc_dice"], true)]
    fn a_name_means_one_task(
        #[case] id: &str,
        #[case] file: &str,
        #[case] listed: [&str; 3],
        #[case] is_same: bool,
    ) {
        let task = Clue::Known(task(listed));
        assert_eq!(clue(id, file).is_same(&task), is_same);
    }

    #[rstest]
    #[case("abc440", Some("abc440/tasks"))]
    #[case("ABC440_A", Some("abc440/tasks/abc440_a"))]
    #[case("abc007_3", Some("abc007/tasks/abc007_3"))]
    #[case("awc0002_a", Some("awc0002/tasks/awc0002_a"))]
    #[case("adt_all_20260612_2", Some("adt_all_20260612_2/tasks"))]
    #[case("abc440.html", None)]
    #[case("abc440_", None)]
    #[case("abc440_page", None)]
    #[case("abc+44", None)]
    #[case("adt_all/../x", None)]
    #[case("page", None)]
    #[case("", None)]
    fn an_id_tells_the_address(#[case] id: &str, #[case] path: Option<&str>) {
        let url = path.map(|path| format!("https://atcoder.jp/contests/{path}"));
        assert_eq!(url_of_id(id), url);
    }

    #[rstest]
    #[case("abc049-c", "abc049")]
    #[case("awc0002-a", "awc0002")]
    #[case("adt-all-20260612-2-a", "adt_all_20260612_2")]
    #[case("past202012-j", "past202012-open")]
    #[case("past202012-open-j", "past202012-open")]
    #[case("tenka1-2019-a", "tenka1-2019-beginner")]
    #[case("tenka1-2019-c", "tenka1-2019")]
    #[case("codefestival-2016-quala-b", "code-festival-2016-quala")]
    fn a_name_tells_the_contest(#[case] id: &str, #[case] contest: &str) {
        let Clue::Guess(guess) = clue(id, "x") else {
            panic!("{id} is known");
        };
        assert_eq!(guess.contest(), contest);
    }
}
