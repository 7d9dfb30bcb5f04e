//! The literals of the solution and the reference, in any language.

use std::collections::BTreeSet;

use crate::spec::Dictionary;

/// Of each file.
const MAX_BYTES: usize = 64 * 1024;
/// Numbers, and as many words, of each file.
const MAX_LITERALS: usize = 64;
const MAX_WORD_BYTES: usize = 32;

pub(super) fn of<'a>(programs: impl IntoIterator<Item = &'a Vec<u8>>) -> Dictionary {
    let (mut numbers, mut words) = (BTreeSet::new(), BTreeSet::new());
    for bytes in programs {
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_BYTES)]);
        numbers.extend(self::numbers(&text).take(MAX_LITERALS));
        words.extend(self::words(&text).take(MAX_LITERALS).map(Vec::from));
    }
    Dictionary {
        numbers: numbers.into_iter().collect(),
        words: words.into_iter().collect(),
    }
}

/// Each once, without its sign or a suffix such as `u64`.
fn numbers(text: &str) -> impl Iterator<Item = i128> {
    let mut seen = BTreeSet::new();
    let tokens = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let numbers = tokens.filter_map(|token| {
        let digits = token.split(char::is_alphabetic).next()?;
        digits.replace('_', "").parse::<u64>().ok()
    });
    numbers
        .map(i128::from)
        .filter(move |&number| seen.insert(number))
}

/// What stands between two quotes, if it could be a token.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut seen = BTreeSet::new();
    text.split(['"', '\'']).filter(move |word| {
        (1..=MAX_WORD_BYTES).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_graphic())
            && seen.insert(*word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_found_in_any_language() {
        let text = "let x2 = 998_244_353u64 - 7; if s == \"ABC\" or t == 'x y' { 7LL }\n";
        assert_eq!(Vec::from_iter(numbers(text)), [998_244_353, 7]);
        assert_eq!(Vec::from_iter(words(text)), ["ABC"]);
    }

    #[test]
    fn a_million_literals_give_only_the_first() {
        let text = String::from_iter((0..1_000_000).map(|n| format!("{n}, '{n}x', ")));
        let dictionary = of([&text.into()]);
        assert_eq!(dictionary.numbers, Vec::from_iter(0..64));
        assert_eq!(dictionary.words.len(), MAX_LITERALS);
    }
}
