//! Rules that the spec does not state: exit 65, `assume`, and `stress` with a `todo`. The toy problem
//! is that of `parts`, with one more rule: no value is 3.

use rstest::rstest;

use crate::evidence::brute;
use crate::parts::{DROPS_THE_LAST, STRESS, SUM};
use crate::spec::{SMALL, kept, with_spec};
use crate::support::{expect, said};

const OPEN: &str = "N: 1..=50\nA: [1..=1000; N]\ntodo \"no \\\"3\\\" is the least\"";
const NAMED: &[&str] = &["stress", "1", "--seed", "1", "--inputs", "30"];
const RELIES_ON_THE_RULE: &str =
    r#"assert!(a.iter().min() != Some(&3)); println!("{}", a.iter().sum::<u64>());"#;

#[rstest]
#[case::passed_over("least == 3", "AC", "passed over")]
#[case::a_stored_case(
    "least == 5",
    "ERROR",
    "sample-1: testcases/boj-1/brute.c refuses the input"
)]
#[case::nearly_all("n > 1 || least != 5", "ERROR", "the reference refused")]
fn exit_65_calls_an_input_illegal(
    #[case] refuses: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let brute = brute(&format!("if ({refuses}) return 65"));
    let sandbox = with_spec(RELIES_ON_THE_RULE, SMALL, &[("brute.c", &brute)]);
    expect(
        &sandbox.first(&["stress", "--seed", "1", "--inputs", "200"]),
        verdict,
        reason,
    );
}

#[test]
fn shrinking_keeps_to_what_the_reference_accepts() {
    let brute = brute("if (least < 4) return 65");
    let sandbox = with_spec(DROPS_THE_LAST, SMALL, &[("brute.c", &brute)]);
    let problem = sandbox.first(STRESS);
    expect(&problem, "WA", "");
    assert!(["2\n4 5\n", "2\n5 4\n"].contains(&&*kept(&sandbox, &problem)));
    let run = said(&mut sandbox.command(&["run", "1"]), b"1\n3\n");
    run.exits(2).notes("refuses the input as illegal");
}

#[test]
fn a_reference_that_is_too_slow_still_refuses() {
    let body = format!("assert!(a.len() < 40 || a.len() % 2 == 1); {SUM}");
    let brute = brute("if (n % 2 == 0) return 65; if (n > 9) pause()");
    let sandbox = with_spec(&body, SMALL, &[("brute.c", &brute)]);
    expect(&sandbox.first_with_small_limits(STRESS), "AC", "");
}

#[test]
fn a_difference_under_an_open_rule_is_a_doubt_with_two_ways_on() {
    let sandbox = with_spec(DROPS_THE_LAST, OPEN, &[("brute.c", &brute(""))]);
    expect(
        &sandbox.first(NAMED),
        "ERROR",
        r#"open rule: no "3" is the least"#,
    );
    let said = sandbox.judge(NAMED);
    said.exits(2).prints("input     2\n").prints("`assume(…)`");
    sandbox.gets("AC", "");
    let store = said.stdout.lines().find(|line| line.contains("&& cp"));
    sandbox.shell(store.unwrap()).exits(0);
    sandbox.gets("WA", "");
}

#[rstest]
#[case::named(NAMED, "", "SKIP", "nothing was found")]
#[case::the_reference_crashes(NAMED, "if (least == 3) return 9", "SKIP", "nothing was found")]
#[case::not_named(STRESS, "", "SKIP", "no oracle")]
fn a_spec_with_a_todo_gives_no_pass(
    #[case] command: &[&str],
    #[case] statement: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let body = if statement.is_empty() {
        SUM
    } else {
        RELIES_ON_THE_RULE
    };
    let sandbox = with_spec(body, OPEN, &[("brute.c", &brute(statement))]);
    expect(&sandbox.first(command), verdict, reason);
}

#[test]
fn a_generator_of_the_owners_wins_over_a_spec_with_a_todo() {
    let generator = "import sys; print(1); print(int(sys.argv[1]) % 99 + 4)";
    let sandbox = with_spec(
        RELIES_ON_THE_RULE,
        OPEN,
        &[("brute.c", &brute("")), ("gen.py", generator)],
    );
    expect(&sandbox.first(NAMED), "AC", "");
}

#[test]
fn a_started_brute_force_lists_the_open_rules_and_can_assume_them() {
    let sandbox = with_spec(RELIES_ON_THE_RULE, OPEN, &[]);
    expect(&sandbox.first(NAMED), "ERROR", "assertion failed");
    sandbox.judge(&["new", "1", "--with", "brute"]).exits(0);
    let path = "testcases/boj-1/brute.rs";
    let started = sandbox.read(path);
    assert!(
        started.contains("\n// - no \"3\" is the least\n"),
        "{started}"
    );
    let sum = "let a: Vec<u64> = tokens.map(|a| a.parse().unwrap()).collect();
        assume(!a.contains(&3)); writeln!(out, \"{}\", a.iter().sum::<u64>())";
    let filled = started.replace("writeln!(out, \"{}\", solve(n))", sum);
    sandbox.write(path, filled.replace("todo!(\"not started: {n}\")", "0"));
    sandbox.write("testcases/boj-1/input.spec", SMALL);
    expect(&sandbox.first(NAMED), "AC", "passed over");
}
