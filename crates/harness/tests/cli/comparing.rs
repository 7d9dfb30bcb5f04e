//! Outputs against answers, as stored in all the ways that people save them.

use rstest::rstest;

use crate::support::{ECHO, Sandbox};

const TOLERANT: &str = "tolerance = 1e-6";

#[rstest]
#[case::trailing_blanks(b"1 2\n", b"1 2 \n\n", "", "AC", "")]
#[case::no_final_newline(b"1 2\n", b"1 2", "", "AC", "")]
#[case::other_layout(b"1\n2\n", b"1 2\n", "", "WA", "only the layout differs")]
#[case::other_layout_as_tokens(b"1\n2\n", b"1 2\n", "compare = 'tokens'", "AC", "")]
#[case::trailing_space_exactly(b"1\n", b"1 \n", "compare = 'exact'", "WA", "line 1")]
#[case::missing_line(b"1\n2\n", b"1\n\n\n", "", "WA", "line 2")]
#[case::leading_blank_line(b"1\n", b"\n1\n", "", "WA", "line 1")]
#[case::answer_with_bom_and_crlf(b"\xef\xbb\xbf1\r\n", b"1\n", "compare = 'exact'", "AC", "")]
#[case::answer_in_utf16(b"\xff\xfe1\0\r\0\n\0", b"1\n", "compare = 'exact'", "AC", "")]
#[case::answer_in_cp949(b"\xb0\xa1\n", b"\xea\xb0\x80\n", "", "WA", "not UTF-8")]
#[case::capitals(b"YES", b"Yes", "", "WA", "`ignore_case = true` would accept")]
#[case::capitals_ignored(b"YES", b"Yes", "ignore_case = true", "AC", "")]
#[case::rounding(
    b"0.3",
    b"0.30000000000000004",
    "",
    "WA",
    "`tolerance = 1e-9` would accept"
)]
#[case::two_of_eight(
    b"1\n2\n3\n4\n5\n6\n7\n8\n",
    b"1\n2\n3\n4\n5\n0\n7\n0\n",
    "",
    "WA",
    "line 6 (2 of 8 lines differ)"
)]
#[case::nothing(b"", b"", "", "AC", "")]
#[case::wrong_sign(b"2.5", b"-2.5", TOLERANT, "WA", "")]
#[case::other_spelling(b"2", b"2.0", TOLERANT, "AC", "")]
#[case::infinity(b"1", b"inf", TOLERANT, "WA", "")]
#[case::not_a_number(b"1", b"NaN", TOLERANT, "WA", "")]
#[case::huge_tolerance(b"1", b"1", "tolerance = 1e6", "ERROR", "sign")]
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
