//! The waits and detours of a contest.

use std::process::Stdio;
use std::time::{Duration, SystemTime};

use rstest::rstest;
use serde_json::json;

use crate::atcoder::{TASK, site};
use crate::import::{companion, import};
use crate::login::Owner;
use crate::server::Server;
use crate::support::{ECHO, JUDGE, Sandbox, ended, eventually, said, signal};

const TOP: &str = "/contests/abc901";
const URL: &str = "https://atcoder.jp/contests/arc902/tasks/arc902_a";

/// The contest starts in so many seconds, and its list is there a request later.
fn contest(owner: &Owner, seconds: u64) -> Server {
    let start = SystemTime::now() + Duration::from_secs(seconds);
    let tokyo = humantime::format_rfc3339_seconds(start + Duration::from_secs(9 * 3600))
        .to_string()
        .replace('Z', "+09:00");
    let mut is_open = false;
    let server = Server::with_cookies(move |path, cookie| {
        let user = cookie.map_or("", |_| "solver");
        Some(match path {
            TOP => (
                "200 OK",
                format!(
                    "<script>var startTime = moment(\"{tokyo}\"); var userScreenName = \"{user}\";</script>"
                ),
            ),
            _ if SystemTime::now() + Duration::from_secs(1) < start => {
                ("403 Forbidden", String::new())
            }
            _ if !std::mem::replace(&mut is_open, true) => ("404 Not Found", String::new()),
            _ => site(path),
        })
    });
    server.stand_in(&owner.sandbox);
    server
}

#[test]
fn wait_asks_once_before_the_start_and_again_until_the_tasks_are_there() {
    let owner = Owner::new();
    owner.log_in("s3cret").exits(0);
    let server = contest(&owner, 3);
    let said = said(
        owner.program(JUDGE).args(["import", "--wait", "abc901"]),
        b"",
    );
    said.exits(0)
        .notes("logged in as solver")
        .notes("not there yet");
    assert_eq!(said.stdout.lines().count(), 3, "{}", said.stdout);
    let list = format!("{TOP}/tasks with a cookie");
    assert_eq!(
        server.asked()[..3],
        [format!("{TOP} with a cookie"), list.clone(), list]
    );
}

#[test]
fn a_visitor_is_warned_at_once_and_ctrl_c_ends_the_wait() {
    let owner = Owner::new();
    let server = contest(&owner, 9000);
    let log = std::fs::File::create(owner.sandbox.root.join("log")).unwrap();
    let mut import = owner.program(JUDGE);
    let import = import
        .args(["import", "--wait", "abc901"])
        .stdout(Stdio::null())
        .stderr(log)
        .spawn()
        .unwrap();
    eventually("it counts down", || {
        owner.sandbox.read("log").contains("starts in 2h")
    });
    signal("INT", import.id());
    ended(import).exits(130);
    assert!(owner.sandbox.read("log").contains("not logged in"));
    assert_eq!(server.asked(), [TOP]);
}

#[test]
fn the_first_task_opens_before_the_last_has_arrived() {
    let sandbox = Sandbox::new();
    let opened = sandbox.root.join("opened");
    let server = Server::new(move |path| {
        if path.ends_with("arc902_a") {
            eventually("A opens", || opened.exists());
        }
        Some(site(path))
    });
    server.stand_in(&sandbox);
    sandbox.script("bin/edit", "printf '%s\\n' \"$@\" >> opened");
    sandbox.write(
        "judge.toml",
        format!("open = ['edit']\n{}", sandbox.read("judge.toml")),
    );
    sandbox.judge(&["import", "abc901"]).exits(0);
    assert_eq!(sandbox.read("opened").lines().count(), 3);
}

#[rstest]
#[case("atcoder-arc902-a", &format!("url = '{URL}'"), "https://atcoder.jp/contests/arc902/submit?taskScreenName=arc902_a")]
#[case("atcoder-arc902-a", &format!("url = '{URL}'\ncontests = ['abc901/c']"), "/abc901/submit?taskScreenName=arc902_a")]
#[case(
    "codeforces-810-d2",
    "",
    "https://codeforces.com/contest/810/submit/D2"
)]
fn copy_gives_the_submit_page(#[case] name: &str, #[case] settings: &str, #[case] url: &str) {
    let sandbox = Sandbox::new();
    sandbox.problem(name, ECHO);
    sandbox.write(&format!("testcases/{name}/problem.toml"), settings);
    assert!(
        !sandbox
            .judge(&["copy"])
            .exits(0)
            .notes(url)
            .stdout
            .contains(url)
    );
}

#[rstest]
#[case::one_line_each(
    "8\n1\n2\n3\n4\n5\n6\n7\n8\n",
    "(test 8 of 8, alone)\n            1\n            2\n            8 8\n"
)]
#[case::more_lines("8\n1\n2\n3\n4\n5\n6\n7\n8\n9\n", "input     8\n")]
fn of_several_tests_the_one_that_failed_is_shown(#[case] answer: &str, #[case] shown: &str) {
    let sandbox = Sandbox::with(
        r#"(1..=8).for_each(|test| println!("{}", test.min(7)));"#,
        "",
    );
    let tests = String::from_iter((1..=8).map(|test| format!("2\n{test} {test}\n")));
    sandbox.case("boj-1", "sample-1", format!("8\n{tests}"), &answer[2..]);
    sandbox.write(
        "testcases/boj-1/input.spec",
        "T: 1..=9\nrepeat T {\nN: 1..=9\nA: [1..=9; N]\n}",
    );
    sandbox.judge(&["check"]).exits(1).prints(shown);
}

#[rstest]
fn a_page_gives_its_input_to_a_source_that_companion_started(
    #[values(None, Some("fn main() {\n    {{input}}\n}\n"))] template: Option<&str>,
    #[values("", "// mine\n")] edit: &str,
) {
    let (sandbox, main) = (Sandbox::new(), "crates/atcoder-arc902-a/src/main.rs");
    template.inspect(|template| sandbox.write("templates/default.rs", template));
    import(&sandbox, companion(json!({"url": URL})), &[]).exits(0);
    let before = sandbox.read(main) + edit;
    sandbox.write(main, &before);
    import(&sandbox, TASK, &[]).exits(0);
    assert_eq!(sandbox.read(main).contains("input! {"), edit.is_empty());
    assert_eq!(sandbox.read(main) == before, !edit.is_empty());
    if edit.is_empty() {
        sandbox.judge(&["check"]).prints("not started");
    }
}

#[test]
fn a_wrong_answer_hints_at_many_answers_only_until_the_page_is_read() {
    let sandbox = Sandbox::new();
    import(&sandbox, companion(json!({"url": URL})), &[]).exits(0);
    sandbox.solution("atcoder-arc902-a", r#"println!("-7");"#);
    assert_eq!(
        sandbox
            .judge(&["check"])
            .exits(1)
            .stderr
            .matches("many_answers")
            .count(),
        1
    );
    import(&sandbox, TASK, &[]).exits(0);
    sandbox
        .judge(&["check"])
        .exits(1)
        .never_says("many_answers");
}

#[test]
fn cargo_knows_a_started_brute_force() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", crate::support::CARGO_WORKSPACE);
    for _ in 0..2 {
        sandbox
            .judge(&["new", "boj-1000", "--with", "brute"])
            .exits(0);
    }
    sandbox.cargo("clippy --example boj-1000-brute -- -D warnings");
    sandbox.cargo("fmt --check");
}
