use std::io::{self, BufWriter, Write};

fn solve<'a>(tokens: impl Iterator<Item = &'a str>) -> u64 {
    todo!("not started: {} tokens", tokens.count())
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{}", solve(input.split_ascii_whitespace())).unwrap();
}
