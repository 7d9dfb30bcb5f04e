//! Short ways to name a problem, and completion.

use std::fs::File;
use std::time::SystemTime;

use rstest::rstest;

use crate::support::{ECHO, Sandbox, judge_in, said};

fn contests() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in [
        "atcoder-abc096-a",
        "atcoder-arc058-a",
        "boj-810",
        "codeforces-810-d",
        "codeforces-811-a",
    ] {
        sandbox.problem(name, ECHO);
    }
    sandbox.problem("atcoder-abc096-b", r#"todo!("not started")"#);
    sandbox.write(
        "testcases/atcoder-arc058-a/problem.toml",
        "url = 'https://atcoder.jp/contests/abc096/tasks/arc058_a'",
    );
    sandbox
}

#[rstest]
#[case("abc096_a", "atcoder-abc096-a")]
#[case("810D", "codeforces-810-d")]
#[case("810", "boj-810")]
#[case("811", "codeforces-811-a")]
#[case("https://codeforces.com/contest/810/problem/D", "codeforces-810-d")]
#[case("ABC096", "atcoder-abc096-a atcoder-abc096-b atcoder-arc058-a")]
#[case(
    "https://atcoder.jp/contests/abc096",
    "atcoder-abc096-a atcoder-abc096-b atcoder-arc058-a"
)]
fn a_word_names_its_problems(#[case] word: &str, #[case] names: &str) {
    let object = contests().judge(&["check", word, "--json"]).exits(0).json();
    let found: Vec<_> = object["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| problem["name"].as_str().unwrap())
        .collect();
    assert_eq!(found.join(" "), names);
}

#[test]
fn run_and_copy_take_the_problem_at_hand_and_say_which() {
    let sandbox = contests();
    sandbox
        .judge(&["copy", "abc096"])
        .exits(2)
        .notes("is a contest");
    let later = SystemTime::now() + std::time::Duration::from_secs(60);
    File::open(sandbox.root.join("crates/boj-810/src/main.rs"))
        .unwrap()
        .set_modified(later)
        .unwrap();
    sandbox.write("input.txt", "given");
    sandbox
        .judge(&["run", "input.txt"])
        .exits(0)
        .prints("given")
        .notes("boj-810, the problem that was saved last");
    let inside = sandbox.root.join("crates/codeforces-811-a/src");
    said(&mut judge_in(&inside, &["copy"]), b"")
        .exits(0)
        .notes("codeforces-811-a, the problem of this folder");
}

#[rstest]
#[case("judge co", "copy completions")]
#[case("judge run --de", "--debug")]
#[case("judge check 81", "810 810-d 811-a")]
#[case("judge copy --force bo", "boj-810")]
#[case("judge run 810 b", "")]
#[case("judge completions z", "zsh")]
#[case("judge check --case b", "")]
fn bash_completes_commands_flags_and_problems(#[case] line: &str, #[case] words: &str) {
    let sandbox = contests();
    let script = r#"judge() { "$JUDGE" "$@"; }; eval "$(judge completions bash)"
        COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _judge; echo "${COMPREPLY[*]}""#;
    let mut bash = sandbox.program("bash");
    bash.args(["-c", script, "", line]);
    assert_eq!(said(&mut bash, b"").exits(0).stdout.trim(), words);
}
