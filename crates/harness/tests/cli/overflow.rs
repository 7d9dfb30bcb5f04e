//! The checked build finds bugs, and the site's build decides.

use rstest::rstest;

use crate::stress::{STRESS, with_oracle};
use crate::support::{Sandbox, expect};

const WRAP: &str = "let j = std::hint::black_box(0_usize) - 1;";
const HARMLESS: &str = r#"println!("{}", if j < 5 { 0 } else { 1 });"#;

#[rstest]
#[case::harmless_but_forbidden(
    HARMLESS,
    "overflow_checks = true",
    "RE",
    "crates/boj-1/src/main.rs:2:"
)]
#[case::unchecked(HARMLESS, "overflow_checks = false", "AC", "")]
#[case::wrong_answer(
    r#"println!("{j}");"#,
    "",
    "RE",
    "crates/boj-1/src/main.rs:2:9: attempt to subtract"
)]
#[case::endless(
    "(0..j).for_each(|i| _ = std::hint::black_box(i));",
    "time_limit_ms = 50",
    "RE",
    "main.rs:2:9"
)]
fn an_overflow_fails_only_where_it_does_harm(
    #[case] rest: &str,
    #[case] settings: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    Sandbox::with(&format!("{WRAP}\n{rest}"), settings).gets(verdict, reason);
}

#[test]
fn an_overflow_does_not_hide_a_wrong_answer() {
    Sandbox::with(&format!("{WRAP}\nprintln!(\"{{}}\", j.min(7));"), "")
        .judge(&["check"])
        .exits(1)
        .prints("subtract with overflow")
        .prints("as the site builds it: wrong answer on line 1")
        .prints("expected  1\n  got       7\n");
}

#[rstest]
#[case("std::thread::spawn(work).join().unwrap();")]
#[case("let _ = std::thread::spawn(work).join();")]
#[case("std::thread::scope(|scope| drop(scope.spawn(work)));")]
fn a_harmless_overflow_gets_one_warning_with_its_line_even_in_a_thread(#[case] start: &str) {
    let sandbox = Sandbox::with(&format!("fn work() {{\n{WRAP}\n{HARMLESS} }} {start}"), "");
    sandbox.case("boj-1", "sample-2", "", "1\n");
    let said = sandbox.judge(&["check"]);
    said.exits(0)
        .notes("boj-1 sample-1, sample-2 passed as the site builds it")
        .notes("crates/boj-1/src/main.rs:3:");
    assert_eq!(said.stderr.matches("warning").count(), 1);
}

#[test]
fn a_recursion_that_the_sites_build_makes_a_loop_needs_no_stack() {
    let body = r#"fn f(n: u64) -> u64 { if n == 0 { 0 } else { n % 7 + f(n - 1) } }
        println!("{}", f(std::hint::black_box(10_000_000)).min(1));"#;
    Sandbox::with(body, "memory_limit_mb = 128")
        .judge(&["check"])
        .exits(0)
        .notes("only on a second run");
}

#[rstest]
#[case::cleared_by_the_answer("generate*) xs 99 ;;", "AC", "")]
#[case::no_answer("generate*) xs 99 ;; solve*) exit 64 ;;", "RE", "overflow")]
#[case::worst_case_with_an_answer(
    "generate*) echo x ;; 'worst ') echo big ;; 'worst big') xs 99 ;;",
    "AC",
    ""
)]
#[case::worst_case_without(
    "generate*) echo x ;; 'worst ') echo big ;; 'worst big') xs 99 ;; validate*) exit 64 ;; solve*) read -r x && echo 1 || exit 64 ;;",
    "RE",
    "`worst big`: panicked at crates/boj-1/src/main.rs:3:"
)]
fn only_a_known_answer_clears_an_overflow(
    #[case] calls: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let sandbox = with_oracle(
        r#"std::hint::black_box(n as u8 + 200); println!("{n}");"#,
        calls,
    );
    expect(&sandbox.first(STRESS), verdict, reason);
}
