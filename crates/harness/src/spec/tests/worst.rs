//! Worst cases reach their counts, or say that they do not.

use std::collections::HashSet;

use fastrand::Rng;
use rstest::rstest;

use super::{GRID, SPECS, TESTS, TREE, fuzz_rounds, spec, worst};
use crate::spec::{Request, WorstCase};

const ROWS: &str = "N: 1..=2000\nrepeat N { K: 1..=N, A: [1..=N; K] distinct } sum(K) <= 4000";

fn numbers(input: &str) -> Vec<Vec<i128>> {
    let line = |line: &str| {
        line.split(' ')
            .filter_map(|token| token.parse().ok())
            .collect()
    };
    input.lines().map(line).collect()
}

fn graph(line: &str, rules: &str) -> String {
    format!("N: 2..=1000\nrepeat N - 1 {{ {line} }} {rules}")
}

#[rstest]
#[case(ROWS, 2001)]
#[case(
    "N: 1..=2000\nrepeat N { A: 1..=1e9 } sum(A) <= 1e12 distinct(A)",
    1000
)]
#[case("N: 1..=2000\nrepeat N { X: 1..=1e9 where X % 100 == 0 }", 2001)]
#[case(
    "N: 1..=2000\nrepeat N { X: -1e9..=1e9 where X % 10 == 0 } distinct(X) sorted(X)",
    2001
)]
#[case(
    "N: 1..=2000\nrepeat N { X: 1..=1e9, Y: 1..=1e9 where X + Y == 1e9 }",
    2001
)]
#[case(
    "N: 1..=2000\nrepeat N { X: 1..=1e9, Y: 1..=1e9 where 3 * X + 2 * Y == 1e9 }",
    2001
)]
#[case(
    "N: 1..=2000\nrepeat N { X: 1..=1e9, Y: 1..=1e9 where (X + Y) % 7 == 3 }",
    2001
)]
#[case(&graph("U: 1..=N, V: 1..=N", "tree(U, V) sorted(U)"), 1000)]
#[case(&graph("U: 1..=N, V: 1..=N", "tree(U, V) sorted(U) sorted(V)"), 1000)]
#[case(&graph("U: 1..=N, V: 1..=N", "tree(U, V) distinct(V)"), 1000)]
#[case(&graph("U: 1..=N, V: 2..=N", "tree(U, V) distinct(V)"), 1000)]
#[case(&graph("U: 1..N, V: U+1..=N", "tree(U, V) distinct(V) sorted(U)"), 1000)]
#[case(&graph("U: 1..=N, V: 1..=N where U < V", "tree(U, V) distinct(U)"), 1000)]
#[case(&graph("U: 1..=N, V: 1..=N", "tree(U, V) distinct(U) distinct(V)"), 1000)]
#[case(&graph("U: 1..=N, V: 1..=N", "simple(U, V) sorted(U)"), 1000)]
#[case(&graph("L: 1..=N, R: L..=N", "distinct(L) distinct(R)"), 1000)]
#[case(&graph("L: 1..=2*N, R: 1..=2*N where L < R", "distinct(L) distinct(R)"), 1000)]
#[case(&graph("L: 1..=N, R: L..=N", "sorted(L) sorted(R) distinct(R)"), 1000)]
#[case(
    "A: 1..=700, B: 1..=300\nrepeat A + B - 1 { U: 1..=A, V: A+1..=A+B } tree(U, V)",
    1000
)]
#[case(
    "A: 1..=20, B: 1..=10, M: 1..=999\nrepeat M { U: 1..=A, V: A+1..=A+B } simple(U, V) connected(U, V)",
    201
)]
#[case(
    "N: 2..=20, M: 1..=999\nrepeat M { U: 1..=N, V: 1..=N where U != V } distinct(U, V) connected(U, V)",
    381
)]
#[case(
    "N: 1..=2000\nrepeat N { X: 1..=1e9, Y: 1..=1e9 where X % Y == 0 }",
    2001
)]
#[case(
    "N: 1..=2000\nrepeat N { X: -1e9..=1e9, Y: -1e9..=1e9 where X * X + Y^2 <= 1e6 }",
    2001
)]
fn rules_that_meet_leave_every_worst_case_its_rows(#[case] text: &str, #[case] lines: usize) {
    let spec = spec(text);
    for case in spec.worst_cases() {
        let made = spec.make(Request::Worst(case)).unwrap();
        let found = made.input.iter().filter(|&&byte| byte == b'\n').count();
        assert!(
            found >= lines && made.shortfall.is_none(),
            "{case}: {found} lines"
        );
    }
    for seed in 0..30 {
        let input = spec.make(Request::Random { seed, size: 20 }).unwrap().input;
        assert!(spec.read(&input).is_ok());
    }
}

#[rstest]
#[case(ROWS, WorstCase::OneTest, 2000, 2000)]
#[case(ROWS, WorstCase::ManyTests, 2000, 2)]
#[case(&ROWS.replace("4000", "2001"), WorstCase::OneTest, 1001, 1001)]
#[case(
    "N: 1..=999\nrepeat N { A: 1..=1e9 } sum(A) <= 1e6",
    WorstCase::OneTest,
    1,
    1_000_000
)]
#[case(
    "N: 1..=500\nrepeat N { A: 1..=1e9 } sum(A) <= 1e6",
    WorstCase::Greatest,
    500,
    2000
)]
fn a_sum_gives_one_long_row_or_many(
    #[case] text: &str,
    #[case] case: WorstCase,
    #[case] rows: usize,
    #[case] longest: i128,
) {
    let input = numbers(&worst(text, case));
    let firsts = input[1..].iter().map(|row| row[0]);
    assert_eq!((firsts.len(), firsts.max()), (rows, Some(longest)));
}

#[rstest]
#[case("L: 1..=1e9, R: L..=1e9", "sorted(L) sorted(R)")]
#[case("L: 1..=1e9, R: 1..=1e9 where L < R", "sorted(R) sorted(L)")]
#[case("L: 1..=1e9, R: 1..=1e9 where L + R <= 1e7", "")]
fn values_that_depend_on_others_are_spread(#[case] line: &str, #[case] rules: &str) {
    let input = numbers(&worst(&graph(line, rules), WorstCase::Random));
    let ends = HashSet::<i128>::from_iter(input[1..].iter().map(|row| row[1]));
    assert!(
        ends.len() > 900
            && input[1..]
                .iter()
                .filter(|row| (row[1] - row[0]).abs() > 1)
                .count()
                > 900
    );
}

#[test]
fn a_worst_case_that_falls_short_gives_both_figures() {
    let spec = spec("N: 1..=999\nrepeat N {\nX: 1..=999 where X * X < 99\nY: X..=X\n} distinct(Y)");
    let made = spec.make(Request::Worst(WorstCase::Random)).unwrap();
    let rows = numbers(str::from_utf8(&made.input).unwrap())[0][0];
    assert_eq!(
        made.shortfall.unwrap(),
        format!("N is only {rows}, where the rules may allow 999")
    );
}

#[rstest]
#[case(TREE, WorstCase::Path, 3, "3\n1 2\n2 3\n")]
#[case(GRID, WorstCase::Least, 2, "2 2\n##\n##\n")]
#[case(
    TESTS,
    WorstCase::Greatest,
    2,
    "2\n2\n1000000000 1000000000\n2\n1000000000 1000000000\n"
)]
#[case(
    "N: 3..=99\nA: [1..=1e9; N]",
    WorstCase::Ascending,
    1,
    "3\n1 500000000 1000000000\n"
)]
fn a_capped_case_has_the_shape_and_the_values_with_smaller_counts(
    #[case] text: &str,
    #[case] case: WorstCase,
    #[case] cap: u32,
    #[case] expected: &str,
) {
    let made = spec(text).make(Request::Capped(case, cap)).unwrap();
    assert_eq!(str::from_utf8(&made.input).unwrap(), expected);
    assert!(made.shortfall.is_none());
}

#[test]
fn a_capped_case_is_legal_at_any_cap() {
    for spec in SPECS.map(spec) {
        for (case, cap) in spec
            .worst_cases()
            .into_iter()
            .zip([0, 1, 2, 5, 17].into_iter().cycle())
        {
            let shorts = spec.rival_counts().into_iter().map(Some).chain([None]);
            let seed = case as u64;
            let mixed = shorts.map(|short| Request::Mixed { seed, cap, short });
            for request in mixed.chain([Request::Capped(case, cap)]) {
                let made = spec.make(request);
                let made = made.unwrap_or_else(|error| panic!("{request:?}: {error}"));
                assert!(spec.read(&made.input).is_ok());
            }
        }
    }
}

/// Its first token is N, and nothing but its range of up to 120 bounds that in plain sight.
fn made_up(rng: &mut Rng) -> String {
    let mut one_of = |all: &[&'static str]| all[rng.usize(..all.len())];
    let count = one_of(&["N - 1", "I in 2..=N"]);
    let u = one_of(&["1..=N", "1..N", "1..=2*N", "1..=1e9", "-1e9..=1e9"]);
    if one_of(&["list", "block", "block", "block"]) == "list" {
        let item = one_of(&[u, u, "1 | 2 | 500", "N..=N*N"]);
        let order = one_of(&["", "distinct", "sorted", "distinct sorted"]);
        let sum = one_of(&["", "sum(A) <= N*N*N", "sum(A) >= N", "sum(A) == N*N"]);
        let order = if item.contains('|') { "" } else { order };
        let sum = if item.starts_with('N') { "" } else { sum };
        let sum = if u.contains("1e9") || !sum.contains("==") {
            sum
        } else {
            ""
        };
        return format!("N: 1..=120\nA: [{item}; {count}] {order} {sum}");
    }
    let v = one_of(&["1..=N", "U..=N", "U+1..=N", "1..=1e9", "U..=1e9"]);
    let more = one_of(&[
        "",
        ", W: 1 | 2 | 5",
        ", S: \"ab\"{1..=9}",
        ", D: \"Up\" | \"Down\"",
    ]);
    let condition = one_of(&[
        "",
        "",
        "where U < V",
        "where U != V",
        "where V % 9 != 0",
        "where U + V <= 3 * N",
    ]);
    let rules = [
        one_of(&["", "", "distinct(U)", "sorted(U)", "sum(U) <= N*N"]),
        one_of(&["", "", "distinct(V)", "sorted(V)", "sum(V - U) >= 0"]),
        one_of(&[
            "",
            "",
            "distinct(U, V)",
            "simple(U, V)",
            "tree(U, V)",
            "connected(U, V)",
        ]),
    ];
    format!(
        "N: 1..=120\nrepeat {count} {{ U: {u}, V: {v}{more} {condition} }} {}",
        rules.join(" ")
    )
}

#[test]
fn each_worst_case_of_a_made_up_spec_is_legal_and_reaches_its_count_or_says_so() {
    let (mut reached, mut short) = (0, 0);
    for seed in 0..fuzz_rounds() {
        let rng = &mut Rng::with_seed(seed);
        let text = made_up(rng);
        let spec = spec(&text);
        let case = rng.choice(spec.worst_cases()).unwrap();
        // Some of these have no input, or only one with no rows.
        let Ok(made) = spec.make(Request::Worst(case)) else {
            continue;
        };
        assert!(spec.read(&made.input).is_ok(), "{case}\n{text}");
        let count = |input: &[u8]| numbers(str::from_utf8(input).unwrap())[0][0];
        match made.shortfall {
            Some(shortfall) => {
                assert!(shortfall.contains("where the rules may allow"));
                short += 1;
            }
            None if count(&made.input) >= 60 => reached += 1,
            // This case gives up rows for a long one.
            None if case == WorstCase::OneTest => {}
            // Then no legal input may have twice as many.
            None => {
                let least = 2 * count(&made.input) + 1;
                let larger = super::spec(&text.replacen("1..=120", &format!("{least}..=120"), 1));
                let request = Request::Random { seed, size: 9 };
                assert!(larger.make(request).is_err(), "{case}\n{text}");
            }
        }
    }
    assert!(reached > 10 * short, "{reached} reached, {short} short");
}
