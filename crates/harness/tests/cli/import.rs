//! `judge import`, from files.

use std::fs::File;

use rstest::rstest;
use serde_json::{Value, json};

use crate::reports::assert_report;
use crate::support::{Said, Sandbox, expect};

pub const BAEKJOON: &str = include_str!("../fixtures/baekjoon.html");
pub const COMPANION: &str = include_str!("../fixtures/companion.json");
pub const TOPCODER_HTML: &str = include_str!("../fixtures/topcoder.html");
pub const TOPCODER_TEXT: &str = include_str!("../fixtures/topcoder.txt");

pub fn import(sandbox: &Sandbox, source: impl AsRef<[u8]>, flags: &[&str]) -> Said {
    sandbox.write("source", source);
    sandbox.judge(&[&["import", "source"], flags].concat())
}

/// The Companion fixture, with some fields changed.
pub fn companion(changes: Value) -> String {
    let mut task: Value = serde_json::from_str(COMPANION).unwrap();
    task.as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    task.to_string()
}

/// Every file under `testcases/`, with its text.
fn stored(sandbox: &Sandbox) -> String {
    let mut all = String::new();
    for problem in sandbox.list("testcases") {
        for file in sandbox.list(&format!("testcases/{problem}")) {
            all += &format!(
                "{problem}/{file}: {:?}\n",
                sandbox.read(&format!("testcases/{problem}/{file}"))
            );
        }
    }
    all
}

fn imported(source: impl AsRef<[u8]>) -> String {
    let sandbox = Sandbox::new();
    import(&sandbox, source, &[]).exits(0);
    stored(&sandbox)
}

#[test]
fn each_format_gives_its_settings_and_its_samples_as_they_are() {
    assert_report(
        "imported",
        &[BAEKJOON, COMPANION, TOPCODER_HTML, TOPCODER_TEXT]
            .map(imported)
            .join("\n"),
    );
}

#[rstest]
fn any_way_of_saving_gives_the_same(
    #[values(BAEKJOON, COMPANION, TOPCODER_HTML, TOPCODER_TEXT)] source: &str,
) {
    let clean = imported(source);
    let windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    assert_eq!(imported(&windows), clean);
    assert_eq!(imported(source.replace('\n', "\r")), clean);
    assert_eq!(
        imported(
            windows
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>()
        ),
        clean
    );
}

#[test]
fn a_legacy_encoding_is_decoded_where_it_can_be_told() {
    let korean = |text: &str| encoding_rs::EUC_KR.encode(text).0.into_owned();
    assert_eq!(imported(korean(BAEKJOON)), imported(BAEKJOON));
    assert_eq!(
        imported(korean(&BAEKJOON.replace("utf-8", "euc-kr"))),
        imported(BAEKJOON)
    );
    let indented = TOPCODER_HTML
        .replace("&nbsp;", &"\u{a0}".repeat(4))
        .replace('é', "e");
    for page in [TOPCODER_HTML, &indented] {
        assert_eq!(
            imported(encoding_rs::WINDOWS_1252.encode(page).0),
            imported(TOPCODER_HTML)
        );
    }
    import(&Sandbox::new(), korean(COMPANION), &[])
        .exits(2)
        .notes("save it as UTF-8");
}

#[rstest]
#[case::special_judge(BAEKJOON.replace("KIND", "spj"), "`tolerance` or `checker`", "time_limit_ms = 250")]
#[case::some_languages(BAEKJOON.replace("KIND", "language-restrict").replace("하단 참고", "추가 메모리 없음"), "whether Rust is one", "extra_memory_mb = 0")]
#[case::no_break_space(companion(json!({"tests": [{"input": "1\u{a0}2", "output": ""}]})), "no-break space", "1\\u{a0}2")]
#[case::tiny_memory(companion(json!({"memoryLimit": 2})), "2 MB is unusually small", "memory_limit_mb = 2\\n")]
#[case::no_time_limit(companion(json!({"timeLimit": null})), "no usable time limit", "# time_limit_ms")]
#[case::zero_time_limit(companion(json!({"timeLimit": 0})), "no usable time limit", "# time_limit_ms")]
fn an_oddity_is_imported_with_a_warning(
    #[case] source: String,
    #[case] warning: &str,
    #[case] kept: &str,
) {
    let sandbox = Sandbox::new();
    import(&sandbox, source, &[]).exits(0).notes(warning);
    assert!(stored(&sandbox).contains(kept), "{}", stored(&sandbox));
}

#[rstest]
#[case(BAEKJOON.replace("KIND", "interactive"), "interactive")]
#[case(BAEKJOON.replace("KIND", "func").replace("sample-", ""), "function")]
#[case(BAEKJOON.replace("KIND", "two-steps"), "two-step")]
#[case(companion(json!({"interactive": true, "tests": []})), "interactive")]
#[case(companion(json!({"input": {"type": "file", "fileName": "a.in"}})), "the file a.in")]
#[case(companion(json!({"input": {"type": "regex", "pattern": "a.*"}})), "file-based")]
fn a_kind_that_cases_cannot_judge_is_skipped_with_the_reason(
    #[case] source: String,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::new();
    import(&sandbox, source, &[]).exits(0);
    sandbox.gets("SKIP", reason);
}

#[rstest]
#[case::no_samples(BAEKJOON.replace("sample-", ""), "has no samples")]
#[case::cut_off(BAEKJOON[..BAEKJOON.rfind("</pre>").unwrap()].into(), "sample 2 is cut off")]
#[case::bad_id(BAEKJOON.replace("99001", "../x"), "not a number")]
#[case::challenge("<html><title>Just a moment...</title></html>".into(), "bot challenge")]
#[case::other_page("<html><p>hello</p></html>".into(), "not a Baekjoon page")]
#[case::speaks_of_a_captcha("<html><p>Solve the captcha.</p></html>".into(), "not a Baekjoon page")]
#[case::only_loads_a_challenge(format!("<html><script src=awswaf.js></script>{}", "word ".repeat(200)), "not a Baekjoon page")]
#[case::empty(String::new(), "not a Baekjoon page")]
#[case::other_json("{\"a\": 1}".into(), "not what Competitive Companion sends")]
#[case::one_bad_of_two(format!("[{COMPANION}, 1]"), "not what Competitive Companion sends")]
#[case::deep_json("[".repeat(100_000), "recursion limit")]
#[case::deep_html("<div>".repeat(100_001), "limit of 100000 elements")]
#[case::archive("MIME-Version: 1.0\nContent-Type: multipart/related;".into(), "HTML only")]
fn an_unfit_source_writes_nothing(#[case] source: String, #[case] cause: &str) {
    let sandbox = Sandbox::new();
    import(&sandbox, source, &[])
        .exits(2)
        .notes("cannot import source")
        .notes(cause);
    assert!(sandbox.list("crates").is_empty() && sandbox.list("testcases").is_empty());
}

#[test]
fn a_huge_source_is_refused_and_the_next_is_imported() {
    let sandbox = Sandbox::new();
    File::create(sandbox.root.join("huge"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    sandbox.write("fine", BAEKJOON);
    sandbox
        .judge(&["import", "huge", "fine"])
        .exits(2)
        .notes("limit of 8 MiB")
        .prints("boj-99001");
}

#[test]
fn a_title_or_url_stays_text_and_inside_the_workspace() {
    let (title, url) = (
        "../\"x\"\nskip = 'y'\r*/ \u{202e}fn",
        "https://example.com/../../\"a\"\n'b",
    );
    let sandbox = Sandbox::new();
    import(&sandbox, companion(json!({"name": title, "url": url})), &[]).exits(0);
    assert_eq!(sandbox.list("crates"), ["example-a-b"]);
    assert_eq!(sandbox.list(".."), ["작업 공간"]);
    let listed = &sandbox.judge(&["list", "--json"]).json()["problems"][0];
    assert_eq!([&listed["title"], &listed["url"]], [title, url]);
    expect(
        &sandbox.first(&["check", "example-a-b"]),
        "RE",
        "not started",
    );
}

#[test]
fn two_problems_never_share_a_name() {
    let sandbox = Sandbox::new();
    let [a, b] = ["a_b", "a-b"]
        .map(|id| companion(json!({"url": format!("https://example.com/problems/{id}")})));
    for _ in 0..2 {
        import(&sandbox, format!("[{a}, {b}]"), &[])
            .exits(0)
            .notes("is another problem");
        assert_eq!(sandbox.list("crates").len(), 2);
    }
    import(&sandbox, format!("[{a}, {b}]"), &["--name", "my-own"]).exits(2);
    import(&sandbox, a, &["--name", "my-own"])
        .exits(0)
        .prints("crates/my-own/src/main.rs");
}

#[test]
fn problems_at_one_address_are_told_apart() {
    let sandbox = Sandbox::new();
    let task = |name| {
        companion(
            json!({"url": "https://example.com/contest/5", "name": name, "tests": [{"input": name, "output": ""}]}),
        )
    };
    for _ in 0..2 {
        import(
            &sandbox,
            format!("[{}, {}, {}]", task("A"), task("B"), task("C")),
            &["--force"],
        )
        .exits(0);
        assert_eq!(sandbox.list("crates").len(), 3);
    }
    assert_eq!(sandbox.read("testcases/example-5/sample-1.in"), "A");
}

#[test]
fn what_an_existing_problem_does_not_take_is_told() {
    let sandbox = Sandbox::with("", "");
    import(&sandbox, TOPCODER_HTML, &["--name", "boj-1"])
        .exits(0)
        .notes("tolerance = 1e-9")
        .notes("sample-1 differs");
    import(
        &sandbox,
        BAEKJOON.replace("KIND", "func"),
        &["--name", "boj-1"],
    )
    .exits(0)
    .notes("skip = ");
    assert_eq!(
        sandbox.list("testcases/boj-1"),
        ["problem.toml", "sample-1.in", "sample-1.out"]
    );
}

#[test]
fn nothing_of_the_owners_is_overwritten_and_force_replaces_only_samples() {
    let sandbox = Sandbox::new();
    import(&sandbox, BAEKJOON, &[]).exits(0);
    let mine = [
        "crates/boj-99001/src/main.rs",
        "crates/boj-99001/Cargo.toml",
        "testcases/boj-99001/problem.toml",
        "testcases/boj-99001/sample-mine.in",
        "testcases/boj-99001/stress-1.in",
    ];
    let samples = [
        "testcases/boj-99001/sample-1.in",
        "testcases/boj-99001/sample-3.in",
    ];
    mine.iter()
        .chain(&samples)
        .for_each(|path| sandbox.write(path, "# mine"));

    import(&sandbox, BAEKJOON, &[])
        .exits(0)
        .prints("nothing was changed")
        .notes("--force")
        .notes("time_limit_ms = 250");
    assert!(
        mine.iter()
            .chain(&samples)
            .all(|path| sandbox.read(path) == "# mine")
    );

    import(&sandbox, BAEKJOON, &["--force"])
        .exits(0)
        .prints("2 samples");
    assert!(mine.iter().all(|path| sandbox.read(path) == "# mine"));
    assert_eq!(sandbox.read(samples[0]), "  <가>  \n");
    assert!(!sandbox.root.join(samples[1]).exists());
}

#[test]
fn a_problem_that_cannot_be_written_whole_is_not_written() {
    let sandbox = Sandbox::new();
    sandbox.write("crates/boj-99001", "a file is in the way");
    import(&sandbox, BAEKJOON, &[])
        .exits(2)
        .notes("crates/boj-99001");
    assert!(sandbox.list("testcases").is_empty());
}

#[rstest]
#[case(
    TOPCODER_HTML,
    "topcoder-halfsum",
    "f64::from(values.iter().sum::<i32>()) / 2.0"
)]
#[case(
    TOPCODER_TEXT,
    "topcoder-everytype",
    r#"vec![format!("{n} {n_} {r} {type_:?}"), plain_text.into(), format!("{a:?} {b:?} {c:?} {lines_:?}"), String::new()]"#
)]
fn a_topcoder_method_needs_only_its_body(
    #[case] statement: &str,
    #[case] name: &str,
    #[case] body: &str,
) {
    let sandbox = Sandbox::new();
    import(&sandbox, statement, &[]).exits(0);
    sandbox.fill_in(&format!("crates/{name}/src/main.rs"), &[body]);
    sandbox.gets("AC", "");
}

#[test]
fn a_whole_problem_set_is_named_by_letters_and_one_bad_problem_stops_no_other() {
    let sandbox = Sandbox::new();
    let task = |(name, tests)| {
        format!(
            r#"{{"name": "{name}", "url": "https://codeforces.com/contest/1/problems", "tests": [{tests}]}}"#
        )
    };
    let sample = r#"{"input": "1", "output": "1"}"#;
    let tasks = [("A. One", sample), ("B. None", ""), ("C1. Easy", sample)].map(task);
    sandbox.write("set.json", format!("[{}]", tasks.join(",")));
    sandbox
        .judge(&["import", "set.json"])
        .exits(2)
        .notes("codeforces-1-b has no samples");
    assert_eq!(
        sandbox.list("crates"),
        ["codeforces-1-a", "codeforces-1-c1"]
    );
}
