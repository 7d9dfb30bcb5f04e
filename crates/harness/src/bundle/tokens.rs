//! A file of Rust as tokens, with its layout, and without its documentation and its tests.

use std::collections::BTreeSet;

use rustc_lexer::TokenKind;

/// What they say is about the library as a crate, or about its documentation.
const DROPPED_ATTRIBUTES: [&str; 6] =
    ["doc", "deny", "forbid", "warn", "no_std", "recursion_limit"];

/// Anything else that a `cfg` turns off, such as a field, has no sure end, and is left to rustc.
const ITEM_STARTS: [&str; 16] = [
    "mod",
    "use",
    "extern",
    "fn",
    "async",
    "unsafe",
    "const",
    "static",
    "struct",
    "enum",
    "type",
    "trait",
    "impl",
    "macro_rules",
    "let",
    "{",
];

#[derive(Clone, Default)]
pub(super) struct Token {
    /// The white space and the plain comments before it.
    pub(super) gap: String,
    pub(super) text: String,
    pub(super) line: usize,
}

impl Token {
    pub(super) fn is_name(&self) -> bool {
        self.text
            .starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !self.text.ends_with(['"', '\'', '#'])
    }
}

/// `::` is one token.
pub(super) fn lex(mut rest: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut gap, mut line, mut follows_doc) = (String::new(), 1, false);
    for token in rustc_lexer::tokenize(rest) {
        let text;
        (text, rest) = rest.split_at(token.len);
        let is_doc = matches!(text.get(..3), Some("///" | "//!" | "/**" | "/*!"))
            && !text.starts_with("////");
        match (token.kind, tokens.last_mut()) {
            _ if is_doc => {}
            (TokenKind::Whitespace, _) if follows_doc => {}
            (
                TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. },
                _,
            ) => gap += text,
            (_, Some(last)) if text == ":" && last.text == ":" && gap.is_empty() => {
                last.text += text
            }
            _ => tokens.push(Token {
                gap: std::mem::take(&mut gap),
                text: text.into(),
                line,
            }),
        }
        follows_doc = is_doc;
        line += text.matches('\n').count();
    }
    tokens
}

/// The texts of its first few tokens, and then empty ones.
pub(super) fn first<const N: usize>(tokens: &[Token]) -> [&str; N] {
    std::array::from_fn(|at| tokens.get(at).map_or("", |token| &token.text))
}

/// Up to the first token outside all brackets that `ends` it, or else to the bracket that encloses it.
fn len_until(tokens: &[Token], ends: impl Fn(&str) -> bool) -> usize {
    let mut depth = 0;
    for (at, Token { text, .. }) in tokens.iter().enumerate() {
        depth += i32::from(matches!(&**text, "(" | "[" | "{"))
            - i32::from(matches!(&**text, ")" | "]" | "}"));
        if depth < 0 || depth == 0 && ends(text) {
            return at + usize::from(depth == 0);
        }
    }
    tokens.len()
}

/// The attribute that the tokens start with, if they do.
pub(super) fn attribute(tokens: &[Token]) -> Option<&[Token]> {
    matches!(first(tokens), ["#", "[", _] | ["#", "!", "["])
        .then(|| &tokens[..len_until(tokens, |text| text == "]")])
}

/// The attributes, the visibility and the rest of the item or the statement that the tokens start with.
pub(super) fn item(tokens: &[Token]) -> [&[Token]; 3] {
    let mut at = 0;
    while let Some(attribute) = attribute(&tokens[at..]) {
        at += attribute.len();
    }
    let (attributes, rest) = tokens.split_at(at);
    let (visibility, rest) = rest.split_at(match first(rest) {
        ["pub", "("] => len_until(rest, |text| text == ")"),
        [word, _] => usize::from(word == "pub"),
    });
    let ends: &[&str] = match first(rest) {
        ["const", "fn" | "unsafe" | "async" | "extern"] => &[";", "}"],
        ["use" | "const" | "static" | "type" | "let", _] => &[";"],
        _ => &[";", "}"],
    };
    [
        attributes,
        visibility,
        &rest[..len_until(rest, |text| ends.contains(&text))],
    ]
}

/// As a build without tests, and with these features, would see them.
pub(super) fn configured(mut rest: &[Token], features: &BTreeSet<String>) -> Vec<Token> {
    let is_on = |feature: &str| features.contains(feature.trim_matches('"'));
    let is_off = |condition: &[Token]| match first::<5>(condition) {
        ["test" | "doctest" | "doc", ..] | ["all", "(", "test", ..] => true,
        ["feature", "=", feature, ..] | ["all", "(", "feature", "=", feature] => !is_on(feature),
        _ => false,
    };
    let mut kept: Vec<Token> = Vec::new();
    // Where the attributes of the next item start in `kept`, and the gap before one that was dropped.
    let (mut start, mut gap) = (0, None);
    while !rest.is_empty() {
        let attribute = attribute(rest);
        let is_cfg = attribute.is_some() || first(rest) == ["cfg", "!", "("];
        let mut piece = attribute.unwrap_or(
            &rest[..if is_cfg {
                len_until(rest, |text| text == ")")
            } else {
                1
            }],
        );
        let is_inner = first(piece) == ["#", "!"];
        let inside = attribute.map_or(&[][..], |all| &all[2 + usize::from(is_inner)..]);
        let [word] = first(inside);
        let is_off = is_off(inside.get(2..).unwrap_or_default());
        let is_item = || is_inner || ITEM_STARTS.contains(&first::<1>(item(rest)[2])[0]);
        if (matches!(word, "test" | "bench") || word == "cfg" && is_off) && is_item() {
            kept.truncate(start);
            let len = item(rest).iter().map(|part| part.len()).sum();
            rest = &rest[if is_inner {
                len_until(rest, |_| false)
            } else {
                len
            }..];
            gap = None;
            continue;
        }
        rest = &rest[piece.len()..];
        let is_in_macro = piece.iter().any(|token| token.text == "$");
        if word == "cfg_attr" && is_off || DROPPED_ATTRIBUTES.contains(&word) && !is_in_macro {
            gap.get_or_insert(piece[0].gap.clone());
            continue;
        }
        while let Some(mut token) = piece.split_off_first().cloned() {
            // A site has no features, so each becomes a constant.
            if let ("feature", ["=", feature]) = (&*token.text, first(piece)) {
                token.text = if is_on(feature) { "all()" } else { "any()" }.into();
                piece = &piece[2..];
            }
            token.gap = gap.take().unwrap_or(token.gap);
            kept.push(token);
        }
        if attribute.is_none() || is_inner {
            start = kept.len();
        }
    }
    kept
}
