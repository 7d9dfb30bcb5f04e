//! The `input!` that a new `main.rs` gets from its task's page.

use rstest::rstest;

use crate::atcoder::{FOLDER, TASK};
use crate::support::{CARGO_WORKSPACE, Sandbox};

const MAIN: &str = "crates/atcoder-arc902-a/src/main.rs";
const UNKNOWN: &str = "// The input's format is not known, so read it here.";

fn import(sandbox: &Sandbox, page: &str) {
    sandbox.write("page.html", page);
    sandbox.judge(&["import", "page.html"]).exits(0);
}

#[rstest]
#[case::spaces(
    "{\n  {{input}}\n}",
    "{\n  input! {\n      n: usize,\n      a: [i64; n],\n  }\n}"
)]
#[case::tab_and_crlf(
    "{\r\n\t{{input}} \r\n}",
    "{\n\tinput! {\n\t    n: usize,\n\t    a: [i64; n],\n\t} \n}"
)]
fn the_field_is_indented_as_it_stands(#[case] template: &str, #[case] filled: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("templates/atcoder.rs", format!("fn main() {template}"));
    import(&sandbox, TASK);
    assert_eq!(sandbox.read(MAIN), format!("fn main() {filled}"));
    sandbox.judge(&["check"]).prints("not started");
}

#[test]
fn without_a_page_the_field_is_a_comment_that_hides_no_code() {
    let sandbox = Sandbox::new();
    sandbox.write("templates/default.rs", "fn main() { {{input}} }\n");
    sandbox
        .judge(&["new", "arc902_a"])
        .exits(0)
        .never_says("warning");
    assert_eq!(sandbox.read(MAIN), format!("fn main() {{ {UNKNOWN}\n }}\n"));
}

/// Each is a task's format, with `//` between its blocks, and a sample.
const FORMATS: [(&str, &str); 6] = [
    ("N M\nS_1\n:\nS_N\nu_1 v_1\n:\nu_M v_M", "2 1\n#.\n.#\n1 2"),
    ("T\ncase_1\n:\ncase_T//N\nA_1 ... A_N", "2\n1\n4\n2\n-5 6"),
    ("Q\nquery_1\n:\nquery_Q//1 x y//2", "2\n1 0.5 ab\n2"),
    (
        "N\nK_1 C_1\nA_{1,1} ... A_{1,K_1}\n:\nK_N C_N\nA_{N,1} ... A_{N,K_N}",
        "1\n2 9\n7 8",
    ),
    ("A B C D E F G H I J K L M", "1 2 3 4 5 6 7 8 9 8 7 6 5"),
    ("Said in words.", "1"),
];

#[test]
fn the_built_in_start_passes_the_lints_and_reads_each_sample_to_its_end() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", CARGO_WORKSPACE);
    let (frame, _) = TASK.split_once("<span class=\"lang\">").unwrap();
    for (at, (format, sample)) in FORMATS.iter().enumerate() {
        let frame = frame.replace("arc902_a", &format!("arc90{at}_a"));
        let blocks = format.replace("//", "</pre><pre>");
        let samples = format!(
            "<h3>Sample Input 1</h3><pre>{sample}</pre><h3>Sample Output 1</h3><pre>true</pre>"
        );
        import(
            &sandbox,
            &format!("{frame}<h3>Input</h3><pre>{blocks}</pre>{samples}</div>"),
        );
    }
    sandbox.cargo("fmt --check");
    sandbox.cargo("clippy -- -D warnings");
    for at in 0..FORMATS.len() {
        let name = format!("atcoder-arc90{at}-a");
        let main = format!("crates/{name}/src/main.rs");
        let code = sandbox.read(&main);
        let (start, _) = code.split_once("todo!").unwrap();
        let is_known = at < FORMATS.len() - 1;
        assert_eq!(!start.contains(UNKNOWN), is_known, "{code}");
        sandbox.write(
            &main,
            format!("{start}println!(\"{{}}\", proconio::is_stdin_empty()) }}"),
        );
        let verdict = &sandbox.first(&["check", &name])["verdict"];
        assert_eq!(verdict, if is_known { "AC" } else { "WA" }, "{code}");
    }
}

#[test]
fn a_brute_force_starts_with_the_solutions_own_input() {
    let sandbox = Sandbox::new();
    import(&sandbox, TASK);
    sandbox.write(MAIN, sandbox.read(MAIN).replace("[i64; n]", "[Usize1; n]"));
    sandbox
        .judge(&["new", "arc902_a", "--with", "brute"])
        .exits(0);
    let brute = sandbox.read(&format!("{FOLDER}/brute.rs"));
    assert!(brute.contains("use proconio::marker::Usize1;"), "{brute}");
    let call = "\n    input! {\n        n: usize,\n        a: [Usize1; n],\n    }\n";
    assert!(brute.contains(call), "{brute}");
}

#[test]
fn a_brute_force_gets_the_inputs_of_a_loop_as_comments() {
    let sandbox = Sandbox::new();
    import(&sandbox, TASK);
    sandbox.write(
        MAIN,
        "fn main() { input! { t: usize } for _ in 0..t { input! { s: Chars } } }",
    );
    sandbox
        .judge(&["new", "arc902_a", "--with", "brute"])
        .exits(0);
    let brute = sandbox.read(&format!("{FOLDER}/brute.rs"));
    assert!(
        brute.contains("    input! { t: usize }\n    // input! { s: Chars }\n"),
        "{brute}"
    );
    assert!(!brute.contains("marker"), "{brute}");
}
