//! `judge list`, and `--help`.

use rstest::rstest;
use serde_json::json;

use crate::reports::assert_report;
use crate::support::Sandbox;

#[test]
fn titles_line_up_and_stay_text() {
    let sandbox = Sandbox::with(
        "",
        "title = '종이의 개수'\nurl = 'https://example.com/a (b)'\ntime_limit_ms = 250\noracle = 'o.py'",
    );
    sandbox.problem("boj-10", "");
    sandbox.write(
        "testcases/boj-10/problem.toml",
        r#"title = "a|b <i>*c*</i> [d](e)\n\u001b""#,
    );
    let reports = [
        sandbox.judge(&["list"]).stdout,
        sandbox.judge(&["list", "--markdown"]).stdout,
    ];
    assert_report("list", &reports.join("\n"));
    let first = json!({
        "name": "boj-1", "title": "종이의 개수", "url": "https://example.com/a (b)",
        "time_limit_ms": 250, "memory_limit_mb": 256, "cases": 1, "oracle": true, "oracle_from": "program",
    });
    assert_eq!(
        sandbox.judge(&["list", "--json"]).exits(0).json()["problems"][0],
        first
    );
}

#[test]
fn words_pick_problems_by_name_or_title() {
    let sandbox = Sandbox::with("", "title = 'Shortest 경로'");
    sandbox.problem("boj-2", "");
    sandbox
        .judge(&["list", "BOJ", "short", "경로"])
        .prints("boj-1")
        .never_says("boj-2");
    sandbox
        .judge(&["list", "2"])
        .prints("boj-2")
        .never_says("boj-1");
}

#[test]
fn broken_settings_hide_no_problem() {
    let sandbox = Sandbox::with("", "oops");
    sandbox.problem("boj-2", "");
    sandbox
        .judge(&["list"])
        .exits(2)
        .prints("boj-1")
        .prints("boj-2")
        .notes("testcases/boj-1/problem.toml");
}

#[rstest]
fn help_has_an_example(
    #[values(
        "check",
        "run",
        "stress",
        "bench",
        "new",
        "import",
        "login",
        "watch",
        "copy",
        "list",
        "init",
        "adopt",
        "completions"
    )]
    command: &str,
) {
    for args in [&[command, "--help"][..], &["--help"]] {
        Sandbox::new()
            .judge(args)
            .exits(0)
            .prints(&format!("\n  judge {command}"));
    }
}
