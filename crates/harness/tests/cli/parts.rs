//! An oracle made of the owner's own files, on a toy problem: add up N numbers.

use rstest::rstest;

use crate::support::{Sandbox, expect, said};

const READ: &str = "let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<u64> = input.split_whitespace().skip(1).map(|n| n.parse().unwrap()).collect();";
pub const SUM: &str = r#"println!("{}", a.iter().sum::<u64>());"#;
/// Wrong on two numbers or more, unless they are all the same as the first or the last is 0.
pub const DROPS_THE_LAST: &str = r#"let same = a.iter().all(|&n| n == a[0]); println!("{}", a[..a.len() - usize::from(!same)].iter().sum::<u64>());"#;

pub const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int n = argc > 2 ? atoi(argv[2]) : 40;
    srand(atoi(argv[1]));
    printf("%d\n", n);
    while (n--) printf("%d%c", 1 + rand() % 1000, n ? ' ' : '\n');
}"#;
pub const REFERENCE: &str = r#"#include <stdio.h>
int main(void) {
    int n, x, sum = 0;
    for (scanf("%d", &n); n--; sum += x) scanf("%d", &x);
    printf("%d\n", sum);
}"#;
/// As strict as testlib's are.
pub const VALIDATOR: &str = r#"#include <stdio.h>
int main(void) {
    int n, x;
    int legal = scanf("%d", &n) == 1 && n > 0 && getchar() == '\n';
    while (legal && n--) legal = scanf("%d", &x) == 1 && x > 0 && getchar() == (n ? ' ' : '\n');
    if (legal && getchar() == EOF) return 0;
    fputs("FAIL not N positive numbers", stderr);
    return 3;
}"#;

pub const STRESS: &[&str] = &["stress", "--seed", "1", "--inputs", "30"];

pub fn solving(name: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.solution(name, &format!("{READ}\n{body}"));
    sandbox
}

fn with_parts(body: &str, parts: &[(&str, &str)]) -> Sandbox {
    let sandbox = solving("boj-1", body);
    sandbox.case("boj-1", "sample-1", "1\n5\n", "5\n");
    parts
        .iter()
        .for_each(|(file, code)| sandbox.write(&format!("testcases/boj-1/{file}"), code));
    sandbox
}

#[test]
fn two_files_are_an_oracle_in_any_language() {
    let generator = "import sys\nprint(1)\nprint(int(sys.argv[1]) % int(sys.argv[2]) + 1)";
    let brute = format!("fn main() {{ {READ} {SUM} }}");
    let sandbox = with_parts(
        SUM,
        &[
            ("gen.py", generator),
            ("brute.rs", &brute),
            ("singlegen.py", "print('2\\n7 8')"),
        ],
    );
    sandbox
        .judge(&["stress", "--inputs", "5"])
        .exits(0)
        .prints("5 inputs, 1 worst case")
        .prints("testcases/boj-1/gen.py")
        .prints("testcases/boj-1/brute.rs");
    sandbox.judge(&["list"]).prints("parts");
    said(&mut sandbox.command(&["run", "1"]), b"2\n1 2")
        .exits(0)
        .notes("the answer is right");
    assert_eq!(
        sandbox.first(&["bench"])["cases"][0]["name"],
        "singlegen.py"
    );
}

#[test]
fn generators_take_turns() {
    let only_ones = r#"int puts(const char *); int main(void) { puts("1\n1"); }"#;
    let sandbox = with_parts(
        DROPS_THE_LAST,
        &[
            ("gen-a.c", only_ones),
            ("gen-b.c", GENERATOR),
            ("correct.c", REFERENCE),
        ],
    );
    expect(&sandbox.first(STRESS), "WA", "`gen-b.c ");
    assert!(
        sandbox
            .read("testcases/boj-1/stress-1.in")
            .starts_with("2\n")
    );
}

#[rstest]
#[case("gen.c", "lacks a reference solution (brute*)")]
#[case("brute.c", "lacks a generator (gen*)")]
fn the_skip_says_what_is_missing(#[case] file: &str, #[case] reason: &str) {
    expect(
        &with_parts(SUM, &[(file, GENERATOR)]).first(STRESS),
        "SKIP",
        reason,
    );
}

#[test]
fn a_file_with_another_job_is_no_part() {
    let sandbox = with_parts(
        SUM,
        &[("gen.c", GENERATOR), ("correctness.c", "int main(void) {}")],
    );
    sandbox.write("testcases/boj-1/problem.toml", "checker = 'correctness.c'");
    expect(&sandbox.first(STRESS), "SKIP", "lacks a reference");
}

#[rstest]
#[case::does_not_compile("gen.c", "oops", "testcases/boj-1/gen.c does not compile")]
#[case::crashes(
    "brute.c",
    "int main(void) { return 5; }",
    "testcases/boj-1/brute.c exited with code 5"
)]
#[case::illegal(
    "gen.c",
    r#"int puts(const char *); int main(void) { puts("0"); }"#,
    "validator.c calls the input illegal: FAIL"
)]
fn a_fault_of_the_owners_own_part_is_an_error_at_once(
    #[case] file: &str,
    #[case] code: &str,
    #[case] reason: &str,
) {
    let sandbox = with_parts(
        SUM,
        &[
            ("gen.c", GENERATOR),
            ("brute.c", REFERENCE),
            ("validator.c", VALIDATOR),
            (file, code),
        ],
    );
    let problem = sandbox.first(STRESS);
    expect(&problem, "ERROR", reason);
    assert_eq!(problem["inputs"], 0);
}

#[rstest]
#[case::panics("assert!(a.len() < 9);", "RE", "assertion failed")]
#[case::overflows("a.iter().product::<u64>();", "RE", "a brute force would settle it")]
#[case::overflows_on_a_sample_too(
    "std::hint::black_box(0) - a[0];",
    "SKIP",
    "30 inputs ran within the limits, and no answer was compared"
)]
fn inputs_alone_find_a_crash(#[case] body: &str, #[case] verdict: &str, #[case] reason: &str) {
    let sandbox = with_parts(&format!("{body} {SUM}"), &[("gen.c", GENERATOR)]);
    expect(&sandbox.first(STRESS), verdict, reason);
    assert_eq!(
        sandbox.judge(&["list", "--json"]).json()["problems"][0]["oracle"],
        false
    );
}

#[rstest]
#[case::a_thread_raises(
    "brute.py",
    "import threading\nthreading.Thread(target=lambda: 1 / 0).start()",
    "ZeroDivisionError"
)]
#[case::a_module("genlib.py", "def helper(): pass", "genlib.py printed nothing")]
fn a_python_part_that_prints_nothing_is_the_one_that_is_named(
    #[case] file: &str,
    #[case] code: &str,
    #[case] reason: &str,
) {
    let brute = "input()\nprint(sum(map(int, input().split())))";
    let sandbox = with_parts(
        SUM,
        &[("gen.c", GENERATOR), ("brute.py", brute), (file, code)],
    );
    expect(&sandbox.first(STRESS), "ERROR", reason);
    assert!(!sandbox.has("testcases/boj-1/stress-1.in"));
}

#[rstest]
#[case("2\n1 2", 0)]
#[case("2 \r\n1 2  \r\n\r\n", 0)]
#[case("2\n1\n", 2)]
fn a_typed_input_need_not_be_tidy(#[case] input: &str, #[case] code: i32) {
    let sandbox = with_parts(
        SUM,
        &[
            ("gen.c", GENERATOR),
            ("brute.c", REFERENCE),
            ("validator.c", VALIDATOR),
        ],
    );
    said(&mut sandbox.command(&["run", "1"]), input.as_bytes()).exits(code);
}

#[test]
fn a_checker_that_rejects_the_references_own_answer_blames_no_solution() {
    let sandbox = solving("boj-1", SUM);
    sandbox.write("testcases/boj-1/gen.c", GENERATOR);
    sandbox.write("testcases/boj-1/brute.c", REFERENCE);
    sandbox.case("boj-1", "sample-1", "1\n1\n", "1\n");
    sandbox.write("testcases/boj-1/problem.toml", "checker = 'small.sh'");
    let small = r#"read -r sum < "$2"; [ -s "$3" ] && [ "$sum" -lt 900 ]"#;
    sandbox.script("testcases/boj-1/small.sh", small);
    let problem = sandbox.first(STRESS);
    expect(
        &problem,
        "ERROR",
        "does not accept the output of testcases/boj-1/brute.c",
    );
}
