//! Finding problems and cases, and what is an `ERROR` instead of a pass.

use std::fs::{self, File};
use std::process::Stdio;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{ECHO, Sandbox, ended, expect, judge_in, said};

fn column(list: &Value, field: &str) -> String {
    let values = list
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].as_str().unwrap());
    values.collect::<Vec<_>>().join(" ")
}

#[rstest]
#[case("lone.in", "testcases/boj-1/lone.in has no lone.out")]
#[case("lone.out", "testcases/boj-1/lone.out has no lone.in")]
#[case("lone.ans", "testcases/boj-1/lone.ans has no lone.in")]
#[case("sample-1.ans", "keep one answer")]
#[case("more.in.txt", "rename it to more.in")]
#[case("more.IN", "rename it to more.in")]
#[case("problem.toml.txt", "rename it to problem.toml")]
fn a_file_that_would_not_run_is_an_error(#[case] file: &str, #[case] reason: &str) {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write(&format!("testcases/boj-1/{file}"), "1\n");
    sandbox.gets("ERROR", reason);
}

#[test]
fn ans_is_an_answer_and_litter_is_ignored() {
    let sandbox = Sandbox::with(ECHO, "");
    for file in [
        "a.in",
        "a.ans",
        "._a.in",
        "a.in~",
        "notes.txt",
        "../.hidden/x",
        "../README.md",
    ] {
        sandbox.write(&format!("testcases/boj-1/{file}"), "1\n");
    }
    sandbox
        .judge(&["check"])
        .exits(0)
        .prints("\n2 passed, 0 failed\n");
}

#[rstest]
#[case("problem.toml", 2, "larger than the limit of 1 MiB")]
#[case("sample-1.in", 257, "larger than the limit of 256 MiB")]
fn a_huge_file_is_refused(#[case] file: &str, #[case] mib: u64, #[case] reason: &str) {
    let sandbox = Sandbox::with(ECHO, "");
    File::create(sandbox.root.join("testcases/boj-1").join(file))
        .unwrap()
        .set_len(mib << 20)
        .unwrap();
    sandbox.gets("ERROR", reason);
}

#[test]
fn a_pipe_is_not_waited_on() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write("testcases/boj-1/pipe.out", "");
    sandbox.shell("mkfifo testcases/boj-1/pipe.in").exits(0);
    sandbox.gets("ERROR", "pipe.in: it is not a regular file");
}

#[test]
fn nothing_to_run_is_never_a_pass() {
    let sandbox = Sandbox::new();
    let object = sandbox.judge(&["check", "--json"]).exits(2).json();
    assert_eq!(
        (&object["problems"], &object["passed"]),
        (&json!([]), &json!(0))
    );
    assert!(object["message"].as_str().unwrap().contains("no problem"));

    sandbox.solution("boj-1", ECHO);
    sandbox.gets("ERROR", "has no cases");
    sandbox.problem("boj-1", ECHO);
    sandbox
        .judge(&["check", "--case", "sample-9"])
        .exits(2)
        .notes("no case is called `sample-9`");
    sandbox.write("testcases/boj-1/problem.toml", "skip = 'later'");
    sandbox
        .judge(&["check"])
        .exits(2)
        .notes("nothing ran")
        .prints("0 passed, 0 failed, 1 skipped");
}

#[test]
fn one_broken_problem_stops_no_other() {
    let sandbox = Sandbox::with("not rust", "");
    for name in ["boj-2", "boj-3", "boj-10"] {
        sandbox.problem(name, ECHO);
    }
    sandbox.write("crates/boj-2/Cargo.toml", "[[[");
    sandbox.write("testcases/boj-3/problem.toml", "[[[");
    sandbox.case("boj-4", "orphan", "", "");
    sandbox.solution("boj-5", r#"todo!("not started")"#);
    let object = sandbox.judge(&["check", "--json"]).exits(2).json();
    assert_eq!(
        column(&object["problems"], "verdict"),
        "CE AC ERROR ERROR SKIP AC"
    );
    expect(
        &object["problems"][2],
        "ERROR",
        "testcases/boj-3/problem.toml: line 1",
    );
    expect(
        &object["problems"][3],
        "ERROR",
        "crates/boj-4/src/main.rs is missing",
    );
    assert_eq!(
        [&object["passed"], &object["failed"], &object["skipped"]],
        [2, 3, 1]
    );
}

#[test]
fn a_scaffold_is_skipped_unless_it_is_named() {
    let sandbox = Sandbox::with("todo!(\n    \"not started\"\n)", "");
    sandbox.problem("boj-2", &format!("{ECHO} // was todo!(\"not started\")"));
    sandbox
        .judge(&["check"])
        .exits(0)
        .prints("not started")
        .prints("1 passed, 0 failed, 1 skipped");
    expect(
        &sandbox.first(&["check", "boj-1"]),
        "RE",
        "not yet implemented",
    );
}

#[test]
fn a_problem_is_found_by_name_id_or_path() {
    let sandbox = Sandbox::new();
    for name in ["boj-1780", "boj-7", "cses-7"] {
        sandbox.problem(name, ECHO);
    }
    let inside = sandbox.root.join("crates/boj-1780");
    for word in ["boj-1780", "1780", ".", "src/main.rs", "crates/boj-1780/"] {
        let object = said(&mut judge_in(&inside, &["check", word, "--json"]), b"")
            .exits(0)
            .json();
        assert_eq!(column(&object["problems"], "name"), "boj-1780");
    }
    sandbox
        .judge(&["check", "7"])
        .exits(2)
        .notes("both boj-7 and cses-7");
    sandbox
        .judge(&["check", "boj-1870", "cses-7"])
        .exits(2)
        .notes("did you mean boj-1780?")
        .prints("1 passed");
}

#[test]
fn the_root_is_named_or_found() {
    let sandbox = Sandbox::with(ECHO, "");
    let outside = sandbox.root.parent().unwrap();
    said(&mut judge_in(outside, &["check"]), b"")
        .exits(2)
        .notes("--root");
    said(
        &mut judge_in(outside, &["check", "--root", "작업 공간"]),
        b"",
    )
    .exits(0);
}

#[test]
fn order_is_natural_and_a_case_is_picked_where_it_exists() {
    let sandbox = Sandbox::new();
    for name in ["boj-15685", "boj-3095"] {
        sandbox.problem(name, ECHO);
    }
    for case in ["sample-10", "sample-2"] {
        sandbox.case("boj-3095", case, "", "");
    }
    let problems = &sandbox
        .judge(&["check", "-j", "8", "--json"])
        .exits(0)
        .json()["problems"];
    assert_eq!(column(problems, "name"), "boj-3095 boj-15685");
    assert_eq!(
        column(&problems[0]["cases"], "name"),
        "sample-1 sample-2 sample-10"
    );
    sandbox
        .judge(&["check", "--case", "sample-2"])
        .exits(0)
        .prints("\n1 passed, 0 failed\n");
}

#[test]
fn shards_split_the_problems() {
    let sandbox = Sandbox::new();
    (1..=5).for_each(|id| sandbox.problem(&format!("boj-{id}"), ECHO));
    for (shard, names) in [
        ("1/2", "boj-1 boj-3 boj-5"),
        ("2/2", "boj-2 boj-4"),
        ("6/6", ""),
    ] {
        let object = sandbox
            .judge(&["check", "--shard", shard, "--json"])
            .exits(0)
            .json();
        assert_eq!(column(&object["problems"], "name"), names);
    }
    for shard in ["0/2", "3/2", "1"] {
        let object = sandbox
            .judge(&["check", "--shard", shard, "--json"])
            .exits(2)
            .json();
        assert!(object["message"].as_str().unwrap().contains("K/N"));
    }
}

#[test]
fn two_runs_at_once_are_both_right() {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    sandbox.problem("boj-2", "");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                sandbox
                    .judge(&["check"])
                    .exits(1)
                    .prints("1 passed, 1 failed");
            });
        }
    });
}

#[test]
fn a_closed_stdout_is_no_panic() {
    let sandbox = Sandbox::with(ECHO, "");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let said = ended(
        sandbox
            .command(&["check"])
            .stdout(writer)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    assert_eq!(said.exits(0).stderr, "");
}

#[test]
fn settings_in_another_encoding_are_named() {
    let sandbox = Sandbox::with(ECHO, "");
    fs::write(
        sandbox.root.join("testcases/boj-1/problem.toml"),
        b"title = '\xb0\xa1'",
    )
    .unwrap();
    sandbox.gets("ERROR", "problem.toml: it is not UTF-8");
}

#[test]
fn a_case_without_an_answer_shows_its_output_and_the_others_run() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write("testcases/boj-1/edge.in", "echoed\n");
    sandbox
        .judge(&["check"])
        .exits(2)
        .prints("edge.in has no edge.out")
        .prints("output    echoed")
        .prints("1 passed, 1 failed");
}

#[test]
fn a_problem_that_needs_no_cases_runs_those_that_come_later() {
    let sandbox = Sandbox::new();
    sandbox.solution("boj-1", "");
    sandbox.write("testcases/boj-1/problem.toml", "needs_cases = false");
    sandbox
        .judge(&["check"])
        .exits(0)
        .prints("it compiles, and has no cases");
    sandbox.case("boj-1", "later", "", "1\n");
    sandbox.gets("WA", "later");
}

#[test]
fn a_skipped_problem_is_compiled_if_it_is_named() {
    let sandbox = Sandbox::with("oops", "skip = 'interactive'");
    sandbox.gets("SKIP", "interactive");
    expect(&sandbox.first(&["check", "1"]), "CE", "oops");
}
