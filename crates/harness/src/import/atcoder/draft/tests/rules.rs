//! For each rule of the drafter, sentences that it must take in, and sentences that stay a `todo`.

use rstest::rstest;

use super::{GRID, drafted};

/// In place of a part of the draft: the sentence is not understood.
const TODO: &str = "todo";

/// A format, and the constraints that complete it.
type Task = [&'static str; 2];
const SINGLES: Task = ["N K X", r"$1 \le N, K \le 60$;$-9 \le X \le 9$"];
const LISTS: Task = [
    "N K\nA_1 ... A_N\nB_2 ... B_N",
    r"$2 \le N, K \le 9$;$0 \le A_i, B_i \le 20$",
];
const PAIRS: Task = [
    "N M Q\nu_1 v_1\n:\nu_M v_M\nx_1 y_1\n:\nx_Q y_Q",
    r"$2 \le N \le 9$;$1 \le M, Q \le 9$;$1 \le u_i, v_i, x_i, y_i \le N$",
];
const EDGES: Task = [
    super::EDGES,
    r"$2 \le N \le 9$;$1 \le M \le 9$;$1 \le u_i, v_i \le N$",
];
const WORDS: Task = [
    "N T\nS_1\n:\nS_N",
    r"$1 \le N \le 5$;$T$ and $S_i$ are strings of length $3$ consisting of `a` and `b`.",
];
const CELLS: Task = [GRID, r"$2 \le H, W \le 5$;$C_{i,j}$ is `.`, `S` or `G`."];
const TESTS: Task = [
    "T//N M\nA_1 ... A_N",
    r"$1 \le T, N, M \le 9$;$1 \le A_i \le 9$",
];

/// The draft has that part and no `todo`, or else the sentence is the only thing that is not taken in.
#[track_caller]
fn check(story: &str, [format, rules]: Task, sentence: &str, part: &str) {
    let text = drafted(story, &format!("{rules};{sentence}"), format, "");
    if part == TODO {
        let plain = drafted(story, rules, format, "");
        let added = text.strip_prefix(&plain);
        let is_own = |added: &str| added.lines().count() == 1 && !added.contains("no input was");
        assert!(added.is_some_and(is_own), "{text}");
    } else {
        assert!(text.contains(part) && !text.contains(TODO), "{text}");
    }
}

/// The sentence is all that is said of `S`.
#[track_caller]
fn check_alone(sentence: &str, value: &str) {
    let text = drafted("", sentence, "S", "");
    match value {
        TODO => assert!(text.contains(TODO), "{text}"),
        _ => assert_eq!(text, format!("S: {value}\n")),
    }
}

#[rstest]
#[case(r"$1 \le S \le 200,000$", "1..=2e5")]
#[case(r"$1 \le S \le 2,500$", "1..=2500")]
#[case(r"$1 \le S \le 200 000$", "1..=2e5")]
#[case(r"$1 \le S \le 1\ 000\ 007$", "1..=1000007")]
#[case(r"$1 \le S \le 3$ $000$", "1..=3000")]
#[case(r"$1 \le S \le 2.5 \times 10^5$", "1..=25e4")]
#[case(r"$1 \le S \le 1000 (= 10^3)$", "1..=1000")]
#[case(r"$0 \le S < 2^{60}$", "0..2^60")]
#[case(r"$S \in \{1,100\}$", "1 | 100")]
#[case(r"$1 \le S \le 3$ $500$", TODO)]
#[case(r"$1 \le S \le 10^{100}$", TODO)]
#[case(r"$1 \le S \le 9 = 3$", TODO)]
fn numbers(#[case] sentence: &str, #[case] value: &str) {
    check_alone(sentence, value);
}

#[rstest]
#[case(r"$N/2 \le K$", "K: max(1, (N + 1) / 2)..=60")]
#[case(r"$N/2 < K$", "K: max(1, N / 2 + 1)..=60")]
#[case(r"$K \le \frac{N}{2}$", "K: 1..=min(60, N / 2)")]
#[case(r"$K < N/2$", "K: 1..=min(60, (N + 1) / 2 - 1)")]
#[case(r"$K \le \min(N/3, 7)$", "min(60, min(N / 3, 7))")]
#[case(r"$K \le 7.5$", "K: 1..=7")]
#[case(r"$K \le X/2$", TODO)]
#[case(r"$K \le 9 - N/2$", TODO)]
#[case(r"$K \le N/2X$", TODO)]
#[case(r"$N/2$ is an integer.", TODO)]
fn a_division_is_rounded_inward(#[case] sentence: &str, #[case] part: &str) {
    check("", SINGLES, sentence, part);
}

#[rstest]
#[case(r"$N \ge K$", "K: 1..=min(60, N)")]
#[case(r"$NK \le 99$", "where N * K <= 99")]
#[case(r"$N + K = 30$", "where N + K == 30\n")]
#[case(r"$|X| \le 5$", "X: -5..=5")]
#[case(r"$|X| = 5$", "where abs(X) == 5")]
#[case(r"$1 \le |X|$", "where 1 <= abs(X)")]
#[case(r"$3 \le N \le 8, 4 \le K \le 7$", "N: 3..=8, K: 4..=7")]
#[case(r"$3 \le N, K \le 8, N \ne K$", "where N != K")]
#[case(r"$N \ne 1$ or $K \ne 2$", "where N != 1 || K != 2")]
#[case("X ≦ N-K", "min(9, N - K)")]
#[case(r"$NK^2 \le 99$", TODO)]
#[case(r"$N \le K \ge X$", TODO)]
#[case(r"$N \le 3$ or $K \le 3$", TODO)]
#[case(r"$N = 3$ or $K = 3$", TODO)]
#[case(r"$N \le Z$", TODO)]
fn comparisons(#[case] sentence: &str, #[case] part: &str) {
    check("", SINGLES, sentence, part);
}

#[rstest]
#[case(
    "$N$ is even, and a multiple of $3$.",
    "where N % 2 == 0 && N % 3 == 0"
)]
#[case("$N + K$ is divisible by $K + 1$.", "(N + K) % (K + 1) == 0")]
#[case("$N$ is a positive integer not exceeding $7$.", "N: 1..=7")]
#[case("$N$ is at least $2$ and less than $7$.", "N: 2..=6")]
#[case(r"$N$ is an integer such that $2 \le N \le 7$.", "N: 2..=7")]
#[case("$N$ and $K$ are different.", "where N != K")]
#[case("All values except for $X$ are integers.", "N: 1..=60")]
#[case("$N$ is not a multiple of $3$.", TODO)]
#[case("Exactly one of $N$ and $K$ is even.", TODO)]
#[case(r"$N$ is a prime such that $2 \le N \le 7$.", TODO)]
#[case("$N$ is even if $K$ is odd.", TODO)]
fn claims_about_integers(#[case] sentence: &str, #[case] part: &str) {
    check("", SINGLES, sentence, part);
}

#[rstest]
#[case("$S$ is `Red`, `Tan`, or `Sky`.", r#""Red" | "Sky" | "Tan""#)]
#[case("$S =$ `on` or $S =$ `off`", r#""off" | "on""#)]
#[case("$S$ is one of `N`, `NE` and `E`.", r#""E" | "N" | "NE""#)]
#[case("$S$ is $1$, $2$ or $5$.", "1 | 2 | 5")]
#[case("$S = 0$ or $1$", "0..=1")]
#[case(r"$S$ is $1, 2, \dots,$ or $7$.", "1..=7")]
#[case("$S$ is `1`, `2`, ..., `6` or `#`.", r##""#1-6""##)]
#[case(r"$S$ is $1, 3, \dots, 7$.", TODO)]
#[case("$S$ is `two words` or `one`.", TODO)]
#[case("$S$ is `none` or $5$.", TODO)]
#[case("$S$ consists of `ab` and `cd`.", TODO)]
#[case(r"$S$ is $1$ or $5$.;$S \le 3$", TODO)]
fn one_of_some_values(#[case] sentence: &str, #[case] value: &str) {
    check_alone(sentence, value);
}

#[rstest]
#[case("$|S| = 4$;$S$ consists of `x` and `y`.", r#""xy"{4}"#)]
#[case("$|S| = 4$;$S_i$ is `x` or `y`.", r#""xy"{4}"#)]
#[case(
    r"$2 \le |S| \le 4$ ($|S|$ is the length of $S$.);$S$ consists of capital letters (`A`-`F`).",
    r#""A-F"{2..=4}"#
)]
#[case(
    "$S$ is a $3$-character string of digits from `1` to `9`.",
    r#""1-9"{3}"#
)]
#[case(
    "$S$ is a non-empty string of digits of length at most $6$.",
    r#""0-9"{1..=6}"#
)]
#[case(
    "$S$ is a string of digits of odd length at most $6$.",
    r#""0-9"{1..=6} where len(S) % 2 == 1"#
)]
#[case("$S$ is a string of length $4$ of digits between $1$ and $5$.", TODO)]
#[case("$S$ is an even string of digits of length $4$.", TODO)]
#[case("$S$ is a string of length $4$ of distinct digits.", TODO)]
#[case(
    "$S$ is a string of digits or a string of capital letters.;$|S| = 4$",
    TODO
)]
#[case("$S$ contains `x` and `y`.;$|S| = 4$", TODO)]
fn words_and_their_lengths(#[case] sentence: &str, #[case] value: &str) {
    check_alone(sentence, value);
}

#[rstest]
#[case("", "$S$ is a lucky string.")]
#[case("Take a string $S$.", "$S$ is balanced.")]
fn bars_are_a_length_even_where_the_letters_are_not_understood(
    #[case] story: &str,
    #[case] rule: &str,
) {
    let text = drafted(story, &format!(r"$2 \le |S| \le 4$;{rule}"), "S", "");
    assert!(text.starts_with("S: \"a-z\"{2..=4}\ntodo"), "{text}");
}

#[rstest]
#[case(LISTS, r"$A_1 \le A_2 \le \dots \le A_N$", "N] sorted\n")]
#[case(LISTS, r"$A_i < A_{i+1}$", "N] distinct sorted\n")]
#[case(LISTS, r"$A_N \ge \dots \ge A_1$", "N] sorted\n")]
#[case(EDGES, r"$v_1 \le \dots \le v_M$", "} sorted(v)")]
#[case(LISTS, r"$A_1 \ge A_2 \ge \dots \ge A_N$", TODO)]
#[case(LISTS, r"$A_0 \ge \dots \ge A_2$", TODO)]
#[case(LISTS, r"$K \ge A_i \ge A_{i+1} \ge N$", TODO)]
#[case(LISTS, r"$0 = A_1 < \dots < A_N$", TODO)]
#[case(EDGES, r"$v_i < u_{i+1}$", TODO)]
#[case(EDGES, r"$u_i \le u_{i+1} \le v_i$", TODO)]
#[case(EDGES, r"$u_1 \le \dots \le u_M \le v_1 \le \dots \le v_M$", TODO)]
#[case(EDGES, r"$u_i \le v_j$", TODO)]
#[case(EDGES, r"$u_i - u_j \le 3$", TODO)]
fn order_across_rows(#[case] task: Task, #[case] sentence: &str, #[case] part: &str) {
    check("", task, sentence, part);
}

#[rstest]
#[case(LISTS, r"$A_1, \dots,$ and $A_N$ are all different.", "N] distinct\n")]
#[case(LISTS, r"$B_p \ne B_q$ if $(p \ne q)$", "N - 1] distinct\n")]
#[case(
    PAIRS,
    r"The $Q$ points $(x_1, y_1), \dots, (x_Q, y_Q)$ are distinct.",
    "} distinct(x, y)"
)]
#[case(
    PAIRS,
    r"If $i \ne j$, either $x_i \ne x_j$ or $y_i \ne y_j$.",
    "} distinct(x, y)"
)]
#[case(
    PAIRS,
    r"$i \ne j \implies \{x_i, y_i\} \ne \{x_j, y_j\}$",
    "} simple(x, y)"
)]
#[case(PAIRS, r"$(x_i, y_i) \ne (y_j, x_j)$", "} simple(x, y)")]
#[case(WORDS, "$S_i$ are distinct strings.", "} distinct(S)")]
#[case(WORDS, "The letters of $S_i$ are distinct.", TODO)]
#[case(WORDS, "The elements of $S_i$ are distinct.", TODO)]
#[case(WORDS, "The lengths of $S_i$ are distinct.", TODO)]
#[case(WORDS, r"$S_{i,j} \ne S_{i,k}$", TODO)]
#[case(WORDS, r"$S_i \ne T$", TODO)]
#[case(PAIRS, r"$(u_i, v_i) \ne (x_j, y_j)$", TODO)]
#[case(PAIRS, r"$(u_i, x_i)$ are distinct.", TODO)]
#[case(LISTS, r"$A_1, \dots, A_N, B_2, \dots, B_N$ are distinct.", TODO)]
#[case(LISTS, r"$A_i \ne A_{i+1}$", TODO)]
#[case(CELLS, "$C_{i,j}$ are distinct.", TODO)]
#[case(EDGES, "All the points are distinct.", TODO)]
fn distinct_values(#[case] task: Task, #[case] sentence: &str, #[case] part: &str) {
    check("", task, sentence, part);
}

#[rstest]
#[case(
    r"$A$ is a permutation of $\{1, 2, \dots, N\}$.",
    "A: [1..=min(20, N); N] distinct"
)]
#[case(
    "$A$ is a permutation of length $N$.",
    "A: [1..=min(20, N); N] distinct"
)]
#[case(
    r"$(B_2, \dots, B_N)$ is a rearrangement of the integers from $0$ to $N-2$.",
    "N - 1] distinct"
)]
#[case(
    r"$A_1, \dots, A_N$ contain each of $1, \dots, N$ exactly once.",
    "N] distinct"
)]
#[case(r"$A$ is a permutation of $1, \dots, 2N$.", TODO)]
#[case(r"$A$ is a permutation of $(1, 1, 2, 2, \dots, N)$.", TODO)]
#[case(r"$A$ is not a permutation of $1, \dots, N$.", TODO)]
#[case("$A$ is a permutation of $B$.", TODO)]
#[case(r"$A$ contains each of $1, \dots, N$ exactly twice.", TODO)]
#[case("$A$ contains each of $1$, $2$ and $3$ at least once.", TODO)]
fn permutations(#[case] sentence: &str, #[case] part: &str) {
    check("", LISTS, sentence, part);
}

#[rstest]
#[case(LISTS, "$B_i < i$", "B: [0..=min(20, i - 1); i in 2..=N]")]
#[case(
    LISTS,
    r"$A_v \le N - v$ for each $v$",
    "A: [0..=min(20, N - i); i in 1..=N]"
)]
#[case(
    EDGES,
    r"$u_k \le k$ $(1 \le k \le M)$",
    "repeat i in 1..=M {\n  u: 1..=min(N, i)"
)]
#[case(LISTS, "$B_i < j$", TODO)]
#[case(LISTS, "$B_{i+1} < i$", TODO)]
#[case(LISTS, r"$B_i \ne i$", TODO)]
fn row_numbers(#[case] task: Task, #[case] sentence: &str, #[case] part: &str) {
    check("", task, sentence, part);
}

#[rstest]
#[case(r"For each $i = 1, 2, \dots, M$, $u_i < v_i$.", "v: max(1, u + 1)..=N")]
#[case(r"$u_i$ $(1 \le i \le M)$ is odd.", "where u % 2 == 1")]
#[case(r"In each query, $u_i \le 5$.", "u: 1..=min(5, N)")]
#[case(r"It is guaranteed that $u_i \le 5$ for all $i$.", "u: 1..=min(5, N)")]
#[case(r"$u_i \le 5$ for some $i$.", TODO)]
#[case(r"If $v_i = 1$, then $u_i \le 5$.", TODO)]
#[case(r"$u_i \le 5$ $(u_i \ne v_i)$", TODO)]
#[case(r"$u_i \le 5$ (and $N$ is a prime)", TODO)]
#[case(r"In each query of the first kind, $u_i \le 5$.", TODO)]
fn quantifiers_and_remarks(#[case] sentence: &str, #[case] part: &str) {
    check("", EDGES, sentence, part);
}

#[rstest]
#[case(LISTS, r"$A_1 + A_2 + \dots + A_N \le 30$", "N] sum(A) <= 30")]
#[case(LISTS, r"$\sum_{i=2}^{N} B_i = K$", "N - 1] sum(B) == K")]
#[case(LISTS, r"$K < \sum_{1 \le i \le N} A_i$", "N] sum(A) >= K + 1")]
#[case(LISTS, "The sum of all $A_i$ equals $K$.", "N] sum(A) == K")]
#[case(EDGES, r"$\sum (u_i + v_i) \le 30$", "} sum(u + v) <= 30")]
#[case(
    WORDS,
    r"The total length of $S_1, \dots, S_N$ is at most $9$.",
    "} sum(len(S)) <= 9"
)]
#[case(
    TESTS,
    "In one file, the sum of $NM$ doesn't exceed $50$.",
    "} sum(N * M) <= 50"
)]
#[case(
    TESTS,
    "The sum of $N$ over the $T$ tests is at most $20$.",
    "} sum(N) <= 20\n"
)]
#[case(TESTS, r"$\sum_{i=1}^N A_i \le 20$", "N] sum(A) <= 20")]
#[case(
    TESTS,
    "The sum of $A_i$ over all tests is at most $20$.",
    "} sum(A) <= 20"
)]
#[case(LISTS, r"$\sum_{i=1}^K A_i = 9$", TODO)]
#[case(LISTS, r"$A_2 + \dots + A_N = 9$", TODO)]
#[case(LISTS, r"$A_1 - A_2 + \dots + A_N \le 9$", TODO)]
#[case(LISTS, r"$\sum A_i + K \le 30$", TODO)]
#[case(LISTS, r"$\sum A_i = \sum B_i$", TODO)]
#[case(LISTS, r"$A_1 + \dots + A_N$ is odd.", TODO)]
#[case(EDGES, "The sum of $u_i$ and $v_i$ is at least $5$.", TODO)]
#[case(WORDS, "The sum of the lengths of the strings is at most $9$.", TODO)]
fn sums(#[case] task: Task, #[case] sentence: &str, #[case] part: &str) {
    check("", task, sentence, part);
}

#[rstest]
#[case(WORDS, "$T$ has at least two `a`s.", r#"{3} count(T, "a") >= 2"#)]
#[case(WORDS, "$S_i$ contains exactly one `a`.", r#"{3} count(S, "a") == 1"#)]
#[case(
    WORDS,
    r"`a` occurs at most $N$ times among $S_1, \dots, S_N$.",
    "\n} count(S, \"a\") <= N"
)]
#[case(
    CELLS,
    "There is exactly one pair $(i, j)$ such that $C_{i,j} =$ `S`.",
    "\n} count(C, \"S\") == 1"
)]
#[case(
    CELLS,
    "Each of `S` and `G` appears exactly once in $C_{i,j}$.",
    r#"== 1 count(C, "G") == 1"#
)]
#[case(
    CELLS,
    "For each $i$, there is exactly one $j$ such that $C_{i,j} =$ `S`.",
    TODO
)]
#[case(CELLS, "Each $C_i$ contains exactly one `S`.", TODO)]
#[case(CELLS, "There is exactly one `S` in each row of $C$.", TODO)]
#[case(CELLS, "There is exactly one `S`.", TODO)]
#[case(WORDS, "There is exactly one `a` in $S_i$.", TODO)]
#[case(WORDS, "$T$ contains exactly one `a` or `b`.", TODO)]
#[case(WORDS, "$T$ contains at least one `ab`.", TODO)]
#[case(WORDS, "$T$ contains at least one letter other than `a`.", TODO)]
#[case(EDGES, "$u$ has at most one even number.", TODO)]
#[case(EDGES, "$u$ consists of at most one even number.", TODO)]
fn counts_of_a_letter(#[case] task: Task, #[case] sentence: &str, #[case] part: &str) {
    check("", task, sentence, part);
}

const ROADS: &str = "Road $i$ joins $u_i$ and $v_i$.";
const ONE_WAY: &str = "A directed graph is given.";

#[rstest]
#[case("", EDGES, "There are no self-loops.", "where u != v\n}\n")]
#[case("", EDGES, "There are no parallel edges.", TODO)]
#[case(
    "",
    EDGES,
    r"$u_i \neq v_i$. There are no parallel edges.",
    "} simple(u, v)"
)]
#[case("", EDGES, "The graph has no loops or double edges.", "} simple(u, v)")]
#[case(
    "",
    EDGES,
    "One can travel between any two caves using tunnels.",
    "} connected(u, v)"
)]
#[case(
    ONE_WAY,
    EDGES,
    "The graph is simple.",
    "where u != v\n} distinct(u, v)"
)]
#[case(
    "An undirected graph is given. Make it a directed one.",
    EDGES,
    "The graph is simple.",
    "} simple(u, v)"
)]
#[case(
    "A graph is given. Make it a directed one.",
    EDGES,
    "The graph is simple.",
    "} simple(u, v)"
)]
#[case(ROADS, PAIRS, "The graph is connected.", "} connected(u, v)")]
#[case(
    "Edge $i$ joins $x_i$ and $y_i$.",
    PAIRS,
    "The graph is connected.",
    "} connected(x, y)"
)]
#[case(ROADS, PAIRS, "The edges $(x_i, y_i)$ form a tree.", "} tree(x, y)")]
#[case(
    "",
    PAIRS,
    "Both graphs are simple.",
    "} simple(u, v)\nrepeat Q {\n  x: 1..=N, y: 1..=N\n} simple(x, y)"
)]
#[case("", PAIRS, "The graph is connected.", TODO)]
#[case("", EDGES, "Both graphs are simple.", TODO)]
#[case("", EDGES, "The graph is not connected.", TODO)]
#[case("", EDGES, "The graph is connected and has loops.", TODO)]
#[case("", EDGES, "The graph has no cycles.", TODO)]
#[case(
    "",
    EDGES,
    "One can travel between any two towns using at most two roads.",
    TODO
)]
#[case(ONE_WAY, EDGES, "One can travel between any two towns.", TODO)]
fn graphs(#[case] story: &str, #[case] task: Task, #[case] sentence: &str, #[case] part: &str) {
    check(story, task, sentence, part);
}

#[rstest]
#[case("Here is a simple graph of some size.", EDGES, "} simple(u, v)")]
#[case(
    "Here is a simple graph of some size.",
    PAIRS,
    "todo \"the statement speaks of a simple graph"
)]
#[case("Find a simple path in the graph below.", EDGES, "v: 1..=N\n}\n")]
#[case(r"It is guaranteed that $M \le N$.", EDGES, "M: 1..=min(9, N)")]
fn the_story(#[case] story: &str, #[case] task: Task, #[case] part: &str) {
    let text = drafted(story, task[1], task[0], "");
    assert!(text.contains(part), "{text}");
}
