//! BOJ 3095: counting pluses. <https://acmicpc.net/problem/3095>
//!
//! Rows are bit sets, and the pluses centred in one row grow together, a radius r at a time.
//! A column is *clear* while it has a 1 in that row, and only 0s for r rows above and below.
//! A centre lives while its own column has only 1s, and r columns on each side are clear.
//!
//! One addition tests a side of every centre, since a carry runs along a stretch of 1s:
//!
//! ```text
//! clear     0 1 1 1 0 1 0 1 0    the low bit is on the left
//! + start   . 1 . . . 1 . . .    r = 3 columns before each centre
//! = sum     0 0 0 0 1 0 1 1 0
//! centres   . . . . ^ . . . ^    the carry reaches the first, and stops short of the second
//! ```
//!
//! Once a row has few centres left, they grow one by one.
//! Time O(N / 64) for each radius that a row reaches, memory O(N^2 / 64).

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::process::ExitCode;

const MAX_N: usize = 2000;
const WORDS: usize = MAX_N.div_ceil(64);
/// The fewest centres that grow together. They lie more than a radius apart, so the radius of
/// a crowd stays below 64.
const CROWD: usize = 34;

/// A bit for each column, between two empty words: x counts from 64.
type Row = [u64; WORDS + 2];
const EMPTY: Row = [0; WORDS + 2];
const INNER: Range<usize> = 1..WORDS + 1;

fn count_pluses(grid: &[Row]) -> usize {
    (0..grid.len()).map(|y| count_in_row(grid, y)).sum()
}

/// Each radius, with its rows above and below row `y`.
fn rings(grid: &[Row], y: usize) -> impl Iterator<Item = (usize, (&Row, &Row))> {
    (1..).zip(grid[..y].iter().rev().zip(&grid[y + 1..]))
}

/// How many pluses have their centre in row `y`.
fn count_in_row(grid: &[Row], y: usize) -> usize {
    let (mut centres, mut clear) = (grid[y], grid[y]);
    let mut pluses = 0;
    for (radius, (above, below)) in rings(grid, y) {
        let (mut spoiled, mut any) = (0, 0);
        for i in INNER {
            spoiled |= clear[i] & (above[i] | below[i]);
            clear[i] &= !(above[i] | below[i]);
        }
        for i in INNER {
            centres[i] &= above[i] & below[i] & left(&clear, i, radius) & right(&clear, i, radius);
            any |= centres[i];
        }
        if any == 0 {
            break;
        }
        // The nearer columns were clear at the last radius, and need a look only if some changed.
        if radius > 1 && spoiled != 0 {
            keep_clear_sides(&mut centres, &clear, radius);
        }
        let alive: usize = centres.iter().map(|word| word.count_ones() as usize).sum();
        pluses += alive;
        if radius > 1 && alive < CROWD {
            for (i, mut word) in centres.into_iter().enumerate() {
                while word != 0 {
                    let x = 64 * i + word.trailing_zeros() as usize;
                    pluses += largest_radius(grid, y, x) - radius;
                    word &= word - 1;
                }
            }
            break;
        }
    }
    pluses
}

/// For each bit of word `i`, the bit `by` columns to its left.
fn left(row: &Row, i: usize, by: usize) -> u64 {
    row[i] << by | row[i - 1] >> (64 - by)
}

/// For each bit of word `i`, the bit `by` columns to its right.
fn right(row: &Row, i: usize, by: usize) -> u64 {
    row[i] >> by | row[i + 1] << (64 - by)
}

/// Keeps a centre if a carry from its left end reaches it, and one from it sweeps its right end.
fn keep_clear_sides(centres: &mut Row, clear: &Row, radius: usize) {
    let (mut reached, mut swept) = (EMPTY, EMPTY);
    let (mut inward, mut outward) = (0, 0);
    for i in INNER {
        inward = (inward >> 64) + u128::from(clear[i]) + u128::from(right(centres, i, radius));
        outward = (outward >> 64) + u128::from(clear[i]) + u128::from(left(centres, i, 1));
        reached[i] = inward as u64;
        swept[i] = clear[i] & !(outward as u64);
    }
    for i in INNER {
        centres[i] &= reached[i] & right(&swept, i, radius);
    }
}

/// The largest plus around one centre ends just before the nearest wrong cell.
fn largest_radius(grid: &[Row], y: usize, x: usize) -> usize {
    let mut room = room_around(x, y.min(grid.len() - 1 - y), |i| !grid[y][i]);
    for (radius, (above, below)) in rings(grid, y) {
        if (above[x / 64] & below[x / 64]) >> (x % 64) & 1 == 0 {
            return radius - 1;
        }
        room = room_around(x, room, |i| above[i] | below[i]);
        if room <= radius {
            return room.max(radius - 1);
        }
    }
    room
}

/// How many columns on both sides of `x`, up to `most`, have no bit in the words `wrong(i)`.
fn room_around(x: usize, most: usize, wrong: impl Fn(usize) -> u64) -> usize {
    let (mut i, mut after) = (x / 64, wrong(x / 64) & !1 << (x % 64));
    while after == 0 && 64 * (i + 1) <= x + most {
        i += 1;
        after = wrong(i);
    }
    let most = most.min(64 * i + after.trailing_zeros() as usize - x - 1);
    let (mut i, mut before) = (x / 64, wrong(x / 64) & !(!0 << (x % 64)));
    while before == 0 && 64 * i + most > x {
        i -= 1;
        before = wrong(i);
    }
    most.min(x + before.leading_zeros() as usize - 64 * (i + 1))
}

/// Packs digits into bits, 64 at a time.
fn pack(line: &[u8; 64 * WORDS]) -> Row {
    /// Keeps the bit of each byte that tells `1` from `0`.
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    /// Transposes a word as 8 x 8 bits: each step swaps the masked bits with those a shift higher.
    const SWAPS: [(u64, u32); 3] = [
        (0x00aa_00aa_00aa_00aa, 7),
        (0x0000_cccc_0000_cccc, 14),
        (0x0000_0000_f0f0_f0f0, 28),
    ];
    let mut row = EMPTY;
    for (word, digits) in row[INNER].iter_mut().zip(line.chunks_exact(64)) {
        // Digit 8j + k lands on bit 8k + j.
        for (j, eight) in digits.chunks_exact(8).enumerate() {
            *word |= (u64::from_le_bytes(eight.try_into().unwrap()) & LOW_BITS) << j;
        }
    }
    for word in &mut row[INNER] {
        for (mask, shift) in SWAPS {
            let differ = (*word ^ *word >> shift) & mask;
            *word ^= differ ^ differ << shift;
        }
    }
    row
}

fn read_grid(mut input: impl BufRead) -> Option<Vec<Row>> {
    let bytes = input.by_ref().bytes().map_while(Result::ok);
    let token = bytes
        .skip_while(|byte| b"\xef\xbb\xbf \t\r\n".contains(byte))
        .take_while(|byte| !byte.is_ascii_whitespace());
    let n = String::from_utf8(token.take(9).collect()).ok()?;
    let n = n.parse().ok().filter(|n| (1..=MAX_N).contains(n))?;

    let mut grid = Vec::with_capacity(n);
    let mut line = [b'0'; 64 * WORDS];
    for _ in 0..n {
        while input.fill_buf().ok()?.first()?.is_ascii_whitespace() {
            input.consume(1);
        }
        input.read_exact(&mut line[..n]).ok()?;
        if !line[n - 1].is_ascii_digit() {
            return None;
        }
        grid.push(pack(&line));
    }
    Some(grid)
}

fn main() -> ExitCode {
    let Some(grid) = read_grid(BufReader::with_capacity(1 << 16, io::stdin())) else {
        eprintln!("bad input: expected N from 1 to {MAX_N}, then N rows of N digits");
        return ExitCode::FAILURE;
    };
    println!("{}", count_pluses(&grid));
    ExitCode::SUCCESS
}
