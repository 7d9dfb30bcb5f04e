//! The one object that `--json` prints.

use std::time::Duration;

use serde::Serialize;

use crate::model::{Name, Verdict};
use crate::term;

const VERSION: u32 = 1;

/// A problem of `check` or `bench`.
#[derive(Serialize)]
pub(super) struct WithCases<'a, Case> {
    pub(super) name: &'a Name,
    pub(super) verdict: Verdict,
    pub(super) message: Option<String>,
    pub(super) cases: Vec<Case>,
}

/// Prints `version`, the fields of `header`, `problems`, and `message` if there is one.
pub(crate) fn print<P: Serialize>(
    header: impl Serialize,
    problems: impl IntoIterator<Item = P>,
    message: Option<String>,
) {
    #[derive(Serialize)]
    struct Object<H, P> {
        version: u32,
        #[serde(flatten)]
        header: H,
        problems: Vec<P>,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    }
    let object = Object {
        version: VERSION,
        header,
        problems: problems.into_iter().collect(),
        message,
    };
    let json = serde_json::to_string(&object).expect("a report is plain data");
    // The same text to a parser, but no longer a command to GitHub Actions.
    let _ = term::raw((json.replace("##[", "##\\u005b") + "\n").as_bytes());
}

/// Milliseconds, to the microsecond.
pub(super) fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
