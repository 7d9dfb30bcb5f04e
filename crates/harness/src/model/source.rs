//! One file of Rust, and what its words say before it is compiled.

use rustc_lexer::TokenKind;

use super::{Crates, NOT_STARTED};
use crate::text;

/// All that rustc warns of. `-D warnings` would override `warnings` alone.
pub(crate) const RUSTC_LINTS: [&str; 6] = [
    "warnings",
    "unused",
    "nonstandard_style",
    "deprecated",
    "future_incompatible",
    "unexpected_cfgs",
];

#[derive(Clone)]
pub(crate) struct Source {
    /// Its path, as reports show it.
    pub(crate) label: String,
    pub(crate) bytes: Vec<u8>,
}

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

    /// Whether a scaffold's `todo!` is still there.
    pub(crate) fn is_scaffold(&self) -> bool {
        self.has_code(NOT_STARTED)
    }

    /// A brute force that is still just `code`. Its first line has the fingerprint of the rest.
    pub(crate) fn unstarted_brute(code: Vec<u8>) -> Vec<u8> {
        let fingerprint = text::fingerprint(&text::with_lf(code.clone()));
        let note = format!(
            "// The plainest solution, for `judge stress`. It is used once you change it ({fingerprint}).\n"
        );
        [note.into_bytes(), code].concat()
    }

    pub(crate) fn is_unstarted_brute(&self) -> bool {
        let bytes = text::with_lf(self.bytes.clone());
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let code = parts.nth(1).unwrap_or_default();
        self.is_scaffold() || Self::unstarted_brute(code.into()) == bytes
    }

    pub(crate) fn has_main(&self) -> bool {
        ["fn main", "no_main", "as main", "::main;"]
            .into_iter()
            .any(|code| self.has_code(code))
    }

    /// The same for two files that differ only in their line ends.
    pub(crate) fn fingerprint(&self) -> String {
        text::fingerprint(&text::with_lf(self.bytes.clone()))
    }

    /// The source as a whole program. In a function problem, the site supplies `main`.
    pub(crate) fn with_main(&self) -> Self {
        let mut whole = self.clone();
        if !self.has_main() {
            whole.bytes.extend(b"\nfn main() {}\n");
        }
        whole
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

    fn source(text: &str) -> Source {
        Source {
            label: String::new(),
            bytes: text.into(),
        }
    }

    #[rstest]
    #[case(r#"todo!("not started: {n}")"#, true)]
    #[case("todo!(\n\"not started\"\n)", true)]
    #[case(r#"let url = "http://"; todo!("not started")"#, true)]
    #[case(r#"// todo!("not started")"#, false)]
    #[case(r#"/* /* */ todo!("not started") */"#, false)]
    #[case(r##"r#"todo!("not started")"#"##, false)]
    #[case(r#"todo!("later")"#, false)]
    fn only_code_makes_a_scaffold(#[case] text: &str, #[case] is_scaffold: bool) {
        assert_eq!(source(text).is_scaffold(), is_scaffold);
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
        let names: Vec<_> = source(text)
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
