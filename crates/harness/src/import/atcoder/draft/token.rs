//! Plain text as tokens: the words of its prose, its code, and the parts of its formulas.

use super::need;
use crate::spec::model::Slot;

pub(super) const COMPARISONS: &str = "≤ < ≥ > = ≠ ∈";
pub(super) const DOTS: Token = Token::Sign('…');
/// The sum of a term's numbers is then within a spec's limit.
pub(super) const MAX_DIGITS: usize = 34;
const FRACTION: &str = "\\frac{";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// In lower case.
    Word(String),
    Code(String),
    Number(i128),
    Symbol(Symbol),
    Sign(char),
    /// An index such as `i`, once it is known which row number that is.
    Row(Slot),
}

/// `A`, `A_i` or `A_{1,W}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Symbol {
    pub(super) base: String,
    pub(super) indices: Vec<String>,
}

impl Symbol {
    /// Of `A_{i,1}` and `A_{i,N}`, it is `A_{i,…}` with the two indices that differ.
    pub(super) fn through(&self, last: &Self) -> Option<(Self, [String; 2])> {
        // Old pages write `a_{11}` and `a_{HW}`.
        let is_packed = matches!(self.indices.join(",").as_bytes(), [_, b'0' | b'1']);
        let unpacked = |symbol: &Self| match symbol.indices.join(",").split_at_checked(1) {
            Some((row, column)) if is_packed => vec![row.into(), column.into()],
            _ => symbol.indices.clone(),
        };
        let (mut indices, lasts) = (unpacked(self), unpacked(last));
        need(self.base == last.base && indices.len() == lasts.len())?;
        let at = (0..lasts.len()).find(|&at| indices[at] != lasts[at])?;
        need(indices[at + 1..] == lasts[at + 1..])?;
        let first = std::mem::replace(&mut indices[at], "…".into());
        let base = self.base.clone();
        Some((Self { base, indices }, [first, lasts[at].clone()]))
    }
}

impl Token {
    /// Whether it is one of these words or signs, which spaces part.
    pub(super) fn is(&self, all: &str) -> bool {
        all.split(' ').any(|one| match self {
            Self::Word(word) => one == word,
            Self::Sign(sign) => one.chars().eq([*sign]),
            _ => false,
        })
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Code(_))
    }
}

pub(super) fn has(tokens: &[Token], all: &str) -> bool {
    tokens.iter().any(|token| token.is(all))
}

/// The tokens of a text that is all formula.
pub(super) fn formula(text: &str) -> Vec<Token> {
    tokens(&format!("${}", text.replace('$', " ")))
}

/// Braces that only group a name go. Others become parentheses, and `\frac` a division.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let text = text.replace("n't", " not").replace("$ $0", " 0");
    let mut tokens = Vec::new();
    // For each open brace, the signs that its end comes to.
    let mut ends: Vec<&str> = Vec::new();
    let (mut before, mut rest, mut is_formula) = (' ', text.trim_start(), false);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let word = word_at(rest);
        let is_prose = !is_formula && (word.len() > 1 || "aA".contains(first));
        let is_prose = is_prose && !rest[word.len()..].starts_with('_');
        let mut len = word.len().max(first.len_utf8());
        let mut signs = "";
        match (first, tokens.last_mut()) {
            ('0'..='9', _) => len = number(rest, &mut tokens),
            ('-', Some(Token::Code(_))) if after.trim_start().starts_with('`') => signs = "…",
            // A plural's ending, and a hyphen.
            ('\'', _) if !is_formula && after.starts_with('s') => len = 2,
            _ if !is_formula && word == "s" && "`$".contains(before) => {}
            ('-', Some(Token::Word(_))) if before.is_alphabetic() => {}
            ('-', _) if !is_formula && word_at(after).len() > 1 => {}
            _ if is_prose || ["and", "or", "if", "for"].contains(&word) => {
                tokens.push(Token::Word(word.to_lowercase()))
            }
            _ if !word.is_empty() || first == 'Σ' => {
                let (base, indices) = (rest[..len].into(), Vec::new());
                tokens.push(Token::Symbol(Symbol { base, indices }));
            }
            ('\'', Some(Token::Symbol(symbol))) => symbol.base.push('\''),
            ('_', Some(Token::Symbol(symbol))) => {
                len += group_len(after);
                let index = rest[1..len].replace(['{', '}', ' '], "");
                symbol.indices.extend(index.split(',').map(String::from));
            }
            ('[', Some(Token::Symbol(symbol))) if before != ' ' && after.contains(']') => {
                let index = after.split(']').next().unwrap_or_default();
                len += index.len() + 1;
                symbol.indices.push(index.replace(' ', ""));
            }
            ('`', _) => {
                let code = after.split('`').next().unwrap_or_default();
                len = rest.len().min(code.len() + 2);
                tokens.push(Token::Code(code.replace('$', "")));
            }
            ('$', last) => {
                is_formula = !is_formula;
                // Two formulas side by side are no product.
                let follows_value = matches!(last, Some(Token::Number(_) | Token::Symbol(_)));
                if is_formula
                    && follows_value
                    && after.trim_start().starts_with(char::is_alphanumeric)
                {
                    signs = ",";
                }
            }
            ('\\', _) if rest.starts_with(FRACTION) => {
                (len, signs) = (FRACTION.len(), "((");
                ends.push(")/");
            }
            ('{', Some(Token::Sign(sign @ ('/' | '^')))) => {
                signs = "(";
                ends.push(if *sign == '/' { "))" } else { ")" });
            }
            ('{', _) => ends.push(""),
            ('}', _) => signs = ends.pop().unwrap_or("}"),
            _ => signs = &rest[..len],
        }
        tokens.extend(signs.chars().map(Token::Sign));
        let read = rest.len() - rest[len..].trim_start().len();
        (before, rest) = (rest[..read].chars().last().unwrap_or(' '), &rest[read..]);
    }
    tokens
}

fn word_at(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()]
}

/// Adds the number that the text starts with, and gives its length. `2.5` is a fraction.
fn number(text: &str, tokens: &mut Vec<Token>) -> usize {
    use Token::{Number, Sign};
    let digits = |at: usize| text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mut grouped = digits(0);
    while digits(0) <= 3 && text[grouped..].starts_with([',', ' ']) && digits(grouped + 1) == 3 {
        grouped += 4;
    }
    // `1,100` is two numbers, unless it is the whole of an upper bound.
    let is_bound = tokens.last().is_some_and(|last| last.is("≤ <"))
        && !text[grouped..].trim_start().starts_with(['≤', '<']);
    let is_one = is_bound || text[..grouped].contains(",0") || text[..grouped].contains(' ');
    let whole = if is_one { grouped } else { digits(0) };
    let places = text[whole..].starts_with('.').then(|| digits(whole + 1));
    let places = places.unwrap_or(0);
    let len = whole + places + places.min(1);
    let plain = text[..len].replace([',', ' ', '.'], "");
    match plain.parse().ok().filter(|_| plain.len() <= MAX_DIGITS) {
        None => tokens.push(Sign('?')),
        Some(value) if places == 0 => tokens.push(Number(value)),
        Some(value) => {
            let divisor = Number(10_i128.pow(places as u32));
            tokens.extend([Sign('('), Number(value), Sign('/'), divisor, Sign(')')]);
        }
    }
    len
}

/// The length of one letter, or of a group in braces, with any spaces before it.
fn group_len(text: &str) -> usize {
    let mut depth = 0;
    let mut letters = text
        .char_indices()
        .filter(|(_, letter)| !letter.is_whitespace());
    let last = letters.find(|&(_, letter)| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth <= 0
    });
    last.map_or(text.len(), |(at, letter)| at + letter.len_utf8())
}
