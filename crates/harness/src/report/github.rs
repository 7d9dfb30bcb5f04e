//! Annotations for GitHub Actions, which show a failure beside its `main.rs`.

use crate::model::{Name, Verdict};
use crate::term::escape;
use crate::workspace::layout;

/// A workflow command for a failure, or nothing outside GitHub Actions.
pub(super) fn annotation(
    name: &Name,
    verdict: Verdict,
    line: Option<u32>,
    message: &str,
) -> String {
    if !verdict.is_failure()
        || std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true")
    {
        return String::new();
    }
    // GitHub decodes only these few codes, so other characters must stay as they are.
    let data = |text: &str| escape::visible(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let file = property(&layout::source(name));
    let line = line.unwrap_or(1);
    let title = property(&format!("{name} {verdict}"));
    let lines = Vec::from_iter(message.lines().take(20).map(data)).join("%0A");
    format!("::error file={file},line={line},title={title}::{lines}\n")
}
