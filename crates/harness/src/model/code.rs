//! What a source's tokens say before it is compiled.

use rustc_lexer::TokenKind;

use super::{Crates, Source};

/// The tokens of a source, less its comments and white space. `::` is two of them.
fn tokens(mut text: &str) -> Vec<&str> {
    let code = rustc_lexer::tokenize(text).filter_map(|token| {
        let word;
        (word, text) = text.split_at(token.len);
        let is_gap = matches!(
            token.kind,
            TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. }
        );
        (!is_gap).then_some(word)
    });
    code.collect()
}

impl Source {
    /// Whether the code has these tokens in a row. A string at their end may be unfinished.
    pub(crate) fn has_code(&self, code: &str) -> bool {
        let text = String::from_utf8_lossy(&self.bytes);
        let wanted = tokens(code);
        let fits = |(token, wanted): (&&str, &&str)| {
            token == wanted || (wanted.starts_with('"') && token.starts_with(wanted))
        };
        wanted.iter().all(|wanted| text.contains(wanted))
            && tokens(&text)
                .windows(wanted.len())
                .any(|row| row.iter().zip(&wanted).all(fits))
    }

    /// The text of each call of this macro that has braces.
    pub(crate) fn macro_calls(&self, name: &str) -> Vec<String> {
        let text = String::from_utf8_lossy(&self.bytes);
        let tokens = tokens(&text);
        let offset = |token: &str| token.as_ptr().addr() - text.as_ptr().addr();
        let call = |at: usize| {
            let mut depth = 0;
            let end = tokens[at..]
                .strip_prefix(&[name, "!", "{"])?
                .iter()
                .find(|&&token| {
                    depth += i32::from(token == "{") - i32::from(token == "}");
                    depth < 0
                })?;
            Some(text[offset(tokens[at])..=offset(end)].to_owned())
        };
        (0..tokens.len()).filter_map(call).collect()
    }

    /// Those of `offered` that a path in the code starts with. This serves manifests: for a build,
    /// rustc itself says what it needs.
    pub(crate) fn crates(&self, offered: &Crates) -> Crates {
        let roots = self.path_roots();
        let mut used = offered.clone();
        used.retain(|package, _| roots.contains(&package.library()));
        used
    }

    /// The names that paths in the code start with, less its own modules.
    pub(crate) fn path_roots(&self) -> Vec<String> {
        let text = String::from_utf8_lossy(&self.bytes);
        let tokens = tokens(&text);
        let mut roots = Vec::new();
        let mut modules = Vec::new();
        // For each open brace, whether it follows `::`, as in `use std::{num::ParseIntError}`.
        let mut braces = Vec::new();
        for (i, &token) in tokens.iter().enumerate() {
            let follows_path = match tokens[..i] {
                [.., owner, ":", ":"] => owner != "use" && owner.ends_with(char::is_alphanumeric),
                _ => false,
            };
            match (token, &tokens[..i], &tokens[i + 1..]) {
                ("{", ..) => braces.push(follows_path),
                ("}", ..) => drop(braces.pop()),
                (_, [.., "mod"], _) | (_, [.., "std", ":", ":"], [";", ..]) => modules.push(token),
                _ if follows_path || braces.last() == Some(&true) => {}
                (_, [.., "use" | "crate"], _) | (_, _, [":", ":", ..]) => roots.push(token),
                _ => {}
            }
        }
        roots.retain(|root| !modules.contains(root));
        roots.into_iter().map(String::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(r#"todo!("not started: {n}")"#, true)]
    #[case("todo!(\n\"not started\"\n)", true)]
    #[case(r#"let url = "http://"; todo!("not started")"#, true)]
    #[case(r#"// todo!("not started")"#, false)]
    #[case(r#"/* /* */ todo!("not started") */"#, false)]
    #[case(r##"r#"todo!("not started")"#"##, false)]
    #[case(r#"todo!("later")"#, false)]
    fn only_code_makes_a_scaffold(#[case] text: &str, #[case] is_scaffold: bool) {
        assert_eq!(Source::unlabelled(text).is_scaffold(), is_scaffold);
    }

    #[rstest]
    #[case(
        "use ac_library::Dsu; #[macro_use] extern crate rand;",
        "ac-library-rs rand"
    )]
    #[case("use {num::Zero, rand::{self}};", "num rand")]
    #[case("let x = ::num::gcd(1, 2);", "num")]
    #[case("let (number, rand) = (1, \"rand::x\"); // num::y", "")]
    #[case("use std::{num::ParseIntError}; std::num::Wrapping(1);", "")]
    #[case("mod num {} use num::*;", "")]
    fn a_crate_is_used_where_a_path_starts_with_it(#[case] text: &str, #[case] used: &str) {
        let offered =
            toml_edit::de::from_str("ac-library-rs = '1'\nnum = '1'\nrand = '1'").unwrap();
        let names: Vec<_> = Source::unlabelled(text)
            .crates(&offered)
            .into_keys()
            .map(|package| package.0)
            .collect();
        assert_eq!(names.join(" "), used);
    }

    #[test]
    fn no_text_makes_the_lexer_panic() {
        let mut rng = fastrand::Rng::with_seed(9);
        let pieces = [
            "r", "b", "#", "\"", "'", "\\", "/*", "*/", "//", "\n", "\r", "가", "0x", "1e", "{",
            "}", "\0",
        ];
        for _ in 0..5000 {
            let text: String = (0..rng.usize(..9))
                .map(|_| rng.choice(pieces).unwrap())
                .collect();
            assert!(
                tokens(&text).iter().all(|token| !token.is_empty()),
                "{text:?}"
            );
        }
    }
}
