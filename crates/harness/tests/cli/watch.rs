//! `judge watch`: saves, and the listener, on a loopback port that the system picks.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;

use rstest::rstest;
use serde_json::json;

use crate::import::{COMPANION, companion};
use crate::support::{ECHO, PATIENCE, Sandbox, eventually, is_running, pid_of, sleeper};

struct Watch<'a> {
    sandbox: &'a Sandbox,
    child: Child,
}

impl<'a> Watch<'a> {
    fn start(sandbox: &'a Sandbox, port: u16) -> Self {
        let log = |name| File::create(sandbox.root.join(name)).unwrap();
        let mut command = sandbox.command(&["watch", "--port", &port.to_string()]);
        let child = command
            .stdout(log("stdout"))
            .stderr(log("stderr"))
            .spawn()
            .unwrap();
        eventually("it starts", || sandbox.read("stderr").contains("watching"));
        Self { sandbox, child }
    }

    /// Waits until the latest check has ended with this line.
    #[track_caller]
    fn ends_with(&self, line: &str) {
        eventually(line, || {
            self.sandbox
                .read("stdout")
                .ends_with(&format!("\n{line}\n"))
        });
    }

    fn connect(&self) -> TcpStream {
        let log = self.sandbox.read("stderr");
        let port = log.split("port ").nth(1).unwrap().lines().next().unwrap();
        let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    fn send(&self, request: &str) -> String {
        let (mut stream, mut answer) = (self.connect(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn post(body: &str) -> String {
    let head = "POST / HTTP/1.1\r\nHost: localhost:10043\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";
    format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

#[test]
fn a_saved_source_case_or_setting_is_checked_again() {
    let sandbox = Sandbox::with("", "");
    let watch = Watch::start(&sandbox, 0);
    sandbox.write(
        "crates/boj-1/src/.main.rs.tmp",
        format!("fn main() {{ {ECHO} }}"),
    );
    let source = sandbox.root.join("crates/boj-1/src");
    fs::rename(source.join(".main.rs.tmp"), source.join("main.rs")).unwrap();
    watch.ends_with("1 passed, 0 failed");
    sandbox.case("boj-1", "spaces", "1 2\n", "1\n2\n");
    watch.ends_with("1 passed, 1 failed");
    sandbox.write("testcases/boj-1/problem.toml", "compare = 'tokens'");
    watch.ends_with("2 passed, 0 failed");
    sandbox.write("testcases/boj-1/problem.toml", "skip = 'interactive'");
    watch.ends_with("0 passed, 0 failed, 1 skipped");
    assert!(!sandbox.read("stderr").contains("ERROR"));
}

#[test]
fn a_new_save_replaces_a_run_under_way() {
    let sandbox = Sandbox::with("", "time_limit_ms = 600000");
    let watch = Watch::start(&sandbox, 0);
    sandbox.solution("boj-1", &sleeper(&sandbox, "pid"));
    let pid = pid_of(&sandbox, "pid");
    sandbox.solution("boj-1", ECHO);
    watch.ends_with("1 passed, 0 failed");
    eventually("the old run ends", || !is_running(&pid));
}

#[test]
fn a_checkout_of_many_problems_is_checked_whole_and_without_false_errors() {
    let sandbox = Sandbox::with(ECHO, "");
    let watch = Watch::start(&sandbox, 0);
    // As git does it: whole trees go, and all the crates come before any of the cases.
    sandbox.write(".git/index.lock", "");
    ["crates", "testcases"]
        .into_iter()
        .for_each(|tree| fs::remove_dir_all(sandbox.root.join(tree)).unwrap());
    (1..=100).for_each(|id| sandbox.solution(&format!("boj-{id}"), ECHO));
    sandbox.solution("boj-101", r#"todo!("not started")"#);
    (1..=101).for_each(|id| sandbox.case(&format!("boj-{id}"), "sample-1", "1\n", "1\n"));
    fs::remove_file(sandbox.root.join(".git/index.lock")).unwrap();
    watch.ends_with("100 passed, 0 failed");
    assert!(!sandbox.read("stdout").contains("ERROR"));
    // The check may not have exited yet, and is then done again whole. So any number may pass.
    sandbox.solution("boj-7", "");
    eventually("a save in the new tree is checked", || {
        sandbox.read("stdout").ends_with(" passed, 1 failed\n")
    });
    assert!(sandbox.read("stdout").contains("boj-7 sample-1: wrong"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_is_found_after_the_event_queue_overflowed() {
    use crate::support::signal;

    let sandbox = Sandbox::with("", "");
    let watch = Watch::start(&sandbox, 0);
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    signal("STOP", watch.child.id());
    let mut files =
        ["a", "b"].map(|name| File::create(sandbox.root.join("testcases").join(name)).unwrap());
    (0..=queue).for_each(|i| files[i % 2].write_all(b"x").unwrap());
    sandbox.solution("boj-1", ECHO);
    signal("CONT", watch.child.id());
    watch.ends_with("1 passed, 0 failed");
}

#[test]
fn an_import_is_opened() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "open = ['sh', '-c', 'echo $0 > opened']");
    let watch = Watch::start(&sandbox, 0);
    assert!(watch.send(&post(COMPANION)).starts_with("HTTP/1.1 200"));
    eventually("it is opened", || sandbox.has("opened"));
}

#[rstest]
#[case::the_template("templates/atcoder.rs", "maplit")]
#[case::a_solution("crates/club-1/src/main.rs", "maplit")]
#[case::the_built_in_template("notes.rs", "proconio")]
fn crates_are_built_before_any_save(#[case] file: &str, #[case] first: &str) {
    let sandbox = Sandbox::new().with_own_cache();
    sandbox.write("judge.toml", "sites.club.crates.maplit = '=1.0.2'");
    sandbox.write(file, "use maplit::hashmap; fn main() {}");
    let _watch = Watch::start(&sandbox, 0);
    eventually("it is begun", || {
        sandbox.read("stderr").contains("building")
    });
    let notes = sandbox.read("stderr");
    assert!(notes.contains(&format!("building {first} for")), "{notes}");
    assert_eq!(sandbox.read("stdout"), "");
}

#[test]
fn a_save_ends_the_build_of_crates_that_it_does_not_use_and_the_build_resumes() {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    let pid = sandbox.root.join("pid");
    let hang = format!("printf $$ > '{}'; exec sleep 600", pid.display());
    sandbox.script("bin/cargo", &hang);
    let watch = Watch::start(&sandbox, 0);
    // The first problem of a site with crates arrives.
    sandbox.problem("atcoder-a", r#"todo!("not started")"#);
    let first = pid_of(&sandbox, "pid");
    sandbox.solution("atcoder-a", ECHO);
    watch.ends_with("1 passed, 0 failed");
    eventually("the build ends", || !is_running(&first));
    eventually("it resumes", || pid_of(&sandbox, "pid") != first);
}

#[test]
fn a_taken_port_stops_only_the_listener() {
    let (sandbox, taken) = (
        Sandbox::with("", ""),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let watch = Watch::start(&sandbox, taken.local_addr().unwrap().port());
    assert!(sandbox.read("stderr").contains("is taken"));
    sandbox.solution("boj-1", ECHO);
    watch.ends_with("1 passed, 0 failed");
}

#[test]
fn the_oldest_of_many_connections_makes_room() {
    let sandbox = Sandbox::new();
    let watch = Watch::start(&sandbox, 0);
    let mut crowd: Vec<_> = (0..100).map(|_| watch.connect()).collect();
    let mut answer = String::new();
    crowd[0].read_to_string(&mut answer).unwrap();
    assert!(
        answer.starts_with("HTTP/1.1 400"),
        "the oldest did not make room: {answer}"
    );
    assert!(watch.send(&post(COMPANION)).starts_with("HTTP/1.1 200"));
}

#[test]
fn a_stalled_request_holds_up_no_other() {
    let sandbox = Sandbox::new();
    let watch = Watch::start(&sandbox, 0);
    let (mut stalled, request) = (watch.connect(), post(COMPANION));
    let (start, rest) = request.as_bytes().split_at(200);
    stalled.write_all(start).unwrap();
    // A refusal takes no work, so the order of the answers is all that counts here.
    assert!(watch.send(&post("{}")).starts_with("HTTP/1.1 422"));
    stalled.write_all(rest).unwrap();
    assert!(
        std::io::read_to_string(stalled)
            .unwrap()
            .starts_with("HTTP/1.1 200")
    );
}

#[test]
fn a_contest_is_imported_and_then_watched() {
    let sandbox = Sandbox::new();
    let watch = Watch::start(&sandbox, 0);
    std::thread::scope(|scope| {
        for id in 1..=4 {
            let (watch, sandbox) = (&watch, &sandbox);
            scope.spawn(move || {
                let task =
                    companion(json!({"url": format!("https://www.acmicpc.net/problem/{id}")}));
                assert!(watch.send(&post(&task)).starts_with("HTTP/1.1 200"));
                assert_eq!(
                    sandbox.read(&format!("testcases/boj-{id}/sample-2.in")),
                    "0\n"
                );
            });
        }
    });
    sandbox.solution("boj-3", "");
    watch.ends_with("1 passed, 1 failed");
}

#[rstest]
#[case("chrome-extension://abc", "https://example.com", "403", "Origin")]
#[case("chrome-extension://abc", "null", "403", "Origin")]
#[case("chrome-extension://abc", "http://localhost:8000", "403", "Origin")]
#[case("localhost:10043", "localhost.example.com:10043", "403", "Host")]
#[case("Host: localhost:10043\r\n", "", "403", "Host")]
#[case(
    "application/json",
    "text/plain; application/json",
    "415",
    "Content-Type"
)]
#[case("POST", "OPTIONS", "405", "POST")]
#[case("POST / ", "POST /other ", "404", "route")]
#[case("Content-Length: ", "Content-Length: 99999", "413", "8 MiB")]
#[case("Content-Length: ", "X: ", "411", "Content-Length")]
#[case("POST / ", "\0", "400", "not HTTP")]
#[case("\"tests\"", "\"toast\"", "422", "tests")]
fn a_bad_request_is_refused_and_the_next_is_served(
    #[case] good: &str,
    #[case] bad: &str,
    #[case] code: &str,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::new();
    let watch = Watch::start(&sandbox, 0);
    let answer = watch.send(&post(COMPANION).replace(good, bad));
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    assert!(
        head.starts_with(&format!("HTTP/1.1 {code}")) && body.contains(reason),
        "{answer}"
    );
    assert!(sandbox.list("crates").is_empty());
    let plain = post(COMPANION)
        .replace("Origin: chrome-extension://abc\r\n", "")
        .replace("localhost", "[::1]");
    assert!(watch.send(&plain).ends_with("atcoder-xyz001-b\n"));
}

#[test]
fn a_port_is_taken_once_it_is_free() {
    let sandbox = Sandbox::new();
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let _watch = Watch::start(&sandbox, holder.local_addr().unwrap().port());
    assert!(sandbox.read("stderr").contains("is taken"));
    drop(holder);
    eventually("it listens", || {
        sandbox.read("stderr").contains("listening")
    });
}
