//! Tests that need this repository around the harness, but none of its problems. The harness's
//! package leaves them out.

mod release;
#[allow(dead_code, reason = "another test binary uses the rest")]
#[path = "../cli/support.rs"]
mod support;

use std::fs::File;
use std::time::{Duration, SystemTime};

use rstest::rstest;
use serde_json::json;
use support::{Sandbox, repository};

/// `scripts/check.sh`, with stand-ins for cargo and for what it builds.
fn with_check_sh(cargo: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in [
        "scripts/check.sh",
        "Cargo.lock",
        "crates/harness/Cargo.toml",
        "crates/harness/build.rs",
        "crates/harness/sites",
        "crates/harness/src/lib.rs",
        "crates/harness/templates",
    ] {
        sandbox.copy(&repository().join(file), file);
    }
    let binary = r#"any "place"/judge"#;
    let message = json!({"executable": sandbox.root.join(binary), "fresh": false});
    sandbox.write(
        "messages",
        format!("{}\n{message}\n", json!({"executable": null})),
    );
    sandbox.script(
        "bin/cargo",
        &format!("echo built >&2; {cargo}\ncat messages"),
    );
    sandbox.script(binary, "echo ran");
    sandbox
        .shell("scripts/check.sh")
        .exits(0)
        .notes("built")
        .prints("ran");
    sandbox
}

#[test]
fn check_sh_builds_a_file_that_was_saved_during_the_last_build() {
    with_check_sh("sleep 0.05; touch crates/harness/src/lib.rs; sleep 0.05; touch any*/judge")
        .shell("scripts/check.sh")
        .exits(0)
        .notes("built");
}

#[rstest]
fn check_sh_builds_judge_again_only_after_a_change(
    #[values("Cargo.toml", "Cargo.lock", "crates/harness/sites/sites.toml")] file: &str,
) {
    let sandbox = with_check_sh("");
    let check = || sandbox.shell("scripts/check.sh");
    check().exits(0).never_says("built");
    File::open(sandbox.root.join(file))
        .unwrap()
        .set_modified(SystemTime::now() + Duration::from_secs(5))
        .unwrap();
    check().exits(0).notes("built");
}

#[test]
fn a_new_problem_and_oracle_suit_this_workspace() {
    let sandbox = Sandbox::new();
    for file in [
        "Cargo.toml",
        "Cargo.lock",
        "crates/oracles/Cargo.toml",
        "crates/oracles/src/lib.rs",
        "crates/oracles/src/lines.rs",
    ] {
        sandbox.copy(&repository().join(file), file);
    }
    sandbox
        .judge(&["new", "atcoder-abc1-a", "--oracle"])
        .exits(0);
    sandbox.cargo("fmt --check");
    let target = shell_escape::escape(env!("CARGO_TARGET_TMPDIR").into());
    sandbox.cargo(&format!(
        "clippy --locked --all-targets --target-dir {target} -- -D warnings"
    ));
    assert!(
        sandbox
            .read("crates/atcoder-abc1-a/Cargo.toml")
            .contains("proconio.workspace = true")
    );
}
