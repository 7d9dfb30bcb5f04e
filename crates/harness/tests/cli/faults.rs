//! A fault of the machine or of the cache is never the solution's.

use std::fs::{self, File};
use std::time::SystemTime;

use rstest::rstest;

use crate::support::{ECHO, Sandbox, expect, real_rustc};

#[rstest]
#[case::killed("kill -KILL $$", "SIGKILL")]
#[case::disk_full(
    "echo 'error: could not write output: No space left on device' >&2; exit 1",
    "the disk is full"
)]
#[case::linker_killed(
    "echo 'error: linking with `cc` failed: signal: 9' >&2; exit 1",
    "not in the source"
)]
#[case::no_output(r#": > "$3"; : > "$3.d""#, "wrote no program")]
fn a_compiler_that_fails_by_itself_is_an_error_and_is_not_remembered(
    #[case] script: &str,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    let rustc = format!(r#"exec '{}' "$@""#, real_rustc());
    sandbox.script("rustc", &format!(r#"[ "$1" = -vV ] && {rustc}; {script}"#));
    expect(
        &sandbox.first(&["check", "--rustc", "./rustc"]),
        "ERROR",
        reason,
    );
    sandbox.script("rustc", &rustc);
    expect(&sandbox.first(&["check", "--rustc", "./rustc"]), "AC", "");
}

#[test]
fn a_flag_that_rustc_refuses_is_a_fault_of_judge_toml() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write("judge.toml", "sites.boj.flags = ['--cfg CLUB']");
    sandbox.gets("ERROR", "`flags` in judge.toml");
}

#[test]
fn rustup_sees_the_toolchain_file_where_target_is_a_link() {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    sandbox.write("../elsewhere/.keep", "");
    sandbox.link("target", "../elsewhere");
    sandbox.write("rust-toolchain.toml", "");
    let finds_the_file =
        "until [ -f rust-toolchain.toml ]; do [ $PWD != / ] && cd -P .. || exit; done";
    sandbox.script(
        "bin/rustc",
        &format!(r#"({finds_the_file}) && exec '{}' "$@""#, real_rustc()),
    );
    expect(&sandbox.first(&["check", "--rustc", "rustc"]), "AC", "");
}

#[test]
fn a_source_cannot_pass_for_a_full_disk() {
    Sandbox::with(
        r#"compile_error!("No space left on device (os error 28)");"#,
        "",
    )
    .gets("CE", "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_under_the_output_is_an_error() {
    let fill = r#"std::fs::remove_file("../output").unwrap(); std::os::unix::fs::symlink("/dev/full", "../output").unwrap();"#;
    Sandbox::with(&format!(r#"{fill} println!("1");"#), "").gets("ERROR", "No space left");
}

#[test]
fn a_kill_from_outside_is_an_error() {
    let body = r#"std::process::Command::new("/bin/sh").args(["-c", "kill -KILL $PPID"]).status().unwrap();"#;
    Sandbox::with(body, "").gets("ERROR", "killed from outside");
}

#[test]
fn a_damaged_binary_is_rebuilt() {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    sandbox.gets("AC", "");
    let entry = format!("target/judge/bin/{}", sandbox.list("target/judge/bin")[0]);
    let size = fs::metadata(sandbox.root.join(&entry).join("main"))
        .unwrap()
        .len();
    for (file, bytes) in [
        ("main", Vec::new()),
        ("main", vec![0; size as usize]),
        ("record.json", Vec::new()),
    ] {
        sandbox.write(&format!("{entry}/{file}"), bytes);
        sandbox.gets("AC", "");
    }
}

#[test]
fn an_oracles_library_that_an_older_file_replaced_is_rebuilt() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write(
        "crates/oracles/Cargo.toml",
        "[package]\nname = 'oracles'\nedition = '2021'",
    );
    let oracle = r#"fn main() { if std::env::args().nth(1).unwrap() != "worst" { println!("{}", oracles::answer(std::env::args().len())) } }"#;
    sandbox.write("crates/oracles/src/bin/boj-1-oracle.rs", oracle);
    for (answer, verdict) in [
        ("1", "AC"),
        ("if words == 2 { panic!() } else { 1 }", "ERROR"),
    ] {
        sandbox.write(
            "crates/oracles/src/lib.rs",
            format!("pub fn answer(words: usize) -> u8 {{ {answer} }}"),
        );
        File::open(sandbox.root.join("crates/oracles/src/lib.rs"))
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
        expect(&sandbox.first(&["stress", "--inputs", "1"]), verdict, "");
    }
}

#[test]
fn a_hard_limit_on_the_stack_is_named() {
    let body = "fn dive(n: u32) -> u8 { let frame = std::hint::black_box([1_u8; 1024]); if n > 0 { dive(n - 1); } std::hint::black_box(&frame)[0] }";
    let sandbox = Sandbox::with(&format!(r#"{body} println!("{{}}", dive(20_000));"#), "");
    let said = sandbox.shell(r#"ulimit -s 8192; exec "$JUDGE" check --json"#);
    expect(
        &said.exits(2).json()["problems"][0],
        "ERROR",
        "capped at 8192 KiB by this machine's hard limit (`ulimit -Hs`)",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_starved_solution_is_judged_on_its_cpu_time() {
    // It shares one core with a busy child that outranks it, until its wall-clock limit is past.
    let body = r#"extern "C" { fn nice(by: i32) -> i32; fn sched_getcpu() -> i32; fn sched_setaffinity(pid: i32, size: usize, set: *const u64) -> i32; }
        let mut cores = [0_u64; 16];
        unsafe { let core = sched_getcpu() as usize; cores[core / 64] = 1 << (core % 64); sched_setaffinity(0, 128, cores.as_ptr()); }
        std::process::Command::new("/bin/sh").args(["-c", "while :; do :; done"]).spawn().unwrap();
        unsafe { nice(19) };
        let start = std::time::Instant::now();
        while start.elapsed().as_millis() < 1700 {}
        println!("1");"#;
    let problem = Sandbox::with(body, "time_limit_ms = 200").first(&["check"]);
    expect(&problem, "AC", "");
    assert!(problem["cases"][0]["wall_ms"].as_f64().unwrap() > 1400.0);
}
