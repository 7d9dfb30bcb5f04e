//! The oracle of boj-1780: the nine-way recursion.

use std::process::ExitCode;

use itertools::{Itertools, iproduct};
use oracles::{Lines, Oracle, Rng, Worst};
use proconio::{input, source::once::OnceSource};

const MAX_N: usize = 2187;

type Sheet = Vec<Vec<i8>>;

fn solve(input: &str) -> Option<String> {
    input! { from OnceSource::from(input), n: usize, sheet: [[i8; n]; n] }
    let mut pieces = [0; 3];
    cut(&sheet, (0, 0), n, &mut pieces);
    Some(pieces.iter().join("\n") + "\n")
}

fn cut(sheet: &Sheet, (top, left): (usize, usize), side: usize, pieces: &mut [u32; 3]) {
    let value = sheet[top][left];
    if iproduct!(top..top + side, left..left + side).all(|(y, x)| sheet[y][x] == value) {
        pieces[(value + 1) as usize] += 1;
        return;
    }
    let third = side / 3;
    for (y, x) in iproduct!(0..3, 0..3) {
        cut(sheet, (top + y * third, left + x * third), third, pieces);
    }
}

fn validate(lines: &mut Lines) -> Result<(), String> {
    let [n] = lines.numbers([1..=MAX_N])?;
    lines.require(MAX_N.is_multiple_of(n), "a power of 3")?;
    for _ in 0..n {
        let cells = lines.line()?.as_bytes().split(|&byte| byte == b' ');
        let legal = cells
            .clone()
            .all(|cell| matches!(cell, b"-1" | b"0" | b"1"));
        lines.require(legal && cells.count() == n, "N values from -1, 0 and 1")?;
    }
    Ok(())
}

fn generate(rng: &mut Rng, size: usize) -> String {
    let most = [1, 3, 9, 26, 56, 98].partition_point(|&from| from <= size) as u32;
    let levels = if rng.u8(..4) > 0 {
        most
    } else {
        rng.u32(..=most)
    };
    let whole = [0.1, 0.4, 0.7, 0.9][rng.usize(..4)];
    let mut sheet = blocks(rng, 3usize.pow(levels), whole);
    if rng.bool() {
        // One cell off, often on the rim of an aligned block.
        let (n, side) = (sheet.len(), 3usize.pow(rng.u32(..=levels)));
        let [y, x] = [(); 2].map(|()| {
            rng.usize(..n / side) * side + [0, side - 1, rng.usize(..side)][rng.usize(..3)]
        });
        sheet[y][x] = (sheet[y][x] + rng.i8(2..=3)) % 3 - 1;
    }
    print(sheet.len(), |y, x| sheet[y][x])
}

/// A sheet in which each aligned block stays uniform with the chance `whole`.
fn blocks(rng: &mut Rng, n: usize, whole: f64) -> Sheet {
    let mut sheet = vec![vec![0; n]; n];
    let mut open = vec![(0, 0, n)];
    while let Some((top, left, side)) = open.pop() {
        if side == 1 || rng.f64() < if side == n { whole / 3.0 } else { whole } {
            let value = rng.i8(-1..=1);
            for row in &mut sheet[top..top + side] {
                row[left..left + side].fill(value);
            }
        } else {
            let third = side / 3;
            let parts = iproduct!(0..3, 0..3);
            open.extend(parts.map(|(y, x)| (top + y * third, left + x * third, third)));
        }
    }
    sheet
}

fn print(n: usize, mut cell: impl FnMut(usize, usize) -> i8) -> String {
    let mut text = format!("{n}\n");
    for (y, x) in iproduct!(0..n, 0..n) {
        text += ["-1", "0", "1"][(cell(y, x) + 1) as usize];
        text.push(if x + 1 < n { ' ' } else { '\n' });
    }
    text
}

fn random(rng: &mut Rng) -> String {
    print(MAX_N, |_, _| rng.i8(-1..=1))
}

const WORST: &[Worst] = &[
    ("all-minus", |_| print(MAX_N, |_, _| -1)),
    ("all-zero", |_| print(MAX_N, |_, _| 0)),
    ("random", random),
    ("last-cell", |_| {
        print(MAX_N, |y, x| if y.min(x) == MAX_N - 1 { 1 } else { -1 })
    }),
    ("odd-in-each-block", |_| {
        print(MAX_N, |y, x| if y % 3 == 2 && x % 3 == 2 { 0 } else { -1 })
    }),
    ("mixed-blocks", |rng| {
        let sheet = blocks(rng, MAX_N, 0.25);
        print(MAX_N, |y, x| sheet[y][x])
    }),
    // The corner sums to 65536, which is 0 in a narrow integer.
    ("corner-256", |_| {
        print(MAX_N, |y, x| i8::from(y.max(x) < 256))
    }),
    ("random-crlf", |rng| random(rng).replace('\n', " \r\n")),
];

fn main() -> ExitCode {
    Oracle::new(generate, solve)
        .validate(validate)
        .worst(WORST)
        .serve()
}
