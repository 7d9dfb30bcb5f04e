//! `judge adopt`.

use rstest::rstest;

use crate::archives::with_archive;
use crate::support::{CARGO_WORKSPACE, ECHO, Sandbox, expect};

/// Each is a program of its own, so that none looks like a template.
fn with_old(files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|file| add(&sandbox, file));
    sandbox
}

fn add(sandbox: &Sandbox, file: &str) {
    sandbox.write(&format!("../old/{file}"), source_of(file));
}

fn source_of(file: &str) -> String {
    format!("\u{feff}fn main( ){{let Unused=0;{ECHO}}}\r\n// {file}")
}

#[test]
fn every_layout_arrives_byte_for_byte() {
    let layouts = [
        ("01/1000.rs", "boj-1000"),
        ("1001 - A - B.rs", "boj-1001"),
        ("1001 - A - B (Fast).rs", "boj-1001-fast"),
        ("1002/src/main.rs", "boj-1002"),
        ("1003_dp.rs", "boj-1003"),
        ("2022/1004.rs", "boj-1004"),
        ("2023/1004.rs", "boj-1004-2023"),
        ("백준/Gold/12100. 2048/2048.rs", "boj-12100"),
    ];
    let sandbox = with_old(
        &[
            &layouts.map(|(file, _)| file)[..],
            &["target/1005.rs", ".hidden/1006.rs"],
        ]
        .concat(),
    );
    sandbox
        .judge(&["adopt", "../old", "--dry-run"])
        .exits(0)
        .prints("boj-1001-fast")
        .prints("8 to adopt");
    assert_eq!(sandbox.list(""), ["Cargo.toml", "crates", "testcases"]);

    sandbox
        .judge(&["adopt", "../old"])
        .exits(0)
        .prints("8 adopted (0 with samples), 0 already there, 0 left out");
    for (file, name) in layouts {
        assert_eq!(
            sandbox.read(&format!("crates/{name}/src/main.rs")),
            source_of(file)
        );
    }
    sandbox
        .judge(&["check"])
        .exits(0)
        .prints("8 more problems compile, and have no cases")
        .never_says("boj-1000");
}

#[test]
fn what_is_left_out_is_listed_with_the_reason() {
    let sandbox = with_old(&[
        "1000.rs",
        "42.rs",
        "notes/scratch.rs",
        "broken/src/bin/a.rs",
    ]);
    sandbox.write("../old/1001.rs", "pub fn gcd() {}");
    sandbox.write("../old/copy/1000.rs", source_of("1000.rs"));
    sandbox.write("../old/broken/Cargo.toml", "[[[");
    (2000..2003).for_each(|id| sandbox.write(&format!("../old/{id}.rs"), "fn main() {}"));
    let said = sandbox.judge(&["adopt", "../old"]);
    said.exits(0)
        .prints("1 adopted (0 with samples), 0 already there, 8 left out");
    for reason in [
        "no `main`\n  ../old/1001.rs",
        "give --site atcoder\n  ../old/42.rs",
        "id\n  ../old/notes/scratch.rs",
        "the same as ../old/1000.rs",
        "broken/Cargo.toml cannot be read",
        "an untouched template",
    ] {
        said.prints(reason);
    }
    sandbox
        .judge(&["adopt", "../old/42.rs", "--site", "club"])
        .exits(0)
        .prints("club-42");
    sandbox.judge(&["adopt", "../old/notes"]).exits(2);
    sandbox
        .judge(&["adopt", "../absent"])
        .exits(2)
        .notes("cannot read ../absent");
}

#[test]
fn a_problems_folder_has_helpers_an_edition_and_a_site_above_it() {
    let sandbox = with_old(&[
        "cses/1068/main.rs",
        "cses/1068/slow.rs",
        "cses/1068/gen.rs",
        "2023/src/main.rs",
    ]);
    sandbox.write("../old/Cargo.toml", "[workspace.package]\nedition = '2018'");
    sandbox.write(
        "../old/cses/1068/Cargo.toml",
        "[package]\nedition.workspace = true",
    );
    sandbox
        .judge(&["adopt", "../old/cses/1068", "../old/2023"])
        .exits(0)
        .prints("no solution\n  ../old/cses/1068/gen.rs")
        .notes("may be a year");
    assert_eq!(
        sandbox.list("crates"),
        ["boj-2023", "cses-1068", "cses-1068-slow"]
    );
    assert!(
        sandbox
            .read("testcases/cses-1068/problem.toml")
            .contains("2018")
    );
}

#[test]
fn a_second_run_adds_only_what_is_new() {
    let sandbox = with_old(&["1000.rs", "1001.rs", "1002 (Fast).rs"]);
    sandbox.solution("boj-1003", "// the owner's own");
    sandbox.judge(&["adopt", "../old"]).exits(0);
    sandbox.solution("boj-1000", "// edited since");
    sandbox.write("../old/1001.rs", "fn main() { /* changed since */ }");
    ["1002.rs", "1003.rs"]
        .into_iter()
        .for_each(|file| add(&sandbox, file));
    for counts in [
        "2 adopted (0 with samples), 2 already there, 1 left out",
        "0 adopted (0 with samples), 4 already there, 1 left out",
    ] {
        sandbox
            .judge(&["adopt", "../old"])
            .exits(0)
            .prints(counts)
            .prints("changed since it became boj-1001");
    }
    assert_eq!(
        sandbox.list("crates"),
        [
            "boj-1000",
            "boj-1001",
            "boj-1002",
            "boj-1002-2",
            "boj-1003",
            "boj-1003-2"
        ]
    );
    assert!(
        sandbox
            .read("crates/boj-1000/src/main.rs")
            .contains("edited since")
    );
}

#[test]
fn a_cargo_compete_package_brings_its_edition_limits_and_samples() {
    let sandbox = with_old(&[
        "xyz001/src/bin/a.rs",
        "xyz001/src/bin/a_ex.rs",
        "xyz001/src/bin/b.rs",
        "xyz001/src/bin/c.rs",
    ]);
    let task = |letter| format!("https://atcoder.jp/contests/xyz001/tasks/xyz000_{letter}");
    let manifest = format!(
        "[package]\nname = 'xyz001'\nedition = '2018'\n[package.metadata.cargo-compete.bin]
        a = {{ alias = 'a', problem = '{}' }}\nb = {{ name = 'xyz001-b', problem = {{ url = '{}' }} }}\nc = {{ problem = '{}' }}
        [[bin]]\nname = 'xyz001-b'\npath = 'src/bin/b.rs'",
        task("a"), task("b"), task("c")
    );
    sandbox.write("../old/xyz001/Cargo.toml", manifest);
    let suite = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-6\ncases:\n  - name: sample1\n    in: |\n      007\n    out: |\n      7.0\n";
    sandbox.write("../old/xyz001/testcases/a.yml", suite.replace('\n', "\r\n"));
    sandbox.write(
        "../old/xyz001/testcases/b.yml",
        "type: Interactive\ntimelimit: ~",
    );
    sandbox.write(
        "../old/xyz001/testcases/c.yml",
        "type: Batch\ntimelimit: soon",
    );
    sandbox
        .judge(&["adopt", "../old"])
        .exits(0)
        .prints("3 adopted (2 with samples)")
        .prints("c.yml: its `timelimit`");

    let expected = format!(
        "url = \"{}\"\ntime_limit_ms = 2500\nmemory_limit_mb = 1024 # a guess, until `judge fetch`\nedition = \"2018\"\ntolerance = 1e-6\n",
        task("a")
    );
    assert_eq!(
        sandbox.read("testcases/atcoder-xyz000-a-ex/problem.toml"),
        expected
    );
    let problems = &sandbox
        .judge(&["check", "xyz001", "--json"])
        .exits(0)
        .json()["problems"];
    expect(&problems[0], "AC", "");
    expect(&problems[2], "SKIP", "interactive");
}

#[test]
fn an_archive_gives_the_samples_even_if_it_is_named_later() {
    let late = with_old(&["1000.rs"]);
    late.judge(&["adopt", "../old"]).exits(0);
    let late = with_archive(late, &[]);
    late.judge(&["adopt", "../old"])
        .exits(0)
        .prints("1 already there (1 completed)");
    late.gets("WA", "sample-1");

    let sandbox = with_archive(with_old(&["1000.rs"]), &[]);
    sandbox
        .judge(&["adopt", "../old"])
        .exits(0)
        .prints("1 adopted (1 with samples)");
    sandbox.gets("WA", "sample-1");
}

#[test]
fn an_adopted_solution_is_neither_formatted_nor_linted() {
    let sandbox = with_old(&["1000.rs"]);
    sandbox.write("Cargo.toml", CARGO_WORKSPACE);
    sandbox.judge(&["adopt", "../old"]).exits(0);
    sandbox.cargo("fmt --check");
    sandbox.cargo("clippy --all-targets -- -D warnings");
}

const CPH: &str = r#"{"name": "A. Twice", "url": "https://codeforces.com/contest/9/problem/A", "timeLimit": 1000, "memoryLimit": 64, "tests": [{"id": 1, "input": "5\r\n", "output": "5\r\n"}]}"#;
const SUITE: &str = "type: Batch\ncases:\n  - {in: \"5\\n\", out: \"5\\n\"}\n";
const EXAMPLE: &str = "[package]\nname = 'abc190'\n[package.metadata.cargo-compete.example]\nx = { alias = 'a', problem = 'https://atcoder.jp/contests/abc190/<FIXME: screen name of the problem>' }";

#[rstest]
#[case::atcoder_cli("abc190/a/main.rs", &[("abc190/a/tests/sample-1.in", "5\n"), ("abc190/a/tests/sample-1.out", "5\n")], "atcoder-abc190-a")]
#[case::atcoder_tools("abc190/A/src/main.rs", &[("abc190/A/in_1.txt", "\u{feff}5\r\n"), ("abc190/A/out_1.txt", "5\n")], "atcoder-abc190-a")]
#[case::cph("A_Twice.rs", &[(".cph/.A_Twice.rs_0f3a.prob", CPH)], "codeforces-9-a")]
#[case::example("examples/x.rs", &[("Cargo.toml", EXAMPLE), ("testcases/a.yml", SUITE)], "atcoder-abc190-a")]
#[case::test_suite("c/examples/x.rs", &[("c/Cargo.toml", EXAMPLE), ("compete.toml", "test-suite = './t/{{ contest }}/{{ bin_alias | kebabcase }}.yml'"), ("t/abc190/a.yml", SUITE)], "atcoder-abc190-a")]
#[case::extend("examples/x.rs", &[("Cargo.toml", EXAMPLE), ("testcases/a.yml", "type: Batch\ncases: []\nextend:\n  - path: ./a"), ("testcases/a/in/sample_01.txt", "5\n"), ("testcases/a/out/sample_01.txt", "5\n"), ("testcases/a/in/big.txt", "")], "atcoder-abc190-a")]
fn each_tools_samples_come_along(
    #[case] solution: &str,
    #[case] files: &[(&str, &str)],
    #[case] name: &str,
) {
    let sandbox = with_old(&[solution]);
    files
        .iter()
        .for_each(|(file, text)| sandbox.write(&format!("../old/{file}"), text));
    let said = sandbox.judge(&["adopt", "../old"]);
    said.exits(0)
        .prints("1 adopted (1 with samples)")
        .never_says("no case");
    assert_eq!(
        said.stderr.contains("only samples are brought"),
        files.len() == 5
    );
    assert_eq!(
        sandbox.read(&format!("testcases/{name}/sample-1.in")),
        "5\n"
    );
}

#[test]
fn a_finished_solution_may_solve_three_problems() {
    let sandbox = Sandbox::new();
    for id in 1000..1003 {
        sandbox.write(&format!("../old/{id}.rs"), "fn main() { println!(\"1\"); }");
        sandbox.write(
            &format!("../old/{id}0.rs"),
            "fn main() { println!(\"{}\", todo!()); }",
        );
    }
    sandbox
        .judge(&["adopt", "../old"])
        .exits(0)
        .prints("3 adopted")
        .prints("untouched template");
}

#[test]
fn a_path_that_differs_only_higher_up_is_another_solution() {
    let sandbox = with_old(&["one/a/b/1000.rs", "two/a/b/1000.rs"]);
    for folder in ["../old/one", "../old/two"] {
        sandbox
            .judge(&["adopt", folder])
            .exits(0)
            .prints("1 adopted");
    }
    assert_eq!(sandbox.list("crates"), ["boj-1000", "boj-1000-2"]);
}

#[test]
fn a_file_that_rustc_cannot_read_is_listed_with_the_true_reason() {
    let sandbox = with_old(&["1000.rs", "1001. A/A.undefined"]);
    sandbox.write("../old/1002.rs", b"fn main() {} // \xb0\xa1");
    sandbox.write("../old/1003.rs", b"\xff\xfef\0n\0");
    let said = sandbox.judge(&["adopt", "../old"]);
    said.exits(0)
        .prints("rename it to .rs")
        .prints("not UTF-8")
        .prints("3 left out")
        .never_says("library");
}

#[rstest]
#[case("edition = '2024'", "2024")]
#[case("", "2015")]
fn the_manifests_edition_joins_a_stored_problem_toml(#[case] key: &str, #[case] edition: &str) {
    let sandbox = with_old(&["1000/src/main.rs"]);
    sandbox.write("../old/1000/Cargo.toml", format!("[package]\n{key}"));
    sandbox.write("testcases/boj-1000/problem.toml", "# mine\n");
    sandbox.judge(&["adopt", "../old"]).exits(0);
    let expected = format!("# mine\nedition = \"{edition}\"\nneeds_cases = false\n");
    assert_eq!(sandbox.read("testcases/boj-1000/problem.toml"), expected);
}

#[test]
fn a_title_that_was_once_read_as_a_number_gets_no_twin() {
    let sandbox = with_old(&["99_Problems/src/main.rs"]);
    sandbox.write(
        "crates/kattis-99/src/main.rs",
        source_of("99_Problems/src/main.rs"),
    );
    sandbox
        .judge(&["adopt", "../old", "--site", "kattis"])
        .exits(0)
        .prints("1 already there");
}

#[test]
fn the_end_says_how_each_group_gets_its_cases() {
    let sandbox = with_old(&[
        "1000.rs",
        "1001.rs",
        "abc001_1.rs",
        "abc001_2.rs",
        "cf/1a.rs",
    ]);
    let sandbox = with_archive(sandbox, &[("sample_1.in", ""), ("sample_1.out", "")]);
    sandbox.judge(&["adopt", "../old"]).exits(0).prints(
        "5 solutions with no case, which `judge check` only compiles:
  2   from AtCoder       judge fetch
  1   with an oracle     judge stress --keep --without-cases
  1   from Baekjoon      no archive can judge them; judge new PROBLEM --with spec,brute
  1   from other sites   judge watch,",
    );
    assert!(
        sandbox
            .read("testcases/atcoder-abc001-1/problem.toml")
            .contains("\nmemory_limit_mb = 1024")
    );
}

const METADATA: &str = r#"{"timeout_ms": 3000, "judge": {"judge_type": "decimal", "diff": 1e-06},
    "problem": {"problem_id": "arc065_a", "contest": {"contest_id": "abc049"}}}"#;
const CONTEST: &str = r#"{"tasks": [
    {"url": "https://atcoder.jp/contests/adt_all_20260612_2/tasks/abc100_a", "directory": {"path": "a"}},
    {"url": "https://atcoder.jp/contests/adt_all_20260612_2/tasks/abc200_b", "directory": {"path": "b"}}]}"#;

#[rstest]
#[case::atcoder_tools("abc049/C/main.rs", "abc049/C/metadata.json", METADATA, "atcoder-arc065-a", &["contests/abc049/tasks/arc065_a", "= 3000", "tolerance = 1e-6"])]
#[case::atcoder_cli("adt_all_20260612_2/b/src/main.rs", "adt_all_20260612_2/contest.acc.json", CONTEST, "atcoder-abc200-b", &["adt_all_20260612_2/tasks/abc200_b"])]
fn what_a_tool_noted_of_the_task_comes_along(
    #[case] solution: &str,
    #[case] file: &str,
    #[case] json: &str,
    #[case] name: &str,
    #[case] keys: &[&str],
) {
    let adopt = ["adopt", "../old", "--site", "atcoder"];
    let [new, earlier] = [(); 2].map(|()| with_old(&[solution]));
    earlier.judge(&adopt).exits(0);
    for (sandbox, counts) in [(&new, "1 adopted"), (&earlier, "1 already there")] {
        sandbox.write(&format!("../old/{file}"), format!("\u{feff}{json}"));
        sandbox
            .judge(&adopt)
            .exits(0)
            .prints(counts)
            .never_says("warning");
    }
    let settings = new.read(&format!("testcases/{name}/problem.toml"));
    assert!(keys.iter().all(|key| settings.contains(key)), "{settings}");
    new.write(&format!("../old/{file}"), "{");
    new.judge(&adopt).prints(&format!("{file}: EOF"));
}

#[test]
fn every_pair_of_an_input_and_its_answer_comes() {
    let sandbox = with_old(&["abc190/a/main.rs"]);
    for case in [
        "test/sample-1",
        "test/sample-3",
        "test/hack-1",
        "tests/hack-1",
    ] {
        for end in ["in", "out"] {
            sandbox.write(&format!("../old/abc190/a/{case}.{end}"), case);
        }
    }
    sandbox.write("../old/abc190/a/big.in", "");
    sandbox
        .judge(&["adopt", "../old"])
        .exits(0)
        .notes("no answer beside it");
    sandbox.judge(&["check"]).exits(0).prints("4 passed");
    assert_eq!(
        sandbox.read("testcases/atcoder-abc190-a/sample-3.in"),
        "test/sample-3"
    );
}

#[rstest]
#[case("abc190", false)]
#[case("abc266", true)]
fn a_manifest_that_names_another_contest_gets_a_warning(#[case] folder: &str, #[case] warns: bool) {
    let sandbox = with_old(&[&format!("{folder}/examples/x.rs")]);
    sandbox.write(&format!("../old/{folder}/Cargo.toml"), EXAMPLE);
    let said = sandbox.judge(&["adopt", "../old"]);
    assert_eq!(
        said.exits(0).stderr.contains("tells another contest"),
        warns
    );
}

#[test]
fn a_compilers_a_out_does_not_keep_the_solution_out() {
    let sandbox = with_old(&["abc190/a/main.rs"]);
    sandbox.write("../old/abc190/a/a.in", "1\n");
    sandbox.write("../old/abc190/a/a.out", b"\x7fELF\xff\x00");
    let said = sandbox.judge(&["adopt", "../old"]);
    said.exits(0)
        .prints("1 adopted")
        .notes("a case was left out");
}

#[test]
fn a_file_that_only_needs_the_site_is_told_so() {
    let sandbox = with_old(&["examples/dp_a.rs", "examples/notes.rs"]);
    let said = sandbox.judge(&["adopt", "../old"]);
    said.prints("give --site atcoder\n  ../old/examples/dp_a.rs\n");
    assert_eq!(said.stdout.matches("--site atcoder").count(), 1);
}

#[rstest]
#[case("proconio::input! {} println!();")]
#[case("proconio::input! { n: u8 } println!();")]
#[case("proconio::input! {\n} println!(\"{}\", 0);")]
fn a_template_that_reads_or_prints_nothing_is_left_out(#[case] body: &str) {
    let sandbox = Sandbox::new();
    for letter in ["a", "b", "c"] {
        sandbox.write(
            &format!("../old/abc190/{letter}.rs"),
            format!("fn main() {{ {body} }}"),
        );
    }
    sandbox.judge(&["adopt", "../old"]).prints("3 left out");
}
