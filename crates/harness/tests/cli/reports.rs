//! What the owner sees, as snapshots. `cargo insta review` updates them.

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
