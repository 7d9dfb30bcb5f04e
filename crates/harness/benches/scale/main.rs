//! Times the release `judge` beside baselines. Run it with `cargo bench -p harness`, or one group
//! with `cargo bench -p harness -- stress`. It needs GNU `time` and a C++ compiler.

mod earlier;
mod spec;
mod timing;

use std::fs;

use tempfile::TempDir;
use timing::{command, compare, peak_mib, run, write};

const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

const SOLUTION: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().map(|n| n.parse::<u32>().unwrap()).sum::<u32>());
}"#;
const SHELL_LOOP: &str = r#"for case in testcases/*/*.in; do
    ./main < "$case" > output && cmp -s output "${case%.in}.out" || exit 1
done"#;

const GENERATOR: &str = r#"#include <cstdlib>
#include <iostream>
int main(int, char **argv) {
    srand(atoi(argv[1]));
    for (int i = 0; i < 40; i++) std::cout << rand() % 1000 << (i < 39 ? " " : "\n");
}"#;
const REFERENCE: &str = r#"#include <iostream>
int main() { int sum = 0; for (int x; std::cin >> x;) sum += x; std::cout << sum << "\n"; }"#;
const STRESS_LOOP: &str = r#"for seed in {1..1000}; do
    ./gen $seed > input && ./brute < input > answer && ./main < input > output && cmp -s answer output || exit 1
done"#;

/// One side of 100,000 exchanges. The solution speaks first.
const TALKER: &str = r#"fn main() {
    let (mut lines, is_solution) = (std::io::stdin().lines(), std::env::args().len() == 1);
    for turn in 0..100_000 {
        if is_solution { println!("? {turn}"); }
        lines.next().unwrap().unwrap();
        if !is_solution { println!("{turn}"); }
    }
}"#;

fn main() {
    let groups: [(&str, fn()); 9] = [
        ("check", check),
        ("stress", stress),
        ("spec", spec::spec),
        ("earlier", earlier::earlier),
        ("bundle", bundle),
        ("archive", archive),
        ("adopt", adopt),
        ("big", big),
        ("interaction", interaction),
    ];
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .collect();
    for (name, group) in groups {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            group();
        }
    }
}

/// No input repeats, so `judge` saves none of them.
fn stress() {
    let folder = workspace(1, 1);
    let root = folder.path();
    for (name, code) in [("gen", GENERATOR), ("brute", REFERENCE)] {
        let source = format!("testcases/boj-0/{name}.cpp");
        write(root, &source, code);
        run(&mut command(root, "c++", &["-O2", &source, "-o", name]));
    }
    compare(
        "stress of 1000 inputs",
        command(root, JUDGE, &["stress"]),
        "the shell loop",
        command(root, "bash", &["-c", STRESS_LOOP]),
    );
}

/// Each module has 100 lines and uses the one before it, so the solution needs them all.
fn bundle() {
    let folders = [1000, 100].map(|modules| {
        let folder = workspace(1, 0);
        let root = folder.path();
        write(root, "judge.toml", "library = 'kit'");
        write(root, "kit/Cargo.toml", "package.name = 'kit'");
        let mut lib = String::from("pub mod m0 { pub fn f0(x: u64) -> u64 { x } }\n");
        for number in 1..=modules {
            lib += &format!("pub mod m{number};\n");
            let function = |index| format!("/// One step.\npub fn f{index}(x: u64) -> u64 {{\n    crate::m{}::f0(x) + {index}\n}}\n", number - 1);
            write(root, &format!("kit/src/m{number}.rs"), &String::from_iter((0..25).map(function)));
        }
        write(root, "kit/src/lib.rs", &lib);
        write(root, "plain.rs", &format!("fn main() {{ kit::m{modules}::f0(1); }}"));
        folder
    });
    let script = r#"cp plain.rs crates/boj-0/src/main.rs && "$0" bundle"#;
    let [large, small] = folders
        .each_ref()
        .map(|folder| command(folder.path(), "bash", &["-c", script, JUDGE]));
    compare("bundle of 100000 lines", large, "10000 lines", small);
}

fn archive() {
    let (with, without) = (workspace(500, 3), workspace(500, 3));
    write(with.path(), "judge.toml", "archives = ['archive']");
    for id in 0..8000 {
        for file in [
            "metadata.yaml",
            "generator.cpp",
            "correct.cpp",
            "validator.cpp",
            "sample_1.in",
            "sample_1.out",
        ] {
            write(
                with.path(),
                &format!("archive/testcase/boj/{id}/{file}"),
                "",
            );
        }
    }
    for word in ["check", "list"] {
        let work = format!("{word} of 500 problems, with an archive of 8000");
        compare(
            &work,
            command(with.path(), JUDGE, &[word]),
            "without",
            command(without.path(), JUDGE, &[word]),
        );
    }
}

/// A folder with that many solutions in `old/`.
fn old_solutions(files: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for id in 1000..1000 + files {
        write(
            folder.path(),
            &format!("old/{}/{id}.rs", id / 1000),
            &format!("// {id}\n{SOLUTION}"),
        );
    }
    folder
}

fn adopt() {
    let folders = [6000, 600].map(old_solutions);
    let script = r#"cd "$(mktemp -d -p .)" && "$0" init && "$0" adopt ../old"#;
    let [many, few] = folders
        .each_ref()
        .map(|folder| command(folder.path(), "bash", &["-c", script, JUDGE]));
    compare("adopt of 6000 files", many, "600 files", few);
}

/// Work on one problem among thousands. A crate that only starts `judge` stands in for the harness.
fn big() {
    for problems in [1500, 6000] {
        let folder = old_solutions(problems);
        let root = folder.path();
        let bash = |line: &str| command(root, "bash", &["-c", line, JUDGE]);
        let start_judge = format!(
            "use std::os::unix::process::CommandExt;
            fn main() {{ panic!(\"{{}}\", std::process::Command::new({JUDGE:?}).args(std::env::args().skip(1)).exec()) }}"
        );
        write(root, "crates/harness/src/main.rs", &start_judge);
        write(
            root,
            "crates/harness/Cargo.toml",
            "package.name = 'harness'",
        );
        write(root, "testcases/boj-1000/sum.in", "1 2\n");
        write(root, "testcases/boj-1000/sum.out", "3\n");
        run(&mut bash(r#""$0" init && "$0" adopt old"#));

        let through_cargo =
            |args: &str| bash(&format!("cargo run -q --release -p harness -- {args}"));
        for (word, args) in [("check", "check 1000"), ("new", "new club-$(date +%N)")] {
            let work = format!("{word} of one problem among {problems}");
            compare(
                &work,
                bash(&format!(r#""$0" {args}"#)),
                "through cargo",
                through_cargo(args),
            );
        }
        let with = |members: &str| {
            bash(&format!(
                "sed -i.old 's|^members = .*|members = [{members}]|' Cargo.toml && cargo metadata"
            ))
        };
        compare(
            &format!("cargo metadata with 17 members of {problems}"),
            with(r#""crates/harness", "crates/club-*""#),
            "with all",
            with(r#""crates/*""#),
        );
    }
}

fn interaction() {
    let folder = workspace(1, 1);
    let root = folder.path();
    write(root, "crates/boj-0/src/main.rs", TALKER);
    write(root, "testcases/boj-0/talk.rs", TALKER);
    write(
        root,
        "testcases/boj-0/problem.toml",
        "interactor = 'talk.rs'\ntime_limit_ms = 20000",
    );
    run(&mut command(
        root,
        "bash",
        &["-c", "rustc -O crates/boj-0/src/main.rs && mkfifo pipe"],
    ));
    let plain = || {
        command(
            root,
            "bash",
            &["-c", "./main < pipe | ./main interactor > pipe"],
        )
    };
    compare(
        "100000 exchanges",
        command(root, JUDGE, &["check"]),
        "plain pipes",
        plain(),
    );
    compare(
        "100000 exchanges under --case, all recorded",
        command(root, JUDGE, &["check", "--case", "sample-0"]),
        "plain pipes",
        plain(),
    );
}

fn check() {
    let (one, many, most) = (workspace(1, 200), workspace(500, 3), workspace(5000, 3));
    let judge = |root: &TempDir| command(root.path(), JUDGE, &["check"]);
    let shell = |root: &TempDir| command(root.path(), "bash", &["-c", SHELL_LOOP]);

    // `oj` takes every file in the folder for a case.
    fs::remove_file(one.path().join("testcases/boj-0/problem.toml")).unwrap();
    compare(
        "1 problem of 200 cases",
        judge(&one),
        "the shell loop",
        shell(&one),
    );
    // `oj` looks for updates when it starts, so it gets no network. Measuring memory slows it.
    let jobs = std::thread::available_parallelism().unwrap().to_string();
    let oj = [
        "-rn",
        "oj",
        "test",
        "-c",
        "./main",
        "-d",
        "testcases/boj-0",
        "-j",
        &jobs,
        "--gnu-time",
        "none",
    ];
    let mut oj = command(one.path(), "unshare", &oj);
    if oj.status().is_ok_and(|status| status.success()) {
        compare("1 problem of 200 cases", judge(&one), "oj test", oj);
    } else {
        println!("not measured: `unshare -rn oj test` does not run here");
    }
    compare(
        "500 problems of 3 cases",
        judge(&many),
        "the shell loop",
        shell(&many),
    );
    compare(
        "5000 problems of 3 cases",
        judge(&most),
        "500 problems",
        judge(&many),
    );

    let peak = peak_mib(most.path(), &[JUDGE, "check"]);
    println!("5000 problems of 3 cases: a peak of {peak:.1} MiB");
}

/// Problems that share one source, so that the cold build is short. `main` is that source, built.
fn workspace(problems: usize, cases: usize) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    let write = |path: String, text: &str| write(root.path(), &path, text);
    write("Cargo.toml".into(), "");
    for id in 0..problems {
        write(format!("crates/boj-{id}/src/main.rs"), SOLUTION);
        write(
            format!("testcases/boj-{id}/problem.toml"),
            "title = 'Sum'\ntime_limit_ms = 1000\n",
        );
        for case in 0..cases {
            write(
                format!("testcases/boj-{id}/sample-{case}.in"),
                &format!("{id} {case}\n"),
            );
            write(
                format!("testcases/boj-{id}/sample-{case}.out"),
                &format!("{}\n", id + case),
            );
        }
    }
    run(&mut command(
        root.path(),
        "rustc",
        &["--edition=2021", "-O", "crates/boj-0/src/main.rs"],
    ));
    root
}
