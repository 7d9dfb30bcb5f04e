//! Wrong: it sums a block in an `i16`.

fn cut(cells: &[i16], n: usize, corner: usize, side: usize, pieces: &mut [u32; 3]) {
    let (mut sum, mut nonzero) = (0_i16, 0_i16);
    for cell in (0..side * side).map(|i| cells[corner + i / side * n + i % side]) {
        sum += cell;
        nonzero += cell.abs();
    }
    if nonzero == 0 || usize::from(sum.unsigned_abs()) == side * side {
        pieces[(cells[corner] + 1) as usize] += 1;
        return;
    }
    let third = side / 3;
    for part in 0..9 {
        cut(
            cells,
            n,
            corner + (part / 3 * n + part % 3) * third,
            third,
            pieces,
        );
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = input.split_whitespace().map(|token| token.parse().unwrap());
    let numbers: Vec<i16> = numbers.collect();
    let (n, mut pieces) = (numbers[0] as usize, [0; 3]);
    cut(&numbers[1..], n, 0, n, &mut pieces);
    println!("{}\n{}\n{}", pieces[0], pieces[1], pieces[2]);
}
