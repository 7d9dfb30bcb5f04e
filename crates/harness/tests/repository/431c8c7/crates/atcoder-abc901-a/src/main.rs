//! atcoder-abc901-a: A - Fair & "Square". <https://atcoder.jp/contests/abc901/tasks/abc901_a>

use proconio::input;

fn main() {
    input! {
        n: usize,
        a: [i64; n],
    }
    println!("{:02}", a.iter().sum::<i64>());
}
