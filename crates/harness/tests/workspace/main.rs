//! Tests that need this workspace's own problems. The harness's package leaves them out.

mod fork;
mod input_forms;
#[allow(dead_code, reason = "the other test binary uses the rest")]
#[path = "../cli/support.rs"]
mod support;
mod wrong_solutions;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use rstest::rstest;
use serde_json::Value;
use support::{Said, Sandbox, expect, judge_in, repository, said};

fn judge(args: &[&str]) -> Said {
    said(&mut judge_in(&repository(), args), b"")
}

fn source_of(problem: &str) -> String {
    fs::read_to_string(repository().join(format!("crates/{problem}/src/main.rs"))).unwrap()
}

/// The files that tests share, each made by the first that asks.
fn made_once(path: PathBuf, make: impl FnOnce(&Path)) -> PathBuf {
    static MADE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if !made.contains(&path) {
        make(&path);
        made.push(path.clone());
    }
    path
}

/// The problem's oracle, built with overflow checks as `judge` builds it.
fn oracle_of(problem: &str) -> PathBuf {
    let mut build = Command::new(env!("CARGO"));
    build
        .current_dir(repository())
        .args([
            "build",
            "--release",
            "--message-format=json",
            "-p",
            "oracles",
        ])
        .args(["--bin", &format!("{problem}-oracle")])
        .args(["--config", "profile.release.overflow-checks=true"])
        .args([
            "--target-dir",
            concat!(env!("CARGO_TARGET_TMPDIR"), "/oracles"),
        ]);
    let built = said(&mut build, b"");
    let messages = built.exits(0).stdout.lines();
    let mut messages = messages.map(|line| serde_json::from_str::<Value>(line).unwrap());
    messages
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .unwrap()
}

/// A workspace with `source` as the problem's solution, and with its samples and its oracle.
fn with_solution(problem: &str, source: &str, settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("crates/{problem}/src/main.rs"), source);
    let cases = format!("testcases/{problem}");
    for file in fs::read_dir(repository().join(&cases))
        .unwrap()
        .map(Result::unwrap)
    {
        let name = file.file_name().into_string().unwrap();
        if name.starts_with("sample-") {
            sandbox.write(&format!("{cases}/{name}"), fs::read(file.path()).unwrap());
        }
    }
    fs::copy(
        oracle_of(problem),
        sandbox.root.join(format!("{cases}/oracle")),
    )
    .unwrap();
    sandbox.write(
        &format!("{cases}/problem.toml"),
        format!("oracle = 'oracle'\n{settings}"),
    );
    sandbox
}

/// `judge` finds the problems at run time, and it is an error if it finds none.
#[test]
fn every_problem_passes_its_cases() {
    let object = judge(&["check", "--json"]).exits(0).json();
    assert!(object["passed"].as_u64().unwrap() > 0);
}

/// On every worst case, and a few random inputs. `.ci/run stress` tries a thousand.
#[test]
fn every_solution_agrees_with_its_oracle() {
    let listed = judge(&["list", "--json"]).exits(0).json();
    let problems = listed["problems"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|problem| problem["oracle"] == true);
    let names: Vec<&str> = problems
        .map(|problem| problem["name"].as_str().unwrap())
        .collect();
    assert!(!names.is_empty());
    // In a copy, since `stress` saves a failure beside the problem's cases.
    for name in names {
        let settings =
            fs::read_to_string(repository().join(format!("testcases/{name}/problem.toml")))
                .unwrap();
        let sandbox = with_solution(name, &source_of(name), &settings);
        expect(
            &sandbox.first(&["stress", "--seed", "1", "--inputs", "60"]),
            "AC",
            "",
        );
    }
}

#[rstest]
fn the_portable_path_agrees_too(#[values("boj-1780", "boj-3095")] problem: &str) {
    let source = source_of(problem);
    let portable = source.replace(r#"is_x86_feature_detected!("avx2")"#, "false");
    assert_ne!(portable, source);
    let sandbox = with_solution(problem, &portable, "");
    expect(
        &sandbox.first(&["stress", "--seed", "1", "--inputs", "100"]),
        "AC",
        "",
    );
}

#[rstest]
#[case("boj-1780", "2\n0 0\n0 0\n", "a power of 3")]
#[case("boj-1780", "1\n2\n", "line 2")]
#[case("boj-3095", "2\n00\n0\n", "line 3")]
#[case("boj-3095", "1\n0\n0\n", "the end of the input")]
#[case("boj-15685", "1\n100 0 0 0\n", "stays on the grid")]
#[case("topcoder-cantordust", "1\n....\n1\n", "as large as the pattern")]
fn a_validator_refuses_an_illegal_input(
    #[case] problem: &str,
    #[case] input: &str,
    #[case] reason: &str,
) {
    said(
        &mut judge_in(&repository(), &["run", problem]),
        input.as_bytes(),
    )
    .exits(2)
    .notes(reason);
}
