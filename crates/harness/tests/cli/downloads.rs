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
#[case("500 Oops", String::new(), "HTTP 500")]
#[case("200 OK\r\nContent-Length: 99999", BAEKJOON.into(), "the download failed")]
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
        .judge(&["import", &serve(vec![(head, body)])])
        .exits(2)
        .notes(cause);
    assert_eq!(sandbox.list(""), ["Cargo.toml", "crates", "testcases"]);
    assert!(sandbox.list("crates").is_empty());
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
