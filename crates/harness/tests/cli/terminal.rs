//! `run`, `watch` and `login` on a terminal of the test's own.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};

use nix::sys::termios::{LocalFlags, tcgetattr};
use rstest::rstest;

use crate::bundle::{printing, with_library};
use crate::login::Owner;
use crate::stress::{WRONG_FROM_20, with_oracle};
use crate::support::{ECHO, JUDGE, Sandbox, eventually, signal};

struct Terminal {
    judge: Child,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    fn run(sandbox: &Sandbox, args: &[&str]) -> Self {
        Self::start(sandbox.program("setsid"), args)
    }

    fn start(mut setsid: Command, args: &[&str]) -> Self {
        let pty = nix::pty::openpty(None, None).unwrap();
        let side = || pty.slave.try_clone().unwrap();
        let judge = setsid
            .args(["--ctty", JUDGE])
            .args(args)
            .env("NO_COLOR", "1")
            .stdin(side())
            .stdout(side())
            .stderr(side())
            .spawn()
            .unwrap();

        let keyboard = File::from(pty.master);
        let screen = Arc::<Mutex<Vec<u8>>>::default();
        let mut output = keyboard.try_clone().unwrap();
        let shown = screen.clone();
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut chunk) {
                shown.lock().unwrap().extend(&chunk[..count]);
            }
        });
        Self {
            judge,
            keyboard,
            screen,
        }
    }

    /// Waits for the text, and forgets all up to its end.
    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        eventually(text, || {
            let mut screen = self.screen.lock().unwrap();
            let at = screen
                .windows(text.len())
                .position(|shown| shown == text.as_bytes());
            at.map(|at| screen.drain(..at + text.len())).is_some()
        });
        self
    }

    fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn exit_code(&mut self) -> Option<i32> {
        eventually("it ends", || self.judge.try_wait().unwrap().is_some());
        self.judge.wait().unwrap().code()
    }

    fn reads_lines(&self) -> bool {
        tcgetattr(&self.keyboard)
            .unwrap()
            .local_flags
            .contains(LocalFlags::ICANON | LocalFlags::ECHO)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.judge.kill();
        let _ = self.judge.wait();
    }
}

#[test]
fn an_interactive_problem_is_played_by_hand_at_any_pace() {
    let body = r#"println!("guess?"); for line in std::io::stdin().lines().take(2) { println!("heard {}", line.unwrap()); eprintln!("thinking"); }"#;
    let sandbox = Sandbox::with(body, "interactor = 'talk.sh'\ntime_limit_ms = 50");
    sandbox.script("testcases/boj-1/talk.sh", "exit 1");
    let mut terminal = Terminal::run(&sandbox, &["run"]);
    terminal.shows("guess?").types("a\n").shows("heard a");
    // Longer than the wall-clock limit.
    std::thread::sleep(std::time::Duration::from_millis(1300));
    assert_eq!(
        terminal
            .types("b\n")
            .shows("heard b")
            .shows("ran ")
            .exit_code(),
        Some(0)
    );
}

#[test]
fn what_was_typed_is_judged_and_saved() {
    let sandbox = with_oracle(WRONG_FROM_20, "");
    let mut terminal = Terminal::run(&sandbox, &["run", "1", "--save", "typed"]);
    let input = "x".repeat(21) + "\n";
    assert_eq!(
        terminal
            .types(&input)
            .types("\x04")
            .shows("19")
            .shows("WA")
            .exit_code(),
        Some(1)
    );
    assert_eq!(sandbox.read("testcases/boj-1/typed.in"), input);
}

#[test]
fn a_line_that_the_terminal_cut_is_not_saved() {
    let sandbox = Sandbox::with(ECHO, "");
    let mut terminal = Terminal::run(&sandbox, &["run", "--save", "pasted"]);
    terminal
        .shows("Ctrl-D")
        .types(&"7".repeat(10_000))
        .types("\n\x04");
    assert_eq!(terminal.shows("give it as a file").exit_code(), Some(2));
    assert!(!sandbox.has("testcases/boj-1/pasted.in"));
}

#[test]
fn a_solution_that_blocks_after_ctrl_d_runs_out_of_time() {
    let sandbox = Sandbox::with("loop { std::thread::park(); }", "time_limit_ms = 50");
    let mut terminal = Terminal::run(&sandbox, &["run"]);
    assert_eq!(
        terminal
            .shows("Ctrl-D")
            .types("\x04")
            .shows("TLE")
            .exit_code(),
        Some(1)
    );
}

#[test]
fn the_output_on_a_file_is_shown_as_it_is_printed() {
    let sandbox = Sandbox::with(
        r#"println!("so far"); loop { std::thread::park(); }"#,
        "time_limit_ms = 600000",
    );
    Terminal::run(&sandbox, &["run", "1", "testcases/boj-1/sample-1.in"]).shows("so far");
}

#[test]
fn keys_act_on_the_problem_that_was_checked_last() {
    let sandbox = with_oracle(WRONG_FROM_20, "generate*) xs 25 ;; validate*) exit 64 ;;");
    let source = sandbox
        .read("crates/boj-1/src/main.rs")
        .replace("println", r#"eprintln!("n is {n}"); println"#);
    sandbox.problem("boj-2", "");
    sandbox.script("bin/pbcopy", "cat > clipboard");
    let mut terminal = Terminal::run(&sandbox, &["watch", "--port", "0"]);
    terminal.shows("c copy, C anyway, s stress, b brute force, d debug, r cases, q quit");
    sandbox.write("crates/boj-1/src/main.rs", &source);
    terminal
        .shows("boj-1 wrote debug output")
        .shows("boj-1: c copy");
    terminal
        .types("r")
        .shows("stderr    n is 1")
        .shows("q quit");
    terminal
        .types("c")
        .shows("copied crates/boj-1/src/main.rs")
        .shows("q quit");
    assert_eq!(sandbox.read("clipboard"), source);
    terminal
        .types("s")
        .shows("kept      as testcases/boj-1/stress-1.in");
    assert_eq!(terminal.types("q").exit_code(), Some(0));
}

#[rstest]
fn the_terminal_is_restored_however_watch_ends(#[values("q", "\x03", "TERM", "HUP")] how: &str) {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::run(&sandbox, &["watch", "--port", "0"]);
    assert!(!terminal.shows("q quit").reads_lines());
    if how.len() == 1 {
        terminal.types(how);
    } else {
        signal(how, terminal.judge.id());
    }
    assert_eq!(terminal.exit_code(), (how == "q").then_some(0));
    assert!(terminal.reads_lines());
}

#[test]
fn keys_apply_a_hint_copy_a_failure_and_start_a_spec() {
    let sandbox = Sandbox::with("println!(\"1.0000001\");", "compare = 'tokens' # mine\n");
    sandbox.script("bin/pbcopy", "cat > clipboard");
    sandbox.write("judge.toml", "open = ['ln', '-s']");
    let mut terminal = Terminal::run(&sandbox, &["watch", "--port", "0"]);
    terminal
        .shows("q quit")
        .types("C")
        .shows("WA")
        .shows("copied crates")
        .shows("q quit");
    terminal
        .types("a")
        .shows("now has tolerance = 1e-6")
        .shows("1 passed, 0 failed")
        .shows("q quit");
    let settings = sandbox.read("testcases/boj-1/problem.toml");
    assert_eq!(settings, "# compare = 'tokens' # mine\ntolerance = 1e-6\n");
    terminal
        .types("s")
        .shows("input.spec is started")
        .shows("q quit");
    assert!(sandbox.has("input.spec"));
}

#[test]
fn keys_bundle_start_a_brute_force_and_debug_the_first_failure() {
    let sandbox = with_library("");
    sandbox.case("boj-1", "sample-2", "2\n", "2\n");
    let mut terminal = Terminal::run(&sandbox, &["watch", "--port", "0"]);
    terminal.shows("q quit");
    sandbox.write(
        "crates/boj-1/src/main.rs",
        printing("", "my_kit::gcd(1, 1)"),
    );
    terminal
        .shows("a runs `judge bundle`")
        .types("a")
        .shows("bundled the library");
    terminal.shows("1 passed, 1 failed\r\nboj-1: c copy");
    terminal
        .types("d")
        .shows("running sample-2")
        .shows("for a debugger")
        .shows("q quit");
    terminal
        .types("b")
        .shows("testcases/boj-1/brute.rs is started");
}

#[test]
fn a_stress_run_outlives_a_save_elsewhere_and_tells_of_its_failure_once() {
    let sandbox = with_oracle(WRONG_FROM_20, "");
    let go = sandbox.root.join("go");
    let waits = format!(
        "generate*) until [ -e '{}' ]; do sleep 0.1; done; xs 25 ;; validate*) exit 64 ;;",
        go.display()
    );
    sandbox.copy(
        &with_oracle(WRONG_FROM_20, &waits).root.join("testcases"),
        "testcases",
    );
    let mut terminal = Terminal::run(&sandbox, &["watch", "--port", "0"]);
    terminal.shows("q quit").types("s").shows("seed ");
    sandbox.problem("boj-2", ECHO);
    terminal.shows("1 passed, 0 failed").shows("q quit");
    sandbox.write("go", "");
    terminal
        .shows("wrong answer")
        .shows("stress-1.in")
        .shows("q quit");
    terminal
        .types("r")
        .shows("check boj-2")
        .types("q")
        .exit_code();
    assert!(!String::from_utf8_lossy(&terminal.screen.lock().unwrap()).contains("boj-1"));
}

#[test]
fn a_stress_run_waits_while_a_check_holds_it() {
    let sandbox = with_oracle(WRONG_FROM_20, "generate*) xs 25 ;; validate*) exit 64 ;;");
    let pause = File::open(sandbox.root.join("testcases")).unwrap();
    pause.lock_shared().unwrap();
    let mut terminal = Terminal::run(&sandbox, &["stress"]);
    let pid = format!(" {} ", terminal.judge.id());
    eventually("it waits", || {
        let locks = std::fs::read_to_string("/proc/locks").unwrap();
        locks
            .lines()
            .any(|lock| lock.contains("->") && lock.contains(&pid))
    });
    drop(pause);
    assert_eq!(terminal.shows("wrong answer").exit_code(), Some(1));
}

#[test]
fn a_failure_is_shown_while_another_case_still_runs() {
    let body = r#"if std::io::stdin().lines().count() > 1 { loop { std::thread::park(); } } println!("7");"#;
    let sandbox = Sandbox::with(body, "time_limit_ms = 600000");
    sandbox.case("boj-1", "sample-2", "1\n1\n", "1\n");
    Terminal::run(&sandbox, &["check"])
        .shows("sample-1: wrong answer")
        .shows("still run");
}

#[rstest]
#[case::plain("s3cret\r".into(), Some(0), "s3cret".into())]
#[case::edited("wrong\x15s3cretX\x7f\r\n".into(), Some(0), "s3cret".into())]
#[case::longer_than_a_line("s3cret".repeat(1300) + "\r", Some(0), "s3cret".repeat(1300))]
#[case::too_long("s3cret".repeat(1400) + "\r", Some(2), "old".into())]
#[case::two_lines("s3cret\rs3cret\r".into(), Some(2), "old".into())]
#[case::ctrl_c("s3cret\x03".into(), None, "old".into())]
#[case::ctrl_d("\x04".into(), Some(2), "old".into())]
fn a_cookie_is_read_whole_and_unseen(
    #[case] keys: String,
    #[case] code: Option<i32>,
    #[case] stored: String,
) {
    let owner = Owner::new();
    owner.log_in("old").exits(0);
    let mut terminal = Terminal::start(owner.program("setsid"), &["login"]);
    assert_eq!(terminal.shows("Enter").types(&keys).exit_code(), code);
    assert!(terminal.reads_lines());
    assert_eq!(owner.stored(), Some(stored));
    assert!(!String::from_utf8_lossy(&terminal.screen.lock().unwrap()).contains("s3cret"));
}
