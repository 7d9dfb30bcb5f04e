//! `judge fetch`, against a server of the test's own.

use std::process::Stdio;

use rstest::rstest;

use crate::atcoder::site;
use crate::import::BAEKJOON;
use crate::server::{Answer, Server};
use crate::support::{Sandbox, ended, eventually, signal};

const LIST: &str = "/contests/abc901/tasks";
const SETTINGS: &str = "testcases/atcoder-abc901-a/problem.toml";

/// A workspace with the contest's three tasks, as `adopt` leaves them.
fn adopted(answer: impl FnMut(&str) -> Option<Answer> + Send + 'static) -> (Sandbox, Server) {
    let sandbox = Sandbox::new();
    for letter in ["a", "b", "c"] {
        sandbox.write(
            &format!("old/abc901/{letter}.rs"),
            format!("fn main() {{}} // {letter}"),
        );
    }
    sandbox.judge(&["adopt", "old"]).exits(0);
    let server = Server::new(answer);
    server.stand_in(&sandbox);
    (sandbox, server)
}

#[test]
fn each_task_is_found_by_its_letter_and_asked_for_once() {
    let (sandbox, server) = adopted(|path| Some(site(path)));
    sandbox.solution("atcoder-abc901-c-fast", "");
    sandbox.solution("boj-1", "");
    sandbox.judge(&["fetch"]).exits(0).prints("4 completed");
    let tasks = ["", "/abc901_a", "/abc901_b", "/arc902_a"];
    assert_eq!(server.asked(), tasks.map(|task| format!("{LIST}{task}")));
    let settings = sandbox.read("testcases/atcoder-abc901-c/problem.toml");
    for line in ["tasks/arc902_a", "\nmemory_limit_mb = 976\n"] {
        assert!(
            settings.contains(line) && !settings.contains("guess"),
            "{settings}"
        );
    }
    assert!(sandbox.has("testcases/atcoder-abc901-c-fast/sample-2.out"));

    sandbox
        .judge(&["fetch"])
        .exits(0)
        .notes("no AtCoder problem has a page");
    assert!(server.asked().is_empty());
    sandbox
        .judge(&["fetch", "--all"])
        .exits(0)
        .prints("4 unchanged");
}

#[test]
fn what_the_owner_has_stays() {
    let tolerant =
        |page: String| page.replace("Write the total.", "The absolute error may be 1e-6.");
    let (sandbox, _server) = adopted(move |path| Some(("200 OK", tolerant(site(path).1))));
    let own = "\u{feff}# mine\r\ntime_limit_ms = 100 # tight\r\ncompare = 'exact'\r\n";
    sandbox.write(SETTINGS, own);
    sandbox.case("atcoder-abc901-a", "sample-1", "mine", "mine");
    let said = sandbox.judge(&["fetch", "abc901_a"]);
    said.exits(0)
        .notes("time_limit_ms = 5250")
        .notes("tolerance = 1e-6")
        .notes("sample-1 differs");
    let settings = sandbox.read(SETTINGS);
    assert!(
        settings.starts_with(own)
            && settings.ends_with("= 976\r\n# The task's page has been read.\r\n"),
        "{settings}"
    );
    assert_eq!(
        sandbox.read("testcases/atcoder-abc901-a/sample-1.in"),
        "mine"
    );
}

#[test]
fn the_long_name_of_a_placeholder_is_fetched_and_gets_no_twin() {
    let sandbox = Sandbox::new();
    let name = "atcoder-abc901-fixme-screen-name-of-the-problem-c";
    let url = "https://atcoder.jp/contests/abc901/<FIXME: screen name of the problem>";
    sandbox.solution(name, "");
    let notes = "[package.metadata.judge]\nadopted = '0'\nfrom = 'src/bin/c.rs'";
    sandbox.write(&format!("crates/{name}/Cargo.toml"), notes);
    sandbox.write(
        &format!("testcases/{name}/problem.toml"),
        format!("url = '{url}'"),
    );
    let package = format!("[package.metadata.cargo-compete.bin]\nc = {{ problem = '{url}' }}");
    sandbox.write("old/Cargo.toml", package);
    sandbox.write(
        "old/src/bin/c.rs",
        sandbox.read(&format!("crates/{name}/src/main.rs")),
    );
    Server::new(|path| Some(site(path))).stand_in(&sandbox);
    for command in [&["adopt", "old"][..], &["fetch"], &["adopt", "old"]] {
        sandbox.judge(command).exits(0);
        assert_eq!(sandbox.list("crates"), [name]);
    }
    let settings = sandbox.read(&format!("testcases/{name}/problem.toml"));
    assert!(settings.starts_with("url = \"https://atcoder.jp/contests/abc901/tasks/arc902_a\"\n"));
}

#[rstest]
#[case("404 Not Found", "HTTP 404", 4, "2 completed")]
#[case("500 Oops\r\nRetry-After: 0", "HTTP 500", 6, "2 completed")]
#[case("403 Forbidden", "Competitive Companion", 3, "1 left")]
#[case(
    "302 Found\r\nLocation: /login?continue=x",
    "asks for a login",
    3,
    "1 left"
)]
#[case("429 Slow\r\nRetry-After: 0", "too busy", 5, "1 left")]
#[case("503 Busy\r\nRetry-After: 9999", "a wait of 9999 s", 3, "1 left")]
fn a_refusal_fails_one_problem_or_stops_the_run(
    #[case] head: &'static str,
    #[case] cause: &str,
    #[case] requests: usize,
    #[case] summary: &str,
) {
    let (sandbox, server) = adopted(move |path| match path.ends_with("_b") {
        true => Some((head, String::new())),
        false => Some(site(path)),
    });
    sandbox
        .judge(&["fetch"])
        .exits(2)
        .notes(cause)
        .prints(summary);
    assert_eq!(server.asked().len(), requests);
    assert_eq!(sandbox.list("testcases/atcoder-abc901-b"), ["problem.toml"]);
}

#[test]
fn no_file_or_page_leads_to_another_host() {
    let other = Server::new(|path| Some(site(path)));
    let redirect: &str = format!("302 Found\r\nLocation: {}{LIST}/abc901_b", other.origin).leak();
    let (sandbox, _server) = adopted(move |path| match path.ends_with("_b") {
        true => Some((redirect, String::new())),
        false => Some(site(path)),
    });
    sandbox.write(SETTINGS, format!("url = '{}{LIST}/abc901_a'", other.origin));
    sandbox
        .judge(&["fetch"])
        .exits(2)
        .notes("is not followed")
        .prints("2 completed");
    assert!(other.asked().is_empty());
}

#[rstest]
#[case("INT", Some(130))]
#[case("KILL", None)]
fn a_run_that_is_stopped_goes_on_where_it_was(#[case] name: &str, #[case] code: Option<i32>) {
    let mut has_stalled = false;
    let (sandbox, server) = adopted(move |path| {
        let stalls = path.ends_with("_b") && !std::mem::replace(&mut has_stalled, true);
        (!stalls).then(|| site(path))
    });
    let fetch = sandbox
        .command(&["fetch"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    eventually("the second task is asked for", || {
        server.asked().iter().any(|path| path.ends_with("_b"))
    });
    signal(name, fetch.id());
    assert_eq!(ended(fetch).code, code);
    sandbox.judge(&["fetch"]).exits(0).prints("2 completed");
    assert!(!server.asked().iter().any(|path| path.ends_with("abc901_a")));
}

#[test]
fn baekjoon_is_fetched_by_name_and_other_sites_are_not() {
    let (sandbox, server) = adopted(|_| Some(("200 OK", BAEKJOON.into())));
    sandbox.solution("boj-99001", "");
    sandbox.solution("cses-1068", "");
    sandbox
        .judge(&["fetch", "99001", "1068"])
        .exits(2)
        .notes("Competitive Companion");
    assert_eq!(server.asked(), ["/problem/99001"]);
    assert!(sandbox.has("testcases/boj-99001/sample-1.in"));
}

/// The file that the problem has, beside a sample, before its page is read.
#[rstest]
#[case::nothing_more("mine.md", "")]
#[case::a_spec_of_the_owners("input.spec", "N: 1..=9")]
#[case::a_skip("problem.toml", "skip = 'later'")]
fn a_page_is_read_once_whatever_the_problem_has(#[case] file: &str, #[case] text: &str) {
    let (sandbox, server) = adopted(|path| Some(site(path)));
    sandbox.case("atcoder-abc901-a", "sample-1", "2\n3 4\n", "7\n");
    sandbox.write(&format!("testcases/atcoder-abc901-a/{file}"), text);
    sandbox.judge(&["fetch"]).exits(0).prints("3 completed");
    assert!(sandbox.read(SETTINGS).contains("time_limit_ms = 5250"));
    server.asked();
    sandbox.judge(&["fetch"]).exits(0);
    assert!(server.asked().is_empty());
}

#[test]
fn an_error_in_problem_toml_is_no_reason_to_guess_the_task() {
    let (sandbox, server) = adopted(|path| Some(site(path)));
    let url = "url = 'https://atcoder.jp/contests/abc901/tasks/abc901_b'";
    sandbox.write(SETTINGS, format!("{url}\ntime_limit = 1"));
    let said = sandbox.judge(&["fetch", "abc901_a"]);
    said.exits(2).notes("line 2, `time_limit = 1`");
    assert!(server.asked().is_empty());
    sandbox
        .judge(&["import", "atcoder.jp/contests/abc901"])
        .exits(2);
    assert_eq!(sandbox.list("testcases/atcoder-abc901-a"), ["problem.toml"]);
}

#[rstest]
#[case::marked("memory_limit_mb = 1024 # a guess, until `judge fetch`", "976")]
#[case::of_an_earlier_release("memory_limit_mb = 1024", "976")]
#[case::the_owners("memory_limit_mb = 512", "512")]
fn only_a_guessed_limit_gives_way(#[case] line: &str, #[case] limit: &str) {
    let (sandbox, _server) = adopted(|path| Some(site(path)));
    sandbox.write(SETTINGS, line);
    sandbox.judge(&["fetch"]).exits(0);
    let settings = sandbox.read(SETTINGS);
    assert!(
        settings.starts_with(&format!("memory_limit_mb = {limit}\n")),
        "{settings}"
    );
}

#[test]
fn a_sample_that_was_pasted_is_the_same_sample() {
    let (sandbox, _server) = adopted(|path| Some(site(path)));
    sandbox.case("atcoder-abc901-a", "sample-1", "2 \r\n3 4", "7");
    sandbox.judge(&["fetch"]).exits(0).never_says("differs");
    assert!(sandbox.has("testcases/atcoder-abc901-a/sample-2.in"));
}

#[rstest]
#[case("503 Busy\r\nRetry-After: 0", "too busy", false)]
#[case("500 Oops\r\nRetry-After: 0", "try again later", false)]
#[case("404 Not Found", "cannot find task", true)]
fn only_a_list_that_is_not_there_calls_for_a_url(
    #[case] head: &'static str,
    #[case] cause: &str,
    #[case] advises: bool,
) {
    let (sandbox, _server) = adopted(move |_| Some((head, String::new())));
    let said = sandbox.judge(&["fetch"]);
    assert_eq!(
        said.exits(2).notes(cause).stderr.contains("as `url`"),
        advises
    );
}

#[rstest]
#[case(&["fetch", "1158"], 2)]
#[case(&["import", "acmicpc.net/problem/1158"], 2)]
#[case(&["new", "1159"], 0)]
fn baekjoon_is_said_to_have_closed(#[case] args: &[&str], #[case] code: i32) {
    let (sandbox, _server) = adopted(|path| Some(site(path)));
    sandbox.solution("boj-1158", "");
    sandbox
        .judge(args)
        .exits(code)
        .notes("Baekjoon has closed")
        .notes("archive");
}
