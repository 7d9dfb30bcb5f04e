//! Compares an output with the answer in one pass, and says where they first differ.

use crate::model::{Comparer, Rule};

/// Where the first difference is, as a byte offset into each text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mismatch {
    pub(crate) expected: usize,
    pub(crate) got: usize,
}

/// A line or a token, and its offset.
type Piece<'a> = (usize, &'a [u8]);

pub(crate) fn mismatch(comparer: Comparer, expected: &[u8], got: &[u8]) -> Option<Mismatch> {
    if expected == got {
        return None;
    }
    let end = Mismatch {
        expected: end_of(expected),
        got: end_of(got),
    };
    let equal = |a: &[u8], b: &[u8]| a == b || (comparer.ignore_case && a.eq_ignore_ascii_case(b));
    match comparer.rule {
        Rule::Lines => first_unlike(lines(expected), lines(got), end, equal),
        Rule::Spacing => first_unlike(spaced(expected), spaced(got), end, equal),
        Rule::Tokens => first_unlike(tokens(expected), tokens(got), end, equal),
        Rule::Exact => Some(parting((0, expected), (0, got))),
        Rule::Tolerance(tolerance) => {
            let alike = |a: &[u8], b: &[u8]| equal(a, b) || are_close(a, b, tolerance);
            first_unlike(tokens(expected), tokens(got), end, alike)
        }
    }
}

/// Where a line would start after the last that is not blank.
fn end_of(text: &[u8]) -> usize {
    let filled = text.trim_ascii_end().len();
    let newline = text[filled..].iter().position(|&byte| byte == b'\n');
    newline.map_or(text.len(), |newline| filled + newline + 1)
}

fn pieces(text: &[u8], is_gap: fn(&u8) -> bool) -> impl Iterator<Item = Piece<'_>> {
    text.split(is_gap).scan(0, |next, piece| {
        let at = *next;
        *next += piece.len() + 1;
        Some((at, piece))
    })
}

fn lines(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    let lines = pieces(text.trim_ascii_end(), |&byte| byte == b'\n');
    lines.map(|(at, line)| (at, line.trim_ascii_end()))
}

/// What lies between single spaces and line breaks, even if that is nothing.
fn spaced(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    lines(text).flat_map(|(start, line)| {
        pieces(line, |&byte| byte == b' ').map(move |(at, piece)| (start + at, piece))
    })
}

/// The text without white space at the end of each line, or at its own end.
pub(crate) fn trimmed(text: &[u8]) -> Vec<u8> {
    Vec::from_iter(lines(text).map(|(_, line)| line)).join(&b'\n')
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    pieces(text, u8::is_ascii_whitespace).filter(|(_, token)| !token.is_empty())
}

fn first_unlike<'a>(
    mut expected: impl Iterator<Item = Piece<'a>>,
    mut got: impl Iterator<Item = Piece<'a>>,
    end: Mismatch,
    alike: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Mismatch> {
    loop {
        match (expected.next(), got.next()) {
            (None, None) => return None,
            (Some(a), Some(b)) if alike(a.1, b.1) => {}
            (a, b) => {
                let expected = a.unwrap_or((end.expected, b""));
                return Some(parting(expected, b.unwrap_or((end.got, b""))));
            }
        }
    }
}

/// Where two pieces stop being the same.
fn parting((expected_at, expected): Piece, (got_at, got): Piece) -> Mismatch {
    let shared = expected.iter().zip(got).take_while(|(a, b)| a == b).count();
    Mismatch {
        expected: expected_at + shared,
        got: got_at + shared,
    }
}

fn are_close(expected: &[u8], got: &[u8], tolerance: f64) -> bool {
    let number = |token| {
        let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
        number.is_finite().then_some(number)
    };
    number(expected)
        .zip(number(got))
        .is_some_and(|(expected, got)| {
            // The epsilon covers the rounding of both decimals, so that the bound itself passes.
            (expected - got).abs() <= (tolerance + f64::EPSILON) * expected.abs().max(1.0)
        })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::model::Rule::*;

    #[rstest]
    #[case(Lines, "1 2\n", "1 2\r\n", true)]
    #[case(Lines, "1 2\n", "1  2\n", false)]
    #[case(Lines, "1\n", " 1\n", false)]
    #[case(Lines, "1\n2\n", "1\n\n2\n", false)]
    #[case(Lines, "1\n", "", false)]
    #[case(Lines, "", "\n \n", true)]
    #[case(Lines, "1 2\n", "1 2 \n\n", true)]
    #[case(Spacing, "1 2\n", "1 \r\n2 \n\n", true)]
    #[case(Spacing, "  *\n **\n***\n", "*\n**\n***\n", false)]
    #[case(Spacing, "1 2", "1  2", false)]
    #[case(Spacing, "1 2", "1\t2", false)]
    #[case(Spacing, "1\n2", "1\n\n2", false)]
    #[case(Tolerance(1e-6), "2.5", "-2.5", false)]
    #[case(Tolerance(1e-6), "1", "inf", false)]
    #[case(Tolerance(1e-6), "1", "NaN", false)]
    #[case(Tokens, "1 2", "12", false)]
    #[case(Tokens, "2", "2.0", false)]
    #[case(Exact, "a\n", "a", false)]
    #[case(Tolerance(1e-6), "0", "0.000001", true)]
    #[case(Tolerance(1e-6), "0", "0.0000011", false)]
    #[case(Tolerance(1e-6), "2", "2.000002", true)]
    #[case(Tolerance(1e-6), "1e9", "1000000999", true)]
    #[case(Tolerance(1e-6), "1e9", "1000001001", false)]
    #[case(Tolerance(1e-6), "-0.0", "0", true)]
    #[case(Tolerance(1e-6), "1e999", "2e999", false)]
    #[case(Tolerance(1e-6), "YES 1", "YES\n1.0", true)]
    #[case(Tolerance(1e-6), "YES 1", "yes 1", false)]
    #[case(Tolerance(1e-6), "1", "1 1", false)]
    fn accepts_only_what_it_should(
        #[case] rule: Rule,
        #[case] expected: &str,
        #[case] got: &str,
        #[case] accepted: bool,
    ) {
        let mismatch = mismatch(rule.into(), expected.as_bytes(), got.as_bytes());
        assert_eq!(mismatch.is_none(), accepted);
    }

    #[rstest]
    fn case_is_ignored_where_asked(#[values(Lines, Spacing, Tokens, Tolerance(1e-6))] rule: Rule) {
        let comparer = Comparer {
            rule,
            ignore_case: true,
        };
        assert_eq!(mismatch(comparer, b"YES 1\n", b"yEs 1"), None);
        assert!(mismatch(comparer, b"YES 1", b"yet 1").is_some());
    }

    #[test]
    fn points_at_the_first_differing_byte() {
        let mismatch = mismatch(Lines.into(), b"a\nbcd\ne", b"a  \nbxd\nf");
        assert_eq!(
            mismatch,
            Some(Mismatch {
                expected: 3,
                got: 5
            })
        );
    }

    #[test]
    fn agrees_with_the_plain_definitions() {
        fn plain_lines(text: &str) -> Vec<&str> {
            let mut lines: Vec<&str> = text.lines().map(str::trim_end).collect();
            while lines.pop_if(|line| line.is_empty()).is_some() {}
            lines
        }
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let [a, b]: [String; 2] = [(); 2].map(|()| {
                let len = rng.usize(..6);
                (0..len)
                    .map(|_| rng.choice(['1', '1', ' ', '\n', '\r']).unwrap())
                    .collect()
            });
            assert_eq!(trimmed(a.as_bytes()), plain_lines(&a).join("\n").as_bytes());
            for (rule, same) in [
                (Lines, plain_lines(&a) == plain_lines(&b)),
                (
                    Spacing,
                    plain_lines(&a).join(" ") == plain_lines(&b).join(" "),
                ),
                (Tokens, a.split_whitespace().eq(b.split_whitespace())),
                (
                    Tolerance(1e-9),
                    a.split_whitespace().eq(b.split_whitespace()),
                ),
                (Exact, a == b),
            ] {
                let mismatch = mismatch(rule.into(), a.as_bytes(), b.as_bytes());
                assert_eq!(mismatch.is_none(), same, "{rule:?} {a:?} {b:?}");
                assert!(mismatch.is_none_or(|at| at.expected <= a.len() && at.got <= b.len()));
            }
        }
    }
}
