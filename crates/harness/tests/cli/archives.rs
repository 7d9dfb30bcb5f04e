//! A small made-up archive, with the toy problem of `parts` as boj-1000.

use rstest::rstest;

use crate::parts::{DROPS_THE_LAST, GENERATOR, REFERENCE, STRESS, SUM, VALIDATOR, solving};
use crate::support::{Sandbox, expect, said};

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
fn an_adopted_case_that_is_no_sample_does_not_keep_the_samples_away() {
    let sandbox = with_archive(Sandbox::new(), &[]);
    sandbox.write("../old/1000/main.rs", r#"fn main() { println!("1"); }"#);
    sandbox.write("../old/1000/hack.in", "1\n1\n");
    sandbox.write("../old/1000/hack.out", "1\n");
    sandbox.judge(&["adopt", "../old"]).exits(0);
    sandbox
        .judge(&["check"])
        .exits(1)
        .prints("1 passed, 1 failed");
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
            .contains("compare = \"spacing\"")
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

#[rstest]
#[case::language(&[("correct_a.c", ""), ("correct_a.java", "class Main {}")], "correct_a.java is in a language that judge cannot run")]
#[case::no_checker(&[("metadata.yaml", "isSpecialJudge: true")], "has no checker")]
fn inputs_are_run_even_where_no_answer_can_be_compared(
    #[case] changes: &[(&str, &str)],
    #[case] reason: &str,
) {
    let problem = stressing(DROPS_THE_LAST, changes).first(STRESS);
    expect(&problem, "SKIP", "31 inputs ran within the limits");
    expect(&problem, "SKIP", reason);
}

#[test]
fn fixed_inputs_alone_are_compared() {
    let changes = [("generator_a.c", ""), ("hard.in", "2\n1 2\n")];
    let sandbox = stressing(DROPS_THE_LAST, &changes);
    expect(&sandbox.first(STRESS), "WA", "`hard.in`");
}

/// An entry that has no input, and whose reference prints a triangle.
const TRIANGLE: [(&str, &str); 6] = [
    ("metadata.yaml", "outputOnly: true"),
    (
        "correct_a.c",
        r#"int puts(const char *); int main(void) { puts("  *\n **\n***"); }"#,
    ),
    ("generator_a.c", ""),
    ("validator.c", ""),
    ("sample_1.in", ""),
    ("sample_1.out", ""),
];

#[rstest]
#[case(r"  * \n ** \n***\n\n", "", "AC")]
#[case(r"*\n**\n***", "", "WA")]
#[case(r"*\n**\n***", "compare = 'tokens'", "AC")]
fn an_archives_answers_compare_by_spacing_unless_the_owner_says_otherwise(
    #[case] printed: &str,
    #[case] settings: &str,
    #[case] verdict: &str,
) {
    let sandbox = stressing(&format!(r#"print!("{printed}");"#), &TRIANGLE);
    sandbox.write("testcases/boj-1000-fast/problem.toml", settings);
    let problem = sandbox.first(STRESS);
    expect(&problem, verdict, "");
    assert_eq!(problem["fixed_inputs"], 1);
}

#[test]
fn only_an_archives_checker_gets_trimmed_files() {
    let strict = "import sys\nassert open(sys.argv[2]).read() == open(sys.argv[3]).read()";
    let spaced = r#"println!("{} ", a.iter().sum::<u64>());"#;
    let sandbox = stressing(spaced, &[("checker.py", strict)]);
    expect(&sandbox.first(&["stress", "--inputs", "1"]), "AC", "");
    sandbox.judge(&["new", "boj-1000-fast"]).exits(0);
    sandbox.gets("AC", "");
    sandbox.shell("rm testcases/boj-1000-fast/NOTICE").exits(0);
    sandbox.gets("WA", "");
}

#[test]
fn the_owners_checker_may_not_break_on_an_archives_answer() {
    let sandbox = stressing(SUM, &[]);
    sandbox.write(
        "testcases/boj-1000-fast/problem.toml",
        "checker = 'check.sh'",
    );
    sandbox.script(
        "testcases/boj-1000-fast/check.sh",
        r#"read -r sum < "$2"; [ $((sum % 4)) != 1 ] || exit 9"#,
    );
    expect(&sandbox.first(STRESS), "ERROR", "exited with code 9");
}

#[test]
fn a_slow_validator_and_a_broken_worst_case_stop_nothing() {
    let prints = r#"int puts(const char *); int main(void) { puts("2\n1 2"); }"#;
    let changes = [
        (
            "validator.c",
            "unsigned sleep(unsigned); int main(void) { sleep(600); }",
        ),
        ("singlegen_a.c", "int main(void) { return 5; }"),
        ("singlegen_b.c", prints),
    ];
    let sandbox = stressing(SUM, &changes);
    let judge = |args, input| {
        said(
            sandbox.command(args).env("JUDGE_TEST_SMALL_LIMITS", "1"),
            input,
        )
    };
    judge(&["bench"], b"")
        .exits(0)
        .prints("singlegen_b.c")
        .notes("a worst case was passed over");
    judge(&["run"], b"2\n1 2\n")
        .exits(0)
        .notes("validator.c timed out")
        .notes("the answer is right");
}

#[test]
fn run_saves_no_answer_that_check_would_misjudge() {
    let two_lines = REFERENCE.replace(r#""%d\n", sum"#, r#""%d\n%d\n", sum, sum"#);
    let changes = [("correct_a.c", &*two_lines), ("sample_1.out", "10 10\n")];
    let sandbox = stressing(r#"println!("{0} {0}", a.iter().sum::<u64>());"#, &changes);
    said(&mut sandbox.command(&["run", "--save", "mine"]), b"1\n3\n")
        .exits(0)
        .notes("lays out its answers otherwise than the samples");
    assert_eq!(sandbox.list("testcases/boj-1000-fast"), ["mine.in"]);
}

#[test]
fn a_contests_folder_is_no_problems_entry() {
    let sandbox = with_archive(Sandbox::new(), &[]);
    sandbox.copy(
        &sandbox.root.join(ENTRY),
        "../archive/testcase/codeforces/810/a",
    );
    sandbox
        .judge(&["new", "codeforces-810-a"])
        .prints("1 sample");
    sandbox
        .judge(&["new", "codeforces-810-d"])
        .exits(0)
        .never_says("archive");
    assert!(
        !sandbox
            .read("testcases/codeforces-810-d/problem.toml")
            .contains("needs_cases")
    );
}

#[test]
fn keys_are_appended_with_the_files_own_line_ends_and_never_through_a_link() {
    let sandbox = with_archive(solving("boj-1000", SUM), &[]);
    let own = "\u{feff}title = 'mine'\r\ntime_limit_ms = 99";
    sandbox.write("testcases/boj-1000/problem.toml", own);
    sandbox
        .judge(&["new", "boj-1000"])
        .exits(0)
        .never_says("stays as it is");
    assert_eq!(
        sandbox.read("testcases/boj-1000/problem.toml"),
        format!("{own}\r\nurl = \"https://example.com/1000\"\r\n")
    );

    sandbox.write("shared.toml", own);
    sandbox.case("boj-1000-fast", "mine", "1\n1\n", "1\n");
    sandbox.link("testcases/boj-1000-fast/problem.toml", "shared.toml");
    sandbox
        .judge(&["new", "boj-1000-fast"])
        .exits(0)
        .notes("since it is a link")
        .notes("url = ");
    assert!(
        sandbox
            .root
            .join("testcases/boj-1000-fast/problem.toml")
            .is_symlink()
    );
    assert_eq!(sandbox.read("shared.toml"), own);
}

#[test]
fn a_link_out_of_the_archive_is_not_followed() {
    let sandbox = with_archive(Sandbox::new(), &[("sample_1.out", "")]);
    sandbox.write("../private", "mine");
    sandbox.link(&format!("{ENTRY}/sample_1.out"), "../private");
    sandbox
        .judge(&["new", "boj-1000"])
        .exits(2)
        .notes("sample_1.out: it is a link that leads out");
    assert!(sandbox.list("testcases").is_empty());
}

#[rstest]
#[case(SUM, 0, 3)]
#[case(DROPS_THE_LAST, 1, 0)]
fn keep_gives_a_right_solution_cases_that_need_no_archive(
    #[case] body: &str,
    #[case] code: i32,
    #[case] kept: usize,
) {
    let sandbox = with_archive(
        solving("boj-1000", body),
        &[("sample_1.in", ""), ("sample_1.out", "")],
    );
    std::fs::remove_dir_all(sandbox.root.join("testcases/boj-1000")).ok();
    let inputs = || {
        let files = sandbox.list("testcases/boj-1000");
        let files = files
            .iter()
            .filter(|file| file.starts_with("generated-") && file.ends_with(".in"));
        std::collections::BTreeSet::from_iter(
            files.map(|file| sandbox.read(&format!("testcases/boj-1000/{file}"))),
        )
    };
    for _ in 0..2 {
        sandbox
            .judge(&["stress", "--keep", "--inputs", "20"])
            .exits(code);
        assert_eq!(inputs().len(), kept);
    }
    sandbox.write("judge.toml", "");
    sandbox
        .judge(&["check"])
        .exits(0)
        .prints(&format!("{kept} passed"));
}

#[test]
fn an_import_warns_of_no_key_that_the_archive_adds() {
    let sandbox = with_archive(Sandbox::new(), &[]);
    sandbox.write("testcases/boj-1000/problem.toml", "# mine\n");
    let task = r#"{"name": "A", "url": "https://acmicpc.net/problem/1000", "timeLimit": 1500, "memoryLimit": 256, "tests": [{"input": "1", "output": "1"}]}"#;
    sandbox.write("task.json", task);
    sandbox
        .judge(&["import", "task.json"])
        .exits(0)
        .never_says("warning");
    assert!(
        sandbox
            .read("testcases/boj-1000/problem.toml")
            .contains("= 1500")
    );
}

#[test]
fn a_header_that_was_compiled_ahead_is_never_stale() {
    let generator = r#"#include "testlib.h"
        int main() { printf("1\n%d\n", NUMBER); }"#;
    let changes = [("generator_a.c", ""), ("generator_a.cpp", generator)];
    let sandbox = stressing(SUM, &changes).with_own_cache();
    for number in [7, 8, 7] {
        let header = format!("{TESTLIB}\n#define NUMBER {number}");
        sandbox.write("../archive/third_party/testlib/testlib.h", header);
        let made = sandbox.judge(&["generate"]);
        assert_eq!(made.exits(0).stdout, format!("1\n{number}\n"));
    }
    let headers = "find target/judge/helpers -name testlib.h.gch";
    assert_eq!(sandbox.shell(headers).stdout.lines().count(), 2);
}

#[test]
fn a_file_that_cannot_start_with_a_compiled_header_is_built_without_it() {
    let sandbox = stressing(SUM, &[("generator_a.c", "")]).with_own_cache();
    let header = format!("#ifndef ONCE\n#define ONCE\n{TESTLIB}\n#endif");
    sandbox.write("../archive/third_party/testlib/testlib.h", header);
    for above in [
        "// Only a comment.",
        "#pragma GCC optimize(\"O3\")",
        "#pragma once",
        "typedef long long wide;",
        "#include \"testlib.h\"",
    ] {
        let code = format!("{above}\n#include \"testlib.h\"\nint main() {{ puts(\"1\\n7\"); }}");
        sandbox.write(&format!("{ENTRY}/generator_a.cpp"), code);
        assert_eq!(sandbox.judge(&["generate"]).exits(0).stdout, "1\n7\n");
    }
}

const NO_SAMPLES: [(&str, &str); 2] = [("sample_1.in", ""), ("sample_1.out", "")];

#[rstest]
#[case::alone("", false)]
#[case::a_second_reference_agrees(REFERENCE, true)]
fn an_answer_that_no_sample_vouches_for_needs_a_second_reference(
    #[case] second: &str,
    #[case] is_stored: bool,
) {
    let sandbox = stressing(
        DROPS_THE_LAST,
        &[&NO_SAMPLES[..], &[("correct_b.c", second)]].concat(),
    );
    let said = sandbox.judge(STRESS);
    said.exits(1);
    assert_eq!(
        sandbox.has("testcases/boj-1000-fast/stress-1.in"),
        is_stored
    );
    if !is_stored {
        let (_, store) = said.stdout.split_once("if the answer is right:\n").unwrap();
        sandbox.shell(store.lines().next().unwrap()).exits(0);
    }
    sandbox.gets("WA", "");
}

/// Its inputs are the numbers from 1 to 100, of which only 7 has the answer 1.
fn with_one_rare_answer(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let read = "let n = std::io::read_to_string(std::io::stdin()).unwrap();";
    sandbox.solution("boj-1", &format!("{read} println!(\"{{}}\", {body});"));
    let generator = r#"int puts(const char *); int main(int n, char **argv) { puts(argv[2]); }"#;
    sandbox.write("testcases/boj-1/gen.c", generator);
    sandbox.write("testcases/boj-1/brute.py", "print(int(input() == '7'))");
    sandbox
}

#[test]
fn keep_takes_different_answers_and_goes_on_where_it_stopped() {
    let sandbox = with_one_rare_answer(r#"u8::from(n == "7\n")"#);
    sandbox.problem("boj-2", "oops");
    let keep = ["stress", "--keep", "--without-cases", "--inputs", "2"];
    sandbox.judge(&keep).exits(0).never_says("boj-2");
    sandbox.judge(&keep).exits(2).never_says("boj-");
    sandbox.solution("boj-1", r#"println!("0");"#);
    sandbox.gets("WA", "generated-2");
}

#[test]
fn keep_reports_a_failure_that_it_meets() {
    let sandbox = with_one_rare_answer("0");
    expect(&sandbox.first(&["stress", "--inputs", "2"]), "AC", "");
    expect(
        &sandbox.first(&["stress", "--inputs", "2", "--keep"]),
        "WA",
        "",
    );
}
