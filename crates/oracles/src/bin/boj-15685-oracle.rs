//! The oracle of boj-15685: rotate the points of each curve about its end, as the task says.

use std::collections::HashSet;
use std::process::ExitCode;

use itertools::{Itertools, iproduct};
use oracles::{Lines, Oracle, Rng, Worst};
use proconio::{input, source::once::OnceSource};

const EDGE: i32 = 100;

type Point = (i32, i32);
/// `x y d g`
type Curve = (i32, i32, usize, usize);

fn points((x, y, direction, generation): Curve) -> Vec<Point> {
    let second = [(x + 1, y), (x, y - 1), (x - 1, y), (x, y + 1)][direction];
    let mut points = vec![(x, y), second];
    for _ in 0..generation {
        let (end_x, end_y) = points[points.len() - 1];
        let clockwise = |&(x, y): &Point| (end_x - (y - end_y), end_y + (x - end_x));
        points.extend(points.iter().rev().skip(1).map(clockwise).collect_vec());
    }
    points
}

fn solve(input: &str) -> Option<String> {
    input! { from OnceSource::from(input), n: usize, curves: [(i32, i32, usize, usize); n] }
    let marked: HashSet<Point> = curves.into_iter().flat_map(points).collect();
    let is_square =
        |&&(x, y): &&Point| iproduct!(x..=x + 1, y..=y + 1).all(|p| marked.contains(&p));
    Some(format!("{}\n", marked.iter().filter(is_square).count()))
}

fn validate(lines: &mut Lines) -> Result<(), String> {
    let [n] = lines.numbers([1..=20])?;
    for _ in 0..n {
        let [x, y, direction, generation] = lines.numbers([0..=100, 0..=100, 0..=3, 0..=10])?;
        let points = points((x as i32, y as i32, direction, generation));
        let inside = points
            .iter()
            .all(|&(x, y)| x.min(y) >= 0 && x.max(y) <= EDGE);
        lines.require(inside, "a curve that stays on the grid")?;
    }
    Ok(())
}

fn generate(rng: &mut Rng, size: usize) -> String {
    // Curves crowd around one place, often a border or a corner, so that they share squares.
    let centre = [(); 2].map(|()| [0, EDGE, rng.i32(0..=EDGE)][rng.usize(..3)]);
    let spread = [0, 1, 3, EDGE][rng.usize(..4)];
    print((0..rng.usize(1..=size.div_ceil(5))).map(|_| {
        let generation = rng.usize(..=(2 + size / 4).min(10));
        let wish = centre.map(|at| at + rng.i32(-spread..=spread));
        curve_near(rng, wish, generation)
    }))
}

/// The curve that starts as near to `wish` as the grid allows.
fn curve_near(rng: &mut Rng, wish: [i32; 2], generation: usize) -> Curve {
    let direction = rng.usize(..4);
    let (xs, ys): (Vec<i32>, Vec<i32>) = points((0, 0, direction, generation)).into_iter().unzip();
    let fit = |wish: i32, offsets: Vec<i32>| {
        let (low, high) = offsets.into_iter().minmax().into_option().unwrap();
        wish.clamp(-low, EDGE - high)
    };
    (fit(wish[0], xs), fit(wish[1], ys), direction, generation)
}

fn print(curves: impl Iterator<Item = Curve>) -> String {
    let lines = curves
        .map(|(x, y, d, g)| format!("{x} {y} {d} {g}\n"))
        .collect_vec();
    format!("{}\n{}", lines.len(), lines.concat())
}

fn twenty_largest(rng: &mut Rng, place: fn(&mut Rng) -> i32) -> String {
    print((0..20).map(|_| {
        let wish = [place(rng), place(rng)];
        curve_near(rng, wish, 10)
    }))
}

const WORST: &[Worst] = &[
    ("generation-10", |rng| {
        twenty_largest(rng, |rng| rng.i32(0..=EDGE))
    }),
    ("borders", |rng| {
        twenty_largest(rng, |rng| EDGE * rng.i32(0..=1))
    }),
];

fn main() -> ExitCode {
    Oracle::new(generate, solve)
        .validate(validate)
        .worst(WORST)
        .serve()
}
