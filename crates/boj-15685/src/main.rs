//! BOJ 15685: dragon curves. <https://acmicpc.net/problem/15685>
//!
//! A curve is a list of directions. The next generation appends that list backwards, with each
//! direction turned once. Walk every curve, mark its points, and count the marked squares.
//! Time O(N 2^g + SIDE^2), memory O(SIDE^2).

use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::process::ExitCode;

/// Points on a side of the grid: 0 to 100, so one more than there are squares.
const SIDE: usize = 101;
const MAX_CURVES: usize = 20;
const MAX_GENERATION: usize = 10;
/// Right, up, left and down, with y pointing down.
const STEPS: [(isize, isize); 4] = [(1, 0), (0, -1), (-1, 0), (0, 1)];

struct Curve {
    start: (usize, usize),
    direction: usize,
    generation: usize,
}

impl Curve {
    fn directions(&self) -> Vec<usize> {
        let mut directions = vec![self.direction];
        for _ in 0..self.generation {
            for i in (0..directions.len()).rev() {
                directions.push((directions[i] + 1) % 4);
            }
        }
        directions
    }
}

/// How many unit squares have all four corners on a curve.
fn count_squares(curves: &[Curve]) -> Result<usize, String> {
    let mut marked = [[false; SIDE]; SIDE];
    for curve in curves {
        let (mut x, mut y) = curve.start;
        marked[y][x] = true;
        for direction in curve.directions() {
            let (dx, dy) = STEPS[direction];
            (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            if x >= SIDE || y >= SIDE {
                return Err("a curve leaves the grid".into());
            }
            marked[y][x] = true;
        }
    }

    let mut squares = 0;
    for y in 1..SIDE {
        let (above, below) = (&marked[y - 1], &marked[y]);
        for x in 1..SIDE {
            squares += usize::from(above[x - 1] & above[x] & below[x - 1] & below[x]);
        }
    }
    Ok(squares)
}

fn read_curves() -> Result<Vec<Curve>, String> {
    let mut bytes = Vec::new();
    let read = io::stdin().read_to_end(&mut bytes);
    read.map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&bytes);
    let mut tokens = text.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let mut next = |name: &str, range: RangeInclusive<usize>| {
        let value = tokens.next().and_then(|token| token.parse().ok());
        let value = value.filter(|value| range.contains(value));
        value.ok_or_else(|| format!("expected {name} in {range:?}"))
    };

    let mut curves = Vec::new();
    for _ in 0..next("N", 1..=MAX_CURVES)? {
        curves.push(Curve {
            start: (next("x", 0..=SIDE - 1)?, next("y", 0..=SIDE - 1)?),
            direction: next("d", 0..=3)?,
            generation: next("g", 0..=MAX_GENERATION)?,
        });
    }
    Ok(curves)
}

fn main() -> ExitCode {
    match read_curves().and_then(|curves| count_squares(&curves)) {
        Ok(squares) => {
            println!("{squares}");
            ExitCode::SUCCESS
        }
        Err(reason) => {
            eprintln!("bad input: {reason}");
            ExitCode::FAILURE
        }
    }
}
