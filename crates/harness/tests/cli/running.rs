//! One small program for each way to misbehave.

use std::process::Stdio;

use rstest::rstest;

use crate::support::{
    Sandbox, ended, eventually, is_running, path_to, pid_of, said, signal, sleeper,
};

const SPIN: &str = "let mut x = 0u64; loop { x = std::hint::black_box(x ^ 1); }";
const FLOOD: &str =
    "loop { std::io::Write::write_all(&mut std::io::stdout(), &[b'x'; 65536]).unwrap(); }";

#[rstest]
#[case::right_then_nonzero(r#"println!("1"); std::process::exit(3);"#, "", "RE", "code 3")]
#[case::long_panic(
    r#"panic!("{:?}", [0; 9000]);"#,
    "",
    "RE",
    "crates/boj-1/src/main.rs:2:"
)]
#[case::spin(SPIN, "time_limit_ms = 100", "TLE", "of CPU")]
#[case::sleep(
    "loop { std::thread::park(); }",
    "time_limit_ms = 50",
    "TLE",
    "slept or waited"
)]
#[case::touch_100_mib(
    r#"println!("{}", std::hint::black_box(vec![1u8; 100 << 20])[0]);"#,
    "memory_limit_mb = 32",
    "MLE",
    "32 MiB"
)]
#[case::grow_forever(
    "loop { std::hint::black_box(vec![1u8; 1 << 20]).leak(); }",
    "memory_limit_mb = 32",
    "MLE",
    ""
)]
#[case::reserve_1_gib(r#"let mut v = Vec::with_capacity(1 << 30); v.push(1u8); println!("{}", std::hint::black_box(v)[0]);"#, "", "AC", "")]
#[case::flood(FLOOD, "", "OLE", "64 MiB")]
#[case::slow_flood(
    r#"loop { println!("forever and ever"); }"#,
    "time_limit_ms = 100",
    "OLE",
    ""
)]
#[case::through_dev_stdout(r#"print!("1"); std::io::Write::flush(&mut std::io::stdout()).unwrap(); std::fs::write("/dev/stdout", "\n").unwrap();"#, "", "AC", "")]
#[case::scaffold_in_a_comment(r#"/* todo!("not started") */"#, "", "WA", "")]
#[case::chatter(r#"eprint!("{}", "e".repeat(1 << 20)); println!("1");"#, "", "AC", "")]
#[case::environment(
    r#"println!("{}", 1 + std::env::vars().filter(|(k, _)| !k.starts_with("__")).count());"#,
    "",
    "AC",
    ""
)]
fn a_run_gets_the_sites_verdict(
    #[case] body: &str,
    #[case] settings: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    Sandbox::with(body, settings).gets(verdict, reason);
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "macOS caps the stack near 64 MB")]
fn recursion_through_100_mib_has_the_sites_stack() {
    let body = r#"fn dive(n: u32) -> u8 {
    let mut frame = [1u8; 1024];
    std::hint::black_box(&mut frame);
    if n > 0 { dive(n - 1); }
    std::hint::black_box(&frame)[0]
}
println!("{}", dive(100 * 1024));"#;
    Sandbox::with(body, "").gets("AC", "");
}

#[test]
fn an_unread_input_is_no_fault_and_no_part_of_the_memory() {
    let sandbox = Sandbox::with(r#"println!("1");"#, "memory_limit_mb = 8");
    sandbox.case("boj-1", "a-big-one", "1\n".repeat(10 << 20), "1\n");
    let problem = sandbox.first(&["check", "-j", "1"]);
    assert_eq!(problem["verdict"], "AC");
    let memory = problem["cases"][0]["memory_kib"].as_u64().unwrap();
    // The input has 20 MiB. A child of an unoptimised `judge` starts at 2 to 3 MiB, or at times more.
    assert!((512..8192).contains(&memory), "{memory}");
}

#[test]
fn the_cap_on_output_leaves_room_for_the_answer() {
    let body = r#"print!("{}", "x".repeat(65 << 20));"#;
    let sandbox = Sandbox::with(body, "time_limit_ms = 20000");
    sandbox.write("testcases/boj-1/sample-1.out", "x".repeat(65 << 20));
    sandbox.gets("AC", "");
}

#[test]
fn no_case_sees_the_files_of_another() {
    let body = r#"println!("{}", 1 + std::fs::read_dir(".").unwrap().count()); std::fs::write("left", "").unwrap();"#;
    let sandbox = Sandbox::with(body, "");
    sandbox.case("boj-1", "sample-2", "", "1\n");
    sandbox.judge(&["check", "-j", "1"]).exits(0);
    assert_eq!(
        sandbox.list(""),
        ["Cargo.toml", "crates", "target", "testcases"]
    );
}

#[rstest]
#[case::in_its_group("")]
#[cfg_attr(target_os = "linux", case::in_a_new_group(".process_group(0)"))]
fn a_child_that_is_left_behind_is_ended(#[case] option: &str) {
    let sandbox = Sandbox::new();
    let file = path_to(&sandbox, "pid");
    sandbox.problem(
        "boj-1",
        &format!(
            r#"use std::os::unix::process::CommandExt;
            let child = std::process::Command::new("/bin/sleep").arg("600"){option}.spawn().unwrap();
            std::fs::write({file}, child.id().to_string()).unwrap();
            println!("1");"#
        ),
    );
    sandbox.gets("AC", "");
    eventually("the child ends", || !is_running(&sandbox.read("pid")));
}

#[rstest]
fn a_killed_run_leaves_nothing_and_the_next_is_right(#[values("INT", "KILL")] how: &str) {
    let sandbox = Sandbox::with("", "time_limit_ms = 600000").with_own_cache();
    sandbox.solution("boj-1", &sleeper(&sandbox, "pid"));
    let judge = sandbox
        .command(&["check"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let pid = pid_of(&sandbox, "pid");
    assert!(is_running(&pid));
    signal(how, judge.id());
    ended(judge);
    eventually("the solution ends", || !is_running(&pid));

    sandbox.solution("boj-1", r#"println!("1");"#);
    sandbox.gets("AC", "");
    assert_eq!(sandbox.list("target/judge/tmp"), [""; 0]);
}

#[test]
fn a_time_limit_that_the_sites_flags_meet_is_a_pass_with_a_warning() {
    let body = format!(
        r#"std::panic::set_hook(Box::new(|_| {{}}));
        let wraps = std::panic::catch_unwind(|| std::hint::black_box(255u8) + 1).is_ok();
        if !wraps {{ {SPIN} }}
        println!("1");"#
    );
    let sandbox = Sandbox::with(&body, "time_limit_ms = 100");
    sandbox.case("boj-1", "sample-2", "", "1\n");
    sandbox
        .judge(&["check"])
        .exits(0)
        .notes("sample-2 met the time limit")
        .notes("overflow went unchecked");
}

#[test]
fn only_the_first_real_time_limit_is_run_twice() {
    let sandbox = Sandbox::with("", "time_limit_ms = 50");
    let log = path_to(&sandbox, "log");
    sandbox.write("log", "");
    let open = format!("std::fs::File::options().append(true).open({log}).unwrap()");
    sandbox.solution(
        "boj-1",
        &format!("std::io::Write::write_all(&mut {open}, b\"x\").unwrap(); {SPIN}"),
    );
    sandbox.case("boj-1", "sample-2", "", "1\n");
    sandbox.gets("TLE", "");
    assert_eq!(sandbox.read("log"), "xxx");
}

#[test]
fn a_pass_near_a_limit_gets_a_warning() {
    let body = r#"println!("{}", std::hint::black_box(vec![1u8; 55 << 20])[0]);"#;
    Sandbox::with(body, "memory_limit_mb = 64")
        .judge(&["check"])
        .exits(0)
        .notes("% of the memory limit");
}

#[test]
fn escapes_and_workflow_commands_are_only_text() {
    let body =
        r#"let s = "\x1b[2J\n::error::fake\nx ##[error]fake"; println!("{s}"); eprintln!("{s}");"#;
    let sandbox = Sandbox::with(body, "");
    let said = said(
        sandbox
            .command(&["check", "--case", "sample-1"])
            .env("GITHUB_ACTIONS", "true"),
        b"",
    );
    said.exits(1).prints(r"\x1b[2J").prints("::error::fake");
    assert!(!said.stdout.contains('\x1b') && !said.stdout.contains("##["));
    let commands: Vec<_> = said
        .stdout
        .lines()
        .filter(|line| line.trim().starts_with("::"))
        .collect();
    assert_eq!(
        commands,
        [
            "::error file=crates/boj-1/src/main.rs,line=1,title=boj-1 WA::sample-1: wrong answer on line 1"
        ]
    );
}
