//! The oracle of topcoder-cantordust: draw the picture, and try the pattern at every place.
//!
//! Past time 4 the picture is too big, so it is drawn as tiles of 81 x 81, each the picture of
//! time 4 or blank. A pattern covers at most 2 x 2 tiles, and each such group is searched once.

use std::process::ExitCode;

use itertools::{Itertools, iproduct};
use oracles::{Lines, Oracle, Rng, Worst};
use proconio::{input, marker::Bytes, source::once::OnceSource};

const MAX_SIDE: usize = 50;
const TILE_TIME: usize = 4;
/// What lies beyond the picture: it matches no cell of a pattern.
const OUTSIDE: u8 = b'#';

type Picture = Vec<Vec<u8>>;

fn draw(time: usize) -> Picture {
    (0..time).fold(vec![vec![b'X']], |old, _| {
        let cell = |y: usize, x: usize| {
            if y % 3 == 1 || x % 3 == 1 {
                b'.'
            } else {
                old[y / 3][x / 3]
            }
        };
        grid(3 * old.len(), 3 * old.len(), cell)
    })
}

fn grid(height: usize, width: usize, mut cell: impl FnMut(usize, usize) -> u8) -> Picture {
    (0..height)
        .map(|y| (0..width).map(|x| cell(y, x)).collect())
        .collect()
}

fn solve(input: &str) -> Option<String> {
    input! { from OnceSource::from(input), height: usize, pattern: [Bytes; height], time: usize }
    let (tile, map) = (
        draw(time.min(TILE_TIME)),
        draw(time.saturating_sub(TILE_TIME)),
    );
    let side = tile.len();
    let kind = |y: usize, x: usize| *map.get(y).and_then(|row| row.get(x)).unwrap_or(&OUTSIDE);
    let groups = iproduct!(0..map.len(), 0..map.len())
        .counts_by(|(y, x)| [y, y + 1].map(|y| [kind(y, x), kind(y, x + 1)]));

    let mut total = 0;
    for (group, copies) in groups {
        let picture = grid(side + MAX_SIDE, side + MAX_SIDE, |y, x| {
            match group[usize::from(y >= side)][usize::from(x >= side)] {
                b'X' => tile[y % side][x % side],
                other => other,
            }
        });
        let occurs = |&(y, x): &(usize, usize)| {
            pattern
                .iter()
                .zip(&picture[y..])
                .all(|(wanted, row)| row[x..].starts_with(wanted))
        };
        total += copies * iproduct!(0..side, 0..side).filter(occurs).count();
    }
    Some(format!("{total}\n"))
}

fn validate(lines: &mut Lines) -> Result<(), String> {
    let [height] = lines.numbers([1..=MAX_SIDE])?;
    let mut width = None;
    for _ in 0..height {
        let row = lines.line()?;
        lines.require(
            row.bytes().all(|cell| b"X.".contains(&cell)),
            "only X and .",
        )?;
        lines.require((1..=MAX_SIDE).contains(&row.len()), "1 to 50 cells")?;
        lines.require(
            *width.get_or_insert(row.len()) == row.len(),
            "rows of one length",
        )?;
    }
    let [time] = lines.numbers([1..=9])?;
    let fits = height.max(width.unwrap_or(0)) <= 3usize.pow(time as u32);
    lines.require(
        fits,
        "a time at which the picture is as large as the pattern",
    )
}

fn generate(rng: &mut Rng, size: usize) -> String {
    let time = rng.usize(1..=(1 + size / 3).min(9));
    let picture = draw(time.min(5));
    let longest = (3 + size / 2).min(MAX_SIDE).min(picture.len());
    let [height, width] = [(); 2].map(|()| rng.usize(1..=longest));
    let mut pattern = match rng.u8(..6) {
        0 => grid(height, width, |_, _| b'.'),
        1 => grid(height, width, |_, _| b"X.."[rng.usize(..3)]),
        _ => {
            let [top, left] = [height, width].map(|len| near_rim(rng, picture.len() - len));
            grid(height, width, |y, x| picture[top + y][left + x])
        }
    };
    if rng.bool() {
        flip(&mut pattern[near_rim(rng, height - 1)][near_rim(rng, width - 1)]);
    }
    print(&pattern, time)
}

/// A number up to `last`, often 0 or `last` itself.
fn near_rim(rng: &mut Rng, last: usize) -> usize {
    [0, last, rng.usize(..=last), rng.usize(..=last)][rng.usize(..4)]
}

fn flip(cell: &mut u8) {
    *cell = if *cell == b'X' { b'.' } else { b'X' };
}

fn print(pattern: &Picture, time: usize) -> String {
    let rows = pattern
        .iter()
        .map(|row| String::from_utf8_lossy(row))
        .join("\n");
    format!("{}\n{rows}\n{time}\n", pattern.len())
}

fn largest_cut() -> Picture {
    let picture = draw(TILE_TIME);
    grid(MAX_SIDE, MAX_SIDE, |y, x| picture[y + 18][x + 18])
}

const WORST: &[Worst] = &[
    ("one-black", |_| print(&grid(1, 1, |_, _| b'X'), 9)),
    ("one-white", |_| print(&grid(1, 1, |_, _| b'.'), 9)),
    ("blank-50", |_| {
        print(&grid(MAX_SIDE, MAX_SIDE, |_, _| b'.'), 9)
    }),
    ("cut-50", |_| print(&largest_cut(), 9)),
    ("cut-50-one-off", |_| {
        let mut pattern = largest_cut();
        flip(&mut pattern[0][0]);
        print(&pattern, 9)
    }),
];

fn main() -> ExitCode {
    Oracle::new(generate, solve)
        .validate(validate)
        .worst(WORST)
        .serve()
}
