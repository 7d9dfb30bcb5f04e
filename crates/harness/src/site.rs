//! What each site compiles. `docs/sites.md` marks the facts that are unconfirmed.

pub(crate) struct Site {
    /// What a problem's name starts with.
    pub(crate) prefix: &'static str,
    /// The site's name in a sentence.
    pub(crate) title: &'static str,
    /// The site's version of rustc, as `major.minor`.
    pub(crate) rust: Option<&'static str>,
    pub(crate) edition: &'static str,
    /// What rustc gets besides the edition and `-O`.
    pub(crate) flags: &'static [&'static str],
    pub(crate) crates: &'static [Crate],
    pub(crate) max_source_kib: Option<usize>,
    /// `None` where the stack may grow to the memory limit.
    pub(crate) stack_mib: Option<u64>,
}

pub(crate) struct Crate {
    pub(crate) name: &'static str,
    /// The value of its line under `[dependencies]`.
    pub(crate) requirement: &'static str,
}

const DEFAULT: Site = Site {
    prefix: "",
    title: "this site",
    rust: None,
    edition: "2021",
    flags: &[],
    crates: &[],
    max_source_kib: None,
    stack_mib: None,
};

const SITES: &[Site] = &[
    Site {
        prefix: "boj",
        title: "Baekjoon",
        rust: Some("1.73"),
        max_source_kib: Some(512),
        ..DEFAULT
    },
    Site {
        prefix: "atcoder",
        title: "AtCoder",
        rust: Some("1.89"),
        edition: "2024",
        crates: &[
            Crate {
                name: "proconio",
                requirement: r#"{ version = "=0.5.0", features = ["derive"] }"#,
            },
            Crate {
                name: "itertools",
                requirement: r#""=0.14.0""#,
            },
        ],
        max_source_kib: Some(512),
        ..DEFAULT
    },
    Site {
        prefix: "codeforces",
        title: "Codeforces",
        rust: Some("1.89"),
        flags: &["--cfg", "ONLINE_JUDGE"],
        max_source_kib: Some(64),
        stack_mib: Some(256),
        ..DEFAULT
    },
];

impl Site {
    /// The row for any other prefix, and for checkers, interactors and one-file oracles.
    pub(crate) const OTHER: &Self = &DEFAULT;

    pub(crate) fn with_prefix(prefix: &str) -> &'static Self {
        let row = SITES.iter().find(|site| site.prefix == prefix);
        row.unwrap_or(Self::OTHER)
    }
}
