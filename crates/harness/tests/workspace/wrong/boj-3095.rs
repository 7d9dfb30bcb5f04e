//! Too slow: it scans the whole square again for each radius.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let grid: Vec<&[u8]> = input
        .split_whitespace()
        .skip(1)
        .map(str::as_bytes)
        .collect();
    let (n, mut pluses) = (grid.len(), 0);
    for y in 0..n {
        for x in (0..n).filter(|&x| grid[y][x] == b'1') {
            let fits = |i: usize, j: usize| (grid[i][j] == b'1') == (i == y || j == x);
            let is_plus = |&r: &usize| (y - r..=y + r).all(|i| (x - r..=x + r).all(|j| fits(i, j)));
            let room = y.min(x).min(n - 1 - y).min(n - 1 - x);
            pluses += (1..=room).take_while(is_plus).count();
        }
    }
    println!("{pluses}");
}
