//! Ways to make an input smaller, with no knowledge of its format.
//!
//! Most formats announce each list with a count. So a number is taken for the count of whatever
//! follows it in that quantity: lines, the tokens of a line, or the letters of a token. An edit
//! drops some of those and lowers the number. A wrong guess is an illegal input, which the
//! validator turns away.

use std::ops::Range;
use std::sync::Arc;

/// How many guesses at a count are made. They come from the top of the input, where counts are.
const MAX_COUNTS: usize = 40;
/// Into how many pieces a list is cut at most. Once it is short, those are single items.
const MAX_PIECES: usize = 64;

/// A text, as lines of tokens that single spaces set apart.
pub(super) struct Input {
    text: String,
    lines: Vec<Vec<Span>>,
}

/// Bytes of the text.
type Span = Range<usize>;

/// A line, and a token in it.
type Place = (usize, usize);

/// What is taken to be a list. The same items go from all of it, as from a grid's rows and columns.
#[derive(Clone, Default)]
struct List {
    /// Where a run of lines starts.
    first_line: Option<usize>,
    /// Where each run of tokens starts.
    rows: Vec<Place>,
    words: Vec<Place>,
}

#[derive(Clone)]
pub(super) struct Edit {
    /// A number, and its new value.
    number: Option<(Place, i128)>,
    list: Arc<List>,
    dropped: Range<usize>,
}

/// Halves of `0..len`, then quarters, and so on.
fn pieces(len: usize) -> impl Iterator<Item = Range<usize>> {
    let first = (len > 0).then(|| len.div_ceil(2));
    let sizes = std::iter::successors(first, |&size| (size > 1).then(|| size.div_ceil(2)));
    let sizes = sizes.take_while(move |size| len.div_ceil(*size) <= MAX_PIECES);
    sizes.flat_map(move |size| {
        (0..len)
            .step_by(size)
            .rev()
            .map(move |start| start..len.min(start + size))
    })
}

/// The bytes to remove so that the `dropped` of `len` items go, each with one separator.
fn with_separators(len: usize, item: impl Fn(usize) -> Span, dropped: Range<usize>) -> Span {
    match dropped.start.checked_sub(1) {
        _ if dropped.end < len => item(dropped.start).start..item(dropped.end).start,
        Some(before) => item(before).end..item(len - 1).end,
        None => item(0).start..item(len - 1).end,
    }
}

impl Input {
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let text = str::from_utf8(bytes).ok()?;
        let mut start = 0;
        let mut span = |token: &str| {
            let span = start..start + token.len();
            start = span.end + 1;
            span
        };
        let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
        Some(Self {
            lines: lines
                .map(|line| line.split(' ').map(&mut span).collect())
                .collect(),
            text: text.to_owned(),
        })
    }

    pub(super) fn edited(&self, edit: &Edit) -> Vec<u8> {
        let (lines, list) = (&self.lines, &edit.list);
        let dropped = |first: usize| first + edit.dropped.start..first + edit.dropped.end;
        let whole = |line: usize| lines[line][0].start..lines[line][lines[line].len() - 1].end;
        let letters = list
            .words
            .iter()
            .map(|&(line, token)| dropped(lines[line][token].start));
        let tokens = list.rows.iter().map(|&(line, first)| {
            let tokens = &lines[line];
            with_separators(tokens.len(), |i| tokens[i].clone(), dropped(first))
        });
        let run = list
            .first_line
            .map(|first| with_separators(lines.len(), whole, dropped(first)));
        let removed = letters.chain(tokens).chain(run);
        let mut changes: Vec<_> = removed.map(|span| (span, String::new())).collect();
        if let Some(((line, token), value)) = edit.number {
            changes.push((lines[line][token].clone(), value.to_string()));
        }
        changes.sort_by_key(|(span, _)| span.start);

        // The changes overlap where a grid loses rows and columns.
        let (mut edited, mut done) = (String::with_capacity(self.text.len()), 0);
        for (span, new) in changes {
            edited.extend([&self.text[done..span.start.max(done)], &new]);
            done = span.end.max(done);
        }
        (edited + &self.text[done..]).into()
    }

    /// The edits worth trying: those that drop much first, and those that lower a number last.
    pub(super) fn edits(&self) -> Vec<Edit> {
        let mut cuts = Vec::new();
        let mut cut = |count: Option<Place>, list: List, len: usize| {
            let list = Arc::new(list);
            cuts.extend(pieces(len).map(|dropped| {
                let number = count
                    .and_then(|place| Some((place, self.number(place)? - dropped.len() as i128)));
                (
                    dropped.len() * MAX_PIECES / len,
                    Edit {
                        number,
                        list: list.clone(),
                        dropped,
                    },
                )
            }));
        };
        for (place, count) in self.counts().take(MAX_COUNTS) {
            self.lists(place, count)
                .into_iter()
                .for_each(|(list, len)| cut(Some(place), list, len));
        }
        // Lists that end at a mark or at the end of the input have no count.
        cut(
            None,
            List {
                first_line: Some(0),
                ..List::default()
            },
            self.lines.len(),
        );
        for (line, tokens) in self.lines.iter().enumerate().take(MAX_COUNTS) {
            if tokens.len() > 3 {
                cut(
                    None,
                    List {
                        rows: vec![(line, 0)],
                        ..List::default()
                    },
                    tokens.len(),
                );
            }
            for token in 0..tokens.len().min(3) {
                let word = self.word((line, token));
                if word.len() > 1
                    && word.is_ascii()
                    && (word.len() > 6 || self.number((line, token)).is_none())
                {
                    cut(
                        None,
                        List {
                            words: vec![(line, token)],
                            ..List::default()
                        },
                        word.len(),
                    );
                }
            }
        }
        cuts.sort_by_key(|&(share, _)| std::cmp::Reverse(share));
        self.test_case_edits()
            .into_iter()
            .chain(cuts.into_iter().map(|(_, edit)| edit))
            .chain(self.number_edits())
            .collect()
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        self.lines
            .iter()
            .enumerate()
            .flat_map(|(line, tokens)| (0..tokens.len()).map(move |token| (line, token)))
    }

    /// Past the end of its line, it is empty.
    fn word(&self, (line, token): Place) -> &str {
        self.lines[line]
            .get(token)
            .map_or("", |span| &self.text[span.clone()])
    }

    fn number(&self, place: Place) -> Option<i128> {
        let word = self.word(place);
        word.parse::<i128>()
            .ok()
            .filter(|number| number.to_string() == word)
    }

    fn width(&self, line: usize) -> Option<usize> {
        self.lines.get(line).map(Vec::len)
    }

    /// The numbers that may be counts: those that start a line of their own length, and those in a
    /// short line that is not in the midst of others like it.
    fn counts(&self) -> impl Iterator<Item = (Place, usize)> {
        self.places()
            .take(MAX_COUNTS * MAX_PIECES)
            .filter_map(|(line, token)| {
                let (count, width) = (
                    usize::try_from(self.number((line, token))?).ok()?,
                    self.lines[line].len(),
                );
                let is_header = width <= 5
                    && (line < 2
                        || [line - 1, line + 1]
                            .iter()
                            .any(|&other| self.width(other) != Some(width)));
                let fits = count > 0 && (is_header || width - token - 1 == count);
                (fits && !self.lists((line, token), count).is_empty())
                    .then_some(((line, token), count))
            })
    }

    /// What the number at `place` may be the count of, each with its length.
    fn lists(&self, (line, token): Place, count: usize) -> Vec<(List, usize)> {
        let later = line + 1..self.lines.len();
        let rows: Vec<Place> = later
            .clone()
            .filter(|&other| self.lines[other].len() == count)
            .map(|other| (other, 0))
            .collect();
        let is_word = |&(other, token): &Place| {
            other > line
                && self.lines[other][token].len() == count
                && self.word((other, token)).is_ascii()
        };
        let words: Vec<Place> = self.places().filter(is_word).collect();

        let mut across = Vec::new();
        if self.lines[line].len() - token - 1 == count {
            across.push(List {
                rows: vec![(line, token + 1)],
                ..List::default()
            });
        }
        // All of them, as in a grid, or only the nearest, as in one of several test cases.
        for most in [usize::MAX, 1] {
            let some = |places: &[Place]| {
                (places.len() > usize::from(most == 1))
                    .then(|| places.iter().copied().take(most).collect::<Vec<_>>())
            };
            across.extend(some(&rows).map(|rows| List {
                rows,
                ..List::default()
            }));
            across.extend(some(&words).map(|words| List {
                words,
                ..List::default()
            }));
        }

        let mut lists = Vec::new();
        // A tree of N nodes has N - 1 lines.
        for len in [count, count - 1]
            .into_iter()
            .filter(|len| (1..=later.len()).contains(len))
        {
            let mut starts = vec![later.start, later.start + 1, later.end - len];
            starts.retain(|start| {
                start + len <= later.end
                    && (len == count
                        || start + len == later.end
                        || self.width(start + len) != self.width(start + len - 1))
            });
            starts.dedup();
            for start in starts {
                lists.push((
                    List {
                        first_line: Some(start),
                        ..List::default()
                    },
                    len,
                ));
                let squares = across
                    .iter()
                    .filter(|list| len == count && list.rows.len() + list.words.len() >= count);
                lists.extend(squares.map(|list| {
                    (
                        List {
                            first_line: Some(start),
                            ..list.clone()
                        },
                        len,
                    )
                }));
            }
        }
        lists.extend(across.into_iter().map(|list| (list, count)));
        lists
    }

    /// Where the first number counts test cases of several lines: drops some of them.
    fn test_case_edits(&self) -> Vec<Edit> {
        let (Some(cases @ 2..), Some(width)) = (self.number((0, 0)), self.width(1)) else {
            return Vec::new();
        };
        let end = self.lines.len();
        // Each way to tell a case's length from its first line: a fixed one, or one of its numbers
        // plus a little.
        let rules = [None]
            .into_iter()
            .chain((0..width.min(3)).map(Some))
            .flat_map(|token| (0..=4).map(move |extra| (token, extra)));
        let splits = rules.filter_map(|(token, extra)| {
            let next = |&start: &usize| {
                let counted = match token {
                    Some(token) => usize::try_from(self.number((start, token))?).ok()?,
                    None => 0,
                };
                Some(start.saturating_add(counted).saturating_add(extra))
                    .filter(|&next| next > start && next <= end)
            };
            let starts: Vec<_> =
                std::iter::successors(
                    Some(1),
                    |start| if *start < end { next(start) } else { None },
                )
                .collect();
            (starts.last() == Some(&end) && starts.len() as i128 == cases + 1).then_some(starts)
        });
        let list = Arc::new(List {
            first_line: Some(0),
            ..List::default()
        });
        let edits = splits.flat_map(|starts| {
            let edit = |dropped: Range<usize>| Edit {
                number: Some(((0, 0), cases - dropped.len() as i128)),
                list: list.clone(),
                dropped: starts[dropped.start]..starts[dropped.end],
            };
            pieces(starts.len() - 1).map(edit).collect::<Vec<_>>()
        });
        edits.collect()
    }

    /// Moves each number toward 0, by big steps first.
    fn number_edits(&self) -> impl Iterator<Item = Edit> {
        let nothing = Arc::new(List::default());
        self.places()
            .take(MAX_COUNTS * MAX_PIECES)
            .flat_map(move |place| {
                let (number, list) = (self.number(place).unwrap_or(0), nothing.clone());
                let mut lower = vec![
                    0,
                    number.signum(),
                    number / 16,
                    number / 2,
                    number - number / 8,
                    number - number.signum(),
                ];
                lower.retain(|lower| lower.unsigned_abs() < number.unsigned_abs());
                lower.dedup();
                lower.into_iter().map(move |value| Edit {
                    number: Some((place, value)),
                    list: list.clone(),
                    dropped: 0..0,
                })
            })
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn results(text: &str) -> Vec<String> {
        let input = Input::parse(text.as_bytes()).unwrap();
        input
            .edits()
            .iter()
            .map(|edit| String::from_utf8(input.edited(edit)).unwrap())
            .collect()
    }

    #[rstest]
    #[case::array("4\n5 6 7 8\n", "2\n7 8\n")]
    #[case::count_in_the_line("3 7 8 9\n", "2 7 9\n")]
    #[case::two_arrays("3\n4 5 6\n7 8 9\n", "2\n4 6\n7 9\n")]
    #[case::edges("9 3\n1 2\n3 4\n5 6\n", "9 2\n1 2\n5 6\n")]
    #[case::tree("3\n1 2\n1 3\n", "2\n1 2\n")]
    #[case::matrix("3\n1 2 3\n4 5 6\n7 8 9\n", "2\n1 3\n7 9\n")]
    #[case::grid_columns("2 3\nabc\ndef\n", "2 2\nac\ndf\n")]
    #[case::square_grid("2\n01\n10\n", "1\n0\n")]
    #[case::queries("2 2\n8 9\n1 1 1\n2 2 2\n", "2 1\n8 9\n2 2 2\n")]
    #[case::test_cases("2\n1\n7 7\n2\n8 8\n9 9\n", "1\n2\n8 8\n9 9\n")]
    #[case::until_zero("5\n6\n0\n", "6\n0\n")]
    #[case::word("hello", "hel")]
    #[case::number("-100\n", "-50\n")]
    fn a_usual_format_has_its_edit(#[case] text: &str, #[case] smaller: &str) {
        assert!(
            results(text).contains(&smaller.to_owned()),
            "{:?}",
            results(text)
        );
    }

    #[test]
    fn every_edit_of_any_input_makes_it_smaller() {
        let mut rng = fastrand::Rng::with_seed(11);
        let pieces = [
            "0",
            "1",
            "2",
            "3",
            "4",
            "-",
            " ",
            " ",
            "\n",
            "\n",
            "\n",
            "a",
            "가",
            "18446744073709551615",
        ];
        let size = |text: &str| {
            (
                text.len(),
                text.split([' ', '\n'])
                    .filter_map(|word| word.parse::<i128>().ok())
                    .fold(0_u128, |sum, number| {
                        sum.saturating_add(number.unsigned_abs())
                    }),
            )
        };
        for _ in 0..3000 {
            let text: String = (0..rng.usize(..14))
                .map(|_| rng.choice(pieces).unwrap())
                .collect();
            for smaller in results(&text).iter().filter(|&smaller| *smaller != text) {
                assert!(size(smaller) < size(&text), "{text:?} became {smaller:?}");
            }
        }
    }
}
