//! The names of problems and cases, in natural order: `boj-3095` before `boj-15685`.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

use crate::site::Site;

/// The name of a problem's folders, normally `<site>-<id>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Name(String);

impl Name {
    /// The name of a folder that exists, whatever its form.
    pub(super) fn of_folder(folder: String) -> Self {
        Self(folder)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    fn parts(&self) -> (&str, &str) {
        self.0.split_once('-').unwrap_or(("", &self.0))
    }

    pub(crate) fn site(&self) -> &'static Site {
        Site::with_prefix(self.parts().0)
    }

    pub(crate) fn id(&self) -> &str {
        self.parts().1
    }

    /// The problem's `main.rs`, from the root.
    pub(crate) fn source_path(&self) -> String {
        format!("crates/{self}/src/main.rs")
    }

    /// The problem's folder of cases, from the root.
    pub(crate) fn cases_path(&self) -> String {
        format!("testcases/{self}")
    }

    /// Where the problem's oracle is, unless `problem.toml` names another.
    pub(crate) fn oracle_path(&self) -> String {
        format!("crates/oracles/src/bin/{self}-oracle.rs")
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
pub(super) fn natural(a: &str, b: &str) -> Ordering {
    fn key(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = name
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| {
            let value = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            let first = if run[0].is_ascii_digit() {
                b'0'
            } else {
                run[0]
            };
            (first, value.len(), value)
        })
    }
    key(a).cmp(key(b)).then_with(|| a.cmp(b))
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
