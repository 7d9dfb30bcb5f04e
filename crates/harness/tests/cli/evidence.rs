//! What `stress` tries before it believes a part, or calls a run a pass. The toy problem is that of `parts`.

use rstest::rstest;

use crate::parts::{STRESS, SUM};
use crate::spec::{SMALL, with_spec};
use crate::support::{expect, said};

/// A brute force in C, with a statement that runs once it has `n`, the `least` value and the `sum`.
pub fn brute(statement: &str) -> String {
    format!(
        r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {{ long n, a, sum = 0, least = 1e18; scanf("%ld", &n);
        while (scanf("%ld", &a) == 1) sum += a, least = a < least ? a : least;
        {statement}; printf("%ld\n", sum); }}"#
    )
}

const WRONG_ON_777: &str = r#"println!("{}", a.iter().filter(|&&n| n != 777).sum::<u64>());"#;

#[rstest]
#[case::the_solution_alone("")]
#[case::a_shared_bug("if (least == 777) sum = 0")]
fn a_stored_case_that_fails_gives_the_verdict(#[case] statement: &str) {
    let sandbox = with_spec(
        WRONG_ON_777,
        "N: 1..=9\nA: [1..=9; N]",
        &[("brute.c", &brute(statement))],
    );
    sandbox.case("boj-1", "mine", "1\n777\n", "777\n");
    let problem = sandbox.first(STRESS);
    expect(&problem, "WA", "mine: wrong answer");
    assert_eq!(problem["inputs"], 0);
}

#[rstest]
#[case::wrong("sum += least == 5", "ERROR", "brute.c fails sample-1")]
#[case::crashes("if (n == 1 && least == 5) return 9", "ERROR", "sample-1")]
#[case::declines("if (n == 1 && least == 5) return 64", "AC", "")]
#[case::hangs("if (least == 77777) pause()", "AC", "")]
#[case::crashes_on_a_large_case("if (least == 77777) return 9", "AC", "")]
fn a_reference_may_give_up_on_a_stored_case_but_not_get_it_wrong(
    #[case] statement: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let sandbox = with_spec(SUM, SMALL, &[("brute.c", &brute(statement))]);
    sandbox.case("boj-1", "large", "1\n77777\n", "77777\n");
    expect(&sandbox.first_with_small_limits(STRESS), verdict, reason);
    assert!(!sandbox.has("testcases/boj-1/stress-1.in"));
}

#[test]
fn run_neither_blames_nor_stores_by_a_reference_that_fails_a_sample() {
    let sandbox = with_spec(SUM, SMALL, &[("brute.c", &brute("sum++"))]);
    let run = said(
        &mut sandbox.command(&["run", "1", "--save", "mine"]),
        b"1\n2\n",
    );
    run.exits(2).notes("fails sample-1").never_says("WA");
    assert!(!sandbox.has("testcases/boj-1/mine.out"));
}

#[rstest]
#[case::one_hang_is_no_limit("n == 1 && least == 0", "WA", "", None)]
#[case::a_hang_on_any_zero("least == 0 || n > 3", "ERROR", "timed out", Some("1\n0\n"))]
#[case::a_hang_below_the_samples("n > 1 && least < 7", "ERROR", "timed out", None)]
fn a_reference_that_hangs_hides_no_bug(
    #[case] hangs: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
    #[case] input: Option<&str>,
) {
    let body = r#"println!("{}", a.iter().take(3).sum::<u64>());"#;
    let brute = brute(&format!("if ({hangs}) pause()"));
    let sandbox = with_spec(body, "N: 1..=50\nA: [0..=100; N]", &[("brute.c", &brute)]);
    sandbox.case("boj-1", "sample-1", "3\n7 8 9\n", "24\n");
    let problem = sandbox.first_with_small_limits(&["stress", "--seed", "1", "--inputs", "200"]);
    expect(&problem, verdict, reason);
    assert!(input.is_none_or(|input| sandbox.read(problem["kept"].as_str().unwrap()) == input));
}

#[test]
fn a_checker_that_accepts_a_blank_output_does_not_judge_without_an_answer() {
    let settings = ("problem.toml", "checker = 'pairs.py'");
    let pairs = "import sys\nassert all(a == b for a, b in zip(*map(open, sys.argv[2:4])))";
    let sandbox = with_spec(SUM, SMALL, &[settings, ("pairs.py", pairs)]);
    sandbox.write("testcases/boj-1/unanswered.in", "1\n2\n");
    expect(&sandbox.first(STRESS), "SKIP", "pairs.py needs an answer");
}

#[test]
fn of_other_answers_the_smallest_whose_first_line_differs_is_shown() {
    let body = r#"println!("{}\n1", a.iter().take(2).sum::<u64>());"#;
    let brute = brute(r#"printf("%ld\n", sum); sum = 2"#);
    let parts = [
        ("brute.c", &*brute),
        ("problem.toml", "many_answers = true"),
    ];
    let sandbox = with_spec(body, "N: 1..=9\nA: [4..=4; N]", &parts);
    let said = sandbox.judge(STRESS);
    said.exits(0)
        .prints("input     3\n")
        .prints("output    8\n")
        .prints("reference 12\n");
}
