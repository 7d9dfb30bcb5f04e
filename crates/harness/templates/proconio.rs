use proconio::input;

fn solve(n: usize) -> u64 {
    todo!("not started: {n}")
}

fn main() {
    input! { n: usize }
    println!("{}", solve(n));
}
