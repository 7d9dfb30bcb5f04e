//! atcoder-arc902-a: C - Fair & "Square". <https://atcoder.jp/contests/abc901/tasks/arc902_a>

use proconio::input;

fn main() {
    input! {
        n: usize,
        a: [i64; n],
    }
    println!("{}", a.iter().sum::<i64>());
}
