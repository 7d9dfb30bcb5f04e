//! Times a warm `judge check` beside a shell loop, and beside `oj test` if that is on the PATH.
//! Run it with `cargo bench -p harness`. It needs GNU `time`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

const ROUNDS: usize = 7;
const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

const SOLUTION: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().map(|n| n.parse::<u32>().unwrap()).sum::<u32>());
}"#;
const SHELL_LOOP: &str = r#"for case in testcases/*/*.in; do
    ./main < "$case" > output && cmp -s output "${case%.in}.out" || exit 1
done"#;

fn main() {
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

    run(&mut command(
        most.path(),
        "time",
        &["-f", "%M", "-o", "peak", JUDGE, "check"],
    ));
    let peak_kib: f64 = fs::read_to_string(most.path().join("peak"))
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    println!(
        "5000 problems of 3 cases: a peak of {:.1} MiB",
        peak_kib / 1024.0
    );
}

/// Problems that share one source, so that the cold build is short. `main` is that source, built.
fn workspace(problems: usize, cases: usize) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    let write = |path: String, text: &str| {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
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

fn command(folder: &Path, program: &str, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command
        .args(args)
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // Cargo sets this, and it would slow the start of every process in the baselines.
    command.env_remove("LD_LIBRARY_PATH");
    command
}

/// Wall time in seconds.
fn run(command: &mut Command) -> f64 {
    let start = Instant::now();
    assert!(
        command.status().is_ok_and(|status| status.success()),
        "{command:?} failed"
    );
    start.elapsed().as_secs_f64()
}

/// Runs the two in turn, after one round to warm up, and prints their medians.
fn compare(work: &str, mut ours: Command, baseline: &str, mut theirs: Command) {
    let rounds: Vec<_> = (0..=ROUNDS)
        .map(|_| [run(&mut ours), run(&mut theirs)])
        .collect();
    let [ours, theirs] = [0, 1].map(|side| {
        let mut times: Vec<f64> = rounds[1..].iter().map(|round| round[side]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    println!(
        "{work}: {ours:.3} s, {:.2} x {baseline} ({theirs:.3} s)",
        ours / theirs
    );
}
