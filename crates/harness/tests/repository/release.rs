//! What a release stored and printed still holds. `version-1/` is a workspace as the first release
//! had it, and `version-1-additions/` has the keys and files that the second one wrote. `431c8c7/`
//! was made by that commit's `judge`, with a made-up cookie in `config/`. Never edit
//! them or what is expected of them: a later release gets a folder of its own.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Sandbox, harness, said};

/// The stored workspace. Its oracle gets today's `oracles` library, which must still suit it.
fn version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&harness().join("tests/repository/version-1"), "");
    for file in ["oracles/src/lib.rs", "oracles/src/lines.rs"] {
        sandbox.copy(&harness().join("..").join(file), &format!("crates/{file}"));
    }
    sandbox
}

/// Every field of `expected` is there with that value. Later releases may add others.
/// `"<number>"` and `"<text>"` stand for any value of that type.
#[track_caller]
fn assert_holds(got: &Value, expected: &Value) {
    match expected {
        Value::Object(fields) => fields.iter().for_each(|(field, expected)| {
            let value = got.get(field);
            assert_holds(
                value.unwrap_or_else(|| panic!("no {field} in {got:#}")),
                expected,
            );
        }),
        Value::Array(items) => {
            assert_eq!(got.as_array().map(Vec::len), Some(items.len()), "{got:#}");
            (0..items.len()).for_each(|i| assert_holds(&got[i], &items[i]));
        }
        _ if expected == "<number>" => assert!(got.is_number(), "{got}"),
        _ if expected == "<text>" => assert!(got.is_string(), "{got}"),
        _ => assert_eq!(got, expected),
    }
}

#[test]
fn check_gives_the_same_verdicts() {
    let message = |verdict| json!((verdict != "AC").then_some("<text>"));
    let problem = |name, verdict, cases: &[(&str, &'static str)]| {
        let cases = cases.iter().map(|&(name, verdict)| {
            json!({
                "name": name, "verdict": verdict, "message": message(verdict),
                "cpu_ms": "<number>", "wall_ms": "<number>", "memory_kib": "<number>",
            })
        });
        json!({"name": name, "verdict": verdict, "message": message(verdict), "cases": Vec::from_iter(cases)})
    };
    let sample = ("sample-1", "AC");
    let expected = json!({"version": 1, "passed": 8, "failed": 7, "skipped": 2, "problems": [
        problem("atcoder-abc4-a", "WA", &[sample, ("too-far", "WA")]),
        problem("boj-1", "AC", &[sample, ("stress-1", "AC")]),
        problem("boj-2", "WA", &[("no-newline", "WA"), sample]),
        problem("boj-5", "WA", &[("even", "WA"), sample, ("zero", "RE")]),
        problem("boj-6", "WA", &[sample, ("too-big", "WA")]),
        problem("boj-7", "SKIP", &[]),
        problem("boj-9", "SKIP", &[]),
        problem("codeforces-3-a", "AC", &[sample]),
        problem("yosupo-8", "WA", &[("capitals", "WA"), ("layout", "WA"), sample]),
    ]});
    let sandbox = version_1();
    assert_holds(
        &sandbox.judge(&["check", "--json"]).exits(1).json(),
        &expected,
    );

    let one_case = [
        "check", "2", "--case", "sample-1", "-j", "1", "--shard", "1/1",
    ];
    sandbox.judge(&one_case).exits(0);
    sandbox.judge(&["check", "boj-7"]).exits(2);
    assert_holds(
        &sandbox
            .judge(&["check", "absent", "--json"])
            .exits(2)
            .json(),
        &json!({"version": 1, "problems": [], "message": "<text>"}),
    );
    let copied = sandbox.judge(&["copy", "crates/boj-1/src/main.rs"]);
    assert_eq!(
        copied.exits(0).stdout,
        sandbox.read("crates/boj-1/src/main.rs")
    );
}

#[test]
fn both_kinds_of_oracle_serve_stress_bench_and_run() {
    let sandbox = version_1();
    // That case is meant to fail, and stored cases come first.
    let problem = sandbox.first(&["stress", "2"]);
    assert_holds(
        &problem,
        &json!({"verdict": "WA", "inputs": 0, "saved": null}),
    );
    sandbox.shell("rm testcases/boj-2/no-newline.*").exits(0);
    let stress = [
        "stress", "1", "2", "--seed", "1", "--inputs", "20", "--json",
    ];
    let expected = json!({"version": 1, "seed": 1, "problems": [
        {"name": "boj-1", "verdict": "AC", "message": null, "inputs": 20, "worst_cases": 1, "saved": null, "kept": null},
        {"name": "boj-2", "verdict": "WA", "message": "<text>", "inputs": 10, "worst_cases": 0, "saved": "testcases/boj-2/stress-1.in", "kept": null},
    ]});
    assert_holds(&sandbox.judge(&stress).exits(1).json(), &expected);

    let expected = json!({"version": 1, "problems": [{"name": "boj-1", "verdict": "AC", "message": null, "cases": [{
        "name": "largest", "verdict": "AC", "cpu_ms": "<number>", "spread_ms": "<number>", "floor_ms": "<number>",
        "against_verdict": null, "against_cpu_ms": null, "memory_kib": "<number>",
    }]}]});
    assert_holds(
        &sandbox.judge(&["bench", "1", "--json"]).exits(0).json(),
        &expected,
    );

    for (problem, input, code, output) in [
        ("1", "7\n", 0, "14 \n"),
        ("1", "101\n", 2, "202 \n"),
        ("2", "7\n", 1, "5\n"),
    ] {
        let ran = said(&mut sandbox.command(&["run", problem]), input.as_bytes());
        assert_eq!(ran.exits(code).stdout, output);
    }
}

#[test]
fn list_reads_the_same_settings() {
    let problems = &version_1().judge(&["list", "--json"]).exits(0).json()["problems"];
    let expected = json!([
        {"name": "boj-1", "title": "두 배", "url": "https://acmicpc.net/problem/1", "time_limit_ms": 1500, "memory_limit_mb": 64, "cases": 2, "oracle": true},
        {"name": "boj-2", "title": null, "url": null, "time_limit_ms": 2000, "memory_limit_mb": 256, "cases": 2, "oracle": true},
        {"name": "boj-5", "cases": 3, "oracle": false},
    ]);
    assert_holds(&json!(problems.as_array().unwrap()[1..4]), &expected);
}

#[test]
fn what_the_second_release_added_opens_whole() {
    let sandbox = Sandbox::new();
    sandbox.copy(&harness().join("tests/repository/version-1-additions"), "");
    let answers = |args: &[&str], problems: Value| {
        let said = sandbox.judge(&[args, &["--json"]].concat());
        assert_holds(&said.exits(0).json()["problems"], &problems);
    };
    // That release gave boj-1000 a false `WA`: it did not trim the output for the archive's checker.
    answers(
        &["check"],
        json!([
            {"name": "boj-1000", "verdict": "AC"},
            {"name": "boj-1001", "verdict": "SKIP", "message": "it compiles, and has no cases"},
            {"name": "club-1", "verdict": "AC"},
            {"name": "club-2", "verdict": "SKIP", "message": "not started"},
        ]),
    );
    let passed = |parts: [&str; 2]| json!({"verdict": "AC", "inputs": 3, "fixed_inputs": 0, "passed_over": 0, "oracle": parts});
    answers(
        &["stress", "1001", "club-1", "--seed", "1", "--inputs", "3"],
        json!([
            passed([
                "archive/testcase/boj/1001/generator.py",
                "archive/testcase/boj/1001/correct.py"
            ]),
            passed(["testcases/club-1/gen.py", "testcases/club-1/brute.py"]),
        ]),
    );
    answers(
        &["list"],
        json!([
            {"title": "Double", "time_limit_ms": 1000, "cases": 1, "oracle": false, "oracle_from": null},
            {"cases": 0, "oracle": true, "oracle_from": "archive"},
            {"cases": 1, "oracle": true, "oracle_from": "parts"},
            {"cases": 0, "oracle": false},
        ]),
    );
    sandbox
        .judge(&["adopt", "old"])
        .exits(0)
        .prints("2 already there, 0 left out");
}

fn of_431c8c7() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&harness().join("tests/repository/431c8c7"), "");
    sandbox
}

#[test]
fn the_started_checkers_and_the_drafts_of_431c8c7_keep_their_meaning() {
    let sandbox = of_431c8c7();
    let cases =
        |verdicts: &[&str]| Vec::from_iter(verdicts.iter().map(|it| json!({"verdict": it})));
    let expected = json!([
        {"name": "atcoder-abc901-a", "cases": cases(&["SKIP", "SKIP"])},
        {"name": "atcoder-abc901-b", "verdict": "SKIP", "cases": []},
        {"name": "atcoder-arc902-a", "cases": cases(&["AC", "AC"])},
        {"name": "club-1", "cases": cases(&["AC", "AC", "WA"])},
        {"name": "club-2", "cases": cases(&["ERROR", "AC"])},
    ]);
    assert_holds(
        &sandbox.judge(&["check", "--json"]).json()["problems"],
        &expected,
    );

    let source = "crates/atcoder-arc902-a/src/main.rs";
    sandbox.write(source, sandbox.read(source).replace("i64", "i32"));
    let stressed = sandbox.judge(&["stress", "arc902-a", "--seed", "1"]);
    stressed.exits(1).prints("the spec was drafted");
}

/// No request is made: a stand-in for curl gives the page only for the cookie.
#[rstest]
#[case::as_it_was_stored(false)]
#[case::with_its_draft_checked(true)]
fn the_cookie_and_the_read_pages_of_431c8c7_keep_their_meaning(#[case] is_checked: bool) {
    let sandbox = of_431c8c7();
    let fetch = |args: &[&str]| {
        let mut fetch = sandbox.command(&[&["fetch"], args].concat());
        said(
            fetch.env("XDG_CONFIG_HOME", sandbox.root.join("config")),
            b"",
        )
    };
    let page = include_str!("../fixtures/atcoder.html");
    sandbox.write(
        "page",
        page.replace("Write the total.", "Print any of them."),
    );
    sandbox.script(
        "bin/curl",
        r#"if grep -q 'REVEL_SESSION=made-up%00cookie"'; then cat page; printf '\n200 '; else printf '\n404 '; fi"#,
    );
    fetch(&[]).exits(0).notes("no AtCoder problem has a page");

    let folder = "testcases/atcoder-abc901-a";
    let settings = format!("{folder}/problem.toml");
    sandbox.drop_lines(&settings, "many_answers");
    let before = sandbox.read(&settings);
    if is_checked {
        sandbox.drop_lines(&format!("{folder}/input.spec"), "# Drafted");
    }
    let args: &[&str] = if is_checked { &[] } else { &["abc901_a"] };
    fetch(args).exits(0).notes("many_answers = true");
    assert_eq!(
        sandbox.read(&settings),
        before + "# The task's page has been read.\n"
    );
}
