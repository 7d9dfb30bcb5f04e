//! A fork that has removed this repository's problems stays green.

use rstest::rstest;

use crate::support::{ECHO, Sandbox, repository};

const REMOVE: &str = "scripts/remove-problems.sh";

/// A copy of the repository, without the cases that its owner has added to our problems.
fn fork() -> Sandbox {
    let sandbox = Sandbox::new();
    let shipped = std::fs::read_to_string(repository().join("scripts/shipped.txt")).unwrap();
    let listed = shipped.lines().filter_map(|line| line.split(' ').nth(2));
    let others = [
        ".ci",
        "Cargo.lock",
        "Cargo.toml",
        "crates/harness",
        "crates/oracles/Cargo.toml",
        "crates/oracles/src/lib.rs",
        "docs",
        "scripts",
    ];
    for path in listed.chain(others) {
        sandbox.copy(&repository().join(path), path);
    }
    // The harness is this test's own, and is not built again.
    let judge = r#"exec "$JUDGE" "$@""#;
    sandbox.script("built", judge);
    sandbox.script(
        "bin/cargo",
        &format!(
            r#"case $1 in build) echo "{{\"executable\":\"$PWD/built\"}}" ;; judge) shift; {judge} ;; *) exec '{}' "$@" ;; esac"#,
            env!("CARGO")
        ),
    );
    sandbox
}

#[test]
fn without_our_problems_ci_passes_and_says_that_it_had_nothing_to_stress() {
    let sandbox = fork();
    let run = |line| sandbox.shell(line);

    let report = run(REMOVE).exits(0).stdout.clone();
    assert!(
        !report.contains("Kept"),
        "{report}In a fork, run {REMOVE}, which removes this test. To ship the change, add --record."
    );
    assert_eq!(sandbox.list("crates"), ["harness", "oracles"]);
    run("grep -rE 'crates/boj-(1780|3095|15685)|solutions[.]md' README.md docs crates/harness/tests/repository Cargo.lock").exits(1);
    assert!(!sandbox.has("crates/harness/tests/workspace") && sandbox.has("testcases/.gitkeep"));

    sandbox.judge(&["new", "club-1"]).exits(0);
    run("cargo update --workspace --locked --offline").exits(0);
    run(".ci/run samples")
        .exits(0)
        .notes("NOT CHECKED: no problem is started");
    sandbox.problem("club-1", ECHO);
    run(".ci/run samples").exits(0).prints("1 passed");
    run(".ci/run stress").exits(0).prints("nothing to stress");
    sandbox.problem("club-1", "");
    run(".ci/run samples").exits(1);
}

#[test]
fn a_second_run_keeps_the_owners_own_problem_of_that_name() {
    let sandbox = fork();
    sandbox.shell(REMOVE).exits(0);
    sandbox.judge(&["new", "boj-1780"]).exits(0);
    sandbox.shell(REMOVE).exits(0).prints("Kept boj-1780");
    assert!(sandbox.has("crates/boj-1780/src/main.rs") && sandbox.has("testcases/boj-1780"));
}

#[test]
fn whatever_was_changed_stays_whole_and_is_listed() {
    let sandbox = fork();
    sandbox.write("testcases/boj-3095/my case.in", "");
    sandbox.write("docs/solutions.md", "mine");
    let readme = sandbox.read("README.md").replace("## Problems", "## Mine");
    sandbox.write("README.md", &readme);
    sandbox
        .shell(REMOVE)
        .exits(0)
        .prints("  testcases/boj-3095/my case.in\n")
        .prints("Kept solutions.md")
        .prints("README.md");
    assert_eq!(sandbox.list("crates"), ["boj-3095", "harness", "oracles"]);
    assert_eq!(sandbox.read("README.md"), readme);
}

#[rstest]
#[case::not_utf8(r"touch $'\xb0\xa1.in'")]
#[case::a_link_with_a_space("ln -s sample-1.in 'a b'")]
#[case::a_pipe("mkfifo pipe")]
fn any_file_of_the_owners_keeps_its_problem(#[case] make: &str) {
    let sandbox = fork();
    let line = format!("(cd testcases/boj-3095 && {make}) && LC_ALL=C.UTF-8 {REMOVE}");
    sandbox.shell(&line).exits(0).prints("Kept boj-3095");
    assert!(sandbox.has("testcases/boj-3095/sample-1.in"));
}

#[test]
fn cdpath_leads_to_no_other_clone() {
    let sandbox = fork();
    let other = fork();
    sandbox
        .shell(&format!("CDPATH='{}' {REMOVE}", other.root.display()))
        .exits(0);
    assert!(other.has("crates/boj-1780") && !sandbox.has("crates/boj-1780"));
}

#[rstest]
fn a_lost_marker_is_refused_before_any_change(
    #[values("<!-- our problems -->", "<!-- end of our problems -->")] marker: &str,
) {
    let sandbox = fork();
    let readme = sandbox.read("README.md").replace(marker, "");
    sandbox.write("README.md", &readme);
    sandbox.shell(REMOVE).exits(2).notes("README.md needs");
    assert!(sandbox.has("crates/boj-1780") && sandbox.read("README.md") == readme);
}
