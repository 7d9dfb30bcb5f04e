//! Wrong: it scans 99 x 99 squares, where there are 100 x 100.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = input.split_whitespace().map(|token| token.parse().unwrap());
    let mut marked = std::collections::HashSet::new();
    for curve in numbers.skip(1).collect::<Vec<i32>>().chunks(4) {
        let (mut x, mut y) = (curve[0], curve[1]);
        marked.insert((x, y));
        for step in 0..1_u32 << curve[3] {
            let turns = curve[2] as usize + (step ^ step >> 1).count_ones() as usize;
            x += [1, 0, -1, 0][turns % 4];
            y += [0, -1, 0, 1][turns % 4];
            marked.insert((x, y));
        }
    }
    let has = |x, y| marked.contains(&(x, y));
    let corners = marked.iter().filter(|&&(x, y)| x < 99 && y < 99);
    let squares = corners.filter(|&&(x, y)| has(x + 1, y) && has(x, y + 1) && has(x + 1, y + 1));
    println!("{}", squares.count());
}
