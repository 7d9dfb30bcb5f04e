//! `judge import` of a URL, against a server of the test's own on loopback.

use rstest::rstest;

use crate::import::BAEKJOON;
use crate::server::Server;
use crate::support::{Sandbox, said};

/// The URL of a server that gives these answers in turn.
fn serve(answers: Vec<(&'static str, String)>) -> String {
    let mut answers = answers.into_iter();
    Server::new(move |_| answers.next()).origin + "/problem/99001"
}

#[test]
fn a_page_is_fetched_through_a_redirect() {
    let sandbox = Sandbox::new();
    let url = serve(vec![
        ("302 Found\r\nLocation: /moved", "see there".into()),
        ("200 OK", BAEKJOON.into()),
    ]);
    sandbox.judge(&["import", &url]).exits(0);
    assert_eq!(
        sandbox.read("testcases/boj-99001/sample-1.out"),
        "  <가>  \n"
    );
}

#[rstest]
#[case("404 Not Found", BAEKJOON.into(), "HTTP 404")]
#[case("403 Forbidden", "<html>Just a moment...</html>".into(), "bot challenge (HTTP 403); save the page")]
#[case("202 Accepted", String::new(), "bot challenge")]
#[case("200 OK", "<html><script src=awswaf.js></script></html>".into(), "bot challenge")]
#[case("500 Oops\r\nRetry-After: 0", String::new(), "HTTP 500")]
#[case("200 OK\r\nContent-Length: 99999", BAEKJOON.into(), "); try again later")]
#[case(
    "302 Found\r\nLocation: file:///no/such/page",
    String::new(),
    "the download failed"
)]
#[case("200 OK", " ".repeat(9 << 20), "limit of 8 MiB")]
fn a_bad_answer_writes_nothing(
    #[case] head: &'static str,
    #[case] body: String,
    #[case] cause: &str,
) {
    let sandbox = Sandbox::new();
    sandbox
        .judge(&["import", &serve(vec![(head, body); 3])])
        .exits(2)
        .notes(cause);
    assert_eq!(sandbox.list(""), ["Cargo.toml", "crates", "testcases"]);
    assert!(sandbox.list("crates").is_empty());
}

#[rstest]
#[case::a_failing_gateway("502 Bad Gateway\r\nRetry-After: 0", "HTTP 502")]
#[case::no_answer("", "the connection was lost")]
#[case::half_an_answer("200 OK\r\nContent-Length: 99999", "the connection was lost")]
fn a_fault_that_may_pass_is_tried_again(#[case] head: &'static str, #[case] note: &str) {
    let sandbox = Sandbox::new();
    let url = serve(vec![(head, "<p>".into()), ("200 OK", BAEKJOON.into())]);
    sandbox.judge(&["import", &url]).exits(0).notes(note);
    assert!(sandbox.has("testcases/boj-99001/sample-1.in"));
}

#[test]
fn a_silent_site_gets_half_a_minute_once() {
    let sandbox = Sandbox::new();
    sandbox.script("bin/curl", r#"echo "$@" >> told; exit 28"#);
    let said = sandbox.judge(&["import", &serve(Vec::new())]);
    said.exits(2).notes("did not answer within 30 s; try again");
    let told = sandbox.read("told");
    assert_eq!(told.matches("-time").count(), 1, "{told}");
    assert!(told.contains("--max-time 30 "), "{told}");
}

#[test]
fn an_address_arrives_as_it_is_and_no_curlrc_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write(".curlrc", "request-target = /elsewhere");
    let server = Server::new(|_| Some(("200 OK", BAEKJOON.into())));
    let path = "/\u{e01}\u{e31}/e\u{301}\"\\n";
    let mut import = sandbox.command(&["import", &format!("{}{path}", server.origin)]);
    said(import.env("CURL_HOME", &sandbox.root), b"").exits(0);
    let asked = server.asked().concat();
    let asked = percent_encoding::percent_decode_str(&asked);
    assert_eq!(asked.decode_utf8_lossy(), path);
}

#[test]
fn only_http_is_fetched_and_only_with_curl() {
    let sandbox = Sandbox::new();
    sandbox
        .judge(&["import", "file:///no/such/page"])
        .exits(2)
        .notes("only http and https");
    let mut without_curl = sandbox.command(&["import", &serve(Vec::new())]);
    said(without_curl.env("PATH", &sandbox.root), b"")
        .exits(2)
        .notes("`curl`, which is not on the PATH");
}
