//! `judge stress`, on a toy problem: print how many `x` the input has.

use std::process::Stdio;

use rstest::rstest;

use crate::reports::assert_report;
use crate::support::{
    Sandbox, ended, eventually, expect, is_null, is_running, pid_of, signal, sleeper,
};

const COUNT: &str = "let input = std::io::read_to_string(std::io::stdin()).unwrap(); let n = input.matches('x').count();";
pub const RIGHT: &str = r#"println!("{n}");"#;
pub const WRONG_FROM_20: &str = r#"println!("{}", n.min(19));"#;

/// The oracle is a script that starts no other process, since shrinking calls it very often.
/// `calls` holds `case` arms that come before its own.
pub fn with_oracle(body: &str, calls: &str) -> Sandbox {
    let sandbox = Sandbox::with(
        &format!("{COUNT}\n{body}"),
        "oracle = 'oracle.sh'\ntime_limit_ms = 200",
    );
    sandbox.case("boj-1", "sample-1", "x\n", "1\n");
    let many = "x".repeat(300);
    let script = format!(
        r#"xs() {{ printf '%.*s' "$1" {many}; }}
        case "$1 $2" in
        {calls}
        generate*) xs $(($2 % (3 * $3))); echo ;;
        solve*) read -r line; line=${{line%%[!x]*}}; echo ${{#line}} ;;
        validate*) read -r line; if [ "$line" = y ]; then echo 'only x, please' >&2; exit 1; fi ;;
        *) exit 64 ;;
        esac"#
    );
    sandbox.script("testcases/boj-1/oracle.sh", &script);
    sandbox
}

pub const STRESS: &[&str] = &["stress", "--seed", "1", "--inputs", "12"];
const UNTOUCHED: [&str; 4] = ["oracle.sh", "problem.toml", "sample-1.in", "sample-1.out"];

#[test]
fn a_right_solution_passes_and_the_seed_is_told() {
    let sandbox = with_oracle(RIGHT, "");
    let said = sandbox.judge(&["stress", "--inputs", "12", "--json"]);
    let object = said.exits(0).json();
    said.notes(&format!("seed {}", object["seed"]));
    assert_eq!(object["problems"][0]["inputs"], 12);
    assert!(is_null(&object["problems"][0], "saved"));
}

#[test]
fn a_failure_is_shrunk_and_saved_once_beside_the_owners_cases() {
    let sandbox = with_oracle(WRONG_FROM_20, "");
    sandbox.case("boj-1", "stress-4", "", "0\n");
    sandbox.gets("AC", "");
    assert_report("stress", &sandbox.judge(STRESS).exits(1).stdout);
    assert_eq!(
        sandbox.read("testcases/boj-1/stress-5.in"),
        "x".repeat(20) + "\n"
    );
    assert_eq!(sandbox.read("testcases/boj-1/stress-5.out"), "20\n");
    sandbox.gets("WA", "stress-5");

    let again = sandbox.first(STRESS);
    expect(&again, "WA", "already, as testcases/boj-1/stress-5.in");
    assert!(is_null(&again, "saved") && !sandbox.root.join("testcases/boj-1/stress-6.in").exists());
    sandbox.write("testcases/boj-1/stress-5.out", "19\n");
    expect(&sandbox.first(STRESS), "ERROR", "`solve` fails stress-5");
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    // The worst case gets a wrong answer. Of the smaller inputs, the shortest crashes instead.
    let body = r#"assert!(n != 1); println!("{}", n.min(2));"#;
    let calls = "'worst ') echo big ;; 'worst big') xs 99 ;; generate*) xs $(($3 == 2 ? 1 + $2 % 5 : 0)) ;;";
    let sandbox = with_oracle(body, calls);
    sandbox.case("boj-1", "sample-1", "xx\n", "2\n");
    expect(
        &sandbox.first(&["stress", "--seed", "1", "--inputs", "1"]),
        "WA",
        "",
    );
    assert_eq!(sandbox.read("testcases/boj-1/stress-1.in"), "xxx");
}

#[rstest]
#[case::crash("solve*) echo boom >&2; exit 3 ;;", "`solve` exited with code 3\nboom")]
#[case::illegal_input("generate*) echo y ;;", "only x, please")]
#[case::no_generator("generate*) exit 64 ;;", "`generate ")]
#[case::broken_validator("validate*) kill -ABRT $$ ;;", "`validate` was killed by SIGABRT")]
#[case::broken_worst_case("'worst ') echo big ;;", "`worst big` exited with code 64")]
fn a_broken_oracle_is_an_error_that_saves_nothing(#[case] calls: &str, #[case] reason: &str) {
    let sandbox = with_oracle(RIGHT, calls);
    expect(&sandbox.first(STRESS), "ERROR", reason);
    assert_eq!(sandbox.list("testcases/boj-1"), UNTOUCHED);
}

#[test]
fn an_oracle_that_hangs_is_an_error_that_saves_nothing() {
    let sandbox = with_oracle(RIGHT, "'worst ') sleep 600 ;;");
    expect(
        &sandbox.first_with_small_limits(STRESS),
        "ERROR",
        "`worst` timed out",
    );
    assert_eq!(sandbox.list("testcases/boj-1"), UNTOUCHED);
}

#[rstest]
#[case::too_big(
    r"head -c 2000000 /dev/zero | tr '\0' x",
    r#"println!("{}", n % 1000);"#,
    "over 1 MiB"
)]
#[case::only_crlf(
    r"printf 'x\r\n'",
    r#"println!("{}", n + input.matches('\r').count());"#,
    "CRLF"
)]
fn an_input_that_would_not_serve_is_kept_under_target(
    #[case] make: &str,
    #[case] body: &str,
    #[case] why: &str,
) {
    let sandbox = with_oracle(
        body,
        &format!(
            "generate*) echo x ;; 'worst ') echo odd ;; 'worst odd') {make} ;; solve*) tr -cd x | wc -c | tr -d ' ' ;; validate*) exit 64 ;;"
        ),
    );
    sandbox
        .judge(STRESS)
        .exits(1)
        .prints(why)
        .prints("testcases/boj-1/oracle.sh worst odd");
    assert_eq!(sandbox.list("testcases/boj-1"), UNTOUCHED);
    assert!(
        sandbox
            .read(sandbox.first(STRESS)["kept"].as_str().unwrap())
            .starts_with('x')
    );
}

#[test]
fn an_input_too_big_for_the_oracle_is_judged_on_limits() {
    expect(
        &with_oracle(WRONG_FROM_20, "generate*) xs $(($3 < 90 ? 1 : 30)); echo ;; solve*) read -r x; [ $x = x ] && echo 1 || exit 64 ;;").first(STRESS),
        "AC",
        "1 judged on limits alone",
    );
    expect(
        &with_oracle(WRONG_FROM_20, "solve*) exit 64 ;;").first(STRESS),
        "ERROR",
        "answered only 0 of",
    );
    expect(
        &with_oracle(
            &format!("while n == 0 {{}} {RIGHT}"),
            "solve*) exit 64 ;; generate*) echo ;;",
        )
        .first(STRESS),
        "TLE",
        "no answer",
    );
}

#[test]
fn an_interactive_problem_is_stressed_through_its_interactor() {
    let sandbox = with_oracle(WRONG_FROM_20, "generate*) xs 25 ;;");
    sandbox.write(
        "testcases/boj-1/problem.toml",
        "oracle = 'oracle.sh'\ninteractor = 'talk.sh'",
    );
    sandbox.script(
        "testcases/boj-1/talk.sh",
        r#"cat "$1"; exec >&-; cmp -s - "$3""#,
    );
    let problem = sandbox.first(STRESS);
    expect(&problem, "WA", "says the interactor");
    assert_eq!(problem["saved"], "testcases/boj-1/stress-1.in");
}

#[test]
fn a_problem_without_an_oracle_is_skipped_unless_named() {
    let sandbox = with_oracle(RIGHT, "");
    sandbox.problem("boj-2", "");
    sandbox.judge(&["new", "boj-2", "--oracle"]).exits(0);
    sandbox
        .judge(STRESS)
        .exits(0)
        .prints("no oracle")
        .prints("1 passed, 0 failed, 1 skipped");
    expect(&sandbox.first(&["stress", "2"]), "ERROR", "boj-2-oracle.rs");
}

#[test]
fn ctrl_c_says_how_far_it_got() {
    let sandbox = with_oracle(RIGHT, "");
    sandbox.write(
        "testcases/boj-1/problem.toml",
        "oracle = 'oracle.sh'\ntime_limit_ms = 600000",
    );
    sandbox.solution(
        "boj-1",
        &format!(
            "{COUNT} if n > 9 {{ {} }} {RIGHT}",
            sleeper(&sandbox, "pid")
        ),
    );
    let judge = sandbox
        .command(STRESS)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let pid = pid_of(&sandbox, "pid");
    signal("INT", judge.id());
    ended(judge)
        .exits(130)
        .prints("interrupted after")
        .prints("of 12 inputs");
    eventually("the solution ends", || !is_running(&pid));
    assert_eq!(sandbox.list("testcases/boj-1"), UNTOUCHED);
}

#[rstest]
#[case::needs_none(r#"read -r x < "$1"; [ "$(cat "$2")" = ${#x} ]"#, "WA")]
#[case::needs_one(r#"cmp -s "$2" "$3""#, "ERROR")]
fn without_answers_a_checker_judges_if_it_can(#[case] checker: &str, #[case] verdict: &str) {
    let sandbox = with_oracle(
        WRONG_FROM_20,
        "solve*|validate*) exit 64 ;; generate*) xs $(($3 == 1 ? 25 : 1)) ;;",
    );
    sandbox.write(
        "testcases/boj-1/problem.toml",
        "oracle = 'oracle.sh'\nchecker = 'check.sh'",
    );
    sandbox.script("testcases/boj-1/check.sh", checker);
    expect(&sandbox.first(STRESS), verdict, "");
}

#[test]
fn a_generator_that_ignores_its_seed_gets_a_warning() {
    with_oracle(RIGHT, "generate*) echo x ;;")
        .judge(STRESS)
        .exits(0)
        .notes("only 1 of 12 inputs were distinct")
        .prints("evidence, not the site's word");
}

#[test]
fn a_failure_outlives_an_oracle_that_breaks_while_it_is_shrunk() {
    let sandbox = with_oracle(
        WRONG_FROM_20,
        "generate*) [ $3 != 2 ] && xs $(($3 == 100 ? 25 : $3 % 9)) ;; validate*) exit 64 ;;",
    );
    sandbox
        .judge(&["stress", "--inputs", "2"])
        .exits(1)
        .notes("the search for a smaller input stopped");
    assert_eq!(sandbox.read("testcases/boj-1/stress-1.in").len(), 25);
}

#[test]
fn the_input_that_an_oracle_crashes_on_is_shown_and_kept() {
    let sandbox = with_oracle(
        RIGHT,
        "generate*) xs 7 ;; solve*) read -r x; [ $x = x ] && echo 1 || exit 9 ;;",
    );
    sandbox.judge(STRESS).exits(2).prints("input     xxxxxxx\n");
    assert_eq!(
        sandbox.read(sandbox.first(STRESS)["kept"].as_str().unwrap()),
        "xxxxxxx"
    );
}
