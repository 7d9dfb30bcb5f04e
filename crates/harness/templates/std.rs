use std::io::{self, BufWriter, Write};

fn solve(n: usize) -> u64 {
    todo!("not started: {n}")
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut tokens = input.split_ascii_whitespace();
    let mut out = BufWriter::new(io::stdout().lock());

    let n: usize = tokens.next().unwrap().parse().unwrap();
    writeln!(out, "{}", solve(n)).unwrap();
}
