//! A fork that has removed this repository's problems stays green.

use crate::support::{ECHO, Sandbox, repository};

#[test]
fn without_our_problems_ci_passes_and_says_that_it_had_nothing_to_stress() {
    let sandbox = Sandbox::new();
    for path in [
        ".ci",
        "Cargo.lock",
        "Cargo.toml",
        "README.md",
        "crates/harness",
        "crates/oracles/Cargo.toml",
        "docs",
        "scripts",
    ] {
        sandbox.copy(&repository().join(path), path);
    }
    sandbox.copy(
        &repository().join("crates/oracles/src/lib.rs"),
        "crates/oracles/src/lib.rs",
    );
    for name in ["boj-1780", "boj-3095", "boj-15685", "topcoder-cantordust"] {
        for path in [
            format!("crates/{name}"),
            format!("testcases/{name}"),
            format!("crates/oracles/src/bin/{name}-oracle.rs"),
        ] {
            sandbox.copy(&repository().join(&path), &path);
        }
    }
    // The harness is this test's own, and is not built again.
    let judge = r#"exec "$JUDGE" "$@""#;
    sandbox.script("target/release/judge", judge);
    sandbox.script(
        "bin/cargo",
        &format!(
            r#"case $1 in build) ;; judge) shift; {judge} ;; *) exec '{}' "$@" ;; esac"#,
            env!("CARGO")
        ),
    );
    let run = |line| sandbox.shell(line);

    run("scripts/remove-problems.sh").exits(0);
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
