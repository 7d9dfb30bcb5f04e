//! Solutions that pass their samples, and that `judge stress` must catch.

use serde_json::Value;

use crate::support::{Sandbox, expect};
use crate::with_solution;

/// For a bug that shows only on the largest inputs, which the default's thousand only put off.
const FEW_INPUTS: &[&str] = &["--inputs", "100"];

fn stress(problem: &str, source: &str, settings: &str, flags: &[&str]) -> (Sandbox, Value) {
    let sandbox = with_solution(problem, source, settings);
    sandbox.gets("AC", "");
    let result = sandbox.first(&[&["stress", "--seed", "1"], flags].concat());
    (sandbox, result)
}

/// The lines of the case that was saved, once `check` is seen to fail on it.
fn saved_lines((sandbox, result): &(Sandbox, Value), verdict: &str) -> Vec<String> {
    expect(result, verdict, "");
    sandbox.gets(verdict, "stress-1");
    let input = sandbox.read(result["saved"].as_str().unwrap());
    input.lines().map(String::from).collect()
}

#[test]
fn cantordust_without_the_product_check_fails_on_nine_cells() {
    let caught = stress(
        "topcoder-cantordust",
        include_str!("wrong/topcoder-cantordust.rs"),
        "",
        &[],
    );
    let lines = saved_lines(&caught, "WA");
    assert!(lines[1..lines.len() - 1].concat().len() <= 9, "{lines:?}");
}

#[test]
fn scanning_99_squares_fails_on_two_curves() {
    let lines = saved_lines(
        &stress("boj-15685", include_str!("wrong/boj-15685.rs"), "", &[]),
        "WA",
    );
    assert!(lines[1..].len() <= 2, "{lines:?}");
}

#[test]
fn rescanning_each_square_runs_out_of_time_on_a_worst_case() {
    let (_sandbox, result) = stress(
        "boj-3095",
        include_str!("wrong/boj-3095.rs"),
        "time_limit_ms = 100",
        FEW_INPUTS,
    );
    expect(&result, "TLE", "`worst ");
}

#[test]
fn summing_in_an_i16_overflows() {
    let lines = saved_lines(
        &stress(
            "boj-1780",
            include_str!("wrong/boj-1780.rs"),
            "",
            FEW_INPUTS,
        ),
        "RE",
    );
    assert_eq!(lines[0], "243");
}
