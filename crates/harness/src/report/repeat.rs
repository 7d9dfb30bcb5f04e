//! The command that a failure ends with.

use std::path::PathBuf;

use super::failure;
use crate::judge::TestResult;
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
    /// The last line of a failure's screen.
    pub(super) fn field(&self, command: &str, problem: &str, flags: &[&str]) -> String {
        failure::field("again", [self.line(command, problem, flags)])
    }

    /// The command that shows the solution's own line, where a panic names only a library's.
    pub(super) fn trace(&self, result: &TestResult, problem: &str, input: &str) -> String {
        let line = || self.line("run", problem, &[input, "--debug"]);
        failure::field("your line", result.has_foreign_panic().then(line))
    }

    pub(super) fn in_root<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> String {
        let root = self.far_root.as_ref().map(|root| root.to_string_lossy());
        let cd = root.map(|root| format!("cd {} && ", escape::shell_word(&root)));
        cd.unwrap_or_default() + &escape::shell_line(words)
    }

    fn line(&self, command: &str, problem: &str, flags: &[&str]) -> String {
        let rustc = self.rustc.as_ref().map(|rustc| rustc.to_string_lossy());
        let mut words = Vec::from_iter(self.has_alias.then_some("cargo"));
        words.extend(["judge", command, problem].iter().chain(flags));
        words.extend(rustc.iter().flat_map(|rustc| ["--rustc", rustc]));
        self.in_root(words)
    }
}
