//! TopCoder CantorDust: `int occurrencesNumber(String[] pattern, int time)`.
//! On stdin: the number of rows, the rows, then `time`.
//!
//! A picture starts as one black cell. Each of `time` steps splits every cell 3 x 3, and only the
//! corners of a black one stay black. Count the places where a pattern of `X` and `.` occurs.
//!
//! A cell of the picture is black exactly when its row and its column are both in the Cantor
//! set. So a pattern with an `X` occurs only if it is the product of its two projections, and
//! then wherever both projections match the set:
//!
//! ```text
//!       X . X   <- columns
//!     X X . X
//!     . . . .
//!     ^ rows
//! ```
//!
//! A blank pattern occurs wherever either one matches. Time and memory O(3^time).

use std::io::{self, Read};
use std::process::ExitCode;

/// A side fits in a `u64`, a bit for each cell.
const MAX_SIDE: usize = 50;
const MAX_TIME: usize = 9;

fn occurrences_number(pattern: &[String], time: i32) -> i32 {
    let (height, width) = (pattern.len(), pattern[0].len());
    let lines: Vec<u64> = pattern
        .iter()
        .map(|line| to_bits(line.bytes().map(|cell| cell == b'X')))
        .collect();
    let rows = to_bits(lines.iter().map(|&line| line != 0));
    let columns = lines.iter().fold(0, |all, line| all | line);
    let is_product = lines.iter().all(|&line| line == 0 || line == columns);

    let set = cantor_set(time);
    if !is_product || height.max(width) > set.len() {
        return 0;
    }
    let p = count_matches(&set, rows, height);
    let q = count_matches(&set, columns, width);
    if columns != 0 {
        return (p * q) as i32;
    }
    (p * (set.len() - width + 1) + q * (set.len() - height + 1) - p * q) as i32
}

/// One side of the picture. Each step makes it: itself, a gap as long, itself.
fn cantor_set(time: i32) -> Vec<bool> {
    let mut set = vec![true];
    for _ in 0..time {
        let third = set.len();
        set.resize(2 * third, false);
        set.extend_from_within(..third);
    }
    set
}

/// The first cell becomes the highest bit.
fn to_bits(cells: impl Iterator<Item = bool>) -> u64 {
    cells.fold(0, |bits, black| bits << 1 | u64::from(black))
}

/// How many stretches of `len` cells in `set` spell `projection`.
fn count_matches(set: &[bool], projection: u64, len: usize) -> usize {
    let (head, rest) = set.split_at(len - 1);
    let mut window = to_bits(head.iter().copied());
    let mut matches = 0;
    for &black in rest {
        window = window << 1 | u64::from(black);
        matches += usize::from(window & ((1 << len) - 1) == projection);
    }
    matches
}

fn read_arguments() -> Option<(Vec<String>, i32)> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut tokens = text.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let up_to = |max, token: &str| token.parse().ok().filter(|n| (1..=max).contains(n));

    let height = up_to(MAX_SIDE, tokens.next()?)?;
    let pattern: Vec<String> = tokens.by_ref().take(height).map(String::from).collect();
    let time = up_to(MAX_TIME, tokens.next()?)?;
    let width = pattern[0].len();
    let is_row = |row: &String| row.len() == width && row.chars().all(|cell| "X.".contains(cell));
    (width <= MAX_SIDE && pattern.iter().all(is_row)).then_some((pattern, time as i32))
}

fn main() -> ExitCode {
    let Some((pattern, time)) = read_arguments() else {
        eprintln!("bad input: expected a height, up to 50 x 50 of `X` and `.`, then a time of 1-9");
        return ExitCode::FAILURE;
    };
    println!("{}", occurrences_number(&pattern, time));
    ExitCode::SUCCESS
}
