//! The one rule for "this is too much for the reference". It goes by the inputs themselves, whoever
//! made them: how much they hold, and how large their numbers are.
//!
//! | the reference | an input that is about as large, or larger |
//! |---|---|
//! | declined or refused an input, or crashed on a large one | is avoided, but still asked about |
//! | timed out | is avoided, and not asked about |
//! | did either, but has answered a larger input | is tried as usual, since the size was not the cause |

use super::{Reply, Response};

/// To a brute force that loops over a value, all from here on are alike.
const HUGE_NUMBER: u64 = 1_000_000;
/// A longer run of digits is a word.
const MAX_DIGITS: usize = 19;
/// Past either, a brute force may well overflow, or run out of stack or of memory.
const LARGE: Scale = Scale {
    items: 200,
    magnitude: 1000,
};
/// Each timeout is a wait. After so many, all of them count, whatever else was answered.
const MAX_DOUBTED_TIMEOUTS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Scale {
    /// Numbers, and letters of words.
    items: u64,
    magnitude: u64,
}

impl Scale {
    pub(crate) fn of(input: &[u8]) -> Self {
        let mut scale = Self::default();
        for token in input.split(u8::is_ascii_whitespace) {
            let digits = token.strip_prefix(b"-").unwrap_or(token);
            if (1..=MAX_DIGITS).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) {
                let number = digits
                    .iter()
                    .fold(0, |number, digit| 10 * number + u64::from(digit - b'0'));
                scale.items += 1;
                scale.magnitude = scale.magnitude.max(number.min(HUGE_NUMBER));
            } else {
                scale.items += token.len() as u64;
            }
        }
        scale
    }

    pub(super) fn is_large(self) -> bool {
        !LARGE.covers(self)
    }

    fn covers(self, other: Self) -> bool {
        self.items >= other.items && self.magnitude >= other.magnitude
    }

    /// Just below a limit, the reference would still be slow or give up often.
    fn is_near(self, limit: Self) -> bool {
        let [items, magnitude] = [limit.items, limit.magnitude].map(|most| most - most / 5);
        self.covers(Self { items, magnitude })
    }
}

#[derive(Clone, Default)]
pub(crate) struct Reach {
    /// None of these covers another.
    answered: Vec<Scale>,
    declined: Vec<Scale>,
    timeouts: Vec<Scale>,
    /// It knows a rule that an input can break.
    pub(crate) has_refused: bool,
}

impl Reach {
    pub(crate) fn note(&mut self, reply: &Reply) {
        self.add(reply.scale, reply.response);
    }

    /// Large random inputs break most rules more often than small ones.
    pub(crate) fn note_refusal(&mut self, input: &[u8]) {
        self.has_refused = true;
        self.add(Scale::of(input), Response::Declined);
    }

    pub(super) fn add(&mut self, scale: Scale, response: Response) {
        match response {
            Response::Answered if !self.has_answered(scale) => {
                self.answered.retain(|&other| !scale.covers(other));
                self.declined.retain(|&other| !scale.covers(other));
                self.answered.push(scale);
            }
            Response::Declined if self.would_fall(scale, response) => self.declined.push(scale),
            Response::TimedOut => self.timeouts.push(scale),
            _ => {}
        }
    }

    /// Whether that response would put more inputs out of reach.
    pub(crate) fn would_fall(&self, scale: Scale, response: Response) -> bool {
        match response {
            Response::Declined => {
                !self.has_answered(scale) && !self.declined.iter().any(|&limit| scale.covers(limit))
            }
            _ => response == Response::TimedOut,
        }
    }

    /// Whether the reference is likely to answer.
    pub(crate) fn has(&self, scale: Scale) -> bool {
        self.is_worth_asking(scale) && !self.declined.iter().any(|&limit| scale.is_near(limit))
    }

    /// A first timeout on a small input may be a hang on its values, so it takes a second to count.
    pub(crate) fn is_worth_asking(&self, scale: Scale) -> bool {
        let counts = |limit: Scale| match self.timeouts.len() {
            1 => limit.items > LARGE.items && !self.has_answered(limit),
            ..=MAX_DOUBTED_TIMEOUTS => !self.has_answered(limit),
            _ => true,
        };
        !self
            .timeouts
            .iter()
            .any(|&limit| scale.is_near(limit) && counts(limit))
    }

    pub(crate) fn has_answered(&self, scale: Scale) -> bool {
        self.answered.iter().any(|answered| answered.covers(scale))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::oracle::Response::*;

    #[rstest]
    #[case("3\n-70 0 5\n", 4, 70)]
    #[case("2 abc\r\n", 4, 2)]
    #[case("9999999999999999999", 1, HUGE_NUMBER)]
    #[case("01010101010101010101 -", 21, 0)]
    fn a_scale_counts_items_and_takes_the_largest_number(
        #[case] input: &str,
        #[case] items: u64,
        #[case] magnitude: u64,
    ) {
        assert_eq!(Scale::of(input.as_bytes()), Scale { items, magnitude });
    }

    /// Each is about an input of 20 items up to 20.
    #[rstest]
    #[case::one_hang(&[(TimedOut, 2, 1)], true, true)]
    #[case::two_timeouts(&[(TimedOut, 12, 9), (TimedOut, 30, 9)], false, false)]
    #[case::only_larger_numbers(&[(TimedOut, 2, 999), (TimedOut, 3, 999)], true, true)]
    #[case::only_more_items(&[(TimedOut, 30, 1), (TimedOut, 40, 1)], true, true)]
    #[case::just_below(&[(TimedOut, 24, 24), (TimedOut, 99, 99)], false, false)]
    #[case::not_the_size(&[(Answered, 5, 5), (TimedOut, 2, 1), (TimedOut, 3, 1)], true, true)]
    #[case::again_and_again(&[(Answered, 5, 5), (TimedOut, 2, 1), (TimedOut, 2, 2), (TimedOut, 3, 1), (TimedOut, 3, 2)], false, false)]
    #[case::declined(&[(Declined, 12, 9)], false, true)]
    #[case::declined_for_its_values(&[(Declined, 12, 9), (Answered, 13, 9)], true, true)]
    fn the_reach_falls_only_as_far_as_is_shown(
        #[case] history: &[(Response, u64, u64)],
        #[case] is_in_reach: bool,
        #[case] is_asked: bool,
    ) {
        let mut reach = Reach::default();
        for &(response, items, magnitude) in history {
            reach.add(Scale { items, magnitude }, response);
        }
        let scale = Scale {
            items: 20,
            magnitude: 20,
        };
        assert_eq!(
            (reach.has(scale), reach.is_worth_asking(scale)),
            (is_in_reach, is_asked)
        );
    }
}
