//! A kill between two writes leaves the old state or the new.

use std::process::Stdio;

use rstest::rstest;
use serde_json::json;

use crate::support::{ECHO, Sandbox, ended, eventually, is_running, pid_of, signal};

#[test]
fn ctrl_c_while_cargo_writes_leaves_the_old_lock_file() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.lock", "# the old one");
    sandbox.script(
        "bin/cargo",
        &format!(
            ": > Cargo.lock; echo $$ > '{}/pid'; exec sleep 600",
            sandbox.root.display()
        ),
    );
    let new = sandbox
        .command(&["new", "atcoder-a"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let cargo = pid_of(&sandbox, "pid");
    signal("INT", new.id());
    ended(new);
    eventually("cargo ends", || !is_running(&cargo));
    assert_eq!(sandbox.read("Cargo.lock"), "# the old one");
    sandbox.judge(&["list"]).exits(0);
    assert!(!sandbox.has(".judge-stage") && sandbox.has("crates/atcoder-a/src/main.rs"));
}

/// A change that replaces a sample and adds a case and a crate, stopped after `renames` of its
/// steps.
#[rstest]
fn the_next_command_finishes_a_change_from_any_step(#[values(0, 1, 2, 3, 4, 5)] renames: usize) {
    let sandbox = Sandbox::new();
    sandbox.case("boj-1", "sample-1", "1\n", "old\n");
    let added = [
        "testcases/boj-1/sample-1.out",
        "testcases/boj-1/stress-1.in",
        "testcases/boj-1/stress-1.out",
        "crates/boj-1/src/main.rs",
    ];
    for (path, text) in
        added
            .into_iter()
            .zip(["1\n", "2\n", "2\n", &format!("fn main() {{\n{ECHO}\n}}\n")])
    {
        sandbox.write(&format!(".judge-stage/{path}"), text);
    }
    sandbox.write(
        ".judge-stage/plan.json",
        json!({"removed": [added[0]], "added": added}).to_string(),
    );
    let moves = [added[0], added[1], added[2], "crates/boj-1"]
        .map(|path| (format!(".judge-stage/{path}"), path.to_owned()));
    for (from, to) in [(added[0].to_owned(), ".judge-stage/0".to_owned())]
        .into_iter()
        .chain(moves)
        .take(renames)
    {
        std::fs::rename(sandbox.root.join(from), sandbox.root.join(to)).unwrap();
    }
    sandbox.judge(&["check"]).exits(0).prints("2 passed");
    assert!(!sandbox.has(".judge-stage"));
}

#[test]
fn a_change_without_a_plan_is_dropped_and_a_plan_stays_inside() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write(".judge-stage/testcases/boj-1/half.in", "");
    sandbox.judge(&["check"]).exits(0).prints("1 passed");
    sandbox.write("../mine", "");
    sandbox.write(
        ".judge-stage/plan.json",
        json!({"removed": ["../mine"], "added": []}).to_string(),
    );
    sandbox
        .judge(&["check"])
        .exits(2)
        .notes("not in the workspace");
    assert!(sandbox.has("../mine"));
}

#[test]
fn an_adoption_that_is_killed_is_finished_by_the_next() {
    let sandbox = Sandbox::new();
    (1000..1200).for_each(|id| {
        sandbox.write(
            &format!("../old/{id}.rs"),
            format!("fn main() {{}} // {id}"),
        )
    });
    for at_least in [1, 40, 80] {
        let mut adopt = sandbox
            .command(&["adopt", "../old"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually("it gets going", || sandbox.list("crates").len() >= at_least);
        adopt.kill().unwrap();
        adopt.wait().unwrap();
        sandbox.judge(&["list"]).exits(0);
        assert_eq!(sandbox.list("crates"), sandbox.list("testcases"));
    }
    sandbox
        .judge(&["adopt", "../old"])
        .exits(0)
        .prints(" 0 left out");
    assert_eq!(sandbox.list("crates").len(), 200);
}

#[test]
fn a_plan_is_dropped_once_the_owner_has_edited_what_it_would_replace() {
    let sandbox = Sandbox::with(ECHO, "# old");
    let files = [
        "testcases/boj-1/sample-1.out",
        "testcases/boj-1/problem.toml",
    ];
    for file in files {
        sandbox.write(&format!(".judge-stage/{file}"), "# planned");
    }
    let plan = json!({"removed": files, "added": files});
    sandbox.write(".judge-stage/plan.json", plan.to_string());
    // The first file was put aside before the kill.
    let owner = format!(
        "mv {} .judge-stage/0; sleep 0.1; echo '# mine' > {}",
        files[0], files[1]
    );
    sandbox.shell(&owner).exits(0);
    sandbox.gets("AC", "");
    assert_eq!(sandbox.read(files[1]), "# mine\n");
    assert!(!sandbox.has(".judge-stage"));
}
