//! This `judge` beside an earlier one, whose path is in `EARLIER_JUDGE`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use crate::timing::{command, compare, peak_mib, print_ratio, write};
use crate::{GENERATOR, JUDGE, REFERENCE, SOLUTION, workspace};

const BASELINE: &str = "the earlier judge";
const SPEC: &str = "N: 1..=2000\nA: [1..=1000; N]";
const STRESS: [&str; 3] = ["stress", "--seed", "1"];

pub fn earlier() {
    let Ok(earlier) = std::env::var("EARLIER_JUDGE") else {
        return println!("not measured: EARLIER_JUDGE names no earlier judge");
    };
    let judges = [JUDGE, &earlier];
    // Each has a workspace, and so a cache, of its own.
    let workspaces = |cases, files: &[(&str, &str)]| {
        judges.map(|judge| {
            let folder = workspace(1, cases);
            for (file, text) in files {
                write(folder.path(), &format!("testcases/boj-0/{file}"), text);
            }
            (folder, judge)
        })
    };
    let works: [(&str, usize, &[_], &[&str]); 3] = [
        ("check of 200 cases", 200, &[], &["check"]),
        (
            "stress with a generator",
            1,
            &[("gen.cpp", GENERATOR), ("brute.cpp", REFERENCE)],
            &STRESS,
        ),
        (
            "stress with a spec",
            0,
            &[("input.spec", SPEC), ("brute.rs", SOLUTION)],
            &STRESS,
        ),
    ];
    for (work, cases, files, args) in works {
        let both = workspaces(cases, files);
        let [ours, theirs] = both
            .each_ref()
            .map(|(folder, judge)| command(folder.path(), judge, args));
        compare(work, ours, BASELINE, theirs);
        let [ours, theirs] = both
            .each_ref()
            .map(|(folder, judge)| peak_mib(folder.path(), &[&[*judge], args].concat()));
        println!(
            "{work}: a peak of {ours:.1} MiB, {:.2} x {BASELINE}",
            ours / theirs
        );
    }

    // The two differ once a value comes three times.
    let brute = "a = list(map(int, open(0).read().split()))\nprint(sum(a) + (max(map(a[1:].count, a)) > 2 and a[0] > 7))";
    let both = workspaces(0, &[("input.spec", SPEC), ("brute.py", brute)]);
    // One round, since an earlier judge can take minutes.
    let times = both.map(|(folder, judge)| shrinking(folder.path(), judge));
    print_ratio("shrinking with a Python reference", BASELINE, times);
}

/// The seconds from the first failure to the end.
fn shrinking(root: &Path, judge: &str) -> f64 {
    let mut child = command(root, judge, &STRESS)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("looking for a smaller")));
    let start = Instant::now();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    start.elapsed().as_secs_f64()
}
