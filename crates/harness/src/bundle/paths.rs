//! The paths in some code. `use a::{b, c::*}` has two, and a lone name is one.

use std::collections::BTreeSet;

use super::tokens::{Token, first};

/// Of the braces in a `use`.
const MAX_DEPTH: usize = 32;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Path {
    pub(super) segments: Vec<String>,
    /// What a `use` would call it: its last segment, which may be `*`, or what follows `as`.
    pub(super) name: String,
}

impl Path {
    pub(super) fn new(segments: Vec<String>) -> Self {
        let name = segments.last().cloned().unwrap_or_default();
        Self { segments, name }
    }

    /// Without a leading `crate`.
    pub(super) fn within_crate(&self) -> &[String] {
        &self.segments[usize::from(self.segments[0] == "crate")..]
    }
}

pub(super) fn all(mut tokens: &[Token]) -> BTreeSet<Path> {
    let mut paths = Vec::new();
    while let Some(token) = tokens.first() {
        match token.is_name() {
            true => read(&mut tokens, Vec::new(), 0, &mut paths),
            false => {
                paths.extend(captured(&token.text).map(|name| Path::new(vec![name.into()])));
                tokens = &tokens[1..];
            }
        }
    }
    paths.into_iter().collect()
}

/// Takes one path, or a tree of them, which continues `segments`.
pub(super) fn read(
    tokens: &mut &[Token],
    mut segments: Vec<String>,
    depth: usize,
    paths: &mut Vec<Path>,
) {
    let eat =
        |tokens: &mut &[Token], text| first(tokens) == [text] && tokens.split_off_first().is_some();
    while let Some(Token { text, .. }) = tokens.split_off_first() {
        if text == "{" && depth < MAX_DEPTH {
            while !tokens.is_empty() && !eat(tokens, "}") {
                read(tokens, segments.clone(), depth + 1, paths);
                eat(tokens, ",");
            }
            return;
        } else if text == "::" {
            segments.push(String::new());
            continue;
        } else if text != "self" || segments.is_empty() {
            segments.push(text.clone());
        }
        if !eat(tokens, "::") {
            break;
        }
    }
    let mut path = Path::new(segments);
    if let ["as", name] = first(tokens) {
        path.name = name.into();
        // What follows may be the path of a cast.
        let is_last = matches!(first(tokens), [_, _, "," | "}" | ";"]);
        *tokens = &tokens[1 + usize::from(is_last && depth > 0)..];
    }
    paths.extend((!path.segments.is_empty()).then_some(path));
}

/// What a format string may name.
fn captured(token: &str) -> impl Iterator<Item = &str> {
    let fields = token
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split([':', '}']).next());
    fields.filter(|name| name.starts_with(char::is_uppercase))
}
