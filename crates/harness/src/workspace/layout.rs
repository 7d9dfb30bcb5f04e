//! Where everything is, as paths from the root. No other file spells one.

use crate::model::{CaseFile, CaseName, Name};
use crate::text;

pub(crate) const MANIFEST: &str = "Cargo.toml";
pub(crate) const LOCK_FILE: &str = "Cargo.lock";
pub(crate) const CARGO_CONFIG: &str = ".cargo/config.toml";
pub(crate) const CONFIG: &str = "judge.toml";
pub(crate) const CRATES: &str = "crates";
/// What makes every crate a member of the cargo workspace.
pub(crate) const MEMBERS: &str = "crates/*";
pub(crate) const TESTCASES: &str = "testcases";
/// The folders that have a folder for each problem.
pub(crate) const PROBLEM_FOLDERS: [&str; 2] = [CRATES, TESTCASES];
/// The folders of `crates/` that are not problems.
pub(super) const NOT_PROBLEMS: [&str; 2] = ["harness", "oracles"];

pub(crate) const ORACLES: &str = "crates/oracles";
pub(crate) const ORACLES_MANIFEST: &str = "crates/oracles/Cargo.toml";
pub(crate) const ORACLES_LIBRARY: &str = "crates/oracles/src/lib.rs";

/// Where a change is put together. It is not under `target/`, which may be another file system.
pub(crate) const STAGE: &str = ".judge-stage";
/// Git has this while it changes the files.
pub(crate) const GIT_LOCK: &str = ".git/index.lock";
pub(crate) const TARGET: &str = "target";
pub(crate) const CACHE: &str = "target/judge";
/// Failing inputs that would not serve as cases.
pub(crate) const FAILURES: &str = "target/judge/failures";

/// In a problem's crate.
pub(crate) const MAIN: &str = "src/main.rs";
pub(crate) const LIB: &str = "src/lib.rs";
/// In a problem's folder of cases.
pub(crate) const SETTINGS: &str = "problem.toml";
/// Beside it: the legal inputs.
pub(crate) const SPEC: &str = "input.spec";
/// Beside it: a started brute force.
pub(crate) const BRUTE: &str = "brute.rs";
/// Beside it: what was copied from an archive.
pub(crate) const NOTICE: &str = "NOTICE";

pub(crate) const GITIGNORE: &str = ".gitignore";
pub(crate) const CHECK_SCRIPT: &str = "scripts/check.sh";
pub(crate) const WORKFLOW: &str = ".github/workflows/check.yml";

pub(crate) const TEMPLATES: &str = "templates";

/// The owner's starts for a new `main.rs`, the site's own first.
pub(crate) fn templates(site: &str) -> [String; 2] {
    [site, "default"].map(|stem| format!("{TEMPLATES}/{stem}.rs"))
}

/// A file of the problem's crate.
pub(crate) fn crate_file(name: &Name, file: &str) -> String {
    format!("{CRATES}/{name}/{file}")
}

/// The header that checkers and generators in C++ include.
pub(crate) const TESTLIB: &str = "testlib.h";

/// A file that all problems share.
pub(crate) fn shared_file(file: &str) -> String {
    format!("{TESTCASES}/{file}")
}

pub(crate) fn problem_file(name: &Name, file: &str) -> String {
    format!("{TESTCASES}/{name}/{file}")
}

/// A file under [`FAILURES`]. All that are about one input share their stem.
pub(crate) fn failure_file(name: &Name, input: &[u8], extension: &str) -> String {
    format!("{FAILURES}/{name}-{}.{extension}", text::fingerprint(input))
}

pub(crate) fn source(name: &Name) -> String {
    format!("{CRATES}/{name}/{MAIN}")
}

pub(crate) fn manifest(name: &Name) -> String {
    format!("{CRATES}/{name}/{MANIFEST}")
}

pub(crate) fn cases(name: &Name) -> String {
    format!("{TESTCASES}/{name}")
}

pub(crate) fn case_file(name: &Name, case: &CaseName, file: CaseFile) -> String {
    format!("{TESTCASES}/{name}/{case}.{file}")
}

pub(crate) fn settings(name: &Name) -> String {
    format!("{TESTCASES}/{name}/{SETTINGS}")
}

pub(crate) fn spec(name: &Name) -> String {
    problem_file(name, SPEC)
}

/// The problem's binary in `crates/oracles`.
pub(crate) fn oracle_binary(name: &Name) -> String {
    format!("{name}-oracle")
}

pub(crate) fn oracle_source(name: &Name) -> String {
    format!("{ORACLES}/src/bin/{}.rs", oracle_binary(name))
}
