mod worst;

use rstest::rstest;

use super::*;

const TOWNS: &str = r#"# Towns and roads, then queries.
N: 2..=2e3, M: 0..=min(2e3, N*(N-1)/2)
A: [1..=1e9; N] distinct
S: "a-z"{N}
repeat M {
  U: 1..=N, V: 1..=N, W: -1e9..=1e9
} simple(U, V)
Q: 1..=2e3
repeat Q {
  1, L: 1..=N, R: L..=N
  or 2, X: 0..2^30
}
"#;
const TESTS: &str = "T: 1..=1000\nrepeat T {\nN: 2..=2000\nA: [0..=1e9; N]\n} sum(N) <= 2000";
const TREE: &str = "N: 1..=1000\nrepeat N - 1 { U: 1..N, V: U+1..=N } tree(U, V)";
const GRID: &str = "H: 1..=2500, W: 1..=2500 where H * W <= 2500\nrepeat H { S: \".#\"{W} }";
const PARENTS: &str = "N: 2..=1000\nP: [1..I; I in 2..=N]";
const ENDED: &str = "repeat 1..=100 { N: 1..=9, X: 0..=99 }\n0, 0";
const SUMMED: &str = "N: 1..=500, K: 1..=1e4\nA: [1..=999; N] sum(A) == K";
const MAZE: &str =
    "H: 1..=40, W: 1..=40\nrepeat H { S: \".#SG\"{W} } count(S, \"S\") == 1 count(S, \"G\") == 1";
const SPANS: &str = "N: 1..=2000\nrepeat N { L: 1..=1e9, R: L..=1e9 } sum(R - L) <= 1e6";
const SPECS: [&str; 36] = [
    TOWNS,
    TESTS,
    TREE,
    GRID,
    "N: 1..=40, M: 0..=2e5\nrepeat M { U: 1..=N, V: 1..=N where U < V } simple(U, V) connected(U, V)",
    "N: 1..=500\nM: 1..=500\nrepeat M { U: 0..N, V: 0..N } connected(U, V)",
    "H: 1..=20, W: 1..=20, K: 0..=1000\nrepeat K { R: 1..=H, C: 1..=W } distinct(R, C)",
    "N: 1..=500\nrepeat N { P: 1..=N, Q: 1..=N } distinct(P), distinct(Q)",
    "N: 2..=300, M: 1..N\nrepeat M { L: 1..=N, R: L+1..=N } sorted(L) distinct(L)",
    "N: 1..=100\nS: [\"ab\"{1..=3}; N] distinct sorted",
    "N: 1..=100\nrepeat N { S: \"a-c\"{2}, X: 1..=2 } distinct(S, X)",
    "S: \"0-9\"{0..=50}\nK: 0..=len(S), \"add\", -3\nA: [-1e30..=1e30; K] sorted",
    "A: 1..=1e18, B: 1..=1e18 where A + B == 1e9 && (A % 7 == 0 || B < 9)",
    "N: 1..=1e3\nM: 1..=10\nA: [1..=M; N] distinct",
    "N: 0..=9\nrepeat N { K: 0..=N, A: [1..=N; K] distinct }",
    "N: 2..=20, M: 0..=1e5\nrepeat M { A: 1..N, B: A+1..=N } distinct(A, B)",
    "N: 1..=9\nA: 1..=N, B: 1..=N where A != B",
    "N: 1..=2000\nrepeat N { A: 1..=1e9 } sorted(A) sum(A) <= 1e6",
    "N: 1..=2000\nrepeat N { A: 1..=1e9, B: 1..=1e9 where A + B <= 1e9 }",
    "S: [\"ab\"{0..=3}; 9] distinct\nT: \"a\"{0..=1}, X: 1..=2",
    PARENTS,
    "N: 2..=500\nrepeat I in 2..=N { P: 1..I, W: 0..=I }",
    "N: 2..=40\nrepeat I in 1..N { D: [1..=1e9; J in I+1..=N] }",
    "N: 1..=500\nA: [I..=2*N; I in 1..=N] distinct",
    ENDED,
    "repeat 0..=300 { S: \"a-z\"{1..=3} } distinct(S)",
    "N: 1..=500\nrepeat N { D: \"Red\" | \"Green\", X: 1 | 2 | 5, Y: 0..=X }",
    "N: 2..=500\nD: [(\"L\" | \"R\"); N] count(D, \"L\") >= 1\nA: [-1 | 1; N] sum(A) == 0",
    SUMMED,
    "N: 1..=500\nA: [1..=1e9; N] distinct sorted sum(A) <= 1e6\nS: [\"ab\"{1..=999}; N] sum(len(S)) <= 999",
    MAZE,
    "N: 1..=999, K: 0..=N\nS: \"01\"{N} count(S, \"1\") == K",
    "H: 1..=30, W: 1..=30\nrepeat H { A: [0..=100; W] } sum(A) == 100",
    "N: 1..=500\nrepeat N { X: 0..=99, Y: 0..=99 } sum(X) >= 150 sum(X + Y) <= 2e4",
    SPANS,
    "N: 1..=999\nrepeat N { L: 1..=1e9, R: 1..=1e9 where L < R } sum(R - L + 1) <= 1e4",
];

fn spec(text: &str) -> Spec {
    Spec::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

fn worst(text: &str, case: WorstCase) -> String {
    String::from_utf8(spec(text).make(Request::Worst(case)).unwrap().input).unwrap()
}

fn requests(spec: &Spec, seeds: u64) -> impl Iterator<Item = Request> + use<> {
    let random = (0..seeds).map(|seed| Request::Random {
        seed,
        size: [1, 2, 3, 10, 100][seed as usize % 5],
    });
    random.chain(spec.worst_cases().into_iter().map(Request::Worst))
}

/// Takes each edit after which the input still `fails`, until none is left.
fn shrunk(spec: &Spec, mut input: Vec<u8>, fails: impl Fn(&str) -> bool) -> String {
    loop {
        let edits = spec.reductions(&input).unwrap();
        let mut edited = (0..edits.len()).filter_map(|index| edits.reduced(index));
        match edited.find(|edited| fails(str::from_utf8(edited).unwrap())) {
            Some(smaller) => input = smaller,
            None => return String::from_utf8(input).unwrap(),
        }
    }
}

#[test]
fn whatever_a_spec_makes_it_reads_back_and_one_seed_gives_one_input() {
    for text in SPECS {
        let spec = spec(text);
        for request in requests(&spec, 40) {
            let input = spec
                .make(request)
                .unwrap_or_else(|error| panic!("{request:?}: {error}"))
                .input;
            if let Err(misfit) = spec.read(&input) {
                panic!("{request:?}: {}", spec.explain(&misfit, &input));
            }
            if let Request::Random { .. } = request {
                assert_eq!(spec.make(request).unwrap().input, input);
            }
        }
    }
}

#[rstest]
#[case(TESTS, WorstCase::OneTest, "1\n2000\n")]
#[case(TESTS, WorstCase::ManyTests, "1000\n2\n")]
#[case(TESTS, WorstCase::Greatest, "1\n2000\n1000000000 1000000000 ")]
#[case(TESTS, WorstCase::Ascending, "1\n2000\n0 500250 ")]
#[case(TREE, WorstCase::Path, "1000\n1 2\n2 3\n")]
#[case(TREE, WorstCase::Star, "1000\n1 2\n1 3\n")]
#[case(GRID, WorstCase::Random, "50 50\n")]
#[case(GRID, WorstCase::Greatest, "2500 1\n.\n")]
#[case(GRID, WorstCase::Least, "1 2500\n###")]
#[case(SPECS[4], WorstCase::Random, "40 780\n")]
#[case(SPECS[15], WorstCase::Least, "20 190\n")]
#[case(SPECS[6], WorstCase::Least, "20 20 400\n")]
#[case(PARENTS, WorstCase::Greatest, "1000\n1 2 3 4 ")]
#[case(PARENTS, WorstCase::Least, "1000\n1 1 1 1 ")]
#[case(ENDED, WorstCase::Greatest, &format!("{}0 0\n", "9 99\n".repeat(100)))]
#[case(SUMMED, WorstCase::Greatest, "500 10000\n")]
#[case(MAZE, WorstCase::Greatest, "40 40\n....")]
#[case(
    "X: 1..=99\nN: 1..=99 where N <= X\nA: [1..=1; N]",
    WorstCase::Least,
    "99\n99\n"
)]
#[case(
    "N: 1..=99, K: 0..=N\nA: [1..=1; N - K]",
    WorstCase::Greatest,
    "99 0\n"
)]
#[case(
    "N: 1..=99\nrepeat N { L: 1..=N, R: L..=N }",
    WorstCase::Widest,
    "99\n1 99\n1 99\n"
)]
#[case(SPANS, WorstCase::OneTest, "2000\n999000000 1000000000\n")]
#[case(
    "N: 2..=200, K: 1..N\nA: [1..=9; K]\nB: [1..=9; N - K]",
    WorstCase::Random,
    "200 100\n"
)]
#[case("R: 1..=99, L: 1..R", WorstCase::Widest, "99 1\n")]
#[case("L: 1..=99, R: 1..=99 where L < R", WorstCase::Widest, "1 99\n")]
fn a_worst_case_has_its_counts_as_large_as_the_rules_allow(
    #[case] text: &str,
    #[case] case: WorstCase,
    #[case] start: &str,
) {
    let input = worst(text, case);
    assert!(input.starts_with(start), "{input:.60}");
}

#[test]
fn small_inputs_have_small_values_three_times_in_four() {
    let spec = spec("N: 1..=2e5\nA: [1..=1e9; N]");
    let (mut has_greatest, mut small) = (false, 0);
    for seed in 0..100 {
        let request = Request::Random { seed, size: 5 };
        let input = String::from_utf8(spec.make(request).unwrap().input).unwrap();
        let numbers = Vec::from_iter(
            input
                .split_whitespace()
                .map(|number| number.parse::<u32>().unwrap()),
        );
        assert!(numbers[0] <= 4, "{input}");
        small += usize::from(numbers.iter().all(|&number| number <= 10));
        has_greatest |= numbers.contains(&1_000_000_000);
    }
    assert!(has_greatest && (65..=85).contains(&small), "{small}");
}

#[rstest]
#[case("N 1..=5", "line 1: expected `:`\nN 1..=5\n  ^")]
#[case("# a\nN: 1..=5, A: [1..=9; M]", "line 2: `M` is not defined")]
#[case("N: 1", "expected `..=` or `..`")]
#[case("N: 1..=2N", "needs its `*`")]
#[case("N: 1..=10^100", "at most 1e37")]
#[case("N: 1..=1/0", "divides by zero")]
#[case("N: 1..=5, N: 1..=5", "defined already")]
#[case("S: \"z-a\"", "rising ranges")]
#[case("S: \"ab", "closing")]
#[case("S: \"ab\"\nN: 1..=S", "`len(S)`")]
#[case("A: [1..=5; 2]\nN: 1..=A", "is a list")]
#[case("N: 1..=5 where N", "a comparison")]
#[case("repeat 2 {\nX: 1..=5", "`}` for the `repeat` of line 1")]
#[case("repeat 2 { X: 1..=5 } tre(X)", "a rule such as")]
#[case("repeat 2 { X: 1..=5 } tree(X)", "two integers")]
#[case("repeat 2 { X: 1..=5 }\nY: 1..=X", "only inside a block")]
#[case("X: 0..=0.5", "for real numbers, use a generator")]
#[case("X: f64", "for real numbers, use a generator")]
#[case("S: \"a-z \"{9}", "with spaces, use a generator")]
#[case("S: \"()\"{9} balanced", "use a generator")]
#[case("A: [1..=9; 1..=5]", "use a generator")]
#[case("A: [1..=9; 5]\nB: [A[I]..=9; I in 1..=5]", "use a generator")]
#[case("A: [1..=I; I in 1..=5]\nX: 1..=I", "`I` is not defined")]
#[case("I: 1..=5\nrepeat I in 1..=5 { 1 }", "defined already")]
#[case("repeat I in 5 { 1 }", "expected `..=` or `..`")]
#[case("repeat 1..=5 { repeat 2 { 1 } }", "starts with a line")]
#[case("X: -1 | 1..=9", "with `where`")]
#[case("X: (1 | 2", "expected `)`")]
#[case("D: \"ab\" | \"c\", X: 1..=D", "with `or`")]
#[case("A: [1..=9; 5] sum(A) < 9", "`<=`, `==` or `>=`")]
#[case("X: 1..=9 sum(X) <= 9", "use `where`")]
#[case("S: \"ab\"{9} count(S, \"ab\") == 1", "one letter")]
#[case("S: \"ab\"{9} count(S, \"c\") == 1", "one of its letters")]
#[case("repeat 2 { X: 1..=5 } sum(X) == X", "from inside the block")]
#[case("or 1", "expected a name")]
#[case("", "expected a line")]
#[case(&"repeat 1 {\n".repeat(99), "deeper than the limit")]
#[case(&format!("N: 1..={}", "(".repeat(99)), "deeper than the limit")]
#[case(&format!("N: 1..=1{}", "+1".repeat(9999)), "too long")]
fn a_mistake_shows_its_place_and_what_was_expected(#[case] text: &str, #[case] expected: &str) {
    let error = Spec::parse(text).err().unwrap().to_string();
    assert!(error.contains(expected), "{error}");
}

#[rstest]
#[case("N: 5..=4", "line 1: no input")]
#[case("N: 1..=9 where N > 9", "line 1: no input")]
#[case("N: 5..=9\nA: [1..=4; N] distinct", "line 2: no input")]
#[case(
    "N: 2..=9\nrepeat N {\nU: 1..=N, V: 1..=N\n} tree(U, V)",
    "line 4: no input"
)]
#[case("repeat 4 {\nU: 1..=3, V: 1..=3\n} simple(U, V)", "line 3: no input")]
#[case("repeat 3 { N: 5..=9 } sum(N) <= 14", "line 1: no input")]
#[case(
    "N: 1..=1e18\nA: [1..=9; N]",
    "line 2: this would make more than the limit of 64 MiB"
)]
#[case("N: 1..=1e5\nrepeat N { S: \"a\"{N} }", "line 2: this would make more")]
#[case(
    "N: 1..=3e7\nrepeat N - 1 { U: 1..=N, V: 1..=N } tree(U, V)",
    "line 2: this would make more"
)]
#[case("N: 1..=9\nP: [1..I; I in 1..=N]", "line 2: no input")]
#[case("N: 1..=9\nA: [1..=9; N] sum(A) == 99", "line 2: no input")]
#[case("S: \"ab\"{1..=9} count(S, \"a\") >= 10", "line 1: no input")]
#[case("repeat 1..=9 { X: 0..=9 }\n0", "line 2: a block with no stated count")]
fn what_cannot_be_made_is_refused_on_its_line(#[case] text: &str, #[case] expected: &str) {
    let error = spec(text)
        .make(Request::Worst(WorstCase::Random))
        .err()
        .unwrap()
        .to_string();
    assert!(error.contains(expected), "{error}");
}

#[rstest]
#[case(TREE, "3 \r\n1 2\r\n2  3\n\n", None)]
#[case(TREE, "3\n1 2\n1 2\n", Some(Breach::Range))]
#[case(TREE, "3\n1 2\n2 4\n", Some(Breach::Range))]
#[case(TREE, "3\n1 9\n", Some(Breach::Layout))]
#[case(TREE, "3 1 2\n2 3\n", Some(Breach::Layout))]
#[case(TREE, "1\n1\n", Some(Breach::Layout))]
#[case(TREE, "01\n", Some(Breach::Layout))]
#[case(GRID, "1 2\n.x\n", Some(Breach::Range))]
#[case(GRID, "1 2\n. .\n", Some(Breach::Layout))]
#[case("N: 0..=2\nA: [1..=2; N]\nK: 1..=1", "0\n1\n", None)]
#[case("N: 0..=2\nA: [1..=2; N]\nK: 1..=1", "0\n\n1", None)]
#[case("A: [-9..=9; 16]", "-9 0 9 1  1 1 1 1 1 1 1 1 1 1 1 1", None)]
#[case(
    "A: [-9..=9; 16]",
    "1 10 1 1 1 1 1 1 1 1 1 1 1 1 1 1",
    Some(Breach::Range)
)]
#[case(
    "A: [-9..=9; 16]",
    "1 -0 1 1 1 1 1 1 1 1 1 1 1 1 1 1",
    Some(Breach::Layout)
)]
#[case(
    "A: [-9..=9; 16]",
    "1 1x 1 1 1 1 1 1 1 1 1 1 1 1 1 1",
    Some(Breach::Layout)
)]
#[case("A: [1..=9; 2] sorted", "2 1", Some(Breach::Range))]
#[case("1, X: 1..=2\nor 2", "2", None)]
#[case("1, X: 1..=2\nor 2", "1 3", Some(Breach::Range))]
#[case("1, X: 1..=2\nor 2", "3", Some(Breach::Layout))]
#[case("repeat 2 { N: 1..=9 } sum(N) <= 9", "5\n5", Some(Breach::Range))]
#[case(
    "repeat 2 { U: 1..=3, V: 1..=3 } simple(U, V)",
    "1 2\n2 1",
    Some(Breach::Range)
)]
#[case("P: [1..I; I in 2..=4]", "1 2 3", None)]
#[case("P: [1..I; I in 2..=4]", "1 3 3", Some(Breach::Range))]
#[case("repeat I in 0..3 { A: [1..=9; I] }", "1\n1 1", None)]
#[case("repeat 1..=2 { X: 1..=9 }\n0", "5\n0", None)]
#[case("repeat 1..=2 { X: 1..=9 }\n0", "5\n5\n5\n0", Some(Breach::Range))]
#[case("repeat 1..=2 { X: 1..=9 }", "5\n5\n\n", None)]
#[case("repeat 1..=2 { X: 1..=9 }", "5\n0", Some(Breach::Layout))]
#[case("X: -1 | 5, D: [(\"Up\" | \"L\"); X]", "5 L Up L L L", None)]
#[case("X: -1 | 5", "2", Some(Breach::Range))]
#[case("D: \"Up\" | \"L\"", "U", Some(Breach::Range))]
#[case("A: [1..=9; 2] sum(A) == 5", "2 3", None)]
#[case("A: [1..=9; 2] sum(A) >= 6", "2 3", Some(Breach::Range))]
#[case("repeat 2 { A: [1..=9; 2] } sum(A) == 7", "2 3\n1 1", None)]
#[case("repeat 2 { S: \".S\"{2} } count(S, \"S\") == 1", "..\nS.", None)]
#[case(
    "repeat 2 { S: \".S\"{2} } count(S, \"S\") == 1",
    ".S\nS.",
    Some(Breach::Range)
)]
#[case("in: 1..=2, sum: [1..=2; in], count: 1..=2", "1 1 1", None)]
fn an_input_breaks_the_layout_or_only_a_range(
    #[case] text: &str,
    #[case] input: &str,
    #[case] breach: Option<Breach>,
) {
    assert_eq!(
        spec(text)
            .read(input.as_bytes())
            .err()
            .map(|misfit| misfit.breach),
        breach
    );
}

#[rstest]
#[case(TESTS, &format!("20\n{0}3\n5 77 9\n{0}2\n1 1\n", "2\n3 4\n".repeat(9)), "77", "1\n2\n77 0\n")]
#[case(GRID, "3 3\n...\n.#.\n...\n", "#", "1 1\n#\n")]
#[case(
    "N: 1..=9\nP: [1..=N; N] distinct",
    "5\n4 2 5 1 3\n",
    "2 1",
    "2\n2 1\n"
)]
#[case(
    "N: 1..=9\nrepeat N - 1 { U: 1..=N, V: 1..=N, W: 0..=99 } tree(U, V)",
    "4\n1 3 5\n3 4 77\n2 4 5\n",
    "77",
    "2\n1 2 77\n"
)]
#[case(
    "N: 1..=9, M: 0..=9\nrepeat M { U: 1..=N, V: 1..=N, W: 0..=99 } simple(U, V)",
    "6 2\n1 3 5\n5 6 77\n",
    "77",
    "2 1\n1 2 77\n"
)]
#[case(PARENTS, "9\n1 1 3 2 2 4 7 7\n", "1 1", "3\n1 1\n")]
#[case(SPECS[22], "4\n5 6 7\n8 77\n9\n", "77", "2\n77\n")]
#[case(ENDED, "3 4\n5 77\n6 7\n0 0\n", "77", "1 77\n0 0\n")]
#[case(SPECS[26], "2\nRed 1 0\nRed 5 3\n", "5", "1\nRed 5 0\n")]
#[case(SUMMED, "3 90\n6 77 7\n", "77", "1 77\n77\n")]
#[case(
    "N: 1..=9\nA: [0..=99; N] sum(A) == 99",
    "4\n6 77 7 9\n",
    "77",
    "2\n77 22\n"
)]
#[case(MAZE, "3 3\n.#.\nS.G\n...\n", "S", "1 2\nSG\n")]
fn shrinking_follows_the_structure(
    #[case] text: &str,
    #[case] input: &str,
    #[case] needed: &str,
    #[case] expected: &str,
) {
    assert_eq!(
        shrunk(&spec(text), input.into(), |input| input.contains(needed)),
        expected
    );
}

#[rstest]
#[case(TOWNS, "2 0\n1 2\naa\n1\n2 0\n")]
#[case(TESTS, "1\n2\n0 0\n")]
#[case(TREE, "1\n")]
#[case(GRID, "1 1\n#\n")]
#[case(PARENTS, "2\n1\n")]
#[case(ENDED, "1 0\n0 0\n")]
#[case(SUMMED, "1 1\n1\n")]
fn an_input_that_always_fails_shrinks_to_the_least(#[case] text: &str, #[case] least: &str) {
    let spec = spec(text);
    let input = spec
        .make(Request::Random { seed: 3, size: 30 })
        .unwrap()
        .input;
    let small = shrunk(&spec, input, |_| true);
    // The form of a line is kept, and a query of the other form is longer.
    assert_eq!(small.replace("1 1 1\n", "2 0\n"), least);
}

#[test]
fn every_mutant_fits_its_spec_and_one_seed_gives_one_mutant() {
    let dictionary = Dictionary {
        numbers: vec![0, 25, u64::MAX.into()],
        words: vec![b"ab".into(), b"not/a-letter".into()],
    };
    for text in SPECS {
        let spec = spec(text);
        let mut changed = 0;
        for seed in 0..fuzz_rounds() / 5 {
            let size = 1 + seed as u32 % 12;
            let parent = spec.make(Request::Random { seed, size }).unwrap().input;
            let mutant = || spec.mutant(&parent, &dictionary, &mut fastrand::Rng::with_seed(seed));
            let Some(input) = mutant() else { continue };
            assert!(
                spec.read(&input).is_ok() && input.len() <= MAX_MUTANT_BYTES + 40,
                "{seed}\n{text}"
            );
            assert_eq!(mutant().as_ref(), Some(&input));
            changed += usize::from(input != parent);
        }
        // An equation between two values is the one rule that no repair meets.
        assert!(changed > 0 || text.contains("A + B == 1e9"), "{text}");
    }
}

#[test]
fn an_input_that_is_not_edited_is_written_as_it_was_read() {
    for text in SPECS {
        let spec = spec(text);
        for request in requests(&spec, 20).take(22) {
            let bytes = spec.make(request).unwrap().input;
            let written = spec.input(&bytes).unwrap().written(bytes.len());
            assert_eq!(written, Some(bytes), "{request:?}\n{text}");
        }
    }
}

#[rstest]
#[case(Expr::Number(9), None)]
#[case(Expr::Value(0), Some("used before its line"))]
#[case(Expr::Value(7), Some("used before its line"))]
fn built_values_are_checked_like_parsed_ones(#[case] high: Expr, #[case] error: Option<&str>) {
    let field = Field::new("N", 1, Kind::Integer, Expr::Number(1), high);
    let form = Form {
        items: vec![Item::Field(0)],
        ..Form::default()
    };
    match Spec::new("", vec![Node::Line(vec![form])], vec![field]) {
        Ok(spec) => assert!(error.is_none() && spec.read(b"9").is_ok()),
        Err(found) => assert!(found.to_string().contains(error.unwrap())),
    }
}

/// Set `JUDGE_FUZZ_ROUNDS` to go on for longer.
pub(crate) fn fuzz_rounds() -> u64 {
    std::env::var("JUDGE_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap())
}

/// The text with a few of its words replaced, by one of `pieces` or by another of its own.
pub(crate) fn damaged(rng: &mut fastrand::Rng, text: &str, pieces: &[&str]) -> String {
    let letters = Vec::from_iter(text.chars());
    let words = letters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric());
    let mut words = Vec::from_iter(words.map(String::from_iter));
    for _ in 0..rng.usize(1..4) {
        let Some(at) = rng.choice(0..words.len()) else {
            break;
        };
        words[at] = match rng.bool() {
            true => rng.choice(pieces).unwrap().to_string(),
            false => rng.choice(&words).unwrap().clone(),
        };
    }
    words.concat()
}

#[test]
fn no_damage_to_a_spec_or_an_input_causes_a_panic_or_an_unfit_input() {
    let pieces = [
        "",
        "0",
        "1",
        "-1",
        "1e37",
        "-1e37",
        "N*N",
        "N-3",
        "2^N",
        "9/(N-2)",
        "가",
        "|",
        "I",
        "..=",
        "==",
        ">=",
        "\n",
        "\"",
        "99999999999999999999",
    ];
    for seed in 0..fuzz_rounds() {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let text = damaged(rng, SPECS[seed as usize % SPECS.len()], &pieces);
        let spec = match Spec::parse(&text) {
            Ok(spec) => spec,
            Err(error) => {
                assert!(error.to_string().starts_with("line "));
                continue;
            }
        };
        let request = rng.choice(Vec::from_iter(requests(&spec, 40))).unwrap();
        let Ok(generate::Made { input, .. }) = spec.make(request) else {
            continue;
        };
        assert!(spec.read(&input).is_ok(), "{seed} {request:?}\n{text}");
        let start = String::from_utf8_lossy(&input[..input.len().min(999)]);
        for input in [damaged(rng, &start, &pieces).as_bytes(), start.as_bytes()] {
            match (spec.read(input), spec.reductions(input)) {
                (Err(misfit), _) => assert!(spec.explain(&misfit, input).contains("input line")),
                (Ok(()), edits) => {
                    let edits = edits.unwrap();
                    rng.choose_multiple(0..edits.len(), 8)
                        .into_iter()
                        .for_each(|index| drop(edits.reduced(index)));
                }
            }
        }
    }
}
