//! A second `import` or `fetch` of a problem: what stays removed, and what is written again.

use std::fs;

use rstest::rstest;
use serde_json::json;

use crate::archives::with_archive;
use crate::atcoder::site;
use crate::import::{BAEKJOON, companion, import};
use crate::server::Server;
use crate::support::Sandbox;

const NAME: &str = "atcoder-abc901-a";
const FOLDER: &str = "testcases/atcoder-abc901-a";
const SETTINGS: &str = "testcases/atcoder-abc901-a/problem.toml";

/// The imported contest, whose statements have these words.
fn imported(words: &'static str) -> (Sandbox, Server) {
    let sandbox = Sandbox::new();
    let server = Server::new(move |path| {
        let (head, page) = site(path);
        Some((head, page.replace("Write the total.", words)))
    });
    server.stand_in(&sandbox);
    sandbox.judge(&["import", "abc901"]).exits(0);
    server.asked();
    (sandbox, server)
}

fn remove(sandbox: &Sandbox, paths: &str) {
    sandbox.shell(&format!("rm -r {paths}")).exits(0);
}

#[rstest]
fn what_the_owner_removed_stays_removed(
    #[values(
        ("Print any of them.", "many_answers"),
        ("An absolute error of 1e-6 is fine.", "tolerance")
    )]
    stated: (&'static str, &str),
    #[values(
        "fetch",
        "fetch --all",
        "fetch abc901_a",
        "import abc901",
        "import abc901_a"
    )]
    command: &str,
) {
    let (sandbox, _server) = imported(stated.0);
    sandbox.drop_lines(SETTINGS, stated.1);
    sandbox.drop_lines(SETTINGS, "time_limit_ms");
    remove(&sandbox, &format!("{FOLDER}/{{input.spec,sample-2.*}}"));
    let before = (sandbox.list(FOLDER), sandbox.read(SETTINGS));
    sandbox.judge(&Vec::from_iter(command.split(' '))).exits(0);
    assert_eq!((sandbox.list(FOLDER), sandbox.read(SETTINGS)), before);
}

#[test]
fn a_checked_draft_is_no_reason_to_read_the_page_again() {
    let (sandbox, server) = imported("");
    sandbox.drop_lines(&format!("{FOLDER}/input.spec"), "# Drafted");
    let settings = sandbox.read(SETTINGS).replace('\n', " \r\n");
    sandbox.write(SETTINGS, format!("\u{feff}{settings}"));
    sandbox.judge(&["fetch"]).exits(0);
    assert!(server.asked().is_empty());
    let all = sandbox.judge(&["fetch", "--all"]);
    all.exits(0).prints("3 unchanged");
}

#[rstest]
fn only_import_writes_samples_where_there_are_none(#[values("abc901", "abc901_a")] id: &str) {
    let (sandbox, _server) = imported("Print any of them.");
    sandbox.drop_lines(SETTINGS, "many_answers");
    remove(&sandbox, &format!("{FOLDER}/{{input.spec,sample-*}}"));
    sandbox.judge(&["fetch", NAME]).exits(0);
    assert_eq!(sandbox.list(FOLDER), ["problem.toml"]);
    sandbox.judge(&["import", id]).exits(0).prints("2 samples");
    assert_eq!(sandbox.list(FOLDER).len(), 5);
    assert!(!sandbox.read(SETTINGS).contains("many_answers"));
}

#[rstest]
#[case("crates/atcoder-abc901-a", "crates/atcoder-abc901-a/src/main.rs")]
#[case("crates/*-abc901-a/Cargo.toml", "crates/atcoder-abc901-a/Cargo.toml")]
#[case(FOLDER, "testcases/atcoder-abc901-a/input.spec")]
fn a_contest_writes_again_what_was_deleted_to_start_anew(#[case] paths: &str, #[case] file: &str) {
    let (sandbox, server) = imported("");
    let before = sandbox.read(file);
    remove(&sandbox, paths);
    sandbox.judge(&["import", "abc901"]).exits(0);
    assert_eq!(sandbox.read(file), before);
    assert_eq!(server.asked().len(), 2);
}

#[test]
fn a_second_click_on_companion_brings_back_no_sample() {
    let sandbox = Sandbox::new();
    let tests = json!([{"input": "1", "output": "1"}, {"input": "2", "output": "2"}]);
    let problem = companion(json!({"url": "https://example.com/p", "tests": tests}));
    import(&sandbox, &problem, &[]).exits(0);
    remove(&sandbox, "testcases/example-p/sample-2.*");
    import(&sandbox, &problem, &[]).prints("nothing was changed");
    import(&sandbox, &problem, &["--force"]).prints("2 samples");
}

#[test]
fn an_archives_checker_stays_removed_until_new_asks_for_it() {
    let sandbox = with_archive(Sandbox::new(), &[("checker.py", "pass")]);
    let entry = sandbox.root.join("../archive/testcase/boj");
    fs::rename(entry.join("1000"), entry.join("99001")).unwrap();
    import(&sandbox, BAEKJOON, &[]).exits(0);
    let settings = "testcases/boj-99001/problem.toml";
    sandbox.drop_lines(settings, "checker");
    import(&sandbox, BAEKJOON, &[]).prints("nothing was changed");
    sandbox.judge(&["new", "boj-99001"]).exits(0);
    assert!(sandbox.read(settings).contains("checker"));
}
