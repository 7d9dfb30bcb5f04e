//! Ways to make an input smaller, with no knowledge of its format.
//!
//! Most formats announce each list with a count. So a number is taken for the count of whatever
//! follows it in that quantity: lines, the tokens of a line, or the letters of a token. An edit
//! drops some of those and lowers the number. A wrong guess is an illegal input, which the
//! validator turns away.

use std::ops::Range;

/// How many guesses at a count are made. They come from the top of the input, where counts are.
const MAX_COUNTS: usize = 40;
/// Into how many pieces a list is cut at most. Once it is short, those are single items.
const MAX_PIECES: usize = 64;

/// A text, as lines of tokens that single spaces set apart.
pub(super) struct Input {
    text: String,
    tokens: Vec<Span>,
    /// Which tokens each line has.
    lines: Vec<Range<usize>>,
}

/// Bytes of the text.
type Span = Range<usize>;

/// A line, and a token in it.
type Place = (usize, usize);

/// What is taken to be a list. The same items go from all of it, as from a grid's rows and columns.
#[derive(Clone, Copy)]
struct List {
    /// Where a run of lines starts.
    first_line: Option<usize>,
    across: Option<Across>,
}

/// Items that stand side by side. The places of many are not listed, since an input may be nothing else.
#[derive(Clone, Copy)]
enum Across {
    /// A line's tokens, from this one on.
    Tokens(Place),
    Letters(Place),
    /// The tokens of each line from `from` on that has `len`.
    Rows {
        from: usize,
        len: usize,
    },
    /// The letters of each word from the line `from` on that has `len`.
    Words {
        from: usize,
        len: usize,
    },
}

impl List {
    fn lines(first: usize) -> Self {
        Self {
            first_line: Some(first),
            across: None,
        }
    }

    fn across(across: Across) -> Self {
        Self {
            first_line: None,
            across: Some(across),
        }
    }
}

pub(super) struct Edit {
    /// A number, and its new value.
    number: Option<(Place, i128)>,
    /// A list, and which of its items go.
    cut: Option<(List, Range<usize>)>,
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
        let mut tokens = Vec::new();
        let mut lines = Vec::new();
        let mut start = 0;
        for line in text.strip_suffix('\n').unwrap_or(text).split('\n') {
            let first = tokens.len();
            for token in line.split(' ') {
                tokens.push(start..start + token.len());
                start += token.len() + 1;
            }
            lines.push(first..tokens.len());
        }
        Some(Self {
            text: text.to_owned(),
            tokens,
            lines,
        })
    }

    pub(super) fn edited(&self, edit: &Edit) -> Vec<u8> {
        let mut removed = Vec::new();
        if let Some((list, dropped)) = &edit.cut {
            let dropped = |first: usize| first + dropped.start..first + dropped.end;
            let whole = |line: usize| {
                self.tokens[self.lines[line].start].start..self.tokens[self.lines[line].end - 1].end
            };
            if let Some(first) = list.first_line {
                removed.push(with_separators(self.lines.len(), whole, dropped(first)));
            }
            if let Some(across) = list.across {
                removed.extend(self.starts(across).map(|(line, first)| {
                    let tokens = self.line(line);
                    match across {
                        Across::Letters(_) | Across::Words { .. } => dropped(tokens[first].start),
                        Across::Tokens(_) | Across::Rows { .. } => {
                            with_separators(tokens.len(), |i| tokens[i].clone(), dropped(first))
                        }
                    }
                }));
            }
        }
        let number = edit
            .number
            .map(|((line, token), value)| (self.line(line)[token].clone(), value.to_string()));
        removed.extend(number.iter().map(|(span, _)| span.clone()));
        removed.sort_by_key(|span| span.start);

        // The spans overlap where a grid loses rows and columns.
        let mut edited = String::with_capacity(self.text.len());
        let mut done = 0;
        for span in removed {
            edited += &self.text[done..span.start.max(done)];
            if let Some((_, new)) = number.as_ref().filter(|(old, _)| *old == span) {
                edited += new;
            }
            done = span.end.max(done);
        }
        (edited + &self.text[done..]).into()
    }

    /// The edits worth trying: those that drop much first, and those that lower a number last.
    pub(super) fn edits(&self) -> Vec<Edit> {
        let mut cuts = Vec::new();
        let mut cut = |count: Option<Place>, list: List, len: usize| {
            for dropped in pieces(len) {
                let number = count
                    .and_then(|place| Some((place, self.number(place)? - dropped.len() as i128)));
                let share = dropped.len() * MAX_PIECES / len;
                let cut = Some((list, dropped));
                cuts.push((share, Edit { number, cut }));
            }
        };
        let counted = self.counts().map(|(at, count)| (at, self.lists(at, count)));
        let counted = counted.filter(|(_, lists)| !lists.is_empty());
        for (place, lists) in counted.take(MAX_COUNTS) {
            for (list, len) in lists {
                cut(Some(place), list, len);
            }
        }
        // Lists that end at a mark or at the end of the input have no count.
        cut(None, List::lines(0), self.lines.len());
        for (line, tokens) in self.lines.iter().enumerate().take(MAX_COUNTS) {
            if tokens.len() > 3 {
                cut(None, List::across(Across::Tokens((line, 0))), tokens.len());
            }
            for place in (0..tokens.len().min(3)).map(|token| (line, token)) {
                let word = self.word(place);
                if word.len() > 1
                    && word.is_ascii()
                    && (word.len() > 6 || self.number(place).is_none())
                {
                    cut(None, List::across(Across::Letters(place)), word.len());
                }
            }
        }
        cuts.sort_by_key(|&(share, _)| std::cmp::Reverse(share));
        let mut edits = self.test_case_edits();
        edits.extend(cuts.into_iter().map(|(_, edit)| edit));
        edits.extend(self.number_edits());
        edits
    }

    fn line(&self, line: usize) -> &[Span] {
        &self.tokens[self.lines[line].clone()]
    }

    fn places(&self, from: usize) -> impl Iterator<Item = Place> {
        (from..self.lines.len())
            .flat_map(|line| (0..self.lines[line].len()).map(move |token| (line, token)))
    }

    /// Where each run of its items starts.
    fn starts(&self, across: Across) -> impl Iterator<Item = Place> {
        let (from, most) = match across {
            Across::Tokens((line, _)) | Across::Letters((line, _)) => (line, 1),
            Across::Rows { from, .. } | Across::Words { from, .. } => (from, usize::MAX),
        };
        let is_start = move |&place: &Place| match across {
            Across::Tokens(only) | Across::Letters(only) => place == only,
            Across::Rows { len, .. } => place.1 == 0 && self.width(place.0) == Some(len),
            Across::Words { len, .. } => {
                self.word(place).len() == len && self.word(place).is_ascii()
            }
        };
        self.places(from).filter(is_start).take(most)
    }

    /// Past the end of its line, it is empty.
    fn word(&self, (line, token): Place) -> &str {
        self.line(line)
            .get(token)
            .map_or("", |span| &self.text[span.clone()])
    }

    fn number(&self, place: Place) -> Option<i128> {
        let word = self.word(place);
        word.parse()
            .ok()
            .filter(|number: &i128| number.to_string() == word)
    }

    fn width(&self, line: usize) -> Option<usize> {
        self.lines.get(line).map(Range::len)
    }

    /// The numbers that may be counts: those that start a line of their own length, and those in a
    /// short line that is not in the midst of others like it.
    fn counts(&self) -> impl Iterator<Item = (Place, usize)> {
        let count_at = |(line, token)| {
            let count = usize::try_from(self.number((line, token))?).ok()?;
            let width = self.lines[line].len();
            let differs = |other| self.width(other) != Some(width);
            let stands_out = line < 2 || differs(line - 1) || differs(line + 1);
            let fits = (width <= 5 && stands_out) || width - token - 1 == count;
            (fits && (1..self.text.len()).contains(&count)).then_some(((line, token), count))
        };
        self.places(0)
            .take(MAX_COUNTS * MAX_PIECES)
            .filter_map(count_at)
    }

    /// What the number at `place` may be the count of, each with its length.
    fn lists(&self, (line, token): Place, count: usize) -> Vec<(List, usize)> {
        let later = line + 1..self.lines.len();
        let mut across = Vec::new();
        if self.lines[line].len() - token - 1 == count {
            across.push(Across::Tokens((line, token + 1)));
        }
        // All of them, as in a grid, or only the nearest, as in one of several test cases.
        let from = later.start;
        let rows = Across::Rows { from, len: count };
        let words = Across::Words { from, len: count };
        let [some_rows, some_words] =
            [rows, words].map(|all| Vec::from_iter(self.starts(all).take(2)));
        across.extend(some_rows.first().map(|_| rows));
        across.extend(some_words.first().map(|_| words));
        across.extend(some_rows.get(1).map(|_| Across::Tokens(some_rows[0])));
        across.extend(some_words.get(1).map(|_| Across::Letters(some_words[0])));
        let is_square = |across: &Across| self.starts(*across).nth(count - 1).is_some();
        let squares = Vec::from_iter(across.iter().copied().filter(is_square));

        let mut lists = Vec::new();
        // A tree of N nodes has N - 1 lines.
        let fits = |len: &usize| (1..=later.len()).contains(len);
        for len in [count, count - 1].into_iter().filter(fits) {
            let ends_a_run = |end| end == later.end || self.width(end) != self.width(end - 1);
            let mut starts = vec![later.start, later.start + 1, later.end - len];
            starts.retain(|start| {
                start + len <= later.end && (len == count || ends_a_run(start + len))
            });
            starts.dedup();
            for first_line in starts.into_iter().map(Some) {
                let squares = squares.iter().copied().filter(|_| len == count).map(Some);
                for across in [None].into_iter().chain(squares) {
                    lists.push((List { first_line, across }, len));
                }
            }
        }
        lists.extend(across.into_iter().map(|one| (List::across(one), count)));
        lists
    }

    /// Where the first number counts test cases of several lines: drops some of them.
    fn test_case_edits(&self) -> Vec<Edit> {
        let (Some(cases @ 2..), Some(width)) = (self.number((0, 0)), self.width(1)) else {
            return Vec::new();
        };
        let end = self.lines.len();
        let mut edits = Vec::new();
        // Each way to tell a case's length from its first line: a fixed one, or one of its numbers
        // plus a little.
        for token in [None].into_iter().chain((0..width.min(3)).map(Some)) {
            for extra in 0..=4 {
                let next = |&start: &usize| {
                    self.width(start)?;
                    let counted = token.map_or(Some(0), |token| {
                        usize::try_from(self.number((start, token))?).ok()
                    })?;
                    let next = start.saturating_add(counted).saturating_add(extra);
                    (next > start && next <= end).then_some(next)
                };
                let starts = Vec::from_iter(std::iter::successors(Some(1), next));
                if starts.last() == Some(&end) && starts.len() as i128 - 1 == cases {
                    edits.extend(pieces(starts.len() - 1).map(|dropped| Edit {
                        number: Some(((0, 0), cases - dropped.len() as i128)),
                        cut: Some((List::lines(0), starts[dropped.start]..starts[dropped.end])),
                    }));
                }
            }
        }
        edits
    }

    /// Moves each number toward 0, by big steps first.
    fn number_edits(&self) -> impl Iterator<Item = Edit> {
        self.places(0)
            .take(MAX_COUNTS * MAX_PIECES)
            .flat_map(|place| {
                let n = self.number(place).unwrap_or(0);
                let mut lower = vec![0, n.signum(), n / 16, n / 2, n - n / 8, n - n.signum()];
                lower.retain(|lower| lower.unsigned_abs() < n.unsigned_abs());
                lower.dedup();
                lower.into_iter().map(move |value| Edit {
                    number: Some((place, value)),
                    cut: None,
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

    #[rstest]
    fn the_edits_of_a_large_repetitive_input_take_little_memory(
        #[values("1\n", "2 2\n", "3 ", "9 9 9 9 9 9 9 9 9\n")] piece: &str,
    ) {
        let text = piece.repeat(960_000 / piece.len());
        let edits = Input::parse(text.as_bytes()).unwrap().edits();
        assert!(!std::mem::needs_drop::<Edit>(), "an edit owns more memory");
        assert!((1..20 << 20).contains(&size_of_val(&edits[..])));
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
