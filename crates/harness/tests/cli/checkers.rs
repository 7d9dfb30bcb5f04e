//! Checkers and interactors.

use rstest::rstest;

use crate::support::{ECHO, Sandbox, expect};

#[rstest]
#[case::accepts(r#"cmp "$1" "$2" && cmp "$2" "$3""#, "AC", "")]
#[case::rejects("echo too long >&2; exit 1", "WA", "too long")]
#[case::presentation("exit 2", "WA", "")]
#[case::fails("echo bad answer file >&2; exit 3", "ERROR", "bad answer file")]
#[case::crashes("kill -SEGV $$", "ERROR", "SIGSEGV")]
fn a_checker_follows_testlib(#[case] script: &str, #[case] verdict: &str, #[case] reason: &str) {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.sh'");
    sandbox.script("testcases/boj-1/check.sh", script);
    sandbox.gets(verdict, reason);
}

#[test]
fn a_checker_that_hangs_is_an_error() {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.sh'");
    sandbox.script("testcases/boj-1/check.sh", "sleep 600");
    expect(
        &sandbox.first_with_small_limits(&["check"]),
        "ERROR",
        "timed out",
    );
}

#[test]
fn a_checker_in_rust_is_compiled_and_needs_no_answer() {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.rs'");
    std::fs::remove_file(sandbox.root.join("testcases/boj-1/sample-1.out")).unwrap();
    let checker = r#"fn main() {
        let files: Vec<_> = std::env::args().skip(1).map(|path| std::fs::read(path).unwrap()).collect();
        assert_eq!(files, [&b"1\n"[..], b"1\n", b""]);
    }"#;
    sandbox.write("testcases/boj-1/check.rs", checker);
    sandbox.gets("AC", "");
    sandbox.write("testcases/boj-1/check.rs", "fn main() { oops }");
    sandbox.gets("ERROR", "testcases/boj-1/check.rs:1:");
}

#[test]
fn a_checker_that_cannot_start_says_why() {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.sh'");
    sandbox.gets("ERROR", "testcases/boj-1/check.sh is missing");
    sandbox.write("testcases/boj-1/check.sh", "#!/bin/sh\n");
    sandbox.gets("ERROR", "chmod +x");
    sandbox.script("testcases/boj-1/check.sh", "");
    sandbox.write("testcases/boj-1/check.sh", "#!/bin/sh\r\n");
    sandbox.gets("ERROR", "CRLF");
}

/// Sends the input, and wants it back.
const ASK: &str =
    r#"cat "$1"; read -r reply; [ "$reply" = 1 ] || { echo "got '$reply'" >&2; exit 1; }"#;
const HEAR: &str = "let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();";

#[rstest]
#[case::right(ASK, r#"print!("{line}");"#, "AC", "")]
#[case::wrong(ASK, r#"println!("2");"#, "WA", "got '2'")]
#[case::silent(ASK, "", "WA", "got ''")]
#[case::panics_after_rejection(
    ASK,
    r#"println!("2"); std::io::stdin().lines().next().unwrap().unwrap();"#,
    "WA",
    "got '2'"
)]
#[case::panics_on_being_told(
    "echo; read -r reply; echo -1; sleep 0.05; exit 1",
    r#"println!("2"); std::io::stdin().lines().next(); panic!();"#,
    "WA",
    ""
)]
#[case::panics_before_a_slow_rejection(
    "echo; sleep 1; read -r reply; exit 1",
    r#"println!("2"); panic!();"#,
    "WA",
    ""
)]
#[case::spins_after_rejection(ASK, r#"println!("2"); loop {}"#, "WA", "got '2'")]
#[case::panics_first(ASK, r#"panic!("mine");"#, "RE", "mine")]
#[case::right_then_crashes(ASK, r#"print!("{line}"); panic!("late");"#, "RE", "late")]
#[case::spins(ASK, "loop {}", "TLE", "")]
#[case::both_wait(ASK, "std::io::stdin().lines().next();", "TLE", "waited")]
#[case::interactor_crashes(
    "echo; kill -SEGV $$",
    "std::io::stdin().lines().next().unwrap().unwrap();",
    "ERROR",
    "SIGSEGV"
)]
#[case::interactor_closes_its_output(
    "echo; exec >&-; read -r reply",
    r#"std::io::stdin().lines().count(); println!("1");"#,
    "AC",
    ""
)]
#[case::interactor_talks_on("yes | head -n 200000", "", "AC", "")]
fn an_interaction_blames_who_failed_first(
    #[case] interactor: &str,
    #[case] body: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::with(
        &format!("{HEAR}\n{body}"),
        "interactor = 'talk.sh'\ntime_limit_ms = 200",
    );
    sandbox.script("testcases/boj-1/talk.sh", interactor);
    sandbox.gets(verdict, reason);
}

#[test]
fn a_deadlock_shows_what_the_interactor_logged() {
    let sandbox = Sandbox::with(HEAR, "interactor = 'talk.sh'\ntime_limit_ms = 50");
    sandbox.script(
        "testcases/boj-1/talk.sh",
        "echo 'waiting for a guess' >&2; read -r guess",
    );
    sandbox
        .judge(&["check"])
        .exits(1)
        .prints("TLE")
        .prints("waiting for a guess");
}

#[test]
fn a_checker_reads_what_the_interactor_wrote() {
    let sandbox = Sandbox::with(
        r#"println!("7");"#,
        "interactor = 'talk.sh'\nchecker = 'check.sh'",
    );
    sandbox.script("testcases/boj-1/talk.sh", r#"cat > "$2""#);
    sandbox.script("testcases/boj-1/check.sh", r#"cat "$2" >&2; exit 1"#);
    sandbox.gets("WA", "checker: 7");
    sandbox.judge(&["run", "1"]).exits(1).notes("checker: 7");
}
