//! `many_answers`: an output that differs is neither right nor wrong.

use rstest::rstest;

use crate::support::{ECHO, Sandbox, expect};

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
    let sandbox = Sandbox::with(OTHER, "many_answers = true\nchecker = 'no.sh'").without_samples();
    sandbox.script("testcases/boj-1/no.sh", "echo never >&2; exit 1");
    sandbox.gets("WA", "never");
}

#[test]
fn the_form_of_the_answers_is_taken_from_all_stored_cases() {
    let sandbox = Sandbox::with(ECHO, MANY);
    sandbox.case("boj-1", "sample-1", "[2, 1]\n", "1 2\n");
    sandbox.gets("WA", "every known answer has only numbers");
    sandbox.judge(&["copy", "1"]).exits(1);
    sandbox.case("boj-1", "sample-2", "[3]\n", "[3]\n");
    sandbox.gets("SKIP", "may be another right answer");
}

#[test]
fn another_answer_is_shown_whole_and_with_no_diff() {
    let sandbox = Sandbox::with(r#"(101..=130).for_each(|n| println!("{n}"));"#, MANY);
    let said = sandbox.judge(&["check"]);
    said.exits(0).prints("output    101\n").prints("130\n");
    said.never_says("expected").never_says("cut");
}

#[test]
fn a_skip_beside_a_tolerance_says_what_to_remove() {
    let sandbox = Sandbox::with(OTHER, "many_answers = true\ntolerance = 1e-6");
    sandbox.problem("boj-2", ECHO);
    let said = sandbox.judge(&["check"]);
    said.exits(0).prints("remove `many_answers`");
}

#[test]
fn only_a_pass_shows_that_an_overflow_is_harmless() {
    let body = "println!(\"{}\", std::hint::black_box(255_u8) + 3);";
    let sandbox = Sandbox::with(body, MANY);
    sandbox.gets("RE", "overflow");
    sandbox.write("testcases/boj-1/input.spec", "N: 1..=9");
    sandbox.write("testcases/boj-1/brute.py", "print(258)");
    expect(&sandbox.first(&["stress"]), "RE", "overflow");

    sandbox.case("boj-1", "wraps", "", "2\n");
    let said = sandbox.judge(&["check", "--case", "sample-1"]);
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
