//! What rustc said of a source, from `--error-format=json`.

use serde::Deserialize;

use super::LONE_FILE;
use crate::model::Source;

/// The codes for a path or a crate that was not found.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];
/// Lints that a template is full of.
const MINOR_LINTS: [&str; 5] = [
    "dead_code",
    "unused_imports",
    "unused_macros",
    "non_snake_case",
    "non_upper_case_globals",
];

#[derive(Default)]
pub(super) struct Diagnostics {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// The errors, and whatever was no diagnostic, as a person would see them.
    pub(super) text: String,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    code: Option<Code>,
    spans: Vec<Span>,
    children: Vec<Diagnostic>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    is_primary: bool,
    line_start: u32,
    byte_start: usize,
    byte_end: usize,
}

/// The start of a path that rustc could not find.
pub(super) struct Unresolved {
    pub(super) name: String,
    /// rustc offers a fix, as it does for a typo or for `io::stdin()` without `use std::io`.
    pub(super) has_fix: bool,
}

impl Diagnostic {
    fn is_one_of(&self, codes: &[&str]) -> bool {
        let code = self.code.as_ref();
        code.is_some_and(|code| codes.contains(&code.code.as_str()))
    }

    fn span(&self) -> Option<&Span> {
        let mut spans = self.spans.iter();
        spans.find(|span| span.is_primary && span.file_name == LONE_FILE)
    }
}

impl Diagnostics {
    pub(super) fn parse(stderr: &str) -> Self {
        let mut all = Self::default();
        for line in stderr.lines() {
            match serde_json::from_str::<Diagnostic>(line) {
                Ok(warning) if warning.level == "warning" => all.warnings.push(warning),
                Ok(error) => {
                    all.text += error.rendered.as_ref().unwrap_or(&error.message);
                    all.errors.push(error);
                }
                Err(_) => all.text.extend([line, "\n"]),
            }
        }
        all
    }

    pub(super) fn has(&self, codes: &[&str]) -> bool {
        self.errors.iter().any(|error| error.is_one_of(codes))
    }

    /// Whether an error's first line holds these words.
    pub(super) fn mentions(&self, words: &str) -> bool {
        self.errors
            .iter()
            .any(|error| error.message.contains(words))
    }

    /// Whether an error has a place in any code.
    pub(super) fn are_located(&self) -> bool {
        self.errors.iter().any(|error| !error.spans.is_empty())
    }

    pub(super) fn first_line(&self) -> Option<u32> {
        let span = self.errors.iter().find_map(Diagnostic::span)?;
        Some(span.line_start)
    }

    /// Those that may be crates.
    pub(super) fn unresolved(&self, source: &Source) -> Vec<Unresolved> {
        let roots = source.path_roots();
        let unresolved = |error: &Diagnostic| {
            let span = error.span().filter(|_| error.is_one_of(&UNRESOLVED))?;
            let code = str::from_utf8(source.bytes.get(span.byte_start..span.byte_end)?).ok()?;
            let name = code.trim_end_matches(';').rsplit(' ').next()?.to_owned();
            let has_fix = error.children.iter().any(|help| !help.spans.is_empty());
            let may_be_crate = roots.contains(&name) && name.starts_with(char::is_lowercase);
            may_be_crate.then_some(Unresolved { name, has_fix })
        };
        self.errors.iter().filter_map(unresolved).collect()
    }

    /// A line for each, such as `line 3: unused variable`, with the minor ones last.
    pub(super) fn warnings(mut self) -> Vec<String> {
        self.warnings
            .sort_by_key(|lint| lint.is_one_of(&MINOR_LINTS));
        let line = |lint: &Diagnostic| {
            let number = lint.span()?.line_start;
            Some(format!("line {number}: {}", lint.message))
        };
        self.warnings.iter().filter_map(line).collect()
    }
}
