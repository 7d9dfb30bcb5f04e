mod code;
mod rules;

use rstest::rstest;

use super::*;
use crate::import::html::Page;
use crate::spec::tests::{damaged, fuzz_rounds};

/// In `rules`, `;` parts the constraints and `$…$` is a formula. In `format`, `//` parts the blocks.
fn both(story: &str, rules: &str, format: &str, sample: &str) -> (String, Option<InputCode>) {
    let items = String::from_iter(
        rules
            .split(';')
            .map(|rule| format!("<li>{}</li>", rule.replace('<', "&lt;"))),
    );
    let blocks = String::from_iter(
        format
            .split("//")
            .map(|block| format!("<pre>{block}</pre>")),
    );
    let html = format!(
        "<div id=task-statement><span class=lang-en><h3>Task</h3>{story}<h3>Constraints</h3><ul>{items}</ul><h3>Input</h3>{blocks}</div>"
    );
    let sample = Sample {
        input: sample.into(),
        output: String::new(),
    };
    let samples = Vec::from_iter((!sample.input.is_empty()).then_some(sample));
    spec_and_code(&Statement::of(&Page::parse(&html).unwrap()), &samples)
}

fn drafted(story: &str, rules: &str, format: &str, sample: &str) -> String {
    let (text, code) = both(story, rules, format, sample);
    Spec::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let code = code.unwrap_or_default().lines.concat();
    let is_plain =
        |letter: char| letter.is_ascii_alphanumeric() || " _!{}()[]:;,.=<>+-*/".contains(letter);
    assert!(code.chars().all(is_plain), "{code}");
    assert!(!code.contains("//") && !code.contains("/*"), "{code}");
    text.split_once('\n').unwrap().1.into()
}

const EDGES: &str = "N M\nu_1 v_1\n\\vdots\nu_M v_M";
const GRID: &str = "H W\nC_{1,1} \\ldots C_{1,W}\n:\nC_{H,1} \\ldots C_{H,W}";
const GRID_RULES: &str = r"$1 \le H, W$;$HW \leq 2 \times 10^{5}$;$C_{i,j}$ is `.` or `#`.";
/// The constraints, the format, a sample, and the draft.
const TASKS: [[&str; 4]; 24] = [
    [
        "$S$ is a string of length $2$ with uppercase letters from `A` through `J`.",
        "S",
        "AJ\n",
        "S: \"A-J\"{2}\n",
    ],
    [
        r"$1 \le K \le N \le 10^5$;$|A_i| \le 10^9$ $(1 \le i \le N)$;All given values are integers.",
        r"N K
        A_1 A_2 \dots A_N",
        "2 1\n-5 5\n",
        "N: 1..=1e5, K: 1..=N\nA: [-1e9..=1e9; N]\n",
    ],
    [
        r"$2 \le N \le 99$;$0 \le M \le \frac{N(N-1)}{2}$;$1 \le u_i < v_i \le N$;The graph is simple.",
        EDGES,
        "2 1\n1 2\n",
        "N: 2..=99, M: 0..=N * (N - 1) / 2\nrepeat M {\n  u: 1..=N - 1, v: u + 1..=N\n} simple(u, v)\n",
    ],
    [
        GRID_RULES,
        GRID,
        "1 2\n.#\n",
        "H: 1..=2e5, W: 1..=2e5 where H * W <= 2e5\nrepeat H {\n  C: \"#.\"{W}\n}\n",
    ],
    [
        GRID_RULES,
        GRID,
        "1 2\n. #\n",
        "H: 1..=2e5, W: 1..=2e5 where H * W <= 2e5\nrepeat H {\n  C: [\"#.\"; W]\n}\n",
    ],
    [
        r"$S$ is a string of lowercase letters and `?`, of length between $1$ and $50$.;$1 \le X_0 < \dots < X_3 \le |S|$",
        "S\nX_0 ... X_3",
        "ab?d\n1 2 3 4\n",
        "S: \"?a-z\"{1..=50}\nX: [1..=len(S); 4] distinct sorted\n",
    ],
    [
        r"$1 \le T \le 9$;$1 \le N \le 99$;$P$ is a permutation of $(1, \dots, N)$.;The sum of $N$ over all tests is at most $200$.",
        "T\n\\mathrm{case}_1\n\\vdots\n\\mathrm{case}_T//N\nP_1 \\dots P_N",
        "1\n2\n2 1\n",
        "T: 1..=9\nrepeat T {\n  N: 1..=99\n  P: [1..=N; N] distinct\n} sum(N) <= 200\n",
    ],
    [
        r"$1 \le Q \le 9$;$x \in \{0, 1\}$",
        "Q\nquery_1\n:\nquery_Q//1 x//2",
        "2\n1 0\n2\n",
        "Q: 1..=9\nrepeat Q {\n  1, x: 0..=1\n  or 2\n}\n",
    ],
    [
        r"$1 \le N, M \le 9$;$1 \le u_i, v_i \le 9$;If $i \neq j$, then $(u_i, v_i) \neq (u_j, v_j)$.;$N$ is odd.",
        EDGES,
        "1 1\n1 1\n",
        "N: 1..=9, M: 1..=9 where N % 2 == 1\nrepeat M {\n  u: 1..=9, v: 1..=9\n} distinct(u, v)\n",
    ],
    [
        r"$1 \le T, N \le 9$;$1 \le L_i < R_i \le 9$",
        "T//N\nL_1 R_1\n:\nL_N R_N",
        "1\n1\n1 2\n",
        "T: 1..=9\nrepeat T {\n  N: 1..=9\n  repeat N {\n    L: 1..=8, R: L + 1..=9\n  }\n}\n",
    ],
    [
        r"Every $S_i$ is a string of length $2$ consisting of `o` and `x` $(1 \le i \le 3)$.",
        "S_1\nS_2\n:\nS_3",
        "ox\nxo\nxx\n",
        "repeat 3 {\n  S: \"ox\"{2}\n}\n",
    ],
    [
        "$c_{i,j}$ is a digit.",
        "c_{11}c_{12}\nc_{21}c_{22}",
        "12\n34\n",
        "c: \"0-9\"{2}\nc2: \"0-9\"{2}\n",
    ],
    [
        r"$1 \le H, W \le 9$;$C_{i,j}$ is `#`, `.`, or `S`. $(1 \le i \le H)$;`S` occurs exactly once in $C$.",
        GRID,
        "1 2\n.S\n",
        "H: 1..=9, W: 1..=9\nrepeat H {\n  C: \"#.S\"{W}\n} count(C, \"S\") == 1\n",
    ],
    [
        r"$1 \le N \le 9$;$0 \le K_i < i$;$1 \le A_{i,j} < i$;$A_{i,1}, \dots, A_{i,K_i}$ are distinct.;$\sum_{i=1}^N K_i \le 20$",
        "N\nK_1 A_{11} .. A_{1K_1}\n:\nK_N A_{N1} .. A_{NK_N}",
        "2\n0\n1 1\n",
        "N: 1..=9\nrepeat i in 1..=N {\n  K: 0..=i - 1, A: [1..=i - 1; K] distinct\n} sum(K) <= 20\n",
    ],
    [
        r"$1 \le N \le 9$;$1 \le A_i \le 5$",
        "A_1\n:\nA_N\n0",
        "3\n4\n0\n",
        "repeat 1..=9 {\n  A: 1..=5\n}\n0\n",
    ],
    [
        r"$1 \le T \le 3$;$5 \le T_i \le 9$;$D$ is `Up` or `Down`.",
        "T D\nT_1 \\dotsc T_T",
        "1 Up\n5\n",
        "T: 1..=3, D: \"Down\" | \"Up\"\nT2: [5..=9; T]\n",
    ],
    [
        r"$0 \le A, B$;$A + B \le 9$;$S$ consists of digits.;$|S| \le 5$",
        "A B S",
        "1 2 007\n",
        "A: 0..=9, B: 0..=9, S: \"0-9\"{1..=5} where A + B <= 9\n",
    ],
    [
        r"$1 \le N, L \le 9$;$0 \le x_{i,1}, x_{i,2} \le L$;$x_{i,1} \ne x_{i,2}$",
        "N L\nx_{1,1} x_{1,2}\n:\nx_{N,1} x_{N,2}",
        "1 5\n0 5\n",
        "N: 1..=9, L: 1..=9\nrepeat N {\n  x_1_1: 0..=L, x_1_2: 0..=L where x_1_1 != x_1_2\n}\n",
    ],
    [
        r"$1 \le Q \le 9$;For the first kind of query, $1 \le x \le 5$.;$6 \le x \le 9$ in queries of types $2$ and $3$.",
        "Q\nquery_1\n:\nquery_Q//1 x//2 x//3 x",
        "2\n1 4\n2 7\n",
        "Q: 1..=9\nrepeat Q {\n  1, x: 1..=5\n  or 2, x: 6..=9\n  or 3, x: 6..=9\n}\n",
    ],
    [
        r"$1 \le N, r_s \le 9$;$2 \le r_i \le 5$;$r_i \ne r_s$;$T_i = 1, 2, 3$;Print the sum.",
        "N r_s\nr_1 T_1\n:\nr_N T_N",
        "1 9\n2 3\n",
        "N: 1..=9, r_s: 1..=9\nrepeat N {\n  r: 2..=5, T: 1..=3 where r != r_s\n}\n",
    ],
    [
        r"$1 \le N \le 9$;$0 \le A_{x,y,z} \le 5$",
        "N\nA_{1,1,1} ... A_{1,1,N}\n:\nA_{1,N,1} ... A_{1,N,N}\n:\nA_{N,N,1} ... A_{N,N,N}",
        "2\n1 2\n3 4\n5 0\n1 1\n",
        "N: 1..=9\nrepeat N * N {\n  A: [0..=5; N]\n}\n",
    ],
    [
        r"$1 \le N, K_i \le 9$;$0 \le p_{i,j} \le 5$",
        "N\nK_1\np_{1,1}\n:\np_{1,K_1}\n:\nK_N\np_{N,1}\n:\np_{N,K_N}",
        "2\n1\n4\n2\n0\n5\n",
        "N: 1..=9\nrepeat N {\n  K: 1..=9\n  repeat K {\n    p: 0..=5\n  }\n}\n",
    ],
    [
        r"$1 \le H, W \le 9$;$C[i][j]$ is one of the characters `o` and `x`.",
        "H W\nC[1][1]C[1][2]...C[1][W]\n:\nC[H][1]C[H][2]...C[H][W]",
        "1 2\nox\n",
        "H: 1..=9, W: 1..=9\nrepeat H {\n  C: \"ox\"{W}\n}\n",
    ],
    [
        r"$2 \le N \le 9$;$1 \le a_i \le 3$;$L = a_1 + \dots + a_N$",
        "N L\na_1 ... a_N",
        "2 4\n1 3\n",
        "N: 2..=9, L: 1..=27\na: [1..=3; N] sum(a) == L\n",
    ],
];

#[test]
fn a_format_and_its_constraints_give_the_spec() {
    for [rules, format, sample, expected] in TASKS {
        assert_eq!(drafted("", rules, format, sample), expected);
    }
}

#[rstest]
#[case::bounds("", "", "X Y", "3 -7\n", "X: 3..=4, Y: -7..=-6\n")]
#[case::a_list(
    "",
    r"$1 \le N \le 9$",
    "N\nA_1 ... A_N",
    "3\n8 2 5\n",
    "A: [2..=8; N]\n"
)]
#[case::letters("", r"$1 \le K \le 9$;$|T| = K$", "K T", "3 oxo\n", "T: \"ox\"{K}\n")]
#[case::joined(
    "",
    r"$1 \le N \le 9$",
    "N\ns_1 s_2 ... s_N",
    "3\noxo\n",
    "s: \"ox\"{N}\n"
)]
#[case::commands(
    "",
    "$N = 4$",
    "N\nC_1 ... C_N",
    "4\nup go up go\n",
    "C: [\"go\" | \"up\"; N]\n"
)]
#[case::real(
    "",
    r"$N = 2$;$0 < x_i < 1$",
    "N\nx_1 ... x_N",
    "2\n0.5 0.123\n",
    "x: [\".0-9\"{3..=5}; N]\n"
)]
#[case::huge("", "$1 \\le N < 10^{200}$", "N", "12\n", "N: \"0-9\"{1..=200}\n")]
#[case::namesakes("", "", "S_1 S_2", "R G\n", "S_1: \"GR\", S_2: \"GR\"\n")]
#[case::misread("", r"$1 \le K \le -1$", "K", "7\n", "K: 7..=8\n")]
#[case::story(r"Take $K (2 \le K \le 50)$.", "", "K", "7\n", "K: 2..=50\n")]
#[case::story_of_another(r"Take $K (9 \le K \le 50)$.", "", "K", "7\n", "K: 7..=8\n")]
fn what_the_constraints_lack_is_guessed_under_one_todo(
    #[case] story: &str,
    #[case] rules: &str,
    #[case] format: &str,
    #[case] sample: &str,
    #[case] part: &str,
) {
    let text = drafted(story, rules, format, sample);
    assert!(
        text.contains(part) && text.matches("is a guess").count() == 1,
        "{text}"
    );
    assert!(Spec::parse(&text).unwrap().read(sample.as_bytes()).is_ok());
}

#[test]
fn a_chain_that_cannot_be_said_still_gives_its_bounds() {
    let rules = r"$1 \le M \le 9$;$1 \le B_1 < \dots < B_M < X \le 99$";
    let text = drafted("", rules, "M\nB_1 ... B_M\nX", "1\n4\n9\n");
    assert!(
        text.contains("B: [1..=98; M] distinct sorted\nX: 2..=99\n"),
        "{text}"
    );
    assert_eq!(text.matches("todo").count(), 1);
}

#[test]
fn a_question_is_no_guarantee() {
    let story = "Determine whether it is guaranteed that all can sit.";
    assert_eq!(drafted(story, r"$1 \le N \le 9$", "N", "1\n"), "N: 1..=9\n");
}

#[rstest]
#[case("", "$N$ is a \"prime\" \\", r#"N is a \"prime\" \\"#)]
#[case("", "$A_i$ contains one `1`.", "contains one")]
#[case("", r"$A_1 = 1$", "A_1 = 1")]
#[case("", r"$A_i \neq i$", "A_i ≠ i")]
#[case("", r"$A_1 < \dots < A_N = 9$", "A_N = 9")]
#[case("", r"$A_i \le 4$", "sample 1 does not fit")]
#[case(
    "It is guaranteed that an answer exists.",
    "$N \\le 9$",
    "an answer exists"
)]
#[case("You get a permutation.", r"$A_i \le N$", "speaks of a permutation")]
fn what_is_not_understood_or_in_doubt_is_a_todo(
    #[case] story: &str,
    #[case] rule: &str,
    #[case] todo: &str,
) {
    let text = drafted(
        story,
        &format!(r"$1 \le N, A_i \le 9$;{rule}"),
        "N\nA_1 ... A_N",
        "2\n5 6\n",
    );
    assert!(
        text.lines()
            .any(|line| line.starts_with("todo") && line.contains(todo)),
        "{text}"
    );
}

#[rstest]
#[case("N\nu_1 v_1\n:\nu_{N-1} v_{N-1}", "likely a tree")]
#[case("N\nu_1 v_1\n:\nu_n v_n", "the format: ")]
#[case("N\nu_1 v_1 ... u_N v_N", "todo \"1 ≤ N ≤ 9\"")]
fn a_tree_or_a_format_in_doubt_is_a_todo(#[case] format: &str, #[case] todo: &str) {
    let text = drafted(
        "A tree.",
        r"$1 \le N \le 9$;$1 \le u_i, v_i \le N$",
        format,
        "2\n1 2\n",
    );
    assert!(text.contains(todo), "{text}");
}

#[test]
fn any_page_gives_a_spec_that_parses_and_code_with_none_of_its_signs() {
    let pieces = [
        "", "$", "`", "\\", "{", "}", "(", "_", "…", "\n", "|", "≠", "=", "i", "あ", "\"", ",",
        "10^{99}", " is ", "\\frac{", "//", " or ", " and ", "Σ", "+", "/", "^", ".", " ", "-",
        "0", "≥", "<",
    ];
    for seed in 0..fuzz_rounds() {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut task = rng.choice(TASKS).unwrap().map(String::from);
        let part = rng.usize(..2);
        task[part] = damaged(rng, &task[part].replace("10^", "2^"), &pieces);
        drafted(
            "It is guaranteed that $N$ is even. A simple connected graph.",
            &task[0],
            &task[1],
            &task[2],
        );
    }
}

#[test]
fn a_spec_that_would_pass_the_parsers_limits_is_a_todo() {
    let names = Vec::from_iter(('A'..='N').map(String::from));
    let all = names.join(", ");
    let rules = format!(r"$1 \le {all} \le 99$;${all}$ are distinct.");
    let text = drafted("", &rules, &names.join(" "), "");
    assert!(
        text.contains("todo \"the lines above: a drafted line is over 400"),
        "{text}"
    );
    let deep = format!(r"$1 \le N \le {}9{}$", "(".repeat(20), ")".repeat(20));
    assert!(drafted("", &deep, "N", "").contains("todo \"1 ≤ N"));
}
