//! The part of a source that `judge bundle` wrote. Its last line has the fingerprint of the others, so
//! an edit of the owner's is seen, and never replaced.

use anyhow::{Context, Result, ensure};

use crate::text;

const START: &str = "// Written by `judge bundle`";
const END: &str = "// The end of what `judge bundle` wrote";

/// What stands around the block. With none, all is before it.
pub(super) struct Parts<'a> {
    before: &'a str,
    after: &'a str,
}

impl<'a> Parts<'a> {
    pub(super) fn of(text: &'a str) -> Result<Self> {
        let line_of =
            |mark: &str, from: usize| Some(from + 1 + text[from..].find(&format!("\n{mark}"))?);
        let Some(start) = line_of(START, 0) else {
            return Ok(Self {
                before: text,
                after: "",
            });
        };
        let edited = || {
            let line = text[..start].lines().count() + 1;
            format!(
                "the library's code from line {line} on was edited, so it stays; move your change to the library, delete that block, and run this again"
            )
        };
        let end = line_of(END, start).with_context(edited)?;
        let (last, after) = text[end..].split_once('\n').unwrap_or((&text[end..], ""));
        ensure!(last.trim_end() == last_line(&text[start..end]), edited());
        Ok(Self {
            before: &text[..start],
            after,
        })
    }

    /// The source with this code as its block, in the source's own line ends.
    pub(super) fn with(&self, code: Option<&str>) -> String {
        let Some(code) = code else {
            return [self.before, self.after].concat();
        };
        let lines = self.before.lines().next_back();
        let gap = match (
            self.before.ends_with('\n'),
            lines.is_some_and(|last| last.trim().is_empty()),
        ) {
            (true, true) => "",
            (true, false) => "\n",
            (false, _) => "\n\n",
        };
        let block = format!("{START}{code}");
        let block = format!("{gap}{block}{}\n", last_line(&block));
        let line_end = if self.before.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        [self.before, &block.replace('\n', line_end), self.after].concat()
    }
}

/// An editor may change line ends, and spaces before them.
fn last_line(block: &str) -> String {
    let lines = Vec::from_iter(block.lines().map(str::trim_end));
    format!(
        "{END} ({}).",
        text::fingerprint(lines.join("\n").as_bytes())
    )
}
