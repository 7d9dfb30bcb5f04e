//! `many_answers`: an output that differs is neither right nor wrong.

use rstest::rstest;

use crate::support::{Sandbox, expect};

const MANY: &str = "many_answers = true";
const OTHER: &str = "println!(\"2\");";

#[rstest]
#[case("println!(\"1\");", "AC", "")]
#[case(OTHER, "SKIP", "may be another right answer")]
#[case("panic!();", "RE", "panicked")]
fn only_the_output_goes_unjudged(#[case] body: &str, #[case] verdict: &str, #[case] reason: &str) {
    Sandbox::with(body, MANY).gets(verdict, reason);
}

#[test]
fn a_checker_wins() {
    let sandbox = Sandbox::with(OTHER, "many_answers = true\nchecker = 'no.sh'");
    sandbox.script("testcases/boj-1/no.sh", "echo never >&2; exit 1");
    sandbox.gets("WA", "never");
}

#[test]
fn an_overflow_that_changes_the_output_gets_a_warning() {
    let body = "println!(\"{}\", std::hint::black_box(255_u8) + 3);";
    let said = Sandbox::with(body, MANY).judge(&["check"]);
    said.exits(0).prints("SKIP").notes("an overflow wraps");
}

#[test]
fn no_command_calls_another_answer_right_or_wrong() {
    let sandbox = Sandbox::with(OTHER, MANY);
    let copy = sandbox.judge(&["copy", "1"]);
    copy.exits(0).prints(OTHER).notes("see for yourself");
    expect(&sandbox.first(&["bench"]), "AC", "on limits alone");

    sandbox.write("testcases/boj-1/gen.py", "import sys; print(sys.argv[1])");
    sandbox.write("testcases/boj-1/brute.py", "print(1)");
    let stress = sandbox.first(&["stress", "--inputs", "3"]);
    expect(&stress, "SKIP", "3 got another answer");
    let run = sandbox.judge(&["run", "1", "testcases/boj-1/sample-1.in"]);
    run.exits(0).notes("SKIP");
}
