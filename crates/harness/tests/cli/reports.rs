//! What the owner sees, as snapshots. `INSTA_UPDATE=always cargo test` rewrites them.

use crate::support::{ECHO, Sandbox, said};

/// Hides what differs from run to run, and the padding that depends on it.
pub fn assert_report(name: &str, report: &str) {
    insta::with_settings!({
        filters => [
            (r" +\d+\.\d+ ms", "   [time]"),
            (r" +\d+\.\d MiB", "   [memory]"),
            (r#"("(cpu_ms|wall_ms|memory_kib)"):[\d.]+"#, "$1:0"),
            // Later releases of Rust put a blank line before a panic, and the thread's id in it.
            (r"\n+( +thread 'main')( \(\d+\))?", "\n$1"),
        ],
        omit_expression => true,
        prepend_module_to_snapshot => false,
    }, { insta::assert_snapshot!(name, report) });
}

fn mixed() -> Sandbox {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write(".cargo/config.toml", "[alias]\njudge = 'run'\n");
    sandbox.problem("boj-2", ECHO);
    sandbox.case("boj-2", "one line", "0\n", "1\n");
    let lines: String = (1..=30).map(|n| format!("{n}\n")).collect();
    sandbox.case("boj-2", "long", lines.replace("\n20\n", "\n2\t0\n"), lines);
    sandbox.case(
        "boj-2",
        "wide",
        "7 ".repeat(200) + "8 9",
        "7 ".repeat(201) + "9",
    );
    sandbox.case("boj-2", "yet-another", "1\n", "1\n2\n");
    sandbox.problem(
        "boj-3",
        r#"println!("half"); eprintln!("n = 1"); panic!("no way");"#,
    );
    sandbox.problem("boj-4", ECHO);
    sandbox.write("testcases/boj-4/edge.in", "");
    sandbox.problem("topcoder-later", ECHO);
    sandbox.write(
        "testcases/topcoder-later/problem.toml",
        "skip = 'needs a checker'",
    );
    sandbox
}

#[test]
fn check_reports_each_kind_of_result() {
    let sandbox = mixed();
    assert_report("check", &sandbox.judge(&["check"]).exits(2).stdout);
    assert_report(
        "check_json",
        &sandbox
            .judge(&["check", "1", "3", "later", "--json"])
            .exits(1)
            .stdout,
    );
    let on_github = said(
        sandbox
            .command(&["check", "3"])
            .env("GITHUB_ACTIONS", "true"),
        b"",
    );
    on_github.prints(
        "\n::error file=crates/boj-3/src/main.rs,line=2,title=boj-3 RE::sample-1: panicked at",
    );
}

#[test]
fn one_case_is_shown_whole_even_when_it_passes() {
    let sandbox = Sandbox::with(&format!(r#"eprintln!("debugging"); {ECHO}"#), "");
    let lines: String = (1..=12).map(|n| format!("{n}\n")).collect();
    sandbox.case("boj-1", "long", &lines, &lines);
    assert_report(
        "check_case",
        &sandbox.judge(&["check", "--case", "long"]).exits(0).stdout,
    );
}

#[test]
fn an_exact_comparison_shows_the_white_space() {
    let sandbox = Sandbox::with(ECHO, "compare = 'exact'");
    sandbox.case("boj-1", "sample-1", "a \n", "a\n");
    sandbox.case("boj-1", "sample-2", "a", "a\n");
    sandbox.case("boj-1", "sample-3", "a\n", "a\n\n");
    assert_report("check_exact", &sandbox.judge(&["check"]).exits(1).stdout);
}

#[test]
fn a_failure_shows_what_rustc_warned_of_every_time() {
    let sandbox = Sandbox::with(
        "fn spare() {}\nlet mut n = 1; n = 0;\nprintln!(\"{n}\");",
        "",
    )
    .with_own_cache();
    for _ in 0..2 {
        sandbox.judge(&["check"]).exits(1).prints("rustc     line 3: value assigned to `n` is never read\n            line 2: function `spare`");
    }
}

#[test]
fn a_huge_case_gets_a_window_and_the_way_to_the_whole() {
    let (sandbox, lines) = (Sandbox::with(ECHO, ""), "1234567\n".repeat(100_000));
    sandbox.case("boj-1", "huge", &lines, &lines);
    let said = sandbox.judge(&["check", "--case", "huge"]);
    said.exits(0)
        .prints("all 800000 bytes are in testcases/boj-1/huge.in");
    let output = said
        .stdout
        .rsplit("bytes are in ")
        .next()
        .unwrap()
        .split(')')
        .next()
        .unwrap();
    assert!(sandbox.read(output) == lines && said.stdout.len() < lines.len() / 2);
}

#[test]
fn a_title_with_combining_marks_is_shown_as_written() {
    let title = "ที่นี่ क्षेत्र cafe\u{301}";
    Sandbox::with("", &format!("title = '{title}'"))
        .judge(&["list"])
        .prints(title);
}

#[test]
fn a_long_check_tells_of_a_failure_before_it_is_over() {
    let sandbox = Sandbox::with("", "");
    (2..=20).for_each(|id| sandbox.problem(&format!("boj-{id}"), ECHO));
    sandbox
        .judge(&["check", "-j", "1"])
        .exits(1)
        .notes("boj-1   WA   sample-1: wrong answer")
        .prints("19 passed, 1 failed");
}
