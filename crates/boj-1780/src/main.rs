//! BOJ 1780: counting pieces of paper. <https://acmicpc.net/problem/1780>
//!
//! Start with every cell as a piece. Each uniform aligned block of side 3, 9, 27, ... joins nine
//! pieces into one, so the pieces of a value are its cells, less 8 for each of its blocks.
//!
//! A row is a bit set for each value. Three rows of blocks make a band of bigger blocks:
//!
//! ```text
//! 111 110 111
//! 111 111 111   AND the three, then AND each bit with the next two,
//! 111 111 011   and keep the bits where a block starts
//! -----------
//! 1.. 0.. 0..
//! ```
//!
//! That leaves parsing as the real job: it takes a chunk at a time, with no branch on a cell.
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
        return unsafe { scan_avx2(input, n) };
    }
    scan(input, n, parse)
}

#[inline(always)]
fn scan(mut input: impl BufRead, n: usize, parse: impl Fn(&[u8]) -> Cells) -> Option<[u32; 3]> {
    let starts = SIDES.map(|side| multiples(side, n));
    // For each level and value: the blocks that are uniform in every row of the band so far.
    let mut bands = starts.map(|blocks| [blocks; 3]);
    let (mut ones, mut signs, mut len) = (EMPTY, EMPTY, 0);
    let mut pieces = [0; 3];

    for y in 1..=n {
        while len < n {
            let text = input.fill_buf().ok().filter(|text| !text.is_empty())?;
            let used = text.len().min(CHUNK);
            let cells = parse(&text[..used]);
            input.consume(used);
            append(&mut ones, len, cells.ones);
            append(&mut signs, len, cells.signs);
            len += cells.len;
        }
        for i in 0..WORDS {
            let values = [ones[i] & signs[i], !ones[i], ones[i] & !signs[i]];
            for v in 0..3 {
                pieces[v] += (values[v] & starts[0][i]).count_ones();
                bands[0][v][i] &= values[v];
            }
        }
        // The cells past this row begin the next.
        for row in [&mut ones, &mut signs] {
            row[0] = word_at(row, n);
            row[1..].fill(0);
        }
        len -= n;

        for level in (1..SIDES.len()).take_while(|&level| y % SIDES[level] == 0) {
            let third = SIDES[level - 1];
            for v in 0..3 {
                let band = bands[level - 1][v];
                bands[level - 1][v] = starts[level - 1];
                for i in 0..WORDS {
                    let next = |columns| word_at(&band[i..], columns);
                    let blocks = starts[level][i] & band[i] & next(third) & next(2 * third);
                    pieces[v] -= 8 * blocks.count_ones();
                    bands[level][v][i] &= blocks;
                }
            }
        }
    }
    Some(pieces)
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

/// A bit for each cell of a chunk. A sign in its last byte marks the cell after them.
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

/// `scan`, with a `parse` that compares 32 bytes at once into masks. `pext` then keeps the bits
/// of a mask that stand at a digit.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi2,popcnt")]
unsafe fn scan_avx2(input: impl BufRead, n: usize) -> Option<[u32; 3]> {
    use std::arch::x86_64::*;
    scan(input, n, |chunk| {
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
            // A sign moves onto its digit, which may be the first byte of the next part.
            let signs = _pext_u64(signs << 1, digits | 1 << 32);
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
