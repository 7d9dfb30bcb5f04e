//! `judge run`.

use crate::support::{ECHO, Sandbox, said};

#[test]
fn both_streams_pass_through_uncut() {
    let sandbox = Sandbox::with(
        &format!(r#"eprint!("\x1b{{}}", "e".repeat(100_000)); {ECHO}"#),
        "",
    );
    let input = "line\n".repeat(5000);
    let said = said(&mut sandbox.command(&["run", "1"]), input.as_bytes());
    said.exits(0)
        .notes(&format!("\x1b{}\nran ", "e".repeat(100_000)))
        .notes(" ms ")
        .notes(" MiB");
    assert_eq!(said.stdout, input);
}

#[test]
fn a_run_is_built_and_limited_as_a_check_is() {
    Sandbox::with("loop {}", "time_limit_ms = 50")
        .judge(&["run", "1"])
        .exits(1)
        .notes("TLE");
    Sandbox::with("oops", "")
        .judge(&["run", "1"])
        .exits(1)
        .notes("CE");
    let overflow = Sandbox::with(r#"println!("{}", std::hint::black_box(255u8) + 1);"#, "");
    overflow
        .judge(&["run", "1"])
        .exits(1)
        .notes("crates/boj-1/src/main.rs:2:");
}

#[test]
fn save_keeps_the_input_and_never_overwrites() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write("mine.txt", "5\r\n");
    sandbox
        .judge(&["run", "1", "mine.txt", "--save", "five"])
        .exits(0)
        .notes("testcases/boj-1/five.out");
    sandbox
        .judge(&["run", "1", "--save", "five"])
        .exits(2)
        .notes("already has a case");
    sandbox
        .judge(&["run", "1", "--save", "../five"])
        .exits(2)
        .notes("plain file name");
    sandbox
        .judge(&["run", "1", "absent.txt"])
        .exits(2)
        .notes("absent.txt");
    assert_eq!(sandbox.read("testcases/boj-1/five.in"), "5\n");
    sandbox.gets("ERROR", "five.in has no five.out");
}

#[test]
fn an_oracle_validates_the_input_and_judges_the_answer() {
    let sandbox = crate::stress::with_oracle(crate::stress::WRONG_FROM_20, "");
    let run = |args: &[&str], input: &str| said(&mut sandbox.command(args), input.as_bytes());
    run(&["run", "1"], "x\n")
        .exits(0)
        .notes("the answer is right");
    run(&["run", "1", "--save", "long"], &"x".repeat(30))
        .exits(1)
        .notes("WA");
    assert_eq!(sandbox.read("testcases/boj-1/long.out").trim(), "30");
    run(&["run", "1", "--save", "bad"], "y\n")
        .exits(2)
        .notes("only x, please");
    assert!(!sandbox.root.join("testcases/boj-1/bad.in").exists());
}

#[test]
fn accept_stores_the_solutions_own_output_but_not_a_failures() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write("testcases/boj-1/edge.in", "7\n");
    sandbox
        .judge(&["run", "1", "--accept"])
        .exits(2)
        .notes("--save");
    let accept = ["run", "1", "testcases/boj-1/edge.in", "--accept", "--save"];
    sandbox
        .judge(&[&accept[..], &["edge"]].concat())
        .exits(0)
        .notes("the solution's output as testcases/boj-1/edge.out");
    sandbox
        .judge(&[&accept[..], &["edge"]].concat())
        .exits(2)
        .notes("already has a case");
    assert_eq!(sandbox.read("testcases/boj-1/edge.out"), "7\n");
    sandbox.solution("boj-1", "std::process::abort();");
    sandbox
        .judge(&[&accept[..], &["other"]].concat())
        .exits(1)
        .notes("nothing was saved");
    assert!(!sandbox.has("testcases/boj-1/other.in"));
}

#[test]
fn debug_has_assertions_a_backtrace_and_none_of_the_sites_cfg() {
    let sandbox = Sandbox::new().with_own_cache();
    sandbox.problem(
        "codeforces-1-a",
        "fn inner() { debug_assert!(cfg!(ONLINE_JUDGE)); }\nfn outer() { inner() }\nouter();",
    );
    sandbox.judge(&["run"]).exits(0);
    let said = sandbox.judge(&["run", "--debug"]);
    said.exits(1)
        .notes("main::outer")
        .notes("crates/codeforces-1-a/src/main.rs:3:")
        .notes("RE ");
    let binary = said
        .stderr
        .split("for a debugger: '")
        .nth(1)
        .unwrap()
        .split('\'')
        .next()
        .unwrap();
    assert!(std::path::Path::new(binary).is_file());
}
