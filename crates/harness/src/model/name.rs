//! The names of problems, in natural order: `boj-3095` before `boj-15685`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::Serialize;

/// The name of a problem's folders, normally `<site>-<id>`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Name(String);

impl Name {
    /// The name of a folder that exists, whatever its form.
    pub(crate) fn of_folder(folder: String) -> Self {
        Self(folder)
    }

    /// A legal name from any text: the first site and the first id that have a letter or a digit.
    pub(crate) fn from_words(sites: &[&str], ids: &[&str]) -> Self {
        let slug = |texts: &[&str], joint: &str, most: usize| {
            let mut slugs = texts.iter().map(|text| {
                let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
                let slug = Vec::from_iter(words.filter(|word| !word.is_empty())).join(joint);
                let slug = format!("{slug:.most$}");
                slug.trim_end_matches('-').to_ascii_lowercase()
            });
            let found = slugs.find(|slug| !slug.is_empty());
            found.unwrap_or("unknown".into())
        };
        let site = slug(sites, "", 24);
        let id = slug(ids, "-", 56);
        // Cargo refuses a package whose name starts with a digit.
        match site.starts_with(char::is_numeric) {
            true => Self(format!("oj{site}-{id}")),
            false => Self(format!("{site}-{id}")),
        }
    }

    /// Whether a name could start with this, before its first hyphen.
    pub(crate) fn is_site(site: &str) -> bool {
        !site.contains('-') && format!("{site}-1").parse::<Self>().is_ok()
    }

    pub(crate) fn with_suffix(&self, suffix: &str) -> Self {
        Self(format!("{self}-{suffix}"))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    fn parts(&self) -> (&str, &str) {
        self.0.split_once('-').unwrap_or(("", &self.0))
    }

    pub(crate) fn site(&self) -> &str {
        self.parts().0
    }

    pub(crate) fn id(&self) -> &str {
        self.parts().1
    }
}

/// The form that a new problem's name must have.
impl FromStr for Name {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_legal = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '-');
        let has_parts = text
            .split_once('-')
            .is_some_and(|(site, id)| site.starts_with(char::is_alphabetic) && !id.is_empty());
        if !has_parts || text.len() > 100 || !text.chars().all(is_legal) {
            return Err(
                "a name is <site>-<id>, such as boj-1000: up to 100 lower-case letters, digits and hyphens",
            );
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        natural(&self.0, &other.0)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Compares runs of digits by their value, and everything else by its bytes.
pub(crate) fn natural(a: &str, b: &str) -> Ordering {
    fn key(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| {
            let value = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            match run[0] {
                b'0'..=b'9' => (b'0', value.len(), value),
                first => (first, value.len(), value),
            }
        })
    }
    // Most names start alike. Only the last run of what they share can tell them apart.
    let [a, b] = [a, b].map(str::as_bytes);
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let digits = a[..shared].iter().rev().take_while(|b| b.is_ascii_digit());
    let from = shared - digits.count();
    key(&a[from..]).cmp(key(&b[from..])).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let sorted = [
            "a",
            "a-02",
            "a-2",
            "a-2b",
            "a-10",
            "a-99999999999999999999999",
            "a-b",
            "가",
        ];
        for (i, a) in sorted.iter().enumerate() {
            for (j, b) in sorted.iter().enumerate() {
                assert_eq!(natural(a, b), i.cmp(&j), "{a} {b}");
            }
        }
    }
}
