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
const TASKS: [[&str; 4]; 17] = [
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
];

#[test]
fn a_format_and_its_constraints_give_the_spec() {
    for [rules, format, sample, expected] in TASKS {
        assert_eq!(drafted("", rules, format, sample), expected);
    }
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
