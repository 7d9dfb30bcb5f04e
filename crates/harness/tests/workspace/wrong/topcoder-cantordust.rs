//! Wrong: it never checks that the pattern is the product of its projections.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let tokens: Vec<&str> = input.split_whitespace().collect();
    let (time, pattern) = tokens[1..].split_last().unwrap();
    let mut set = vec![true];
    for _ in 0..time.parse().unwrap() {
        set = set
            .iter()
            .flat_map(|&black| [black, false, black])
            .collect();
    }
    let rows: Vec<bool> = pattern.iter().map(|row| row.contains('X')).collect();
    let columns: Vec<bool> = (0..pattern[0].len())
        .map(|x| pattern.iter().any(|row| row.as_bytes()[x] == b'X'))
        .collect();
    let matches = |line: &[bool]| set.windows(line.len()).filter(|w| *w == line).count();
    let (p, q, side) = (matches(&rows), matches(&columns), set.len() + 1);
    let blank = p * (side - columns.len()) + q * (side - rows.len()) - p * q;
    println!("{}", if rows.contains(&true) { p * q } else { blank });
}
