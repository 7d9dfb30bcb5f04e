//! `judge new`, and what every scaffold must be: formatted, lint-free, and known to the lock file.

use rstest::rstest;

use crate::import::{BAEKJOON, TOPCODER_HTML, TOPCODER_TEXT, import};
use crate::support::{CARGO_WORKSPACE, ECHO, Sandbox, expect};

#[test]
fn scaffolds_leave_a_workspace_clean_for_cargo() {
    let sandbox = Sandbox::with("", "");
    sandbox.write("Cargo.toml", CARGO_WORKSPACE);
    sandbox.write("crates/boj-1/src/main.rs", "fn main() {}\n");
    sandbox
        .judge(&["new", "boj-1"])
        .exits(0)
        .prints("crates/boj-1/Cargo.toml");
    sandbox.cargo("generate-lockfile --offline");
    for source in [BAEKJOON, TOPCODER_HTML, TOPCODER_TEXT] {
        import(&sandbox, source, &[]).exits(0);
    }
    sandbox
        .judge(&["new", "codeforces-1-a", "--oracle"])
        .exits(0);
    sandbox.cargo("fmt --check");
    sandbox.cargo("clippy --locked --all-targets -- -D warnings");
}

#[rstest]
#[case("boj-1000", "BufWriter", "1.73")]
#[case("atcoder-abc1-a", "proconio", "2024")]
fn a_scaffold_suits_its_site_and_is_not_started(
    #[case] name: &str,
    #[case] in_source: &str,
    #[case] in_manifest: &str,
) {
    let sandbox = Sandbox::new();
    sandbox.judge(&["new", name]).exits(0);
    let source = sandbox.read(&format!("crates/{name}/src/main.rs"));
    assert!(source.contains(in_source) && source.matches("todo!").count() == 1);
    let manifest = sandbox.read(&format!("crates/{name}/Cargo.toml"));
    assert!(manifest.contains(in_manifest) && !manifest.contains("workspace"));
    sandbox.gets("SKIP", "not started");
}

#[test]
fn an_oracle_is_added_to_a_problem_and_works_once_filled_in() {
    let sandbox = Sandbox::with(ECHO, "");
    let solution = sandbox.read("crates/boj-1/src/main.rs");
    sandbox.judge(&["new", "1", "--oracle"]).exits(0);
    assert_eq!(sandbox.read("crates/boj-1/src/main.rs"), solution);
    let oracle = "crates/oracles/src/bin/boj-1-oracle.rs";
    sandbox.fill_in(oracle, &["n.to_string()", "input.into()"]);

    // Neither a broken manifest nor another problem's broken oracle is in the way.
    sandbox.problem("boj-2", ECHO);
    sandbox.write("crates/boj-2/Cargo.toml", "[[[");
    sandbox.write("crates/oracles/src/bin/boj-2-oracle.rs", "oops");
    let problems = &sandbox
        .judge(&["stress", "--inputs", "20", "--json"])
        .exits(2)
        .json()["problems"];
    expect(&problems[0], "AC", "");
    expect(
        &problems[1],
        "ERROR",
        "crates/oracles/src/bin/boj-2-oracle.rs:1:",
    );
    sandbox
        .judge(&["new", "boj-1", "--oracle"])
        .exits(0)
        .prints("nothing was changed");
}

#[rstest]
fn a_bad_name_writes_nothing(
    #[values("42", "BOJ-1", "../boj-1", "boj-", "boj-a_b", "harness", "9x-1")] name: &str,
) {
    let sandbox = Sandbox::new();
    sandbox.judge(&["new", name]).exits(2).notes("<site>-<id>");
    assert!(sandbox.list("crates").is_empty());
}

/// A workspace with a lock file, where club-5 has a dependency and boj-5 has none.
fn locked() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", CARGO_WORKSPACE);
    sandbox.write("templates/club.rs", "use heck::ToSnakeCase; fn main() {}");
    sandbox.write("judge.toml", "sites.club.crates.heck = '0.5'");
    sandbox.judge(&["new", "boj-5"]).exits(0);
    sandbox.cargo("generate-lockfile --offline");
    sandbox
        .judge(&["new", "club-5"])
        .exits(0)
        .never_says("warning");
    sandbox
}

#[rstest]
#[case::removed("rm -r crates/club-5", "boj-1")]
#[case::made_again("rm -r crates/club-5 templates", "club-5")]
#[case::edited_since(
    "sed -i.old /heck/d crates/club-5/Cargo.toml; echo '[features]' >> crates/boj-5/Cargo.toml",
    "boj-1"
)]
#[case::hidden(
    "cp -r crates/boj-5 crates/.x; sed -i.old s/boj-5/x/ crates/.x/Cargo.toml",
    "boj-1"
)]
fn a_lock_file_that_was_out_of_date_is_mended(#[case] change: &str, #[case] name: &str) {
    let sandbox = locked();
    sandbox.shell(change).exits(0);
    sandbox.judge(&["new", name]).exits(0).never_says("warning");
    sandbox.cargo("update --workspace --locked --offline");
}

#[test]
fn a_lock_file_with_a_merge_conflict_stays_as_it_is() {
    let sandbox = locked();
    let conflicted = sandbox
        .read("Cargo.lock")
        .replace("checksum", "<<<<<<< HEAD\nchecksum");
    sandbox.write("Cargo.lock", &conflicted);
    sandbox
        .judge(&["new", "boj-1"])
        .exits(0)
        .notes("Cargo.lock is out of date");
    assert_eq!(sandbox.read("Cargo.lock"), conflicted);
}

#[test]
fn a_crate_like_an_old_one_is_locked_without_cargo_and_as_cargo_would() {
    let sandbox = locked();
    sandbox.script("bin/cargo", "exit 1");
    sandbox
        .judge(&["new", "boj-10", "club-1", "club-7", "yosupo-1"])
        .exits(0)
        .never_says("warning");
    let ours = sandbox.read("Cargo.lock");
    sandbox.write("judge.toml", "sites.club.crates.heck = '0.4'");
    sandbox
        .judge(&["new", "club-9"])
        .exits(0)
        .notes("Cargo.lock is out of date");

    sandbox.shell("rm -r bin crates/club-9 Cargo.lock").exits(0);
    sandbox.cargo("generate-lockfile --offline");
    assert_eq!(ours, sandbox.read("Cargo.lock"));
}

#[test]
fn only_the_first_problem_of_an_unknown_site_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox
        .judge(&["new", "abc096-a"])
        .exits(0)
        .notes("`abc096` is taken for a new site");
    sandbox
        .judge(&["new", "abc096-b", "boj-1"])
        .exits(0)
        .never_says("warning");
}

#[test]
fn the_lock_file_is_updated_beside_a_path_dependency_outside_the_workspace() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", CARGO_WORKSPACE);
    sandbox.write("../library/Cargo.toml", "[package]\nname = 'library'");
    sandbox.write("../library/src/lib.rs", "");
    sandbox.solution("boj-1", "");
    let manifest = "[package]\nname = 'boj-1'\n[dependencies]\nlibrary.path = '../../../library'";
    sandbox.write("crates/boj-1/Cargo.toml", manifest);
    sandbox.cargo("generate-lockfile --offline");
    sandbox
        .judge(&["new", "boj-2"])
        .exits(0)
        .never_says("out of date");
    assert!(sandbox.read("Cargo.lock").contains("boj-2"));
}
