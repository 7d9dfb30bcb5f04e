//! Notes which commit `judge` is built from, so that the workflow of `judge init` installs that one.

use std::fs;
use std::process::Command;

fn main() {
    // Not at every commit: in a fork, that would build `judge` again for each solution.
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=templates");
    let commit = of_package().or_else(of_checkout).unwrap_or_default();
    println!("cargo::rustc-env=JUDGE_COMMIT={}", commit.trim());
}

fn of_package() -> Option<String> {
    let note = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    Some(
        note.split('"')
            .skip_while(|&word| word != "sha1")
            .nth(2)?
            .into(),
    )
}

/// The last commit that changed the harness. A later one may never be pushed.
fn of_checkout() -> Option<String> {
    let log = Command::new("git")
        .args(["log", "-1", "--no-show-signature", "--format=%H", "--", "."])
        .output()
        .ok()?;
    String::from_utf8(log.stdout).ok()
}
