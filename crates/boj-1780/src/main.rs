//! BOJ 1780: counting pieces of paper. <https://acmicpc.net/problem/1780>
//!
//! An N x N sheet holds -1, 0 and 1. Any piece with mixed values is cut 3 x 3, until none is left.
//! Count the pieces of each value.
//!
//! Work upwards instead, with every cell as a piece. Each uniform aligned block of side 3, 9, 27,
//! ... joins nine pieces into one, so a value's pieces are its cells, less 8 for each such block.
//!
//! 1. `parse` turns a chunk of text into bits, with no branch on a cell. It is most of the work.
//! 2. `read_row` joins those bits into a row: a bit set for each value.
//! 3. `count_cells` counts the row, and ANDs it into a *band* of three rows.
//! 4. `merge_band` finds the blocks in a full band. They are a row of the next level's band.
//!
//! ```text
//! 111 110 111
//! 111 111 111   AND the three, then AND each bit with the next two,
//! 111 111 011   and keep the bits where a block starts
//! -----------
//! 1.. 0.. 0..
//! ```
//!
//! Time O(N^2), memory O(N log N).

use std::io::{self, BufRead, BufReader};
use std::process::ExitCode;

const MAX_N: usize = 2187;
/// The side of a block at each level.
const SIDES: [usize; 8] = [1, 3, 9, 27, 81, 243, 729, MAX_N];
/// Bytes parsed at once. A cell takes two or more, so their cells fit in a `u64`.
const CHUNK: usize = 128;
const WORDS: usize = MAX_N.div_ceil(64);
/// Empty words after a row, for looking two thirds of a block past its end.
const SPARE: usize = (2 * MAX_N / 3).div_ceil(64);

/// A bit for each column.
type Row = [u64; WORDS + SPARE];
const EMPTY: Row = [0; WORDS + SPARE];

/// How many pieces hold -1, 0 and 1, or `None` if the input is cut off.
fn count_pieces(input: impl BufRead, n: usize) -> Option<[u32; 3]> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        // SAFETY: the processor has both extensions, and any that has them has `popcnt`.
        return unsafe { count_avx2(input, n) };
    }
    count_with(input, n, parse)
}

/// This and its steps are always inlined, so that `count_avx2` compiles them with AVX2 too.
#[inline(always)]
fn count_with(
    mut input: impl BufRead,
    n: usize,
    parse: impl Fn(&[u8]) -> Cells,
) -> Option<[u32; 3]> {
    let (mut reader, mut tally) = (RowReader::new(n), Tally::new(n));
    for y in 1..=n {
        tally.count_cells(&reader.read_row(&mut input, &parse)?);
        for level in (1..SIDES.len()).take_while(|&level| y % SIDES[level] == 0) {
            tally.merge_band(level);
        }
    }
    Some(tally.pieces)
}

/// What is known from the rows so far. An index `v` stands for the value `v - 1`.
struct Tally {
    pieces: [u32; 3],
    /// For each level: the columns where its blocks start.
    starts: [Row; SIDES.len()],
    /// For each level and value: the columns where every row of the band so far starts a block.
    bands: [[Row; 3]; SIDES.len()],
}

impl Tally {
    fn new(n: usize) -> Self {
        let starts = SIDES.map(|side| multiples(side, n));
        Self {
            pieces: [0; 3],
            starts,
            bands: starts.map(|blocks| [blocks; 3]),
        }
    }

    /// Counts each cell of a row as a piece.
    #[inline(always)]
    fn count_cells(&mut self, row: &[[u64; WORDS]; 3]) {
        for v in 0..3 {
            self.pieces[v] += self.add_to_band(0, v, &row[v]);
        }
    }

    /// Joins the full band below `level` into blocks, and starts that band afresh.
    #[inline(always)]
    fn merge_band(&mut self, level: usize) {
        for v in 0..3 {
            let band = &mut self.bands[level - 1][v];
            let blocks = three_in_line(band, SIDES[level - 1]);
            *band = self.starts[level - 1];
            self.pieces[v] -= 8 * self.add_to_band(level, v, &blocks);
        }
    }

    /// ANDs a row of blocks into its band, and returns how many of them are aligned.
    #[inline(always)]
    fn add_to_band(&mut self, level: usize, v: usize, blocks: &[u64; WORDS]) -> u32 {
        let mut aligned = 0;
        for i in 0..WORDS {
            aligned += (blocks[i] & self.starts[level][i]).count_ones();
            self.bands[level][v][i] &= blocks[i];
        }
        aligned
    }
}

/// The columns x where the band has all of x, x + `step` and x + 2 `step`.
#[inline(always)]
fn three_in_line(band: &Row, step: usize) -> [u64; WORDS] {
    let mut found = [0; WORDS];
    found.copy_from_slice(&band[..WORDS]);
    for offset in [step, 2 * step] {
        let words = &band[offset / 64..][..=WORDS];
        for i in 0..WORDS {
            found[i] &= word_at(&words[i..], offset % 64);
        }
    }
    found
}

/// Holds the `len` cells that are parsed but not yet handed out, since chunks ignore line ends.
struct RowReader {
    n: usize,
    ones: Row,
    signs: Row,
    len: usize,
}

impl RowReader {
    fn new(n: usize) -> Self {
        Self {
            n,
            ones: EMPTY,
            signs: EMPTY,
            len: 0,
        }
    }

    /// The columns of the next row that hold -1, 0 and 1. Bits from column N on mean nothing.
    #[inline(always)]
    fn read_row(
        &mut self,
        input: &mut impl BufRead,
        parse: &impl Fn(&[u8]) -> Cells,
    ) -> Option<[[u64; WORDS]; 3]> {
        let (ones, signs, mut len) = (&mut self.ones, &mut self.signs, self.len);
        while len < self.n {
            let text = input.fill_buf().ok().filter(|text| !text.is_empty())?;
            let mut used = 0;
            for chunk in text.chunks(CHUNK) {
                let cells = parse(chunk);
                append(ones, len, cells.ones);
                append(signs, len, cells.signs);
                len += cells.len;
                used += chunk.len();
                if len >= self.n {
                    break;
                }
            }
            input.consume(used);
        }
        let mut row = [[0; WORDS]; 3];
        for i in 0..WORDS {
            row[0][i] = ones[i] & signs[i];
            row[1][i] = !ones[i];
            row[2][i] = ones[i] & !signs[i];
        }
        // The cells past this row begin the next.
        for bits in [ones, signs] {
            bits[0] = word_at(bits, self.n);
            bits[1..].fill(0);
        }
        self.len = len - self.n;
        Some(row)
    }
}

/// The columns below `n` that are multiples of `step`.
fn multiples(step: usize, n: usize) -> Row {
    let mut row = EMPTY;
    for x in (0..n).step_by(step) {
        row[x / 64] |= 1 << (x % 64);
    }
    row
}

/// The 64 bits from column `x` on. The shift is in two steps, since it may be by 64.
fn word_at(row: &[u64], x: usize) -> u64 {
    row[x / 64] >> (x % 64) | row[x / 64 + 1] << 1 << (63 - x % 64)
}

/// Adds 64 bits to a row that ends at column `x`.
fn append(row: &mut Row, x: usize, bits: u64) {
    row[x / 64] |= bits << (x % 64);
    row[x / 64 + 1] = bits >> 1 >> (63 - x % 64);
}

/// A bit for each cell of a chunk: whether its digit is `1`, and whether it has a `-`.
/// A sign in the chunk's last byte marks the cell after them.
#[derive(Default)]
struct Cells {
    ones: u64,
    signs: u64,
    len: usize,
}

impl Cells {
    fn prepend(&mut self, ones: u64, signs: u64, len: u32) {
        self.ones = self.ones << len | ones;
        self.signs = self.signs << len | signs;
        self.len += len as usize;
    }
}

/// Each digit is a cell. Going backwards, a sign lands on the digit that was just seen.
fn parse(chunk: &[u8]) -> Cells {
    let mut cells = Cells::default();
    for &byte in chunk.iter().rev() {
        let digit = byte as i8 >= b'0' as i8;
        cells.prepend((byte == b'1').into(), (byte == b'-').into(), digit.into());
    }
    cells
}

/// Counts with a `parse` that compares 32 bytes at once into masks. `pext` then keeps the bits
/// of a mask that stand at a digit:
///
/// ```text
/// text         0 -1 1 -1    after pext
/// digits       1..1.1..1
/// ones         ...1.1..1    .111
/// signs << 1   ...1....1    .1.1
/// ```
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi2,popcnt")]
unsafe fn count_avx2(input: impl BufRead, n: usize) -> Option<[u32; 3]> {
    use std::arch::x86_64::*;
    /// The bit just past a mask. It keeps a sign whose digit is the first byte of the next part.
    const NEXT_BYTE: u64 = 1 << 32;
    count_with(input, n, |chunk| {
        if chunk.len() != CHUNK {
            return parse(chunk);
        }
        let mut cells = Cells::default();
        for part in chunk.chunks_exact(32).rev() {
            let bytes = _mm256_loadu_si256(part.as_ptr().cast());
            let mask = |test| u64::from(_mm256_movemask_epi8(test) as u32);
            let digits = mask(_mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(b'0' as i8 - 1)));
            let ones = mask(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'1' as i8)));
            let signs = mask(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'-' as i8)));
            let signs = _pext_u64(signs << 1, digits | NEXT_BYTE);
            cells.prepend(_pext_u64(ones, digits), signs, digits.count_ones());
        }
        cells
    })
}

/// Reads N, past a BOM and any blank lines.
fn read_side(input: impl BufRead) -> Option<usize> {
    let bytes = input.bytes().map_while(Result::ok);
    let token = bytes
        .skip_while(|byte| b"\xef\xbb\xbf \t\r\n".contains(byte))
        .take_while(|byte| !byte.is_ascii_whitespace());
    let n = String::from_utf8(token.take(9).collect()).ok()?;
    n.parse().ok().filter(|n| SIDES.contains(n))
}

fn main() -> ExitCode {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin());
    let pieces = read_side(&mut input).and_then(|n| count_pieces(input, n));
    let Some([minus, zero, plus]) = pieces else {
        eprintln!("bad input: expected N, a power of 3 up to {MAX_N}, then N x N values");
        return ExitCode::FAILURE;
    };
    println!("{minus}\n{zero}\n{plus}");
    ExitCode::SUCCESS
}
