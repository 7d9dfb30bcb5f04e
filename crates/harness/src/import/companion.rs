//! What Competitive Companion sends: one problem as JSON, or an array of them.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{INTERACTIVE, review};
use crate::model::{Draft, ProblemKeys, Sample, address};
use crate::text;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    memory_limit: Option<f64>,
    time_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Stream {
    Stdin,
    Stdout,
    File {
        #[serde(default, rename = "fileName")]
        name: String,
    },
    Regex {},
}

pub(crate) fn parse(json: Vec<u8>) -> Result<Vec<Result<Draft>>> {
    let json = &text::decode_utf8(json)?;
    let value: Value = serde_json::from_str(json).context("it is not valid JSON")?;
    // From the text again, so that an error has its line and column.
    let tasks: serde_json::Result<Vec<Task>> = match value {
        Value::Array(_) => serde_json::from_str(json),
        _ => serde_json::from_str(json).map(|task| vec![task]),
    };
    let tasks = tasks.context("it is not what Competitive Companion sends")?;
    ensure!(!tasks.is_empty(), "it is an empty list of problems");
    Ok(tasks.into_iter().map(draft).map(review).collect())
}

/// One problem, as cph stores it. Its owner may have added inputs that have no answer.
pub(super) fn parse_stored(json: Vec<u8>) -> Result<Draft> {
    let mut draft = draft(serde_json::from_str(&text::decode_utf8(json)?)?);
    draft
        .samples
        .retain(|(_, sample)| !sample.output.trim().is_empty());
    if !draft.samples.is_empty() {
        return review(draft);
    }
    let mut bare = Draft::new(draft.name, ProblemKeys::default(), Vec::new());
    bare.keys.url = draft.keys.url;
    Ok(bare)
}

fn draft(task: Task) -> Draft {
    let url = task.url.filter(|url| !url.trim().is_empty());
    let url = url.map(|url| address::with_letter(url, &task.name));
    let name = address::name(
        url.as_deref().unwrap_or_default(),
        &task.group.unwrap_or_default(),
        &task.name,
    );
    let file = [task.input, task.output]
        .into_iter()
        .flatten()
        .find_map(|stream| match stream {
            Stream::Stdin | Stream::Stdout => None,
            Stream::File { name } => Some(format!("the file {name}")),
            Stream::Regex {} => Some("a file".into()),
        });
    let skip = match task.interactive {
        Some(true) => Some(INTERACTIVE.into()),
        _ => file.map(|file| format!("file-based: the site uses {file}, not stdin and stdout")),
    };

    let keys = ProblemKeys {
        title: Some(task.name),
        url,
        time_limit_ms: task.time_limit.map(|limit| limit.round() as u64),
        memory_limit_mb: task.memory_limit.map(|limit| limit.round() as u64),
        skip,
        ..ProblemKeys::default()
    };
    Draft::new(name, keys, task.tests)
}
