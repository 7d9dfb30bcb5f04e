//! What is special about a wrong answer. A hint offers a key only where `problem.toml` is silent,
//! since what it states is the page's word or the owner's.

use std::fmt;

use super::compare::{Mismatch, mismatch};
use crate::model::{Compare, Comparer, ProblemKeys, Rule};
use crate::workspace::Judging;

const USUAL_TOLERANCES: [f64; 3] = [1e-9, 1e-6, 1e-4];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hint {
    Spacing,
    AnyCase,
    Tolerance(f64),
    /// No key is offered.
    Remark(&'static str),
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Spacing => f.write_str(r#"only spaces and line breaks are swapped, which Baekjoon is said to have accepted, as `compare = "spacing"` would"#),
            Self::AnyCase => f.write_str("only capitals differ, which `ignore_case = true` would accept"),
            Self::Tolerance(tolerance) => write!(f, "the numbers are close, and `tolerance = {tolerance:e}` would accept them"),
            Self::Remark(remark) => f.write_str(remark),
        }
    }
}

impl Hint {
    /// `at` is where the two first differ.
    pub(super) fn of(
        judging: &Judging,
        answer: &[u8],
        output: &[u8],
        at: Mismatch,
    ) -> Option<Self> {
        let Comparer { rule, ignore_case } = judging.comparer;
        let accepts =
            |rule, ignore_case| mismatch(Comparer { rule, ignore_case }, answer, output).is_none();
        let is_close = |&tolerance: &f64| accepts(Rule::Tolerance(tolerance), ignore_case);
        let has_tolerance = matches!(rule, Rule::Tolerance(_));
        let is_default = judging.compare.is_none() && rule == Rule::Lines;
        Some(if answer.strip_suffix(b"\n") == Some(output) {
            Self::Remark("only the final newline is missing")
        } else if output.strip_suffix(b"\n") == Some(answer) {
            Self::Remark("only the final newline is one too many")
        } else if judging.is_baekjoon && is_default && accepts(Rule::Spacing, ignore_case) {
            Self::Spacing
        } else if accepts(Rule::Tokens, false) {
            Self::Remark("only the layout differs (spaces or line breaks)")
        } else if rule != Rule::Exact && accepts(rule, true) {
            match judging.ignore_case {
                None => Self::AnyCase,
                Some(_) => Self::Remark("only capitals differ"),
            }
        } else if has_tolerance && last_decimal(output, at.got).iter().any(is_close) {
            Self::Remark("the numbers are rounded too far for the tolerance, so print more digits")
        } else if (answer.contains(&b'.') || output.contains(&b'.'))
            && let Some(tolerance) = USUAL_TOLERANCES.into_iter().find(is_close)
        {
            match judging.compare {
                _ if has_tolerance => {
                    Self::Remark("the numbers are close, but outside the tolerance")
                }
                // A tolerance compares tokens, so it leaves this one as it is.
                None | Some(Compare::Tokens) => Self::Tolerance(tolerance),
                Some(_) => {
                    Self::Remark("the numbers are close, but `compare` wants the same digits")
                }
            }
        } else if str::from_utf8(answer).is_err() {
            Self::Remark("the expected output is not UTF-8, so check how it was saved")
        } else {
            return None;
        })
    }

    /// The keys that would accept the answers with these hints.
    pub(crate) fn keys(hints: impl Iterator<Item = Self>) -> ProblemKeys {
        let mut keys = ProblemKeys::default();
        for hint in hints {
            match hint {
                Self::Spacing => keys.compare = Some(Compare::Spacing),
                Self::AnyCase => keys.ignore_case = Some(true),
                Self::Tolerance(own) => {
                    keys.tolerance = Some(own.max(keys.tolerance.unwrap_or(0.0)))
                }
                Self::Remark(_) => {}
            }
        }
        keys.compare.take_if(|_| keys.tolerance.is_some());
        keys
    }
}

/// What a 1 in the last decimal place is worth, in the number that is printed around `at`.
fn last_decimal(output: &[u8], at: usize) -> Option<f64> {
    let start = at - output[..at].rsplit(u8::is_ascii_whitespace).next()?.len();
    let token = output[start..].split(u8::is_ascii_whitespace).next()?;
    let decimals = token.iter().rev().position(|&byte| byte == b'.')?;
    Some(0.1_f64.powi(decimals.try_into().ok()?))
}
