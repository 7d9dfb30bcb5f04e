//! The ways in which a site turns a request down.

use std::fmt;

use anyhow::anyhow;

use crate::import::OTHER_WAYS;
use crate::import::html::Page;

pub(crate) const NOT_OPEN: &str = "the contest may not have started, you may not have joined it";

/// An error after which no further page should be asked for.
#[derive(Debug)]
pub(crate) struct Stop(pub(crate) String);

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Stop {}

impl Stop {
    pub(crate) fn refused(how: &str) -> Self {
        Self(format!("{how}; {OTHER_WAYS}"))
    }
}

/// An answer that might be another after a login.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Withheld {
    NoSuchPage,
    AsksForLogin,
}

impl fmt::Display for Withheld {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NoSuchPage => "the site answered HTTP 404, no such page",
            Self::AsksForLogin => "the site asks for a login",
        })
    }
}

impl Withheld {
    /// The error, with the ways out. `causes` are those that a contest's page may have.
    pub(crate) fn error(self, causes: Option<&str>) -> anyhow::Error {
        let causes = causes.map_or(String::new(), |causes| format!("{causes}; else "));
        match self {
            Self::NoSuchPage => anyhow!("{causes}check the address"),
            Self::AsksForLogin => Stop(causes + OTHER_WAYS).into(),
        }
        .context(self)
    }
}

/// Whether a page that is no problem is a check for humans. An ordinary page may load the scripts
/// of one, or speak of one, but it has much more to say.
pub(crate) fn is_challenge(page: &[u8]) -> bool {
    const MARKS: [&str; 7] = [
        "just a moment",
        "cf-chl",
        "cf_chl",
        "challenge-platform",
        "awswaf",
        "human verification",
        "are human",
    ];
    const MAX_WORDS: usize = 100;
    let page = String::from_utf8_lossy(page).to_ascii_lowercase();
    MARKS.iter().any(|mark| page.contains(mark))
        && Page::parse(&page).is_ok_and(|page| page.text.split_whitespace().count() <= MAX_WORDS)
}
