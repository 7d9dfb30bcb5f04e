//! A small made-up archive, with the toy problem of `parts` as boj-1000.

use rstest::rstest;

use crate::parts::{DROPS_THE_LAST, GENERATOR, REFERENCE, STRESS, SUM, VALIDATOR, solving};
use crate::support::{Sandbox, expect};

const ENTRY: &str = "../archive/testcase/boj/1000";
const METADATA: &str = "title: \"합 \\\"x\\\"\\nskip = 'y'\"\nexternalLink: https://example.com/1000\ntimeLimitMs: 1500\nmemoryLimitMb: 0\nauthors:\n  correct_a.c: the setters\n";
/// Accepts a sum that is off by an even number.
const CHECKER: &str = r#"#include "testlib.h"
int main(int, char **argv) { return (number_in(argv[2]) - number_in(argv[3])) % 2 != 0; }"#;
const TESTLIB: &str = r#"#include <stdio.h>
inline int number_in(const char *path) { int n = 0; fscanf(fopen(path, "r"), "%d", &n); return n; }"#;
const PRINTS_7: &str = r#"int puts(const char *); int main(void) { puts("7"); }"#;

/// `changes` replace the usual files. An empty one is left out.
pub fn with_archive(sandbox: Sandbox, changes: &[(&str, &str)]) -> Sandbox {
    sandbox.write("judge.toml", "archives = ['../archive']");
    sandbox.write("../archive/LICENSE", "A made-up licence\n");
    sandbox.write("../archive/third_party/testlib/testlib.h", TESTLIB);
    let usual = [
        ("metadata.yaml", METADATA),
        ("generator_a.c", GENERATOR),
        ("correct_a.c", REFERENCE),
        ("validator.c", VALIDATOR),
        ("sample_1.in", "2\r\n5 5\r\n"),
        ("sample_1.out", "10\r\n"),
    ];
    let kept = usual
        .iter()
        .filter(|(file, _)| changes.iter().all(|(changed, _)| changed != file));
    for (file, text) in kept.chain(changes).filter(|(_, text)| !text.is_empty()) {
        sandbox.write(&format!("{ENTRY}/{file}"), text);
    }
    sandbox
}

fn stressing(body: &str, changes: &[(&str, &str)]) -> Sandbox {
    with_archive(solving("boj-1000-fast", body), changes)
}

#[test]
fn new_is_a_whole_import_after_which_check_needs_no_archive() {
    let sandbox = with_archive(
        solving("boj-1000", r#"println!("{}", a.len() + 100);"#),
        &[("checker.cpp", CHECKER), ("sample_2.in", "1\n1\n")],
    );
    sandbox
        .judge(&["new", "boj-1000"])
        .exits(0)
        .prints("1 sample");
    assert_eq!(
        sandbox.list("testcases"),
        ["LICENSE-archive", "boj-1000", "testlib.h"]
    );
    assert_eq!(
        sandbox.list("testcases/boj-1000"),
        [
            "NOTICE",
            "checker.cpp",
            "problem.toml",
            "sample-1.in",
            "sample-1.out"
        ]
    );
    assert!(
        sandbox
            .read("testcases/boj-1000/NOTICE")
            .contains("A made-up licence")
    );
    let listed = &sandbox.judge(&["list", "--json"]).json()["problems"][0];
    assert_eq!(
        [&listed["title"], &listed["url"], &listed["oracle_from"]],
        [
            "합 \"x\"\nskip = 'y'",
            "https://example.com/1000",
            "archive"
        ]
    );
    assert_eq!(
        [&listed["time_limit_ms"], &listed["memory_limit_mb"]],
        [1500, 256]
    );

    std::fs::remove_dir_all(sandbox.root.join("../archive")).unwrap();
    sandbox.gets("AC", "");
    expect(
        &sandbox.first(STRESS),
        "SKIP",
        "there is no archive at ../archive",
    );
}

#[test]
fn a_stored_problem_gets_only_what_it_lacks() {
    let sandbox = with_archive(solving("boj-1000", SUM), &[("checker.cpp", CHECKER)]);
    sandbox.write(
        "testcases/boj-1000/problem.toml",
        "title = 'mine' # so there\ntime_limit_ms = 99",
    );
    sandbox.case("boj-1000", "sample-1", "1\n1\n", "1\n");
    sandbox.judge(&["new", "boj-1000"]).exits(0);
    sandbox
        .judge(&["new", "boj-1000"])
        .exits(0)
        .prints("nothing was changed");
    let expected = "title = 'mine' # so there\ntime_limit_ms = 99\nurl = \"https://example.com/1000\"\nchecker = \"checker.cpp\"\n";
    assert_eq!(sandbox.read("testcases/boj-1000/problem.toml"), expected);
    assert_eq!(sandbox.read("testcases/boj-1000/sample-1.in"), "1\n1\n");
}

#[test]
fn a_problem_without_samples_is_only_compiled() {
    let sandbox = with_archive(
        solving("boj-1000", SUM),
        &[("sample_1.in", ""), ("sample_1.out", "")],
    );
    sandbox
        .judge(&["new", "boj-1000"])
        .exits(0)
        .notes("needs_cases = false");
    sandbox.judge(&["check"]).exits(0).prints("SKIP");
    sandbox.judge(&["copy", "1000"]).exits(0).prints("fn main");
    assert!(
        sandbox
            .read("testcases/boj-1000/problem.toml")
            .contains("compare = \"tokens\"")
    );
    sandbox.solution("boj-1000", "oops");
    sandbox.gets("CE", "");
}

#[test]
fn forty_numbers_come_down_to_two() {
    let sandbox = stressing(DROPS_THE_LAST, &[("correct_b.c", REFERENCE)]);
    let said = sandbox.judge(STRESS);
    said.exits(1)
        .prints("1 fixed input, 1 input")
        .prints("../archive/testcase/boj/1000/correct_a.c, by the setters")
        .prints("correct_b.c, agrees");
    let saved = sandbox.read("testcases/boj-1000-fast/stress-1.in");
    assert!(["2\n1 2\n", "2\n2 1\n"].contains(&&*saved), "{saved}");
    expect(&sandbox.first(STRESS), "WA", "kept already");
}

#[test]
fn fixed_inputs_come_first_and_the_owners_generator_works_with_the_archives_reference() {
    let sandbox = stressing(
        DROPS_THE_LAST,
        &[
            ("testcase_1.txt", "2\n1 2"),
            ("sample_1.in", ""),
            ("sample_1.out", ""),
        ],
    );
    sandbox.write("testcases/boj-1000-fast/gen.c", GENERATOR);
    sandbox.judge(&["list"]).prints("parts and archive");
    sandbox
        .judge(STRESS)
        .exits(1)
        .prints("`testcase_1.txt`")
        .prints("boj-1000-fast/gen.c")
        .prints("no sample vouched");
}

#[rstest]
#[case::metadata(&[("metadata.yaml", "timeLimitMs: soon")], "1000/metadata.yaml is broken")]
#[case::no_compile(&[("generator_a.c", "oops")], "generator_a.c does not compile")]
#[case::wrong_reference(&[("correct_a.c", PRINTS_7)], "correct_a.c fails a sample")]
#[case::checker_rejects_the_reference(&[("checker.c", "int main(void) { return 1; }")], "correct_a.c fails a sample")]
#[case::all_illegal(&[("validator.c", "int main(void) { return 3; }")], "12 of 12 inputs could not be used")]
#[case::always_crashes(&[("generator_a.c", "int main(void) { return 5; }")], "exited with code 5")]
#[case::hangs(&[("generator_a.c", "unsigned sleep(unsigned); int main(void) { sleep(600); }")], "timed out")]
#[case::floods(&[("generator_a.c", r#"int puts(const char *); int main(void) { for (;;) puts("1"); }"#)], "wrote too much")]
#[case::language(&[("correct_a.c", ""), ("correct_a.java", "class Main {}")], "correct_a.java is in a language that judge cannot run")]
#[case::no_checker(&[("metadata.yaml", "isSpecialJudge: true")], "has no checker")]
fn bad_material_is_an_error_and_never_a_verdict(
    #[case] changes: &[(&str, &str)],
    #[case] reason: &str,
) {
    let sandbox = stressing(DROPS_THE_LAST, changes);
    expect(
        &sandbox.first_with_small_limits(&[STRESS, &["1000-fast"]].concat()),
        "ERROR",
        reason,
    );
    assert!(sandbox.list("testcases").is_empty());
}

#[test]
fn an_illegal_input_and_an_unfit_reference_are_passed_over() {
    let often_zero = GENERATOR.replace("1 + rand() % 1000", "rand() % 200");
    let sandbox = stressing(
        &format!("assert!(!a.contains(&0)); {SUM}"),
        &[("generator_a.c", &often_zero), ("correct_0.c", PRINTS_7)],
    );
    let problem = sandbox.first(STRESS);
    expect(&problem, "AC", "passed over");
    assert!(
        problem["passed_over"].as_u64().unwrap() > 0
            && !problem["oracle"].to_string().contains("correct_0")
    );
}

#[rstest]
#[case::own_reference("brute.c", &REFERENCE.replace("printf", "if (sum % 4 == 1) return 5; printf"), "brute.c exited with code 5")]
#[case::own_generator("gen.c", &GENERATOR.replace("srand", "if (n > 90) return 5; srand"), "exited with code 5")]
#[case::checker_on_the_solutions_output(
    "check.c",
    "#include <stdio.h>\nint main(int n, char **argv) { return fscanf(fopen(argv[2], \"r\"), \"%d\", &n) == 1 ? 0 : 9; }",
    "exited with code 9"
)]
fn only_an_archives_faults_are_passed_over(
    #[case] file: &str,
    #[case] code: &str,
    #[case] reason: &str,
) {
    let sandbox = stressing(
        &format!(
            r#"if a.iter().sum::<u64>() % 4 == 1 && {} {{ return; }} {SUM}"#,
            file != "gen.c"
        ),
        &[],
    );
    sandbox.write(&format!("testcases/boj-1000-fast/{file}"), code);
    sandbox.write(
        "testcases/boj-1000-fast/problem.toml",
        if file == "check.c" {
            "checker = 'check.c'"
        } else {
            ""
        },
    );
    expect(&sandbox.first(STRESS), "ERROR", reason);
}

#[test]
fn an_answer_that_a_second_reference_disputes_is_not_stored() {
    let sandbox = stressing(DROPS_THE_LAST, &[("correct_b.c", PRINTS_7)]);
    expect(&sandbox.first(STRESS), "WA", "correct_b.c, DISAGREES");
    assert!(sandbox.list("testcases").is_empty());
}

#[test]
fn an_archives_answers_compare_by_tokens() {
    let sandbox = stressing(
        SUM,
        &[(
            "correct_a.c",
            &REFERENCE.replace(r#"printf("%d"#, r#"printf("\n %d"#),
        )],
    );
    expect(&sandbox.first(STRESS), "AC", "");
}

#[test]
fn a_link_out_of_the_archive_is_not_followed() {
    let sandbox = with_archive(Sandbox::new(), &[("sample_1.out", "")]);
    sandbox.write("../private", "mine");
    std::os::unix::fs::symlink(
        sandbox.root.join("../private"),
        sandbox.root.join(ENTRY).join("sample_1.out"),
    )
    .unwrap();
    sandbox
        .judge(&["new", "boj-1000"])
        .exits(2)
        .notes("sample_1.out: it is a link that leads out");
    assert!(sandbox.list("testcases").is_empty());
}
