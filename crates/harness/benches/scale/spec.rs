//! The speed of `input.spec`: in `stress`, at a million integers, and as its rules grow.

use std::path::Path;
use std::process::Command;

use crate::timing::{command, compare, run, write};
use crate::{JUDGE, SOLUTION, STRESS_LOOP, workspace};

const SPEC: &str = "testcases/boj-0/input.spec";
const PRINTER: &str = r#"use std::io::Write;
fn main() {
    let mut args = std::env::args().skip(1).map(|arg| arg.parse::<u64>().unwrap());
    let (mut x, count, top) = (args.next().unwrap(), args.next().unwrap_or(40), args.next().unwrap_or(1000));
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for i in 1..=count {
        x = x.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        write!(out, "{}{}", 1 + (x >> 33) % top, if i < count { ' ' } else { '\n' }).unwrap();
    }
}"#;
const PARSER: &str = r#"fn main() {
    let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    assert!(input.split_ascii_whitespace().all(|n| (1..=1_000_000_000).contains(&n.parse::<i64>().unwrap())));
}"#;
/// Each with a size, and one that gives a tenth of the input.
const RULES: [(&str, &str, [u32; 2]); 4] = [
    (
        "200000 distinct values",
        "A: [1..=1e9; N] distinct",
        [200_000, 20_000],
    ),
    (
        "a tree of 200000",
        "repeat N - 1 { U: 1..=N, V: 1..=N } tree(U, V)",
        [200_000, 20_000],
    ),
    (
        "a simple graph of 200000",
        "repeat N { U: 1..=N, V: 1..=N } simple(U, V)",
        [200_000, 20_000],
    ),
    (
        "a complete graph of 600",
        "repeat N * (N - 1) / 2 { U: 1..=N, V: 1..=N } simple(U, V)",
        [600, 190],
    ),
];

/// Each has N values or letters, for an N that is a multiple of 2000.
const FORMS: [(&str, &str); 3] = [
    ("a parent array", "P: [1..I; I in 2..=N]"),
    ("a list with a sum", "A: [1..=1e9; N] sum(A) == 1e14"),
    (
        "a grid with one S",
        r#"repeat N / 2000 { S: ".#S"{2000} } count(S, "S") == 1"#,
    ),
];
const PLAIN: &str = "A: [1..=1e9; N]";

fn worst(root: &Path) -> Command {
    command(root, JUDGE, &["generate", "0", "--worst", "random"])
}

pub fn spec() {
    let folder = workspace(1, 0);
    let root = folder.path();
    for (name, code) in [("gen", PRINTER), ("brute", SOLUTION), ("parse", PARSER)] {
        write(root, &format!("{name}.rs"), code);
        run(&mut command(
            root,
            "rustc",
            &["--edition=2021", "-O", &format!("{name}.rs")],
        ));
    }
    write(root, "testcases/boj-0/brute.rs", SOLUTION);
    write(root, SPEC, "A: [1..=1000; 40]");
    let stress = command(root, JUDGE, &["stress"]);
    compare(
        "stress of 1000 inputs from a spec",
        stress,
        "the shell loop",
        command(root, "bash", &["-c", STRESS_LOOP]),
    );

    let [many, few] =
        ["10000", "1000"].map(|inputs| command(root, JUDGE, &["stress", "--inputs", inputs]));
    compare(
        "stress of 10000 inputs from a spec",
        many,
        "1000 inputs",
        few,
    );

    write(root, SPEC, "A: [1..=1e9; 1e6]");
    let print = command(root, "./gen", &["1", "1000000", "1000000000"]);
    compare(
        "making a million integers",
        worst(root),
        "a plain loop",
        print,
    );
    // Listing the worst cases makes nothing, but reads the samples against the spec.
    let sample = "testcases/boj-0/sample-1.in";
    run(&mut command(
        root,
        "bash",
        &["-c", &format!("./gen 1 1000000 1000000000 > {sample}")],
    ));
    let read = command(root, JUDGE, &["generate", "0", "--worst"]);
    compare(
        "reading a million integers",
        read,
        "a plain loop",
        command(root, "./parse", &[sample]),
    );

    for (work, rule, [large, small]) in RULES {
        compare_specs(work, (rule, large), "a tenth of that", (rule, small));
    }
    for (name, form) in FORMS {
        let full = (form, 200_000);
        compare_specs(
            &format!("{name} of 200000"),
            full,
            "a plain list",
            (PLAIN, 200_000),
        );
        compare_specs(
            &format!("{name} of 2000000"),
            (form, 2_000_000),
            "a tenth of that",
            full,
        );
    }
}

/// Each spec is its lines after N, and the largest N.
fn compare_specs(work: &str, ours: (&str, u32), baseline: &str, theirs: (&str, u32)) {
    let [ours, theirs] = [ours, theirs].map(|(lines, size)| {
        let folder = workspace(1, 0);
        write(folder.path(), SPEC, &format!("N: 1..={size}\n{lines}"));
        folder
    });
    compare(work, worst(ours.path()), baseline, worst(theirs.path()));
}
