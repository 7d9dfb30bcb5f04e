//! A contest with no TOML to edit: started files, short names, and reports that say what to do next.

use rstest::rstest;

use crate::archives::with_archive;
use crate::atcoder::site;
use crate::parts::{STRESS, SUM, solving};
use crate::server::Server;
use crate::support::{ECHO, Sandbox, expect};

const SETTINGS: &str = "testcases/boj-1/problem.toml";

fn fill_in(sandbox: &Sandbox, file: &str, code: &str) {
    let path = format!("testcases/boj-1/{file}");
    let started = sandbox.read(&path);
    let start = started.find("print(\"fill in").unwrap();
    let (_, rest) = started.split_once("sys.exit(3)").unwrap();
    sandbox.write(&path, [&started[..start], code, rest].concat());
}

#[test]
fn a_started_checker_passes_nothing_that_it_has_not_judged() {
    let sandbox = Sandbox::with(
        "println!(\"3\");",
        "\u{feff}# mine\r\ntolerance = 0.1 # loose\r\n",
    );
    sandbox
        .judge(&["new", "--with", "checker"])
        .exits(0)
        .prints("checker.py");
    assert_eq!(
        sandbox.read(SETTINGS),
        "\u{feff}# mine\r\n# tolerance = 0.1 # loose\r\nchecker = \"checker.py\"\r\n"
    );
    sandbox.gets("ERROR", "fill in `check`");
    fill_in(&sandbox, "checker.py", "assert int(output[0]) % 2 == 1");
    sandbox
        .judge(&["new", "1", "--with", "checker"])
        .exits(0)
        .prints("nothing was changed");
    sandbox.gets("AC", "");
}

#[rstest]
#[case::off_by_one("assert output[1] == '1'", "ERROR", "line 11: assert output[1]")]
#[case::too_strict("assert output == [], 'no'", "ERROR", "rejects the known answer")]
#[case::exits("sys.exit(None if output == answer else 'unlike')", "WA", "unlike")]
#[case::uses_up_its_lists("assert output.pop() == given.pop()", "WA", "line 11")]
fn a_started_checker_is_tried_on_any_stored_answer(
    #[case] code: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::new();
    sandbox.solution("boj-1", "println!(\"3\");");
    sandbox.case("boj-1", "mine", "1\n", "1\n");
    sandbox.judge(&["new", "1", "--with", "checker"]).exits(0);
    fill_in(&sandbox, "checker.py", code);
    sandbox.gets(verdict, reason);
}

#[rstest]
#[case::right("", ECHO, "AC", "")]
#[case::wrong("", "println!(\"1\");", "WA", "says the checker")]
#[case::blank(
    "",
    "if std::io::read_to_string(std::io::stdin()).unwrap() == \"1\\n\" { println!(\"1\"); }",
    "WA",
    "cannot be read"
)]
#[case::uses_the_answer(" == answer[0]", ECHO, "SKIP", "checker.py needs an answer")]
fn a_started_checker_that_leaves_the_answer_unused_needs_no_brute_force(
    #[case] more: &str,
    #[case] body: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::with(body, "");
    sandbox.write("testcases/boj-1/input.spec", "N: 1..=9");
    sandbox.judge(&["new", "1", "--with", "checker"]).exits(0);
    let code = format!("assert output[0] == given[0]{more}");
    fill_in(&sandbox, "checker.py", &code);
    expect(&sandbox.first(STRESS), verdict, reason);
}

#[rstest]
#[case::nothing("boj-1", "", "", "`judge new boj-1 --with spec` starts one", "fetch")]
#[case::brute("boj-1", "", "brute", "--with spec` starts one", "brute")]
#[case::todo("boj-1", "todo \"x\"", "", "each `todo`", "--with")]
#[case::spec(
    "boj-1",
    "N: 1..=9",
    "",
    "`judge new boj-1 --with brute`",
    "--with spec"
)]
#[case::both("boj-1", "N: 1..=9", "brute", "brute.rs is not started", "--with")]
#[case::unread("atcoder-abc901-a", "", "", "`judge fetch atcoder-abc901-a`", "--with")]
fn the_advice_of_stress_fits_what_is_there(
    #[case] name: &str,
    #[case] spec: &str,
    #[case] with: &str,
    #[case] advice: &str,
    #[case] unfit: &str,
) {
    let sandbox = Sandbox::new();
    sandbox.problem(name, ECHO);
    if !spec.is_empty() {
        sandbox.write(&format!("testcases/{name}/input.spec"), spec);
    }
    if !with.is_empty() {
        sandbox.judge(&["new", name, "--with", with]).exits(0);
    }
    let said = sandbox.judge(&["stress", name, "--inputs", "5"]);
    said.prints(advice).never_says(unfit);
}

#[test]
fn a_spec_with_a_todo_is_to_be_finished_and_not_started() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.judge(&["new", "1", "--with", "spec"]).exits(0);
    let advice = "finish testcases/boj-1/input.spec, which has a `todo`";
    sandbox.judge(&["bench", "1"]).prints(advice);
    sandbox.judge(&["generate", "1"]).exits(2).notes(advice);
}

#[rstest]
#[case("stress", &["input.spec", "brute.rs", "--with spec,brute"])]
#[case("watch", &["c  check it and copy it", "s  stress it", "q  quit"])]
fn the_help_is_enough_to_start(#[case] command: &str, #[case] phrases: &[&str]) {
    let said = Sandbox::new().judge(&[command, "--help"]);
    for phrase in phrases {
        said.exits(0).prints(phrase);
    }
}

#[test]
fn a_started_interactor_takes_the_skip_away_and_brings_a_case() {
    let sandbox = Sandbox::new();
    sandbox.solution(
        "boj-1",
        "print!(\"{}\\n\", std::io::stdin().lines().next().unwrap().unwrap());",
    );
    sandbox.write(SETTINGS, "skip = '''\ninteractive'''\n");
    sandbox
        .judge(&["new", "1", "--with", "interactor"])
        .exits(0)
        .prints("secret-1.in");
    sandbox.gets("ERROR", "fill in `play`");
    fill_in(
        &sandbox,
        "interactor.py",
        "print(secret[0]); assert input() == secret[0]",
    );
    sandbox.gets("ERROR", "testcases/boj-1/secret-1.in, which is empty");
    sandbox.write("testcases/boj-1/secret-1.in", "7\n");
    sandbox.gets("AC", "");
}

#[test]
fn a_started_spec_and_brute_force_are_not_used_until_they_are_written() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write("templates/default.rs", "fn main() {}\n");
    sandbox
        .judge(&["new", "1", "--with", "spec,brute"])
        .exits(0);
    assert!(
        sandbox
            .read("testcases/boj-1/input.spec")
            .contains("sample:\n#\n#   1\n")
    );
    expect(
        &sandbox.first(&["stress", "1"]),
        "ERROR",
        "describe the input",
    );
    sandbox.write("testcases/boj-1/input.spec", "N: 1..=9");
    expect(&sandbox.first(STRESS), "SKIP", "brute.rs is not started");
    let brute = sandbox.read("testcases/boj-1/brute.rs");
    sandbox.write(
        "testcases/boj-1/brute.rs",
        brute.replace("{}", "{ println!(\"1\"); }"),
    );
    expect(&sandbox.first(STRESS), "WA", "");
}

#[test]
fn a_helper_that_is_not_named_gets_a_warning_and_one_command_names_it() {
    let sandbox = Sandbox::with(ECHO, "").without_samples();
    sandbox.script("testcases/boj-1/checker.sh", "echo too small; exit 1");
    sandbox
        .judge(&["check"])
        .exits(0)
        .notes("judge new boj-1 --with checker");
    sandbox
        .judge(&["new", "1", "--with", "checker"])
        .exits(0)
        .never_says("checker.py");
    sandbox.gets("WA", "says the checker: too small");
}

#[test]
fn a_backup_or_a_note_is_no_helper() {
    let sandbox = Sandbox::with(ECHO, "");
    for file in ["checker.py~", "checker.md", "brute.rs.bak", "correct.py"] {
        sandbox.write(&format!("testcases/boj-1/{file}"), "");
    }
    sandbox.judge(&["check"]).exits(0).never_says("is not used");
    let said = sandbox.judge(&["new", "1", "--with", "checker,brute"]);
    said.exits(0).prints("checker.py\n").never_says("brute.rs");
    assert_eq!(sandbox.read(SETTINGS), "checker = \"checker.py\"\n");
}

#[rstest]
#[case("1753", "", Ok("boj-1753"))]
#[case("abc400_a", "", Ok("atcoder-abc400-a"))]
#[case("awc0002_a", "", Ok("atcoder-awc0002-a"))]
#[case("810D", "", Ok("codeforces-810-d"))]
#[case("1753", "cses-1068", Err("could be boj-1753 or cses-1753"))]
#[case("1753_dp", "", Err("no name"))]
fn new_takes_a_sites_own_spelling(
    #[case] word: &str,
    #[case] there: &str,
    #[case] expected: Result<&str, &str>,
) {
    let sandbox = Sandbox::new();
    sandbox.solution(if there.is_empty() { "boj-1000" } else { there }, "");
    let said = sandbox.judge(&["new", word]);
    match expected {
        Ok(name) => said.exits(0).prints(&format!("crates/{name}/src/main.rs")),
        Err(reason) => said.exits(2).notes(reason),
    };
}

#[test]
fn a_letter_is_a_problem_in_the_contest_that_was_saved_last() {
    let sandbox = Sandbox::new();
    Server::new(|path| Some(site(path))).stand_in(&sandbox);
    sandbox
        .judge(&["import", "atcoder.jp/contests/abc901"])
        .exits(0);
    for name in [
        "atcoder-abc900-c",
        "codeforces-9-a",
        "codeforces-9-c",
        "atcoder-arc902-a",
        "atcoder-abc901-b",
    ] {
        sandbox.problem(name, ECHO);
    }
    let save = |name: &str| {
        let source =
            std::fs::File::open(sandbox.root.join(format!("crates/{name}/src/main.rs"))).unwrap();
        source.set_modified(std::time::SystemTime::now()).unwrap();
    };
    let checked = |word: &str| {
        sandbox.judge(&["check", word, "--json"]).json()["problems"][0]["name"].clone()
    };
    save("atcoder-abc901-b");
    assert_eq!(checked("C"), "atcoder-arc902-a");
    sandbox
        .judge(&["copy", "g"])
        .exits(2)
        .notes("abc901, the contest of");
    save("codeforces-9-a");
    assert_eq!(checked("c"), "codeforces-9-c");
    sandbox.problem("club-c", ECHO);
    save("codeforces-9-a");
    assert_eq!(checked("c"), "club-c");
}

#[test]
fn a_letter_is_of_this_folders_contest_and_says_what_it_took() {
    let sandbox = Sandbox::new();
    for id in ["abc400-a", "abc400-b", "abc401-b", "abc401-a"] {
        sandbox.problem(&format!("atcoder-{id}"), ECHO);
    }
    let said = sandbox.shell("cd crates/atcoder-abc400-a && $JUDGE run b sample-1");
    said.exits(0).notes("atcoder-abc400-b, from abc400");
    let said = sandbox.judge(&["check", "b"]);
    said.exits(0).notes("atcoder-abc401-b, from abc401");
}

#[rstest]
#[case("https://atcoder.jp/contests/arc058/tasks/arc058_a", 0)]
#[case("https://atcoder.jp/contests/abc042/tasks/arc058_a?lang=en", 0)]
#[case("arc058_a", 0)]
#[case("https://atcoder.jp/contests/arc058/tasks/arc058_c", 2)]
fn a_stored_url_says_which_task_a_problem_is(#[case] word: &str, #[case] code: i32) {
    let sandbox = Sandbox::new();
    sandbox.problem("atcoder-arc058-c", ECHO);
    let url = "url = 'https://atcoder.jp/contests/arc058/tasks/arc058_a'";
    sandbox.write("testcases/atcoder-arc058-c/problem.toml", url);
    sandbox.judge(&["check", word]).exits(code);
}

#[test]
fn run_takes_a_stored_case_with_its_answer() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.case("boj-1", "other", "2\n", "3\n");
    sandbox
        .judge(&["run", "1", "sample-1"])
        .exits(0)
        .notes("the answer is right");
    sandbox.judge(&["run", "1", "other"]).exits(1).prints("2\n");
    sandbox.write("other", "4\n");
    sandbox.judge(&["run", "1", "other"]).exits(0).prints("4\n");
}

#[test]
fn a_template_has_the_date_and_the_limits_and_its_slips_get_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "templates/default.rs",
        "// {{date}} {{time_limit_ms}} {{memory_limit_mb}} {{dtae}} {{x}}",
    );
    sandbox.write("templates/baekjoon.rs", "");
    let said = sandbox.shell("date +%F; $JUDGE new boj-1 >&2; date +%F");
    said.notes("has {{dtae}}")
        .notes("templates/baekjoon.rs is not used")
        .never_says("{{x}}");
    let source = sandbox.read("crates/boj-1/src/main.rs");
    assert!(
        said.stdout
            .lines()
            .any(|date| source == format!("// {date} 2000 256 {{{{dtae}}}} {{{{x}}}}")),
        "{source}"
    );
}

#[test]
fn a_failure_shows_before_it_is_shrunk_and_says_what_a_spec_would_do() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write("testcases/boj-1/gen.py", "print(*range(30), sep='\\n')");
    sandbox.write(
        "testcases/boj-1/brute.py",
        "print(open(0).read().replace('17', '0'))",
    );
    let said = sandbox.judge(STRESS);
    said.exits(1)
        .notes("wrong answer on line 18")
        .notes("looking for a smaller input")
        .prints("a spec would isolate");
}

#[test]
fn a_pass_on_an_archives_inputs_says_how_large_they_were() {
    let sandbox = with_archive(
        solving("boj-1000", SUM),
        &[("singlegen.py", "print(1); print(1, end='')")],
    );
    sandbox
        .judge(STRESS)
        .exits(0)
        .prints(" B; a spec adds inputs of the full size");
    sandbox
        .judge(&["bench"])
        .exits(0)
        .prints("largest   3 B; a spec adds");
    sandbox.write("testcases/boj-1000/input.spec", "N: 1..=9\nA: [1..=9; N]");
    sandbox.judge(STRESS).exits(0).never_says("a spec adds");
}

#[test]
fn questions_after_the_interactor_has_quit_do_not_hide_its_replies() {
    let body = "for turn in 0..99 { println!(\"? {turn}\"); std::io::stdin().lines().next(); }";
    let sandbox = Sandbox::with(body, "interactor = 'talk.py'");
    // A rejection stops the solution, so it waits until the later questions have been asked.
    sandbox.write(
        "testcases/boj-1/talk.py",
        "import os; input(); print('higher'); input(); os.close(1)\n\
         for _ in range(90): input()\n\
         exit('too many')",
    );
    sandbox
        .judge(&["check"])
        .exits(1)
        .prints("judge  higher")
        .prints("the interactor has quit");
}

#[test]
fn a_panic_in_a_library_comes_with_the_command_that_shows_the_solutions_line() {
    let sandbox = Sandbox::with(
        "Vec::<u64>::with_capacity(std::hint::black_box(usize::MAX));",
        "",
    );
    sandbox
        .judge(&["check"])
        .exits(1)
        .prints("your line judge run boj-1 sample-1 --debug");
    sandbox
        .judge(&["run", "boj-1", "sample-1", "--debug"])
        .exits(1)
        .notes("crates/boj-1/src/main.rs:2");
}

#[test]
fn copy_warns_of_another_compiler_only_once() {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write("judge.toml", "sites.boj.rust = '1.2'");
    sandbox
        .judge(&["copy", "1"])
        .exits(0)
        .notes("Baekjoon has 1.2");
    sandbox
        .judge(&["copy", "1"])
        .exits(0)
        .never_says("Baekjoon has");
}

#[test]
fn the_workflow_installs_this_judge_and_keeps_its_cache_after_a_failure() {
    let sandbox = Sandbox::new();
    sandbox
        .judge(&["init", "--ci", "https://example.com/THIS_VERSION.git"])
        .exits(0);
    let workflow = sandbox.read(".github/workflows/check.yml");
    let is_pinned = [" --rev=", " --version=0."]
        .iter()
        .any(|flag| workflow.contains(flag));
    assert!(
        is_pinned && workflow.contains("/THIS_VERSION.git") && workflow.contains("if: always()"),
        "{workflow}"
    );
}
