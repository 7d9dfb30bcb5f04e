//! Annotations for GitHub Actions, which show a failure beside its `main.rs`.

use super::escape::visible;
use crate::verdict::Verdict;
use crate::workspace::Name;

/// A workflow command for a failure, or nothing outside GitHub Actions.
pub(super) fn annotation(name: &Name, verdict: Verdict, message: &str) -> String {
    if !verdict.is_failure()
        || std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true")
    {
        return String::new();
    }
    let file = name.source_path();
    let location = format!("{file}:");
    let after_file = message.split(&location).skip(1);
    let line = after_file
        .filter_map(|rest| rest.split(':').next()?.parse::<u32>().ok())
        .next();
    let data = |text: &str| visible(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    format!(
        "::error file={},line={},title={}::{}\n",
        property(&file),
        line.unwrap_or(1),
        property(&format!("{name} {verdict}")),
        message
            .lines()
            .take(20)
            .map(data)
            .collect::<Vec<_>>()
            .join("%0A"),
    )
}
