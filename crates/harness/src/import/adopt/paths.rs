//! Which problem a file solves, as far as its path tells.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::model::{AtCoderTask, Name, Role, atcoder};

const BAEKJOON_IDS: RangeInclusive<u64> = 1000..=99_999;
/// Sites that people name a folder for, or put before an id.
const SITES: [&str; 17] = [
    "boj",
    "kattis",
    "codeforces",
    "atcoder",
    "yukicoder",
    "cses",
    "leetcode",
    "programmers",
    "swea",
    "jungol",
    "codeup",
    "luogu",
    "aoj",
    "poj",
    "timus",
    "uva",
    "aoc",
];
const OTHER_SPELLINGS: [(&str, &str); 8] = [
    ("baekjoon", "boj"),
    ("acmicpc", "boj"),
    ("bj", "boj"),
    ("백준", "boj"),
    ("cf", "codeforces"),
    ("advent", "aoc"),
    ("프로그래머스", "programmers"),
    // The same, as macOS stores it.
    (
        "\u{1111}\u{1173}\u{1105}\u{1169}\u{1100}\u{1173}\u{1105}\u{1162}\u{1106}\u{1165}\u{1109}\u{1173}",
        "programmers",
    ),
];
/// A folder with such a number may be a year's, and not a problem's.
const YEARS: RangeInclusive<u64> = 2010..=2035;
/// What may stand before an id, and says nothing of its site.
const PLAIN_PREFIXES: [&str; 7] = ["", "p", "q", "n", "no", "prob", "problem"];
/// Folders between a problem's own and its source.
const INNER_FOLDERS: [&str; 3] = ["src", "bin", "rust"];
/// The least of CSES's ids. A smaller number is a part of a title.
const FIRST_CSES_ID: u64 = 1000;
/// What a solution in its problem's folder may be called, before a number.
const NUMBERED_STEMS: [&str; 6] = ["main", "solution", "sol", "solve", "v", "try"];

/// What a file's folder holds. Only the name of one problem's folder can be its id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Folder {
    OfOneProblem,
    OfManyProblems,
}

/// What a file's or a folder's name comes to.
enum Reading {
    Problem(Name),
    /// It has a number, which is no id for this reason.
    Doubtful(String),
    NoNumber,
}

/// `usual_site` is for a path that tells no site.
pub(super) fn problem_of(path: &Path, holds: Folder, usual_site: &str) -> Result<Name, String> {
    let numbered = by_number(path, holds, usual_site);
    let site = site_of(path, usual_site);
    let own = own_folder(path).map_or(path.with_extension(""), Path::to_owned);
    let title = own.file_name().unwrap_or_default().to_string_lossy();
    let has_id = |name: &Name| {
        name.site() != site
            || site == "cses" && name.id().parse().is_ok_and(|id: u64| id >= FIRST_CSES_ID)
    };
    match site {
        "kattis" | "cses"
            if !numbered.as_ref().is_ok_and(has_id)
                && title.contains(|letter: char| letter.is_ascii_alphanumeric()) =>
        {
            Ok(Name::from_words(&[site], &[&title]))
        }
        _ => numbered.or_else(|reason| {
            let folder = outer_folder(&own).and_then(Path::file_name);
            // Only a name like `abc007_3` tells the site.
            let is_sure = |name: &Name| {
                site == AtCoderTask::SITE || name.id().split('-').take(1).any(atcoder::is_series)
            };
            atcoder::name_of_file(&title, &folder.unwrap_or_default().to_string_lossy())
                .filter(is_sure)
                .ok_or(reason)
        }),
    }
}

/// The problem that an id in its site's own spelling is: `1753`, `abc400_a` or `810D`.
pub(crate) fn name_for_id(id: &str) -> Option<Name> {
    let letters = |text: &str| text.replace(['_', '-'], "").to_ascii_lowercase();
    let mut names = ["boj", "codeforces"].into_iter().filter_map(|site| {
        problem_of(format!("{id}.rs").as_ref(), Folder::OfManyProblems, site).ok()
    });
    names.find(|name| letters(name.id()) == letters(id))
}

/// The problem's folder, if the file is called like `main.rs` and so has one to itself.
pub(super) fn own_folder(path: &Path) -> Option<&Path> {
    outer_folder(path).filter(|_| is_numbered_stem(&stem_of(path)))
}

fn stem_of(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

fn is_numbered_stem(stem: &str) -> bool {
    let letters =
        stem.trim_end_matches(|letter: char| letter.is_ascii_digit() || "_- ".contains(letter));
    NUMBERED_STEMS.contains(&letters.to_lowercase().as_str())
}

/// The nearest folder above that is not one like `src`.
fn outer_folder(path: &Path) -> Option<&Path> {
    let is_inner = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default().to_ascii_lowercase();
        INNER_FOLDERS.iter().any(|inner| name == *inner)
    };
    path.ancestors().skip(1).find(|folder| !is_inner(folder))
}

/// The site that the nearest folder names. A title may hold any word, so a problem's own folder
/// names none.
fn site_of<'a>(path: &Path, usual_site: &'a str) -> &'a str {
    let folders = path.iter().rev().skip(1);
    folders
        .map(|folder| folder.to_string_lossy())
        .filter(|folder| !folder.starts_with(|letter: char| letter.is_ascii_digit()))
        .find_map(|folder| site_called(&folder))
        .unwrap_or(usual_site)
}

/// The problem whose number is in the file's name, or in its folder's.
pub(super) fn by_number(path: &Path, holds: Folder, usual_site: &str) -> Result<Name, String> {
    let stem = stem_of(path);
    let site = site_of(path, usual_site);
    let folder = outer_folder(path)
        .filter(|_| holds == Folder::OfOneProblem)
        .and_then(Path::file_name);
    let folder = &*folder.unwrap_or_default().to_string_lossy();

    // BaekjoonHub names the file for the title, which may be a number.
    let is_title = folder.split_once('.').is_some_and(|(_, title)| {
        !title.trim().is_empty() && stem.trim().starts_with(title.trim())
    });
    // `abc300/a.rs`, or `codeforces/1900/a.rs`.
    if stem.len() <= 2
        && let Reading::Problem(name) = read(&format!("{folder}_{stem}"), site)
        && name.id().contains('-')
    {
        return Ok(name);
    }
    match (read(&stem, site), read(folder, site)) {
        (_, Reading::Problem(name)) if is_title => Ok(name),
        (_, Reading::Doubtful(reason)) if is_title => Err(reason),
        (Reading::Problem(name), _) | (Reading::NoNumber, Reading::Problem(name)) => Ok(name),
        (_, Reading::Problem(name)) if is_numbered_stem(&stem) => Ok(name),
        (Reading::Doubtful(reason), _) | (_, Reading::Doubtful(reason)) => Err(reason),
        (Reading::NoNumber, Reading::NoNumber) => {
            Err("neither its name nor its folder's has a problem's id".into())
        }
    }
}

/// Whether the file's own name has an id.
pub(super) fn has_own_id(path: &Path, usual_site: &str) -> bool {
    matches!(read(&stem_of(path), usual_site), Reading::Problem(_))
}

/// Whether the id came from a folder, and could as well be a year.
pub(super) fn may_be_a_year(path: &Path, name: &Name) -> bool {
    name.id().parse().is_ok_and(|id| YEARS.contains(&id)) && !has_own_id(path, name.site())
}

/// Whether the name's last word is a helper's. A brute force is a solution too.
pub(super) fn is_helper(path: &Path) -> bool {
    let stem = stem_of(path);
    let last = stem.rsplit('_').next().unwrap_or_default();
    ["build", "generator"].contains(&last)
        || Role::called(last).is_some_and(|role| role != Role::Reference)
}

/// The site, if the words of `name` name just one.
fn site_called(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let spellings = [&SITES.map(|site| (site, site))[..], &OTHER_SPELLINGS].concat();
    let words = name.split(|letter: char| !letter.is_alphabetic());
    let mut sites =
        words.filter_map(|word| Some(spellings.iter().find(|(own, _)| *own == word)?.1));
    let first = sites.next()?;
    sites.all(|site| site == first).then_some(first)
}

fn read(name: &str, site: &str) -> Reading {
    let name = name.to_lowercase();
    let Some(start) = name.find(|letter: char| letter.is_ascii_digit()) else {
        return Reading::NoNumber;
    };
    let rest = name[start..].trim_start_matches(|letter: char| letter.is_ascii_digit());
    let digits = &name[start..name.len() - rest.len()];
    let words: Vec<_> = name[..start]
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    // The `d` of `810d`, or the `a` of `abc096_a`.
    let task = rest
        .trim_start_matches(['_', '-', ' '])
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .next()
        .unwrap_or_default();
    let has_task = atcoder::is_letter(task);
    let doubtful = |why: &str| Reading::Doubtful(format!("its number is no id: {why}"));

    let site = match words[..] {
        [.., series] if has_task && atcoder::SERIES.contains(&series) => {
            return Reading::Problem(atcoder::name(&format!("{series}{digits}-{task}")));
        }
        [] => site,
        [word] if PLAIN_PREFIXES.contains(&word) => site,
        _ => match site_called(words[0]).filter(|_| words.len() == 1) {
            Some(named) => named,
            None => return doubtful("other words come before it"),
        },
    };
    // A date, or a range of ids.
    let numbers: Vec<_> = rest.split(['-', '~', '_', '.']).skip(1).collect();
    let are_numbers = rest.starts_with(['-', '~', '_', '.'])
        && numbers.iter().all(|part| part.parse::<u32>().is_ok());
    if are_numbers && (numbers.len() > 1 || numbers[0].len() > 1) {
        return doubtful("it looks like a date or a range");
    }
    let number = digits.parse::<u64>().unwrap_or(u64::MAX);
    let id = match site {
        "codeforces" if has_task => format!("{number}-{task}"),
        "codeforces" | "atcoder" => {
            return doubtful("on that site an id has a contest and a letter");
        }
        _ if rest.starts_with(|letter: char| letter.is_ascii_alphabetic())
            || matches!(rest.as_bytes(), [b'_' | b'-' | b' ', b'a'..=b'h']) =>
        {
            return doubtful("a letter follows it; for Codeforces, give --site codeforces");
        }
        "boj" if !BAEKJOON_IDS.contains(&number) => {
            return doubtful("Baekjoon's run from 1000 to 99999; for another site, give --site");
        }
        _ if number == u64::MAX => return doubtful("it is too long"),
        _ => number.to_string(),
    };
    Reading::Problem(Name::from_words(&[site], &[&id]))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("src/01/1000.rs", Ok("boj-1000"))]
    #[case("1000 - A + B (Fast).rs", Ok("boj-1000"))]
    #[case("12100 - 2048.rs", Ok("boj-12100"))]
    #[case("p01000.rs", Ok("boj-1000"))]
    #[case("1000번_2.rs", Ok("boj-1000"))]
    #[case("1000_2.rs", Ok("boj-1000"))]
    #[case("codeforces/BOJ_1000.rs", Ok("boj-1000"))]
    #[case("1000/src/main.rs", Ok("boj-1000"))]
    #[case("1000/sol2.rs", Ok("boj-1000"))]
    #[case("1000/1001.rs", Ok("boj-1001"))]
    #[case("1. Basics/1000.rs", Ok("boj-1000"))]
    #[case("백준/Gold/12100.\u{2005}2048/2048.rs", Ok("boj-12100"))]
    #[case(
        "프로그래머스/1/12906. 같은 숫자/같은 숫자.rs",
        Ok("programmers-12906")
    )]
    #[case("Codeforces/810D.rs", Ok("codeforces-810-d"))]
    #[case("abc096_a.rs", Ok("atcoder-abc096-a"))]
    #[case("atcoder/abc300/a.rs", Ok("atcoder-abc300-a"))]
    #[case("codeforces-rust/1850/a.rs", Ok("codeforces-1850-a"))]
    #[case("leetcode-solutions/easy/1234.rs", Ok("leetcode-1234"))]
    #[case("boj-and-cses/1234.rs", Ok("boj-1234"))]
    #[case("17144. 2020년/2020년 (2).rs", Ok("boj-17144"))]
    #[case("abc190/a/main.rs", Ok("atcoder-abc190-a"))]
    #[case("abc191/b/src/main.rs", Ok("atcoder-abc191-b"))]
    #[case("abc007_3_2.rs", Ok("atcoder-abc007-3"))]
    #[case("atcoder/dp/src/bin/a.rs", Ok("atcoder-dp-a"))]
    #[case("atcoder/dp/src/bin/a_2.rs", Ok("atcoder-dp-a"))]
    #[case("atcoder/examples/dp_a_2.rs", Ok("atcoder-dp-a"))]
    #[case("atcoder/typical90/src/bin/001.rs", Ok("atcoder-typical90-001"))]
    #[case("atcoder/past202012_j.rs", Ok("atcoder-past202012-j"))]
    #[case("atcoder/m_solutions2019_a.rs", Ok("atcoder-m-solutions2019-a"))]
    #[case("atcoder/tessoku-book/src/bin/a01.rs", Ok("atcoder-tessoku-book-a01"))]
    #[case("atcoder/APG4b/ex1/main.rs", Ok("atcoder-apg4b-ex1"))]
    #[case("atcoder/abs/practicea.rs", Ok("atcoder-abs-practicea"))]
    #[case("awc0002/a.rs", Ok("atcoder-awc0002-a"))]
    #[case("atcoder/2023/day01.rs", Err("other words"))]
    #[case("atcoder/lib_gcd.rs", Err("neither"))]
    #[case("dp/a.rs", Err("neither"))]
    #[case("kattis/oddities/src/main.rs", Ok("kattis-oddities"))]
    #[case("kattis/99_Problems/src/main.rs", Ok("kattis-99-problems"))]
    #[case("cses/two_sets.rs", Ok("cses-two-sets"))]
    #[case("cses/1068_weird.rs", Ok("cses-1068"))]
    #[case("1851_c.rs", Err("--site codeforces"))]
    #[case("810D.rs", Err("--site codeforces"))]
    #[case("42.rs", Err("from 1000"))]
    #[case("20240105.rs", Err("from 1000"))]
    #[case("2024-01-05.rs", Err("a date"))]
    #[case("1000-1999/main.rs", Err("a range"))]
    #[case("2023/day01.rs", Err("other words"))]
    #[case("src/main.rs", Err("neither"))]
    fn a_path_tells_the_problem_or_why_not(
        #[case] path: &str,
        #[case] expected: Result<&str, &str>,
    ) {
        match (
            problem_of(path.as_ref(), Folder::OfOneProblem, "boj"),
            expected,
        ) {
            (Ok(name), Ok(expected)) => assert_eq!(name.as_str(), expected),
            (Err(reason), Err(expected)) => assert!(reason.contains(expected), "{reason}"),
            (got, _) => panic!("{got:?}"),
        }
    }

    #[test]
    fn any_path_gives_a_legal_name_or_none() {
        let mut rng = fastrand::Rng::with_seed(12);
        let pieces = [
            "1000", "7", "abc", "cf", "İ", "가", "_", "-", ".", " ", "/", "a", "src",
        ];
        for _ in 0..5000 {
            let path: String = (0..rng.usize(..7))
                .map(|_| rng.choice(pieces).unwrap())
                .collect();
            if let Ok(name) =
                problem_of(format!("{path}.rs").as_ref(), Folder::OfOneProblem, "club")
            {
                assert_eq!(name.as_str().parse(), Ok(name.clone()), "{path}");
            }
        }
    }
}
