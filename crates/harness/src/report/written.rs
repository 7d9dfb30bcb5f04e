//! What `import`, `new` or `init` put on disk.

use std::path::Path;

use super::failure;
use crate::model::CaseName;
use crate::scaffold::{Started, Written};
use crate::term::{self, BOLD, escape};

pub(crate) fn text(Written { draft, files }: &Written) {
    let title = draft
        .keys
        .title
        .as_ref()
        .map(|title| format!("   {}", escape::cut(title, 100)));
    let mut text = format!(
        "{BOLD}{}{BOLD:#}{}\n",
        escape::visible(draft.name.as_str()),
        title.unwrap_or_default()
    );
    let count = |extension| {
        files
            .iter()
            .filter(|file| file.ends_with(extension))
            .count()
    };
    let others = files
        .iter()
        .filter(|file| CaseName::of_file(file).is_none());
    let mut lines: Vec<String> = others.map(escape::visible).collect();
    lines.sort();
    let samples = count(".in").max(count(".out"));
    lines.extend((samples > 0).then(|| term::counted(samples, "sample")));
    text += &match lines.is_empty() {
        true => "  already there; nothing was changed\n".into(),
        false => failure::field("wrote", lines),
    };
    term::out(&text);
    for warning in &draft.warnings {
        term::warn(&format!("{}: {warning}", draft.name));
    }
}

pub(crate) fn workspace(
    root: &Path,
    Started {
        written,
        already_there,
    }: &Started,
) {
    let name = escape::visible(root.to_string_lossy().as_ref());
    let mut next =
        Vec::from_iter((root != Path::new(".")).then(|| escape::shell_line(["cd", &name])));
    next.extend(
        [
            "judge new boj-1000    start a problem",
            "judge adopt ../old    or copy existing solutions in",
        ]
        .map(String::from),
    );
    let fields = failure::field("wrote", written.iter().cloned())
        + &failure::field("left", already_there.iter().cloned())
        + &failure::field("next", next);
    term::out(&format!("{BOLD}a workspace in {name}{BOLD:#}\n{fields}"));
}
