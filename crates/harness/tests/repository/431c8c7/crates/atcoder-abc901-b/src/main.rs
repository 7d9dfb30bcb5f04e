//! atcoder-abc901-b: B - Fair & "Square". <https://atcoder.jp/contests/abc901/tasks/abc901_b>

#[allow(unused_imports)]
use proconio::input;

fn main() {
    // The input's format is not known, so read it here.
    todo!("not started")
}
