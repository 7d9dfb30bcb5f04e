//! Makes text from outside safe to show: nothing in it is invisible, and nothing is obeyed.

use std::fmt::Write;

/// One line, with control characters, invisible ones and invalid UTF-8 escaped.
pub(crate) fn visible(text: impl AsRef<[u8]>) -> String {
    escaped(text.as_ref(), is_combining_mark)
}

/// As [`visible`], for text that is compared with another: `é` must not look like `e` with an
/// accent.
pub(crate) fn exact(text: &[u8]) -> String {
    escaped(text, |_| false)
}

/// A mark that shows on the letter before it. The selectors and joiners that show nothing are none.
fn is_combining_mark(character: char) -> bool {
    let blanks = [
        '\u{34f}'..='\u{34f}',
        '\u{180b}'..='\u{180f}',
        '\u{fe00}'..='\u{fe0f}',
        '\u{e0000}'..=char::MAX,
    ];
    let is_blank = blanks.iter().any(|blank| blank.contains(&character));
    !is_blank && format!("a{character}").escape_debug().count() == 2
}

fn escaped(text: &[u8], stays_on_a_letter: fn(char) -> bool) -> String {
    let mut shown = String::new();
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\t' | '\r' | '\n' => write!(shown, "{}", character.escape_debug()),
                '\0'..='\x1f' | '\x7f' => write!(shown, "\\x{:02x}", character as u8),
                // Hangul fillers count as letters, but show as nothing.
                '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' => {
                    write!(shown, "{}", character.escape_unicode())
                }
                _ if character.is_ascii() || character.is_alphabetic() => {
                    shown.write_char(character)
                }
                _ if !shown.is_empty() && stays_on_a_letter(character) => {
                    shown.write_char(character)
                }
                _ => write!(shown, "{}", character.escape_debug()),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    // GitHub Actions obeys `##[…]` anywhere, and `::…::` after any indent.
    let shown = shown.replace("##[", "##\\[");
    if shown.trim_start().starts_with("::") {
        format!("\"{shown}\"")
    } else {
        shown
    }
}

/// As [`visible`], and at most `width` characters long.
pub(crate) fn cut(text: impl AsRef<[u8]>, width: usize) -> String {
    shortened(visible(text), width)
}

pub(crate) fn shortened(shown: String, width: usize) -> String {
    if shown.chars().count() <= width {
        return shown;
    }
    format!("{}…", shown.chars().take(width - 1).collect::<String>())
}

/// One argument of a command that the owner will paste into a shell.
pub(crate) fn shell_word(word: &str) -> String {
    shell_escape::unix::escape(visible(word).into()).into()
}

pub(crate) fn shell_line(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    Vec::from_iter(words.into_iter().map(|word| shell_word(word.as_ref()))).join(" ")
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("종이 \"a\\b\" é", "종이 \"a\\b\" é")]
    #[case("\x1b[2J\0\r\t", r"\x1b[2J\x00\r\t")]
    #[case("\u{feff}\u{a0}\u{202e}\u{9b}", r"\u{feff}\u{a0}\u{202e}\u{9b}")]
    #[case("ที่นี่ क्षेत्र e\u{301}", "ที่นี่ क्षेत्र e\u{301}")]
    #[case("\u{301}a\u{fe0f}\u{200d}", r"\u{301}a\u{fe0f}\u{200d}")]
    #[case("\u{3164}", r"\u{3164}")]
    #[case("  ::error::x", "\"  ::error::x\"")]
    #[case("a ##[error]x", r"a ##\[error]x")]
    fn shows_what_is_hidden(#[case] text: &str, #[case] shown: &str) {
        assert_eq!(visible(text), shown);
    }

    #[test]
    fn no_bytes_leave_a_control_character() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let bytes: Vec<u8> = (0..16).map(|_| rng.u8(..)).collect();
            assert!(!visible(&bytes).contains(char::is_control), "{bytes:?}");
        }
    }

    #[test]
    fn a_shell_reads_a_word_back() {
        assert_eq!(shell_word("boj-1"), "boj-1");
        assert_eq!(shell_word("it's $x"), r"'it'\''s $x'");
    }
}
