use std::process::ExitCode;

/// A legal input. `size` runs from 1 (tiny) to 100 (the largest that `solve` handles quickly),
/// and `below(n)` is a random number from 0 to n - 1.
fn generate(below: &mut impl FnMut(u64) -> u64, size: u64) -> String {
    let n = 1 + below(size);
    todo!("not started: {n}")
}

/// The answer, found in the obvious way.
fn solve(input: &str) -> String {
    todo!("not started: {input}")
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match &args[..] {
        [call, seed, size] if call == "generate" => {
            let mut state: u64 = seed.parse().unwrap();
            let mut below = |n| {
                state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
                (state ^ (state >> 32)) % n
            };
            print!("{}", generate(&mut below, size.parse().unwrap()));
        }
        [call] if call == "solve" => {
            let input = std::io::read_to_string(std::io::stdin()).unwrap();
            print!("{}", solve(&input));
        }
        // `validate` and `worst` are not offered.
        _ => return ExitCode::from(64),
    }
    ExitCode::SUCCESS
}
