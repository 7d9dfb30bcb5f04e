//! What `import` or `new` put on disk.

use super::failure;
use crate::scaffold::Written;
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
        .filter(|file| file.ends_with(".rs") || file.ends_with(".toml"));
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
