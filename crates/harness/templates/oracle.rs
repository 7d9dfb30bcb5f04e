use std::process::ExitCode;

use oracles::{Oracle, Rng};

/// A legal input. `size` runs from 1 (tiny) to 100 (the largest that `solve` handles quickly).
fn generate(rng: &mut Rng, size: usize) -> String {
    let n = rng.usize(1..=size);
    todo!("not started: {n}")
}

/// The answer, found in the obvious way. `None` says that the input is too big for that.
fn solve(input: &str) -> Option<String> {
    todo!("not started: {input}")
}

fn main() -> ExitCode {
    Oracle::new(generate, solve).serve()
}
