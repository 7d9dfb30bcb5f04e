//! Outputs against answers, as stored in all the ways that people save them.

use rstest::rstest;

use crate::support::{ECHO, Sandbox};

#[rstest]
#[case::trailing_blanks(b"1 2\n", b"1 2 \n\n", "", "AC", "")]
#[case::other_layout(b"1\n2\n", b"1 2\n", "", "WA", "Baekjoon is said to have accepted")]
#[case::spacing(b"1\n2\n", b"1 2\n", "compare = 'spacing'", "AC", "")]
#[case::tokens(b"1\n2\n", b"1  2\n", "compare = 'tokens'", "AC", "")]
#[case::exact(b"1\n", b"1 \n", "compare = 'exact'", "WA", "line 1")]
#[case::capitals(b"YES", b"Yes", "ignore_case = true", "AC", "")]
#[case::tolerance(b"2", b"2.0", "tolerance = 1e-6", "AC", "")]
#[case::answer_in_utf16(b"\xff\xfe1\0\r\0\n\0", b"1\n", "compare = 'exact'", "AC", "")]
#[case::nothing(b"", b"", "", "AC", "")]
fn an_output_gets_the_sites_verdict(
    #[case] expected: &[u8],
    #[case] printed: &[u8],
    #[case] settings: &str,
    #[case] verdict: &str,
    #[case] reason: &str,
) {
    let sandbox = printing(printed, settings);
    sandbox.write("testcases/boj-1/sample-1.out", expected);
    sandbox.gets(verdict, reason);
}

/// The solution gets the bytes as numbers, since an input is cleaned of a BOM and of CRs.
fn printing(bytes: &[u8], settings: &str) -> Sandbox {
    let body = "let bytes: Vec<u8> = std::io::stdin().lines().map(|line| line.unwrap().parse().unwrap()).collect();
        std::io::Write::write_all(&mut std::io::stdout(), &bytes).unwrap();";
    let sandbox = Sandbox::with(body, settings);
    let numbers: String = bytes.iter().map(|byte| format!("{byte}\n")).collect();
    sandbox.write("testcases/boj-1/sample-1.in", numbers);
    sandbox
}

#[rstest]
#[case(b"\xef\xbb\xbf1\n", r"\u{feff}1")]
#[case(b"\x001\n", r"\x001")]
#[case(b"\xff1\n", r"\xff1")]
#[case("e\u{301}\n".as_bytes(), r"e\u{301}")]
fn invisible_bytes_are_wrong_and_shown(#[case] printed: &[u8], #[case] shown: &str) {
    printing(printed, "")
        .judge(&["check"])
        .exits(1)
        .prints(shown);
}

#[test]
fn a_solution_gets_clean_text_and_the_file_stays() {
    let sandbox = Sandbox::with(ECHO, "\u{feff}compare = \"exact\"  \r\n");
    sandbox.case("boj-1", "sample-1", "\u{feff}1\r\n2\r\n", "1\n2\n");
    sandbox.gets("AC", "");
    assert_eq!(
        sandbox.read("testcases/boj-1/sample-1.in"),
        "\u{feff}1\r\n2\r\n"
    );
}

#[test]
fn one_wrong_line_in_a_million_is_shown_with_its_neighbours() {
    let sandbox = Sandbox::with(ECHO, "");
    let lines: String = (1..=1_000_000).map(|n| format!("v{n}\n")).collect();
    sandbox.case(
        "boj-1",
        "sample-1",
        lines.replace("v777777\n", "oops\n"),
        lines,
    );
    let said = sandbox.judge(&["check"]);
    said.exits(1)
        .prints("line 777777")
        .prints("v777776")
        .prints("oops")
        .prints("v777778");
    assert!(said.stdout.lines().count() <= 24, "{}", said.stdout);
}

#[test]
fn the_difference_is_in_view_wherever_it_is_in_a_line() {
    let sandbox = Sandbox::with(ECHO, "");
    for filler in ["a", "1\t", "가"] {
        for count in [0, 20, 40, 55, 62, 64, 70, 300] {
            let line = |mark| format!("0\n{0}{mark}{0}\n", filler.repeat(count));
            sandbox.case("boj-1", "sample-1", line("Q"), line("Z"));
            let said = sandbox.judge(&["check"]);
            let marked: String = said
                .stdout
                .lines()
                .filter(|line| line.contains("> 2"))
                .collect();
            assert!(
                marked.contains('Q') && marked.contains('Z') && !marked.contains(r"\x"),
                "{}",
                said.stdout
            );
        }
    }
}

#[rstest]
#[case("", "`tolerance = 1e-9` would")]
#[case("compare = 'tokens'", "`tolerance = 1e-9` would")]
fn a_hint_at_a_tolerance_is_complete(#[case] settings: &str, #[case] hint: &str) {
    let sandbox = Sandbox::with(r#"println!("1.0");"#, settings);
    sandbox.gets("WA", hint);
    sandbox.judge(&["check", "--apply-hints"]).exits(0);
    sandbox.gets("AC", "");
}

#[rstest]
#[case::rounded("tolerance = 1e-6", "2.71828183", "2.718", "print more digits")]
#[case::inexact(
    "tolerance = 1e-6",
    "2.71828183",
    "2.71830000",
    "outside the tolerance"
)]
#[case::lines("compare = 'lines'", "1", "1.0", "wants the same digits")]
#[case::exact("compare = 'exact'", "1.0", "1.00", "wants the same digits")]
#[case::layout("compare = 'lines'", "1\n2", "1 2", "only the layout differs")]
#[case::capitals("ignore_case = false", "Yes", "YES", "only capitals differ")]
fn no_hint_loosens_what_is_stated(
    #[case] settings: &str,
    #[case] answer: &str,
    #[case] output: &str,
    #[case] remark: &str,
) {
    let sandbox = Sandbox::with(ECHO, settings);
    sandbox.case("boj-1", "sample-1", output, answer);
    sandbox.gets("WA", remark);
    sandbox.judge(&["check"]).never_says("would");
    sandbox.judge(&["check", "--apply-hints"]).exits(0);
    assert_eq!(sandbox.read("testcases/boj-1/problem.toml"), settings);
}
