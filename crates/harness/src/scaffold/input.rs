//! The code that reads a problem's input, in a template or in the built-in program.

use crate::model::{InputCode, NOT_STARTED, Source};

const UNKNOWN: &str = "// The input's format is not known, so read it here.";
const MARKERS: [&str; 4] = ["Bytes", "Chars", "Isize1", "Usize1"];
const RUSTFMT_WIDTH: usize = 100;

/// What `{{input}}` becomes. `gap` is a line's end and the next one's indent.
pub(super) fn field(code: Option<&InputCode>, gap: &str) -> String {
    code.map_or(UNKNOWN.into(), |code| code.lines.join(gap))
}

/// The built-in start where the site has `proconio`. It compiles without a warning.
pub(super) fn program(code: Option<&InputCode>) -> String {
    let statements = field(code, "\n    ");
    let (active, _) = statements
        .split_once("// input!")
        .unwrap_or((&statements, ""));
    let words = Vec::from_iter(active.split(|letter: char| !letter.is_alphanumeric()));
    let markers = MARKERS.iter().filter(|marker| words.contains(marker));
    let markers = String::from_iter(markers.map(|name| format!("use proconio::marker::{name};\n")));
    let (on_use, on_main, shown) = match code.map(shown_values) {
        None => ("#[allow(unused_imports)]\n", "", String::new()),
        Some(None) => ("", "#[allow(unused_variables)]\n", String::new()),
        Some(Some(shown)) => ("", "", shown),
    };
    format!(
        "{on_use}use proconio::input;\n{markers}\n{on_main}fn main() {{\n    {statements}\n    {NOT_STARTED}{shown}\")\n}}\n"
    )
}

/// The end of a `todo!` that uses every value, if that fits on a line.
fn shown_values(code: &InputCode) -> Option<String> {
    let names = code.names.as_ref()?.iter();
    let shown = String::from_iter(names.map(|name| format!(" {{{name}:?}}")));
    (format!("    {NOT_STARTED}:{shown}\")").len() <= RUSTFMT_WIDTH).then(|| format!(":{shown}"))
}

/// A solution's `input!`s. Any after the first may need the loop that it stood in, so it is a comment.
pub(super) fn copied(solution: &Source) -> Option<InputCode> {
    let mut lines = Vec::new();
    for call in solution.macro_calls("input") {
        let mark = if lines.is_empty() { "" } else { "// " };
        let last = call.lines().last()?;
        let indent = &last[..last.len() - last.trim_start().len()];
        let own = call
            .lines()
            .map(|line| line.strip_prefix(indent).unwrap_or(line));
        lines.extend(own.map(|line| format!("{mark}{line}").trim_end().into()));
    }
    (!lines.is_empty()).then_some(InputCode { lines, names: None })
}
