//! What `import`, `new` or `init` put on disk.

use std::path::Path;

use super::failure;
use crate::model::CaseName;
use crate::scaffold::{Started, Written};
use crate::term::{self, BOLD, escape};

pub(crate) fn text(Written { draft, files }: &Written) {
    let mut text = format!("{BOLD}{}{BOLD:#}", escape::visible(draft.name.as_str()));
    if let Some(title) = &draft.keys.title {
        text += &format!("   {}", escape::cut(title, 100));
    }
    text.push('\n');
    let count = |end| files.iter().filter(|file| file.ends_with(end)).count();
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

pub(crate) fn workspace(root: &Path, started: Started) {
    let name = escape::visible(root.to_string_lossy().as_ref());
    let mut next =
        Vec::from_iter((root != Path::new(".")).then(|| escape::shell_line(["cd", &name])));
    next.push("judge new boj-1000    start a problem".into());
    next.push("judge adopt ../old    or copy existing solutions in".into());
    let fields = failure::field("wrote", started.written)
        + &failure::field("left", started.already_there)
        + &failure::field("next", next);
    term::out(&format!("{BOLD}a workspace in {name}{BOLD:#}\n{fields}"));
}
