//! `judge bench`. These tests look at what is reported, never at how long anything took.

use crate::stress::{RIGHT, WRONG_FROM_20, with_oracle};
use crate::support::{ECHO, Sandbox, expect, is_null};

const WORST: &str =
    "'worst ') printf 'few\\nmany\\n' ;; 'worst few') xs 3 ;; 'worst many') xs 50 ;;";

#[test]
fn each_worst_case_is_timed_beside_the_floor() {
    let sandbox = with_oracle(RIGHT, WORST);
    let cases = &sandbox.first(&["bench"])["cases"];
    assert_eq!([&cases[0]["name"], &cases[1]["name"]], ["few", "many"]);
    for field in ["cpu_ms", "floor_ms", "memory_kib"] {
        assert!(cases[1][field].as_f64().unwrap() > 0.0, "{field}");
    }
    assert!(is_null(&cases[1], "against_cpu_ms"));
    sandbox
        .judge(&["bench"])
        .exits(0)
        .prints(" ±")
        .prints("x ")
        .prints("····")
        .prints("%");
}

#[test]
fn a_wrong_answer_is_never_a_time() {
    let problem = with_oracle(WRONG_FROM_20, WORST).first(&["bench"]);
    expect(&problem, "WA", "many: wrong answer");
    assert!(problem["cases"][0]["cpu_ms"].is_number() && is_null(&problem["cases"][1], "cpu_ms"));
}

#[test]
fn a_rival_runs_on_the_stored_cases_and_is_judged_too() {
    let sandbox = Sandbox::with(ECHO, "");
    let against = |source: &str| {
        sandbox.write("rival.rs", source);
        sandbox.first(&["bench", "1", "--against", "rival.rs"])
    };
    let case = &against(r#"fn main() { println!("1") }"#)["cases"][0];
    assert!(case["name"] == "sample-1" && case["against_cpu_ms"].is_number());

    let wrong = against("fn main() {}");
    expect(&wrong, "WA", "sample-1 (--against)");
    let case = &wrong["cases"][0];
    assert!(
        case["verdict"] == "AC"
            && case["against_verdict"] == "WA"
            && is_null(case, "against_cpu_ms")
    );
    expect(&against("oops"), "CE", "rival.rs:1:");

    sandbox.problem("boj-2", ECHO);
    sandbox
        .judge(&["bench", "--against", "rival.rs"])
        .exits(2)
        .notes("name that problem");
}
