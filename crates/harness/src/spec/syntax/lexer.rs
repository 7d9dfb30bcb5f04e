//! Cuts a spec into tokens. A mistake becomes a token too, so the parser reports the first one.

use super::expr::LARGEST;
use super::model::LineNumber;

/// The longer of two that start alike comes first.
const SIGNS: [&str; 27] = [
    "..=", "..", "<=", ">=", "==", "!=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "^", "(",
    ")", "[", "]", "{", "}", ":", ";", ",", "=", "|",
];
pub(super) const TOO_LARGE: &str =
    "a number is at most 1e37; write a longer one as a word of digits";
const REAL_NUMBER: &str =
    "a spec has only integers, so write 2.5e5 as 25e4; for real numbers, use a generator";
/// This bounds the depth of an expression.
const MAX_TOKENS_IN_A_LINE: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind<'a> {
    Number(i128),
    /// A name, a keyword or a sign.
    Word(&'a str),
    /// What stands between quotes, with its backslashes.
    Text(&'a str),
    LineEnd,
    FileEnd,
    Mistake(&'static str),
}

pub(super) struct Token<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) line: LineNumber,
    pub(super) column: usize,
}

pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut end = (1, 0);
    for (line, whole) in (1..).zip(text.lines()) {
        let first = tokens.len();
        let mut rest = whole;
        while let start = rest.trim_start()
            && !start.is_empty()
            && !start.starts_with('#')
        {
            let (kind, len) = match tokens.len() - first {
                ..MAX_TOKENS_IN_A_LINE => token(start),
                _ => (Kind::Mistake("the line is too long"), start.len()),
            };
            let column = whole.len() - start.len();
            tokens.push(Token { kind, line, column });
            rest = &start[len..];
        }
        if tokens.len() > first {
            end = (line, whole.len() - rest.len());
            tokens.push(Token {
                kind: Kind::LineEnd,
                line,
                column: end.1,
            });
        }
    }
    tokens.push(Token {
        kind: Kind::FileEnd,
        line: end.0,
        column: end.1,
    });
    tokens
}

/// The first token, and its length.
fn token(text: &str) -> (Kind<'_>, usize) {
    let len = text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let word = &text[..len.unwrap_or(text.len())];
    let is_digit = |letter: char| letter.is_ascii_digit();
    if word.starts_with(is_digit) {
        let fraction = text[word.len()..].strip_prefix('.');
        if fraction.is_some_and(|rest| rest.starts_with(is_digit)) {
            return (Kind::Mistake(REAL_NUMBER), text.len());
        }
        (number(word), word.len())
    } else if !word.is_empty() {
        (Kind::Word(word), word.len())
    } else if let Some(inside) = text.strip_prefix('"') {
        let mut is_escaped = false;
        let is_end = |letter| {
            let is_end = letter == '"' && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            is_end
        };
        match inside.find(is_end) {
            Some(end) => (Kind::Text(&inside[..end]), end + 2),
            None => (
                Kind::Mistake("expected a closing `\"` on this line"),
                text.len(),
            ),
        }
    } else {
        match SIGNS.into_iter().find(|sign| text.starts_with(sign)) {
            Some(sign) => (Kind::Word(sign), sign.len()),
            None => (
                Kind::Mistake("expected a name, an integer or a sign such as `..=`"),
                text.len(),
            ),
        }
    }
}

fn number(word: &str) -> Kind<'static> {
    let plain = word.replace('_', "");
    let (digits, power) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
    if [digits, power]
        .iter()
        .any(|part| part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit()))
    {
        return Kind::Mistake("expected an integer such as 200000 or 2e5; a product needs its `*`");
    }
    let value = || {
        digits
            .parse::<i128>()
            .ok()?
            .checked_mul(10_i128.checked_pow(power.parse().ok()?)?)
    };
    value()
        .filter(|&value| value <= LARGEST)
        .map_or(Kind::Mistake(TOO_LARGE), Kind::Number)
}
