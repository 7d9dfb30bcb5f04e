//! Naming an AtCoder task by its label or its contest, of which it may have several.

use std::fs::File;
use std::time::SystemTime;

use rstest::rstest;
use serde_json::json;

use crate::atcoder::TASK;
use crate::import::{companion, import};
use crate::server::Server;
use crate::support::Sandbox;

/// Each task's contest, label and id.
const TASKS: [[&str; 3]; 11] = [
    ["arc902", "C", "arc902_a"],
    ["arc902", "D", "arc902_b"],
    ["arc902", "Ex", "arc902_h"],
    ["abc901", "A", "abc901_a"],
    ["abc901", "B", "arc902_a"],
    ["abc901", "C", "arc902_b"],
    ["drills", "001", "drills_a"],
    ["drills", "002", "drills_b"],
    ["drills", "B01", "drills_c"],
    ["drills", "B10", "drills_d"],
    ["drills", "000", "drills_e"],
];

fn with_site() -> (Sandbox, Server) {
    let link = |[contest, _, id]: [&str; 3]| format!("/contests/{contest}/tasks/{id}");
    let server = Server::new(move |path| {
        let tasks = TASKS.into_iter().filter(|&it| link(it).starts_with(path));
        let part = |task: [&str; 3]| match link(task) == path {
            true => TASK.replace("C - Fair", &format!("{} - Fair", task[1])),
            false => format!("<tr><td><a href='{}'>{}</a></tr>", link(task), task[1]),
        };
        Some(("200 OK", tasks.map(part).collect()))
    });
    let sandbox = Sandbox::new();
    server.stand_in(&sandbox);
    (sandbox, server)
}

fn import_contest(sandbox: &Sandbox, contest: &str) {
    let url = format!("atcoder.jp/contests/{contest}");
    sandbox.judge(&["import", &url]).exits(0);
}

/// The ids of what the word names, once the problem with the id `saved` has been saved.
fn named(sandbox: &Sandbox, saved: &str, word: &str) -> String {
    let source = format!("crates/atcoder-{saved}/src/main.rs");
    sandbox.write(&source, "fn main() {}");
    let source = File::open(sandbox.root.join(source)).unwrap();
    source.set_modified(SystemTime::now()).unwrap();
    // `fetch` builds nothing, and prints a line for each problem.
    let said = sandbox.judge(&["fetch", word]);
    let lines = said.exits(0).stdout.lines();
    let ids = lines.filter_map(|line| line.strip_prefix("atcoder-")?.split(' ').next());
    Vec::from_iter(ids).join(" ")
}

#[test]
fn a_task_is_found_in_each_contest_that_has_it() {
    let (sandbox, server) = with_site();
    import_contest(&sandbox, "arc902");
    server.asked();
    import_contest(&sandbox, "abc901");
    assert_eq!(server.asked().len(), 2);
    for (saved, word, expected) in [
        ("abc901-a", "abc901", "abc901-a arc902-a arc902-b"),
        ("abc901-a", "arc902", "arc902-a arc902-b arc902-h"),
        ("abc901-a", "b", "arc902-a"),
        ("arc902-h", "c", "arc902-a"),
        ("arc902-a", "c", "arc902-b"),
        ("arc902-a", "Ex", "arc902-h"),
    ] {
        assert_eq!(named(&sandbox, saved, word), expected, "{saved} {word}");
    }
    import_contest(&sandbox, "arc902");
    assert_eq!(named(&sandbox, "arc902-a", "c"), "arc902-a");
    assert_eq!(named(&sandbox, "abc901-a", "c"), "arc902-b");
}

#[test]
fn a_title_from_a_second_contest_does_not_change_the_label_in_the_first() {
    let (sandbox, _server) = with_site();
    sandbox.solution("atcoder-arc902-c", "");
    let url = "url = 'https://atcoder.jp/contests/arc902/tasks/arc902_a'";
    sandbox.write("testcases/atcoder-arc902-c/problem.toml", url);
    import_contest(&sandbox, "abc901");
    assert_eq!(named(&sandbox, "abc901-a", "b"), "arc902-c");
    assert_eq!(named(&sandbox, "arc902-h", "c"), "arc902-c");
}

#[test]
fn an_error_in_problem_toml_takes_no_task_out_of_its_contest() {
    let (sandbox, _server) = with_site();
    import_contest(&sandbox, "abc901");
    let settings = "testcases/atcoder-arc902-a/problem.toml";
    sandbox.write(settings, sandbox.read(settings) + "time_limit = 1");
    let said = sandbox.judge(&["check", "abc901"]);
    said.exits(2).prints("time_limit = 1");
}

#[test]
fn companion_tells_of_a_second_contest_too() {
    let (sandbox, _server) = with_site();
    import_contest(&sandbox, "arc902");
    let url = "https://atcoder.jp/contests/abc901/tasks/arc902_b";
    let task = companion(json!({"name": "C - Fair", "url": url}));
    import(&sandbox, task, &[]).exits(0);
    assert_eq!(named(&sandbox, "arc902-h", "abc901"), "arc902-b");
}

#[rstest]
#[case("002", "drills-b")]
#[case("2", "drills-b")]
#[case("B01", "drills-c")]
#[case("b10", "drills-d")]
#[case("000", "drills-e")]
fn a_label_need_not_be_a_letter(#[case] word: &str, #[case] expected: &str) {
    let (sandbox, _server) = with_site();
    import_contest(&sandbox, "drills");
    assert_eq!(named(&sandbox, "drills-a", word), expected);
    let absent = sandbox.judge(&["copy", "003"]);
    absent.exits(2).notes("has no `003` here");
}

#[test]
fn an_adopted_task_has_the_label_of_its_name() {
    let sandbox = Sandbox::new();
    sandbox.problem("atcoder-drills-001", "");
    sandbox.problem("atcoder-drills-002", "");
    let problem = sandbox.first(&["check", "002"]);
    assert_eq!(problem["name"], "atcoder-drills-002");
}
