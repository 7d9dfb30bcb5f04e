//! What `import`, `new` or `init` put on disk.

use std::path::Path;

use super::failure;
use crate::scaffold::{Started, Written};
use crate::term::{self, BOLD, escape};

pub(crate) fn text(written: &Written) {
    let name = escape::visible(written.draft.name.as_str());
    let mut text = format!("{BOLD}{name}{BOLD:#}");
    if let Some(title) = &written.draft.keys.title {
        text += &format!("   {}", escape::cut(title, 100));
    }
    text.push('\n');
    text += &match written.files.is_empty() {
        true => "  already there; nothing was changed\n".into(),
        false => failure::field("wrote", file_lines(written)),
    };
    term::out(&text);
    warnings(written);
}

/// For one task of a contest.
pub(crate) fn line(written: &Written) {
    let name = escape::visible(written.draft.name.as_str());
    let title = written
        .draft
        .keys
        .title
        .iter()
        .map(|title| escape::cut(title, 60));
    let what = match (written.new_source(), &written.files[..]) {
        (Some(_), _) => term::counted(written.draft.samples.len(), "sample"),
        (None, []) => "already there".into(),
        (None, _) => format!("wrote {}", file_lines(written).join(", ")),
    };
    let cells = Vec::from_iter(title.chain([what])).join("   ");
    term::out(&format!("{BOLD}{name}{BOLD:#}   {cells}\n"));
    warnings(written);
}

/// The paths, with a count in place of the samples.
pub(super) fn file_lines(Written { files, .. }: &Written) -> Vec<String> {
    let is_sample = |file: &&String| file.contains("/sample-");
    let samples = || files.iter().filter(is_sample);
    let count = |end| samples().filter(|file| file.ends_with(end)).count();
    let others = files.iter().filter(|file| !is_sample(file));
    let mut lines: Vec<String> = others.map(escape::visible).collect();
    lines.sort();
    lines.dedup();
    let samples = count(".in").max(count(".out"));
    lines.extend((samples > 0).then(|| term::counted(samples, "sample")));
    lines
}

pub(super) fn warnings(Written { draft, .. }: &Written) {
    for warning in &draft.warnings {
        term::warn(&format!("{}: {warning}", draft.name));
    }
}

pub(crate) fn workspace(root: &Path, started: Started) {
    let name = escape::visible(root.to_string_lossy().as_ref());
    let mut next =
        Vec::from_iter((root != Path::new(".")).then(|| escape::shell_line(["cd", &name])));
    next.push("judge import abc400   start a contest".into());
    next.push("judge adopt ../old    or copy existing solutions in".into());
    let fields = failure::field("wrote", started.written)
        + &failure::field("left", started.already_there)
        + &failure::field("next", next);
    term::out(&format!("{BOLD}a workspace in {name}{BOLD:#}\n{fields}"));
}
