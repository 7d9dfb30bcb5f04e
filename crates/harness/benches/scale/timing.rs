//! Times commands, each in turn with its baseline.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const ROUNDS: usize = 7;

pub fn write(root: &Path, path: &str, text: &str) {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn command(folder: &Path, program: &str, args: &[&str]) -> Command {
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
pub fn run(command: &mut Command) -> f64 {
    let start = Instant::now();
    assert!(
        command.status().is_ok_and(|status| status.success()),
        "{command:?} failed"
    );
    start.elapsed().as_secs_f64()
}

/// The peak memory of a command's largest process.
pub fn peak_mib(folder: &Path, words: &[&str]) -> f64 {
    run(&mut command(
        folder,
        "time",
        &[&["-f", "%M", "-o", "peak"], words].concat(),
    ));
    let kib: f64 = fs::read_to_string(folder.join("peak"))
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    kib / 1024.0
}

/// Times the two in turn, after one round to warm up, and prints their medians.
pub fn compare(work: &str, mut ours: Command, baseline: &str, mut theirs: Command) {
    let round = |_| [run(&mut ours), run(&mut theirs)];
    let rounds: Vec<_> = (0..=ROUNDS).map(round).collect();
    let medians = [0, 1].map(|side| {
        let mut times: Vec<f64> = rounds[1..].iter().map(|round| round[side]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    print_ratio(work, baseline, medians);
}

pub fn print_ratio(work: &str, baseline: &str, [ours, theirs]: [f64; 2]) {
    println!(
        "{work}: {ours:.3} s, {:.2} x {baseline} ({theirs:.3} s)",
        ours / theirs
    );
}
