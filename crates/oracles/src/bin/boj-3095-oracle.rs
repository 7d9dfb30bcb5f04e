//! The oracle of boj-3095: grow a plus around every cell, checking each new ring.

use std::process::ExitCode;

use itertools::iproduct;
use oracles::{Lines, Oracle, Rng, Worst};
use proconio::{input, marker::Bytes, source::once::OnceSource};

const MAX_N: usize = 2000;

type Grid = Vec<Vec<bool>>;

fn solve(input: &str) -> Option<String> {
    input! { from OnceSource::from(input), n: usize, grid: [Bytes; n] }
    let mut pluses = 0;
    for (y, x) in iproduct!(0..n, 0..n).filter(|&(y, x)| grid[y][x] == b'1') {
        let fits =
            |row: usize, column: usize| (grid[row][column] == b'1') == (row == y || column == x);
        let ring_fits = |&r: &usize| {
            (x - r..=x + r).all(|column| fits(y - r, column) && fits(y + r, column))
                && (y - r..=y + r).all(|row| fits(row, x - r) && fits(row, x + r))
        };
        let room = y.min(x).min(n - 1 - y).min(n - 1 - x);
        pluses += (1..=room).take_while(ring_fits).count();
    }
    Some(format!("{pluses}\n"))
}

fn validate(lines: &mut Lines) -> Result<(), String> {
    let [n] = lines.numbers([1..=MAX_N])?;
    for _ in 0..n {
        let row = lines.line()?;
        let legal = row.len() == n && row.bytes().all(|cell| b"01".contains(&cell));
        lines.require(legal, "N characters, each 0 or 1")?;
    }
    Ok(())
}

fn generate(rng: &mut Rng, size: usize) -> String {
    let most = 3 + 2 * size;
    let n = if rng.bool() {
        most
    } else {
        rng.usize(1..=most)
    };
    let mut grid = match rng.u8(..5) {
        0 => {
            let density = rng.f64();
            draw(n, |_, _| rng.f64() < density)
        }
        1 => {
            let gap = rng.usize(2..=2 + n / 4);
            irregular_lattice(rng, n, gap)
        }
        2 => {
            // Rows crowded with pluses, some of them spoiled.
            let period = rng.usize(2..=6);
            draw(n, |y, x| on_lattice(period, y, x) ^ (rng.u32(..100) == 0))
        }
        _ => draw(n, |_, _| false),
    };
    for _ in 0..if n < 3 { 0 } else { rng.usize(..=2 + n / 16) } {
        let largest = (n - 1) / 2;
        let radius = [largest, rng.usize(1..=largest), largest.min(3)][rng.usize(..3)];
        // Against an edge, at the seam of two 64-bit words, or anywhere.
        let [y, x] = [(); 2].map(|()| {
            let seam = 64 * rng.usize(1..=3) + rng.usize(..4) - 2;
            [0, n, seam, rng.usize(..n)][rng.usize(..4)].clamp(radius, n - 1 - radius)
        });
        stamp(&mut grid, y, x, radius);
        if rng.bool() {
            // One cell off, often on the rim.
            let side = 2 * radius;
            let [dy, dx] = [(); 2].map(|()| match rng.u8(..5) {
                0 => 0,
                1 => side,
                _ => rng.usize(..=side),
            });
            grid[y - radius + dy][x - radius + dx] ^= true;
        }
    }
    print(&grid)
}

fn draw(n: usize, mut cell: impl FnMut(usize, usize) -> bool) -> Grid {
    (0..n)
        .map(|y| (0..n).map(|x| cell(y, x)).collect())
        .collect()
}

fn stamp(grid: &mut Grid, y: usize, x: usize, radius: usize) {
    for (row, column) in iproduct!(y - radius..=y + radius, x - radius..=x + radius) {
        grid[row][column] = row == y || column == x;
    }
}

/// Full rows and columns, 2 to `gap` apart.
fn irregular_lattice(rng: &mut Rng, n: usize, gap: usize) -> Grid {
    let [rows, columns] = [(); 2].map(|()| {
        let mut lines = vec![false; n];
        let mut at = rng.usize(..gap);
        while at < n {
            lines[at] = true;
            at += rng.usize(2..=gap);
        }
        lines
    });
    draw(n, |y, x| rows[y] || columns[x])
}

fn print(grid: &Grid) -> String {
    let mut text = format!("{}\n", grid.len());
    for row in grid {
        text.extend(row.iter().map(|&one| if one { '1' } else { '0' }));
        text.push('\n');
    }
    text
}

fn full(cell: impl FnMut(usize, usize) -> bool) -> String {
    print(&draw(MAX_N, cell))
}

fn on_lattice(period: usize, y: usize, x: usize) -> bool {
    y.is_multiple_of(period) || x.is_multiple_of(period)
}

fn lattice(period: usize) -> String {
    full(|y, x| on_lattice(period, y, x))
}

/// Columns of pluses, each a row lower than the last, so that every row holds a centre.
fn staggered(radius: usize) -> String {
    let side = 2 * radius + 1;
    full(|y, x| x % side == radius || y % side == x / side % side)
}

const WORST: &[Worst] = &[
    ("all-zero", |_| full(|_, _| false)),
    ("all-one", |_| full(|_, _| true)),
    ("random", |rng| full(|_, _| rng.bool())),
    ("giant-plus", |_| full(|y, x| y == 1000 || x == 1000)),
    ("lattice-2", |_| lattice(2)),
    ("lattice-3", |_| lattice(3)),
    ("lattice-5", |_| lattice(5)),
    ("lattice-8", |_| lattice(8)),
    ("lattice-30", |_| lattice(30)),
    ("lattice-500", |_| lattice(500)),
    ("lattice-noisy", |rng| {
        full(|y, x| on_lattice(8, y, x) ^ (rng.u32(..200) == 0))
    }),
    ("lattice-irregular", |rng| {
        print(&irregular_lattice(rng, MAX_N, 16))
    }),
    ("lattice-staggered", |_| staggered(22)),
    ("random-crlf", |rng| {
        full(|_, _| rng.bool()).replace('\n', "\r\n")
    }),
];

fn main() -> ExitCode {
    Oracle::new(generate, solve)
        .validate(validate)
        .worst(WORST)
        .serve()
}
