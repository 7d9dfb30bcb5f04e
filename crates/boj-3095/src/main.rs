//! BOJ 3095: counting pluses. <https://acmicpc.net/problem/3095>
//!
//! In an N x N grid of 0s and 1s, count the pluses: squares of side 2r + 1, for any radius r from
//! 1 up, with 1s on the middle row and the middle column and 0s everywhere else.
//!
//! Rows are bit sets, and `count_in_row` grows the pluses of one row together, a radius at a time.
//! A column is *clear* while it has a 1 in that row, and only 0s for r rows above and below.
//! A centre lives while its own column has only 1s, and r columns on each side are clear.
//!
//! In `keep_clear_sides`, one addition tests a side of every centre, since a carry runs along 1s:
//!
//! ```text
//! clear     0 1 1 1 0 1 0 1 0    the low bit is on the left
//! + start   . 1 . . . 1 . . .    r = 3 columns before each centre
//! = sum     0 0 0 0 1 0 1 1 0
//! centres   . . . . ^ . . . ^    the carry reaches the first, and stops short of the second
//! ```
//!
//! Once a row has few centres left, `largest_radius` grows them one by one.
//! Time O(N / 64) for each radius that a row reaches, memory O(N^2 / 64).

use std::io::{self, BufRead, BufReader};
use std::ops::Range;
use std::process::ExitCode;

const MAX_N: usize = 2000;
const WORDS: usize = MAX_N.div_ceil(64);
/// The fewest centres that grow together. They lie more than a radius apart, so the radius of
/// a crowd stays below 64.
const CROWD: usize = 34;
// At radius 63 a word holds at most one centre, so no crowd is left to shift by 64.
const _: () = assert!(CROWD > WORDS);

/// A bit for each column, between two empty words: x counts from 64.
type Row = [u64; WORDS + 2];
const EMPTY: Row = [0; WORDS + 2];
const INNER: Range<usize> = 1..WORDS + 1;

/// How many pluses the grid has, or `None` if the input is cut off.
fn count_pluses(input: impl BufRead, n: usize) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        // SAFETY: the processor has both extensions, and any that has them has `popcnt`.
        return unsafe { count_avx2(input, n) };
    }
    count_with(input, n, to_word)
}

/// This and its steps are always inlined, so that `count_avx2` compiles them with AVX2 too.
#[inline(always)]
fn count_with(input: impl BufRead, n: usize, to_word: impl Fn(&[u8]) -> u64) -> Option<usize> {
    let grid = read_grid(input, n, to_word)?;
    let mut pluses = 0;
    for y in 0..n {
        pluses += count_in_row(&grid, y);
    }
    Some(pluses)
}

/// Each radius, with its rows above and below row `y`.
fn rings(grid: &[Row], y: usize) -> impl Iterator<Item = (usize, (&Row, &Row))> {
    (1..).zip(grid[..y].iter().rev().zip(&grid[y + 1..]))
}

/// How many pluses have their centre in row `y`.
#[inline(always)]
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
#[inline(always)]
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
    room_left(x, room_right(x, most, &wrong), &wrong)
}

fn room_right(x: usize, most: usize, wrong: impl Fn(usize) -> u64) -> usize {
    // For x = 3, with the low bit on the left, this turns abcdefgh into 0000efgh.
    let right_of_x = u64::MAX << 1 << (x % 64);
    let (mut i, mut word) = (x / 64, wrong(x / 64) & right_of_x);
    while word == 0 && 64 * (i + 1) <= x + most {
        i += 1;
        word = wrong(i);
    }
    let room_end = 64 * i + word.trailing_zeros() as usize;
    most.min(room_end - (x + 1))
}

fn room_left(x: usize, most: usize, wrong: impl Fn(usize) -> u64) -> usize {
    // For x = 3, this turns abcdefgh into abc00000.
    let left_of_x = (1 << (x % 64)) - 1;
    let (mut i, mut word) = (x / 64, wrong(x / 64) & left_of_x);
    while word == 0 && 64 * i + most > x {
        i -= 1;
        word = wrong(i);
    }
    let room_start = 64 * (i + 1) - word.leading_zeros() as usize;
    most.min(x - room_start)
}

/// A row's digits as bits, or `None` if it is cut off and so ends in white space.
#[inline(always)]
fn pack(digits: &[u8], to_full_word: impl Fn(&[u8]) -> u64) -> Option<Row> {
    digits.last().filter(|last| last.is_ascii_digit())?;
    let mut row = EMPTY;
    let chunks = digits.chunks_exact(64);
    row[1 + chunks.len()] = to_word(chunks.remainder());
    for (word, chunk) in row[INNER].iter_mut().zip(chunks) {
        *word = to_full_word(chunk);
    }
    Some(row)
}

/// The low bit of a byte tells `1` from `0`.
fn to_word(digits: &[u8]) -> u64 {
    let bits = digits.iter().map(|digit| u64::from(digit & 1));
    bits.rfold(0, |word, bit| word << 1 | bit)
}

/// Counts with a `to_word` that shifts each byte's low bit to its top, where `movemask` gathers 32.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi2,popcnt")]
unsafe fn count_avx2(input: impl BufRead, n: usize) -> Option<usize> {
    use std::arch::x86_64::*;
    count_with(input, n, |chunk| {
        let bytes = |at: usize| _mm256_loadu_si256(chunk[at..at + 32].as_ptr().cast());
        let half = |at| u64::from(_mm256_movemask_epi8(_mm256_slli_epi16(bytes(at), 7)) as u32);
        half(0) | half(32) << 32
    })
}

#[inline(always)]
fn read_grid(
    mut input: impl BufRead,
    n: usize,
    to_word: impl Fn(&[u8]) -> u64,
) -> Option<Vec<Row>> {
    let mut grid = Vec::with_capacity(n);
    let mut line = vec![0; n];
    for _ in 0..n {
        while input.fill_buf().ok()?.first()?.is_ascii_whitespace() {
            input.consume(1);
        }
        // Only a row that spans two reads is copied.
        if let Some(digits) = input.fill_buf().ok()?.get(..n) {
            grid.push(pack(digits, &to_word)?);
            input.consume(n);
        } else {
            input.read_exact(&mut line).ok()?;
            grid.push(pack(&line, &to_word)?);
        }
    }
    Some(grid)
}

/// Reads N, past a BOM and any blank lines.
fn read_side(input: impl BufRead) -> Option<usize> {
    let bytes = input.bytes().map_while(Result::ok);
    let token = bytes
        .skip_while(|byte| b"\xef\xbb\xbf \t\r\n".contains(byte))
        .take_while(|byte| !byte.is_ascii_whitespace());
    let n = String::from_utf8(token.take(9).collect()).ok()?;
    n.parse().ok().filter(|n| (1..=MAX_N).contains(n))
}

fn main() -> ExitCode {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin());
    let Some(pluses) = read_side(&mut input).and_then(|n| count_pluses(input, n)) else {
        eprintln!("bad input: expected N from 1 to {MAX_N}, then N rows of N digits");
        return ExitCode::FAILURE;
    };
    println!("{pluses}");
    ExitCode::SUCCESS
}
