//! BOJ 15685: dragon curves. <https://acmicpc.net/problem/15685>
//!
//! A dragon curve starts as one step, and each generation adds a copy of the curve, turned a
//! quarter about its end. Given N curves, count the unit squares with all four corners on them.
//!
//! Keep a curve as a list of directions. The copy is then that list backwards, with each
//! direction turned once. Walk every curve, mark its points, and count the marked squares.
//! Time O(N 2^g + SIDE^2) for generation g, memory O(2^g + SIDE^2).

use std::io::{self, Read};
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

/// How many unit squares have all four corners on a curve, or `None` if one leaves the grid.
fn count_squares(curves: &[Curve]) -> Option<usize> {
    let mut marked = [[false; SIDE]; SIDE];
    for curve in curves {
        let (mut x, mut y) = curve.start;
        marked[y][x] = true;
        for direction in curve.directions() {
            let (dx, dy) = STEPS[direction];
            (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            *marked.get_mut(y)?.get_mut(x)? = true;
        }
    }

    let mut squares = 0;
    for y in 1..SIDE {
        let (above, below) = (&marked[y - 1], &marked[y]);
        for x in 1..SIDE {
            squares += usize::from(above[x - 1] & above[x] & below[x - 1] & below[x]);
        }
    }
    Some(squares)
}

fn read_curves() -> Option<Vec<Curve>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut tokens = text.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let mut up_to = |max| tokens.next()?.parse().ok().filter(|&value| value <= max);

    let n = up_to(MAX_CURVES).filter(|&n| n > 0)?;
    let read_curve = |_| {
        Some(Curve {
            start: (up_to(SIDE - 1)?, up_to(SIDE - 1)?),
            direction: up_to(STEPS.len() - 1)?,
            generation: up_to(MAX_GENERATION)?,
        })
    };
    (0..n).map(read_curve).collect()
}

fn main() -> ExitCode {
    let Some(squares) = read_curves().and_then(|curves| count_squares(&curves)) else {
        eprintln!("bad input: expected N from 1 to {MAX_CURVES}, then N curves within the grid");
        return ExitCode::FAILURE;
    };
    println!("{squares}");
    ExitCode::SUCCESS
}
