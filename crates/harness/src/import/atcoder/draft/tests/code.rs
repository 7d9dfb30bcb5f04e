use rstest::rstest;

use super::{EDGES, GRID, GRID_RULES, both};

/// On one line, and without the frame of a lone `input!`.
fn code(rules: &str, format: &str, sample: &str) -> Option<String> {
    let lines = both("", rules, format, sample).1?.lines;
    let text = Vec::from_iter(lines.iter().map(|line| line.trim())).join(" ");
    let lone = text
        .strip_prefix("input! { ")
        .and_then(|rest| rest.strip_suffix(", }"));
    Some(
        lone.filter(|fields| !fields.contains('{'))
            .unwrap_or(&text)
            .into(),
    )
}

#[rstest]
#[case::list("N\nA_1 ... A_N", "2\n5 6", "n: usize, a: [i64; n]")]
#[case::column("N\nA_1\n:\nA_N", "2\n5\n6", "n: usize, a: [i64; n]")]
#[case::from_zero("N\nA_0 ... A_N", "1\n5 6", "n: usize, a: [i64; n + 1]")]
#[case::one_short("N\nA_1 ... A_{N-1}", "2\n5", "n: usize, a: [i64; n - 1]")]
#[case::power("N\nA_1 ... A_{2^N}", "1\n5 6", "n: usize, a: [i64; 1 << n]")]
#[case::written_out("A_1 A_2 A_3 A_4 A_5", "1 2 3 4 5", "a: [i64; 5]")]
#[case::rows(EDGES, "2 1\n1 2", "n: usize, m: usize, uv: [(i64, i64); m]")]
#[case::matrix(GRID, "1 2\n5 6", "h: usize, w: usize, c: [[i64; w]; h]")]
#[case::grid(GRID, "1 2\n.#", "h: usize, w: usize, c: [Chars; h]")]
#[case::ragged(
    "N\nK_1 A_{1,1} ... A_{1,K_1}\n:\nK_N A_{N,1} ... A_{N,K_N}",
    "2\n0\n1 7",
    "n: usize, a: [[i64]; n]"
)]
#[case::groups(
    "N\nK_1\np_{1,1}\n:\np_{1,K_1}\n:\nK_N\np_{N,1}\n:\np_{N,K_N}",
    "1\n1\n4",
    "input! { n: usize, } let mut rows = Vec::new(); for _ in 0..n { input! { k: usize, p: [i64; k], } rows.push((k, p)); }"
)]
#[case::tests(
    "T\ncase_1\n:\ncase_T//N\nA_1 ... A_N",
    "1\n1\n4",
    "input! { t: usize, } for _ in 0..t { input! { n: usize, a: [i64; n], } }"
)]
#[case::queries(
    "Q\nquery_1\n:\nquery_Q//1 x//2",
    "2\n1 0\n2",
    "input! { q: usize, } for _ in 0..q { input! { kind: usize, } \
     match kind { 1 => { input! { x: i64, } } 2 => {} _ => unreachable!(), } }"
)]
fn a_format_is_read_whatever_else_is_a_todo(
    #[case] format: &str,
    #[case] sample: &str,
    #[case] read: &str,
) {
    let rules = r"$1 \le N \le 9$;The answer is lucky.";
    assert_eq!(code(rules, format, sample).unwrap(), read);
}

#[rstest]
#[case::index(r"$1 \le X \le N$", "1", "usize")]
#[case::may_be_negative(r"$-1 \le X \le N$", "1", "i64")]
#[case::value(r"$1 \le X \le 10^9$", "1", "i64")]
#[case::wide(r"$1 \le X \le 10^{19}$", "1", "i128")]
#[case::wide_in_a_sample("", "10000000000000000000", "i128")]
#[case::wide_in_a_todo(r"$X$ is a prime below $10^{20}$.", "2", "i128")]
#[case::too_wide(r"$1 \le X \le 10^{1000}$", "1", "Chars")]
#[case::real_in_a_sample("", "-0.5", "f64")]
#[case::real_in_words(r"$1 \le X \le 9$;$X$ is a real number.", "1", "f64")]
#[case::too_exact("", "0.123456789012345678", "Chars")]
#[case::too_exact_in_words(
    "$X$ is a real number with at most $18$ decimal places.",
    "0.5",
    "Chars"
)]
#[case::counts_strings(r"$1 \le X \le S$, where $S$ is the number of strings.", "4", "i64")]
#[case::numbers_as_code("$X$ is `0`, `1` or `2`.", "1", "i64")]
#[case::leading_zero("", "007", "Chars")]
#[case::digits(r"$X$ consists of digits.;$|X| \le 5$", "12", "Chars")]
#[case::letter("$X$ is `L` or `R`.", "L", "char")]
fn a_type_holds_every_legal_value(#[case] rules: &str, #[case] token: &str, #[case] kind: &str) {
    let rules = format!(r"$1 \le N \le 9$;{rules}");
    let read = code(&rules, "N X", &format!("3 {token}")).unwrap();
    assert_eq!(read, format!("n: usize, x: {kind}"));
}

#[rstest]
#[case::capital("A a", "1 2", "a: i64, a_: i64")]
#[case::keyword("Q\nA_1 S_1\n:\nA_Q S_Q", "1\n1 2", "q: usize, as_: [(i64, i64); q]")]
#[case::count_and_list("T\nT_1 ... T_T", "1\n2", "t: usize, t2: [i64; t]")]
#[case::subscript("x_1 y_1", "1 2", "x1: i64, y1: i64")]
fn no_name_clashes(#[case] format: &str, #[case] sample: &str, #[case] read: &str) {
    assert_eq!(code("", format, sample).unwrap(), read);
}

#[rstest]
#[case::a_token_left("N", "1 2")]
#[case::a_token_short("N\nA_1 ... A_N", "3\n1 2")]
#[case::count_is_no_number("N\nA_1 ... A_N", "x\n1")]
#[case::negative_count("N\nA_1 ... A_N", "-1")]
#[case::huge_count("N\nA_1\n:\nA_N", "1000000000000000000\n1")]
#[case::unknown_query("Q\nquery_1\n:\nquery_Q//1 x//2", "1\n3")]
#[case::code_on_the_page("N } fn main() { /*", "1")]
fn a_sample_that_does_not_fit_gives_no_code(#[case] format: &str, #[case] sample: &str) {
    assert_eq!(code(GRID_RULES, format, sample), None);
}
