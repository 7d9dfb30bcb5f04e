//! Checkers and interactors.

use rstest::rstest;

use crate::support::{ECHO, Sandbox, expect};

#[rstest]
#[case::accepts(r#"cmp "$1" "$2" && cmp "$2" "$3""#, "AC", "")]
#[case::rejects("echo too long >&2; exit 1", "WA", "too long")]
#[case::fails("echo bad answer file >&2; exit 3", "ERROR", "bad answer file")]
fn a_checker_follows_testlib(#[case] script: &str, #[case] verdict: &str, #[case] reason: &str) {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.sh'").without_samples();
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
const PARROT: &str =
    r#"for line in std::io::stdin().lines() { println!("got {}", line.unwrap()); }"#;
const HEAR: &str = "let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();";

#[rstest]
#[case::right(ASK, r#"print!("{line}");"#, "AC", "")]
#[case::wrong(ASK, r#"println!("2");"#, "WA", "got '2'")]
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
#[case::both_wait(ASK, "std::io::stdin().lines().next();", "TLE", "flush stdout")]
#[case::interactor_closes_its_output(
    "echo; exec >&-; read -r reply",
    r#"std::io::stdin().lines().count(); println!("1");"#,
    "AC",
    ""
)]
// On a busy machine the reason is the load, and else the interactor. It is never the solution.
#[case::interactor_spins("while :; do :; done", "", "ERROR", "")]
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

#[rstest]
#[case::empty("check.sh", " \n", "ERROR", "check.sh is empty")]
#[case::empty_python("check.py", "", "ERROR", "check.py is empty")]
#[case::no_program("check.sh", "exit 0", "ERROR", "give it a `#!` line")]
#[case::python_from_windows("check.py", "#!/usr/bin/env python3\r\npass\r\n", "AC", "")]
#[case::cpp(
    "check.cpp",
    "namespace n {} int main(int argc, char**) { return argc != 4; }",
    "AC",
    ""
)]
#[case::c("check.c", "int main(void) { int class = 1; return class; }", "WA", "")]
#[case::missing_header(
    "check.cc",
    "#include <boost/absent.hpp>",
    "ERROR",
    "check.cc needs the header boost/absent.hpp; install Boost"
)]
fn a_checker_runs_as_what_it_is(
    #[case] file: &str,
    #[case] code: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let settings = format!("checker = '{file}'\ncompare = 'tokens'\nignore_case = true");
    let sandbox = Sandbox::with(ECHO, &settings).without_samples();
    let path = format!("testcases/boj-1/{file}");
    sandbox.write(&path, code);
    sandbox.make_executable(&path);
    sandbox.gets(verdict, reason);
}

#[rstest]
#[case::exits(b"import sys\nsys.exit('no')", "WA", "checker: no")]
#[case::asserts(b"assert 1 == 2, 'uneven'", "WA", "uneven")]
#[case::has_a_bug(b"print(oops)", "ERROR", "NameError")]
#[case::does_not_parse(b"def", "ERROR", "SyntaxError")]
#[case::thread_raises(
    b"import threading\nthreading.Thread(target=lambda: oops).start()",
    "ERROR",
    "NameError"
)]
#[case::thread_exits(
    b"import sys, threading\nthreading.Thread(target=lambda: sys.exit(1)).start()",
    "WA",
    ""
)]
#[case::raises_late(
    b"import sys\nsys.stderr.write('x' * 100_000 + '\\n')\noops",
    "ERROR",
    "NameError"
)]
#[case::cp949(b"print('\xb0\xa1')", "ERROR", "SyntaxError")]
#[case::utf16(b"\xff\xfep\0a\0s\0s\0", "ERROR", "SyntaxError")]
fn python_rejects_only_where_it_means_to_whatever_the_owners_settings(
    #[case] code: &[u8],
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.py'").without_samples();
    sandbox.write("testcases/boj-1/check.py", code);
    let mut check = sandbox.command(&["check"]);
    check.env("PYTHONOPTIMIZE", "1");
    expect(&Sandbox::first_of(check), verdict, reason);
}

#[test]
fn python_neither_reads_nor_writes_bytecode() {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.py'").without_samples();
    sandbox.write("testcases/boj-1/check.py", "import rule\nexit(rule.CODE)");
    sandbox.write("testcases/boj-1/rule.py", "CODE = 0");
    sandbox.gets("AC", "");
    assert!(!sandbox.has("testcases/boj-1/__pycache__"));
    let edit = "cd testcases/boj-1 && touch -t 202001010000 rule.py && python3 -c 'import rule' &&
        printf 'CODE = 1' > rule.py && touch -t 202001010000 rule.py && ls __pycache__";
    sandbox.shell(edit).exits(0).prints(".pyc");
    sandbox.gets("WA", "");
}

#[test]
fn a_header_that_changes_during_the_build_is_built_again() {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.c'").without_samples();
    sandbox.write(
        "testcases/boj-1/check.c",
        "#include \"code.h\"\nint main(void) { return CODE; }",
    );
    sandbox.write("testcases/boj-1/code.h", "#define CODE 0");
    sandbox.script(
        "bin/slow-cc",
        r#"cc "$@" || exit; case "$*" in *' -o '*) echo '#define CODE 1' > "${0%/*}/../testcases/boj-1/code.h" ;; esac"#,
    );
    for verdict in ["AC", "WA"] {
        let mut check = sandbox.command(&["check"]);
        check.env("CC", "slow-cc");
        expect(&Sandbox::first_of(check), verdict, "");
    }
}

#[test]
fn the_cache_sees_a_checkers_headers_and_a_missing_compiler_is_named() {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.cpp'").without_samples();
    sandbox.write(
        "testcases/boj-1/check.cpp",
        "#include \"testlib.h\"\n#include \"my own.h\"\nint main() { return SHARED + OWN; }",
    );
    for (header, text, verdict) in [
        ("boj-1/my own.h", "#define OWN 0", "ERROR"),
        ("testlib.h", "#define SHARED 0", "AC"),
        ("boj-1/my own.h", "#define OWN 1", "WA"),
        ("deep.h", "#define SHARED -1", "WA"),
        ("testlib.h", "#include \"deep.h\"", "AC"),
        ("deep.h", "#define SHARED 1", "WA"),
        ("boj-1/testlib.h", "#define SHARED -1", "AC"),
    ] {
        sandbox.write(&format!("testcases/{header}"), text);
        sandbox.gets(
            verdict,
            if verdict == "ERROR" {
                "needs the header testlib.h"
            } else {
                ""
            },
        );
    }
    let mut check = sandbox.command(&["check"]);
    check.env("CXX", "no-such-compiler");
    expect(
        &Sandbox::first_of(check),
        "ERROR",
        "check.cpp: it needs a compiler; install GCC",
    );
}

#[rstest]
#[case::deep(
    "fn dive(n: u32) { let frame = std::hint::black_box([0_u8; 1024]); if n > 0 { dive(n - 1); } std::hint::black_box(&frame); } dive(12_000);",
    "AC",
    ""
)]
#[case::greedy(
    "loop { std::hint::black_box(vec![1_u8; 1 << 20]).leak(); }",
    "ERROR",
    "used too much memory"
)]
fn a_helper_has_a_big_stack_and_a_cap_on_memory(
    #[case] body: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::with(ECHO, "checker = 'check.rs'");
    sandbox.write(
        "testcases/boj-1/check.rs",
        format!("fn main() {{ {body} }}"),
    );
    expect(
        &sandbox.first_with_small_limits(&["check"]),
        verdict,
        reason,
    );
}

#[test]
fn a_failed_interaction_shows_its_end_and_all_of_it_for_one_case() {
    let sandbox = Sandbox::with(PARROT, "interactor = 'talk.sh'");
    sandbox.script(
        "testcases/boj-1/talk.sh",
        "for n in 1 2 3 4 5 6 7 8 9; do echo $n; read -r reply; done; exit 1",
    );
    sandbox
        .judge(&["check"])
        .exits(1)
        .prints("judge  9\n            you    got 9\n")
        .never_says("got 1");
    sandbox
        .judge(&["check", "--case", "sample-1"])
        .exits(1)
        .prints("exchange  judge  1\n            you    got 1\n")
        .prints("got 9");
}

/// The interactor counts its starts, and rejects the last turn in those that `failing` matches.
#[rstest]
#[case::passes("none", 0, "1 passed", "xx")]
#[case::fails("*", 1, "judge  10999\n            you    got 10999\n", "xxx")]
#[case::fails_only_unrecorded("xx", 1, "too long to record", "xxx")]
fn a_long_exchange_is_judged_unrecorded_and_recorded_if_it_fails(
    #[case] failing: &str,
    #[case] code: i32,
    #[case] report: &str,
    #[case] starts: &str,
) {
    let sandbox = Sandbox::with(PARROT, "interactor = 'talk.sh'\ntime_limit_ms = 20000");
    sandbox.script(
        "testcases/boj-1/talk.sh",
        &format!(
            r#"log=${{0%/*}}/starts; printf x >> "$log"; n=0
            while [ $n -lt 11000 ]; do echo $n; read -r reply; n=$((n + 1)); done; sleep 0.1
            case $(cat "$log") in {failing}) exit 1 ;; esac"#
        ),
    );
    sandbox.judge(&["check"]).exits(code).prints(report);
    assert_eq!(sandbox.read("testcases/boj-1/starts"), starts);
}

#[rstest]
#[case("sample-1", "ERROR", "does not accept the answer of sample-1")]
#[case("with-notes", "WA", "says the checker")]
fn a_checker_that_rejects_is_asked_about_a_samples_answer_only(
    #[case] case: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::new();
    sandbox.solution("boj-1", ECHO);
    sandbox.case("boj-1", case, "1\n", "1\n");
    sandbox.write("testcases/boj-1/problem.toml", "checker = 'no.sh'");
    sandbox.script("testcases/boj-1/no.sh", "exit 1");
    sandbox.gets(verdict, reason);
}

#[rstest]
#[case::deaf("sleep 0.2; exit 1", "ERROR", "before any exchange")]
#[case::has_read_a_part("read -r first; exit 1", "WA", "says the interactor")]
fn an_interactor_blames_no_solution_that_it_has_not_heard(
    #[case] interactor: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let body = r#"println!("1\n2"); std::io::stdin().lines().next();"#;
    let sandbox = Sandbox::with(body, "interactor = 'talk.sh'");
    sandbox.script("testcases/boj-1/talk.sh", interactor);
    sandbox.gets(verdict, reason);
}

#[rstest]
#[case::its_words_are_unread(r#"println!("1");"#, "sleep 0.2; exit 1", "ERROR")]
#[case::it_waited_in_vain(HEAR, "exec >&-; sleep 0.2; exit 1", "ERROR")]
#[case::it_was_silent("", "read -r first; exit 1", "WA")]
fn a_solution_that_ends_first_is_blamed_only_if_the_interactor_listened(
    #[case] body: &str,
    #[case] interactor: &str,
    #[case] verdict: &str,
) {
    let sandbox = Sandbox::with(body, "interactor = 'talk.sh'");
    sandbox.script("testcases/boj-1/talk.sh", interactor);
    sandbox.gets(verdict, "interactor");
}
