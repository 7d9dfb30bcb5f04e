use std::process::ExitCode;

use oracles::{Lines, Oracle, Rng, Validate, Worst};

const WORST: &[Worst] = &[("largest", |_| "100\n".into())];
const VALIDATE: Validate = validate;

fn generate(rng: &mut Rng, size: usize) -> String {
    format!("{}\n", rng.usize(1..=size))
}

fn solve(input: &str) -> Option<String> {
    Some(format!("{}\n", 2 * input.trim().parse::<u32>().ok()?))
}

fn validate(lines: &mut Lines) -> Result<(), String> {
    let [n] = lines.numbers([1..=100])?;
    lines.require(n > 0, "a positive number")
}

fn main() -> ExitCode {
    Oracle::new(generate, solve)
        .validate(VALIDATE)
        .worst(WORST)
        .serve()
}
