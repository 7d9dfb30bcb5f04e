//! `input.spec` in `stress`, `bench`, `run` and `generate`, on the toy problem of `parts`.

use rstest::rstest;

use crate::parts::{DROPS_THE_LAST, REFERENCE, STRESS, SUM, VALIDATOR, solving};
use crate::support::{Sandbox, expect, said};

const SPEC: &str = "N: 1..=2e4\nA: [1..=1e9; N]\n";
pub const SMALL: &str = "N: 1..=50\nA: [1..=1000; N]\n";

pub fn with_spec(body: &str, spec: &str, parts: &[(&str, &str)]) -> Sandbox {
    let sandbox = solving("boj-1", body);
    sandbox.case("boj-1", "sample-1", "1\n5\n", "5\n");
    for (file, text) in [
        ("input.spec", spec),
        ("problem.toml", "time_limit_ms = 200"),
    ]
    .iter()
    .chain(parts)
    {
        sandbox.write(&format!("testcases/boj-1/{file}"), text);
    }
    sandbox
}

/// The input that `stress` kept, as a case or not.
pub fn kept(sandbox: &Sandbox, problem: &serde_json::Value) -> String {
    sandbox.read(
        problem["saved"]
            .as_str()
            .or(problem["kept"].as_str())
            .unwrap(),
    )
}

#[rstest]
#[case::narrow_sum(
    r#"println!("{}", a.iter().map(|&n| n as i32).sum::<i32>());"#,
    "RE",
    "overflow",
    Some("3\n")
)]
#[case::small_array(
    r#"let mut b = [0; 10_000]; b[..a.len()].copy_from_slice(&a); println!("{}", b[0]);"#,
    "RE",
    "out of range",
    Some("10001\n1 1 ")
)]
#[case::cubic(
    r#"for _ in 0..a.len().pow(3) { std::hint::black_box(0); } println!("5");"#,
    "TLE",
    "input.spec random",
    None
)]
#[case::right(SUM, "SKIP", "ran within the limits", None)]
fn a_spec_alone_finds_known_slips(
    #[case] body: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
    #[case] start: Option<&str>,
) {
    let sandbox = with_spec(body, SPEC, &[]);
    let problem = sandbox.first(STRESS);
    expect(&problem, verdict, reason);
    assert!(
        start.is_none_or(|start| kept(&sandbox, &problem).starts_with(start)),
        "{:.60}",
        kept(&sandbox, &problem)
    );
}

#[test]
fn with_a_brute_force_it_finds_a_wrong_answer_and_shrinks_any_generators_input() {
    let generator = "print(9); print(*range(100, 109))";
    for parts in [
        &[("brute.c", REFERENCE)][..],
        &[("brute.c", REFERENCE), ("gen.py", generator)],
    ] {
        // With `gen.py`, the spec's own inputs never fail.
        let body = if parts.len() == 1 {
            DROPS_THE_LAST
        } else {
            r#"println!("{}", a.iter().filter(|&&n| n != 105).sum::<u64>());"#
        };
        let sandbox = with_spec(body, SMALL, parts);
        let problem = sandbox.first(STRESS);
        expect(&problem, "WA", "reduced");
        assert!(["2\n1 2\n", "2\n2 1\n", "1\n105\n"].contains(&&*kept(&sandbox, &problem)));
    }
}

#[test]
fn a_slow_brute_force_is_not_waited_for_again() {
    let brute = "import time\nn = int(input())\nif n > 3: open('../../../../slow', 'a').write('x'); time.sleep(99)\nprint(sum(map(int, input().split())))";
    let sandbox = with_spec(SUM, SMALL, &[]);
    sandbox.write(
        "testcases/boj-1/brute.py",
        brute.replace(
            "../../../../slow",
            &sandbox.root.join("slow").to_string_lossy(),
        ),
    );
    expect(
        &sandbox.first_with_small_limits(STRESS),
        "AC",
        "on limits alone",
    );
    let workers = std::thread::available_parallelism().unwrap().get();
    // Each worker may meet it once on plain values, once on extreme ones, on mutants and on shapes.
    let waits = sandbox.read("slow").len();
    assert!((1..=4 * workers).contains(&waits), "{waits}");
}

#[test]
fn a_validator_has_the_last_word_and_other_inputs_are_never_rejected() {
    let body = format!("assert!(!a.contains(&0)); {SUM}");
    let parts = [
        ("brute.c", REFERENCE),
        ("validator.c", VALIDATOR),
        ("gen.py", "print(1); print(5000)"),
    ];
    let sandbox = with_spec(&body, "N: 1..=2\nA: [0..=1000; N]", &parts);
    expect(&sandbox.first(STRESS), "AC", "passed over");
}

#[rstest]
#[case(
    "N: 1..=5\nA: [1..=9 N]",
    "ERROR",
    "input.spec: line 2: expected `;`\nA: [1..=9 N]\n          ^"
)]
#[case(
    "N: 1..=5, A: [1..=9; N]",
    "ERROR",
    "input line 1: 1\nspec line 1: N: 1..=5, A:"
)]
#[case("N: 1..=1e9\nA: [1..=9; N]", "ERROR", "64 MiB")]
#[case(
    "todo \"A rises\"",
    "ERROR",
    "line 1: it is not used until each `todo` is a rule, or is gone\ntodo \"A rises\""
)]
fn a_spec_that_cannot_be_used_shows_its_line(
    #[case] spec: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    expect(
        &with_spec(SUM, spec, &[]).first(&["stress", "1"]),
        verdict,
        reason,
    );
}

#[test]
fn a_sample_out_of_range_is_a_warning_and_a_given_input_is_validated() {
    let sandbox = with_spec(SUM, "\u{feff}N: 1..=5 \r\nA: [6..=9; N]\r\n", &[]);
    sandbox
        .judge(STRESS)
        .exits(0)
        .notes("A is 5, and not in 6..=9");
    said(&mut sandbox.command(&["run", "1"]), b"2\n6 7\n")
        .exits(0)
        .prints("13");
    said(&mut sandbox.command(&["run", "1"]), b"3\n6 7\n")
        .exits(2)
        .notes("calls the input illegal");
    let bench = sandbox.first(&["bench"]);
    assert_eq!(bench["cases"][1]["name"], "greatest");
}

#[test]
fn a_worst_case_that_falls_short_is_a_warning_with_both_figures() {
    // Only nine values meet the `where`, and no rule tells how few that leaves of Y.
    let spec = "N: 1..=999\nrepeat N {\nX: 1..=999 where X * X < 99\nY: X..=X\n} distinct(Y)";
    let sandbox = solving("boj-1", r#"println!("{}", a.len());"#);
    sandbox.write("testcases/boj-1/input.spec", spec);
    for command in [&["generate", "1", "--worst", "least"], STRESS] {
        sandbox
            .judge(command)
            .exits(0)
            .notes("in the worst case `least`, N is only ")
            .notes("where the rules may allow 999");
    }
}

#[test]
fn generate_prints_one_input_or_the_names() {
    let sandbox = with_spec(SUM, "N: 1..=3\nA: [1..=9; N]", &[]);
    let generate = |flags: &[&str]| sandbox.judge(&[&["generate", "1"], flags].concat());
    assert_eq!(
        generate(&["--worst"]).exits(0).stdout,
        "random\ngreatest\nleast\nascending\ndescending\n"
    );
    assert_eq!(generate(&["--worst", "descending"]).stdout, "3\n9 5 1\n");
    generate(&["--worst", "big"])
        .exits(2)
        .notes("there are random");
    let first = generate(&[]);
    let seed = first.stderr.trim().strip_prefix("seed ").unwrap();
    assert_eq!(generate(&["--seed", seed]).stdout, first.stdout);

    std::fs::remove_file(sandbox.root.join("testcases/boj-1/input.spec")).unwrap();
    generate(&[])
        .exits(2)
        .notes("`judge new boj-1 --with spec` starts one");
    sandbox.write("testcases/boj-1/gen.py", "import sys; print(*sys.argv[1:])");
    generate(&["--seed", "7", "--size", "3"])
        .exits(0)
        .prints("7 3\n");
}

/// Sums up to `most` numbers, and declines more.
fn brute_up_to(most: usize) -> String {
    format!(
        r#"#include <stdio.h>
        int main(void) {{ long n, a, sum = 0; scanf("%ld", &n); if (n > {most}) return 64;
        while (scanf("%ld", &a) == 1) sum += a; printf("%ld\n", sum); }}"#
    )
}

#[test]
fn the_inputs_go_to_the_sizes_that_the_reference_can_do() {
    let sandbox = with_spec(SUM, SPEC, &[("brute.c", &brute_up_to(6))]);
    let stress = ["stress", "--seed", "1", "--inputs", "200"];
    let problem = sandbox.first(&stress);
    expect(&problem, "AC", "on limits alone");
    assert!(problem["compared"].as_u64() > Some(180), "{problem}");
    assert!(problem["largest_compared_bytes"].as_u64() < Some(80));
    let on_one_core = sandbox.shell(&format!("taskset -c 0 $JUDGE {} --json", stress.join(" ")));
    assert_eq!(on_one_core.json()["problems"][0], problem);
}

#[test]
fn a_bug_between_the_random_inputs_and_the_worst_cases_is_found() {
    let body = r#"println!("{}", a.iter().sum::<u64>().min(1 << 40));"#;
    let sandbox = with_spec(body, SPEC, &[("brute.c", &brute_up_to(3000))]);
    let said = sandbox.judge(STRESS);
    said.exits(1).prints("`input.spec greatest up to 2000`");
    assert!(!said.stderr.contains("expected"), "{}", said.stderr);
}

#[test]
fn an_input_that_the_validator_refuses_has_not_run() {
    let validator = "import sys; sys.exit(open(0).read().split()[1] != '3')";
    let spec = "N: 1..=1\nA: [1..=99; N]";
    let sandbox = with_spec(SUM, spec, &[("validator.py", validator)]);
    let problem = sandbox.first(&["stress", "--seed", "1", "--inputs", "100"]);
    let message = problem["message"].as_str().unwrap();
    let ran: usize = message.split(' ').next().unwrap().parse().unwrap();
    assert!(
        problem["verdict"] == "SKIP" && (1..20).contains(&ran),
        "{problem}"
    );
}

#[test]
fn a_bug_that_needs_one_small_value_among_great_ones_is_found() {
    // A binary search for a quotient, whose upper bound is too low.
    let body = r#"let sum: u64 = a.iter().sum(); println!("{}", (sum / a[0]).min(400_000_000_000) * a[0] + sum % a[0]);"#;
    let spec = "N: 2..=2e4\nK: 1..=1e9, A: [1..=1e9; N - 1]";
    let sandbox = with_spec(body, spec, &[("brute.c", &brute_up_to(3000))]);
    sandbox.case("boj-1", "sample-1", "2\n5 5\n", "10\n");
    expect(&sandbox.first(STRESS), "WA", "`input.spec mixed up to");
}
