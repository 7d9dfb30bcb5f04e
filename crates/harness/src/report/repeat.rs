//! The command that a failure ends with.

use std::path::PathBuf;

use crate::term::escape;

/// How to call `judge` so that it does the same again.
pub(crate) struct RepeatCommand {
    /// The workspace has the alias `cargo judge`.
    pub(crate) has_alias: bool,
    /// The root, if the current folder is outside it.
    pub(crate) far_root: Option<PathBuf>,
    pub(crate) rustc: Option<PathBuf>,
}

impl RepeatCommand {
    pub(super) fn command(&self, words: &[&str]) -> String {
        let mut line = String::new();
        if let Some(root) = &self.far_root {
            line += &format!("cd {} && ", escape::shell_word(&root.to_string_lossy()));
        }
        line += if self.has_alias {
            "cargo judge"
        } else {
            "judge"
        };
        let rustc = self
            .rustc
            .iter()
            .flat_map(|rustc| ["--rustc".into(), rustc.to_string_lossy()]);
        for word in words.iter().map(|&word| word.into()).chain(rustc) {
            line += &format!(" {}", escape::shell_word(&word));
        }
        line
    }
}
