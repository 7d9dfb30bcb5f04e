//! `judge copy`.

use crate::support::{ECHO, Sandbox, said};

#[test]
fn a_pipe_gets_exactly_the_source() {
    let sandbox = Sandbox::with(&format!("{ECHO}\r\n// 한글 \x1b"), "");
    let said = sandbox.judge(&["copy", "1"]);
    assert_eq!(
        said.exits(0).notes("1 passed").stdout,
        sandbox.read("crates/boj-1/src/main.rs")
    );
}

#[test]
fn a_failing_solution_is_refused_unless_forced() {
    let sandbox = Sandbox::with("", "");
    assert_eq!(
        sandbox
            .judge(&["copy", "1"])
            .exits(1)
            .notes("--force")
            .stdout,
        ""
    );
    sandbox
        .judge(&["copy", "1", "--force"])
        .exits(0)
        .prints("fn main")
        .notes("WA");
}

#[test]
fn a_skipped_problem_is_only_compiled() {
    Sandbox::with("", "skip = 'interactive'")
        .judge(&["copy", "1"])
        .exits(0)
        .prints("fn main");
    Sandbox::with("oops", "skip = 'interactive'")
        .judge(&["copy", "1"])
        .exits(1)
        .notes("CE");
}

#[test]
fn a_function_problem_needs_no_main() {
    let sandbox = Sandbox::with("", "skip = 'a function problem'");
    sandbox.write(
        "crates/boj-1/src/main.rs",
        "pub fn sum(a: &[i32]) -> i32 { a.iter().sum() } // no newline",
    );
    assert_eq!(
        sandbox.judge(&["copy", "1"]).exits(0).stdout,
        sandbox.read("crates/boj-1/src/main.rs")
    );
}

#[test]
fn a_dbg_that_is_left_in_gets_a_warning() {
    Sandbox::with(&format!("dbg!(1); {ECHO}"), "")
        .judge(&["copy", "1"])
        .exits(0)
        .notes("still has a `dbg!`");
    Sandbox::with(&format!("// dbg!(1);\n{ECHO}"), "")
        .judge(&["copy", "1"])
        .exits(0)
        .never_says("still has");
}

#[test]
fn an_old_edition_gets_a_warning_only_if_the_sites_own_would_fail() {
    let sandbox = Sandbox::new();
    sandbox.write("testcases/atcoder-a/problem.toml", "edition = '2018'");
    sandbox.problem("atcoder-a", ECHO);
    sandbox.judge(&["copy"]).exits(0).never_says("edition");
    sandbox.solution("atcoder-a", &format!("let gen = 1; {ECHO}"));
    sandbox
        .judge(&["copy"])
        .exits(0)
        .notes("AtCoder compiles 2024")
        .notes("`gen`");
}

#[test]
fn another_compiler_than_the_sites_gets_a_warning() {
    let sandbox = Sandbox::with(ECHO, "");
    let mut copy = sandbox.command(&["copy", "1"]);
    said(copy.env("RUSTUP_HOME", &sandbox.root), b"")
        .exits(0)
        .notes("rustup toolchain install 1.73");
    assert!(
        !sandbox
            .judge(&["copy", "1", "--rustc", "rustc"])
            .exits(0)
            .stderr
            .contains("warning")
    );
}

/// These give `judge` a terminal with `script` from util-linux.
#[cfg(target_os = "linux")]
mod on_a_terminal {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use rstest::rstest;

    use super::*;
    use crate::support::Said;

    /// Every clipboard program is a stand-in, and only `working` takes the text.
    fn copy(sandbox: &Sandbox, working: &str, variable: &str) -> Said {
        for program in ["pbcopy", "clip.exe", "wl-copy", "xclip", "xsel", "tmux"] {
            sandbox.script(
                &format!("bin/{program}"),
                if program == working {
                    "cat > clipboard"
                } else {
                    "exit 1"
                },
            );
        }
        let mut script = sandbox.program("script");
        script
            .args(["-qec", r#""$JUDGE" copy 1"#, "/dev/null"])
            .env("SHELL", "/bin/sh")
            .env("TERM", "xterm");
        for unset in ["DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR", "CLICOLOR", "TMUX"] {
            script.env_remove(unset);
        }
        said(script.env(variable, "1"), b"")
    }

    #[rstest]
    #[case("pbcopy", "ANY")]
    #[case("wl-copy", "WAYLAND_DISPLAY")]
    #[case("xclip", "DISPLAY")]
    #[case("xsel", "DISPLAY")]
    #[case("tmux", "TMUX")]
    fn the_systems_clipboard_is_used_and_named(#[case] program: &str, #[case] variable: &str) {
        let sandbox = Sandbox::with(ECHO, "");
        copy(&sandbox, program, variable)
            .exits(0)
            .prints(&format!("with {program}"))
            .prints("\x1b[32mAC");
        assert_eq!(
            sandbox.read("clipboard"),
            sandbox.read("crates/boj-1/src/main.rs")
        );
    }

    #[test]
    fn inside_a_tmux_that_cannot_copy_the_setting_is_named() {
        copy(&Sandbox::with(ECHO, ""), "none", "TMUX")
            .exits(0)
            .prints("set-clipboard on");
    }

    #[test]
    fn windows_gets_utf16() {
        let sandbox = Sandbox::with(ECHO, "");
        copy(&sandbox, "clip.exe", "ANY").exits(0);
        assert!(sandbox.read("clipboard").starts_with("f\0n\0"));
    }

    #[test]
    fn the_terminal_is_the_fallback_and_no_color_is_honoured() {
        let sandbox = Sandbox::with(ECHO, "");
        let encoded = BASE64_STANDARD.encode(sandbox.read("crates/boj-1/src/main.rs"));
        let said = copy(&sandbox, "xclip", "NO_COLOR");
        said.exits(0)
            .prints(&format!("\x1b]52;c;{encoded}\x07"))
            .prints("OSC 52");
        assert!(!said.stdout.contains("\x1b[32m"));
    }
}
