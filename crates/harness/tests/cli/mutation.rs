//! Bugs of kinds that people really write, and that random inputs hardly ever reach.

use rstest::rstest;

use crate::support::{Sandbox, expect};

const READ: &str = r#"let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let a: Vec<i64> = words.iter().filter_map(|word| word.parse().ok()).collect();"#;
const STRESS: &[&str] = &["stress", "--seed", "1"];

/// The solution and the brute force each print one expression.
fn task(spec: &str, samples: &[[&str; 2]], solution: &str, brute: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let body = |answer| format!("{READ}\nprintln!(\"{{}}\", {{ {answer} }});");
    sandbox.solution("boj-1", &body(solution));
    sandbox.write(
        "testcases/boj-1/brute.rs",
        format!("fn main() {{ {} }}", body(brute)),
    );
    sandbox.write("testcases/boj-1/input.spec", spec);
    for (number, [input, output]) in (1..).zip(samples) {
        sandbox.case("boj-1", &format!("sample-{number}"), input, output);
    }
    sandbox
}

#[rstest]
#[case::a_rare_answer(
    "A: [0..=999; 9]",
    ["3 50 90 200 310 400 555 800 901\n", "true\n"],
    "a.windows(2).all(|w| w[0] + 1 < w[1]) || a[0] == a[8]",
    "a.windows(2).all(|w| w[0] < w[1]) || a[0] == a[8]"
)]
#[case::a_literal("X: 1..=1e9", ["5\n", "false\n"], "a[0] > 86_400", "a[0] >= 86_400")]
#[case::a_power("X: 0..=1e5", ["5\n", "true\n"], "a[0] <= 1 << 15", "a[0] < 1 << 15")]
#[case::a_word(
    "S: \"a-z\"{3..=6}",
    ["north\n", "true\n"],
    r#"["north", "south", "east"].contains(&words[0])"#,
    r#"["north", "south", "east", "west"].contains(&words[0])"#
)]
#[case::a_copied_list(
    "A: [1..=1e9; 6]\nB: [1..=1e9; 6]",
    ["911 822 733 644 555 466\n1 2 3 4 5 6\n", "false\n"],
    "a[..6] <= a[6..] && a[0] > a[5] + a[5] / 2",
    "a[..6] < a[6..] && a[0] > a[5] + a[5] / 2"
)]
#[case::consecutive_values(
    "A: [0..=1e9; 30]",
    [&format!("{}\n", "7 ".repeat(30)), "0\n"],
    "(0..30).find(|mex| !a.contains(mex)).unwrap_or(0)",
    "(0..).find(|mex| !a.contains(mex)).unwrap()"
)]
fn a_mutant_finds_it(
    #[case] spec: &str,
    #[case] sample: [&str; 2],
    #[case] wrong: &str,
    #[case] right: &str,
) {
    expect(
        &task(spec, &[sample], wrong, right).first(STRESS),
        "WA",
        "`input.spec mutant`",
    );
}

#[test]
fn a_bug_in_one_corner_of_the_bounds_is_found() {
    let spec = "A: 1..=2e5, B: 1..=2e5, C: 1..=2e5, D: 1..=2e5, E: 1..=2e5, F: 1..=2e5";
    let right = "a[0] + a[2] + a[4] - a[1] - a[3]";
    let sandbox = task(
        spec,
        &[["1 1 1 1 1 1\n", "1\n"]],
        &format!("({right}).min(6 * 99_999 + 3)"),
        right,
    );
    expect(&sandbox.first(STRESS), "WA", "");
}

#[test]
fn a_bound_that_is_too_low_where_one_list_is_long_and_one_short_is_found() {
    let spec = "N: 1..=1e5, M: 1..=1e5\nA: [1..=9; N]\nB: [1..=9; M]";
    let sample = ["1 1\n1\n1\n", "1\n"];
    let sandbox = task(spec, &[sample], "(a[0] / a[1]).min(2500)", "a[0] / a[1]");
    expect(&sandbox.first(STRESS), "WA", "`input.spec mixed up to");
}

#[test]
fn a_search_that_saw_one_answer_is_no_pass_where_the_samples_have_two() {
    let is_hit = "(a[0] * 7919 + a[1] * 104_729) % 1_000_003 == 112_648 * 77 % 1_000_003";
    let samples = [["77 77\n", "true\n"], ["1 2\n", "false\n"]];
    let spec = "X: 1..=1e9, Y: 1..=1e9";
    let stress = [STRESS, &["--inputs", "50"]].concat();
    let problem = task(spec, &samples, is_hit, is_hit).first(&stress);
    expect(&problem, "SKIP", "all had one answer");
    assert_eq!(problem["distinct_answers"], 1);
    expect(
        &task(spec, &samples[1..], is_hit, is_hit).first(&stress),
        "AC",
        "",
    );
}

#[test]
fn a_sample_of_megabytes_is_no_parent() {
    let sample = format!("1000000\n{}\n", "7 ".repeat(1_000_000));
    let sandbox = task(
        "N: 1..=1e6\nA: [1..=9; N]",
        &[[&sample, "7\n"]],
        "a[1]",
        "a[1]",
    );
    let problem = sandbox.first(&[STRESS, &["--inputs", "50"]].concat());
    expect(&problem, "AC", "");
    assert_eq!(problem["distinct_answers"], 9);
    assert!(problem["mutants"].as_u64() > Some(9), "{problem}");
}
