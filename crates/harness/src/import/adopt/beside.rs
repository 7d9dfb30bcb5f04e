//! What other tools leave beside a solution: their own files about its problem, and cases as plain files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::import::MAX_MIB;
use crate::model::{self, AtCoderTask, CaseName, Draft, ProblemKeys, Sample};
use crate::text;
use crate::workspace::MAX_CASE_MIB;

const CPH_FOLDER: &str = ".cph";
const SAMPLE_FOLDERS: [&str; 3] = ["", "tests", "test"];
const ATCODER_TOOLS_FILE: &str = "metadata.json";
/// In the contest's folder.
const ATCODER_CLI_FILE: &str = "contest.acc.json";

/// cph's `.FILE_HASH.prob` files for the sources of a folder, by the source's name.
pub(super) fn cph_files(folder: &Path) -> HashMap<String, PathBuf> {
    let folder = folder.join(CPH_FOLDER);
    let with_source = |file: String| {
        let (source, _) = file
            .strip_prefix('.')?
            .strip_suffix(".prob")?
            .rsplit_once('_')?;
        Some((source.to_owned(), folder.join(&file)))
    };
    file_names(&folder)
        .into_iter()
        .filter_map(with_source)
        .collect()
}

/// What atcoder-tools or atcoder-cli noted of the problem that has this folder.
pub(super) fn keys(folder: &Path) -> Result<ProblemKeys> {
    let noted = json(&folder.join(ATCODER_TOOLS_FILE))?;
    let judge = &noted["judge"];
    let ids = (noted["problem"]["contest"]["contest_id"].as_str())
        .zip(noted["problem"]["problem_id"].as_str());
    let url = ids.map(|(contest, id)| {
        format!(
            "{}/{id}",
            AtCoderTask::list_url(AtCoderTask::ORIGIN, contest)
        )
    });
    let contest = json(&folder.with_file_name(ATCODER_CLI_FILE))?;
    let mut tasks = contest["tasks"].as_array().into_iter().flatten();
    let task = tasks.find(|task| {
        (task["directory"]["path"].as_str())
            .is_some_and(|path| folder.with_file_name(path) == folder)
    });
    let url = url.or_else(|| Some(task?["url"].as_str()?.into()));
    Ok(ProblemKeys {
        url: url.filter(|url| AtCoderTask::at(url).is_some()),
        time_limit_ms: (noted["timeout_ms"].as_f64().map(|limit| limit as u64))
            .filter(|limit| ProblemKeys::TIME_LIMITS_MS.contains(limit)),
        tolerance: (judge["diff"].as_f64())
            .filter(|&diff| judge["judge_type"] == "decimal" && 0.0 < diff && diff < 1.0),
        ..ProblemKeys::default()
    })
}

/// A file that is not there is null.
fn json(path: &Path) -> Result<Value> {
    let read = || {
        anyhow::Ok(serde_json::from_str(&text::decode_utf8(text::read_file(
            path, MAX_MIB,
        )?)?)?)
    };
    let value = path.exists().then(read).transpose();
    Ok(value
        .with_context(|| format!("cannot read {}", path.display()))?
        .unwrap_or_default())
}

/// Adds each `NAME.in` with its `NAME.out` or `NAME.ans`, and each `in_N.txt` with its `out_N.txt`.
pub(super) fn add_cases(folder: &Path, draft: &mut Draft) -> Result<()> {
    for inner in SAMPLE_FOLDERS {
        let folder = folder.join(inner);
        for file in file_names(&folder) {
            let (name, answers) = match (
                file.strip_suffix(".in"),
                file.strip_prefix("in_")
                    .and_then(|rest| rest.strip_suffix(".txt")),
            ) {
                (Some(name), _) => (
                    name.into(),
                    vec![format!("{name}.out"), format!("{name}.ans")],
                ),
                (_, Some(number)) => (
                    format!("sample-{number}"),
                    vec![format!("out_{number}.txt")],
                ),
                _ => continue,
            };
            let answer = answers
                .iter()
                .map(|file| folder.join(file))
                .find(|path| path.exists());
            let (Ok(mut case), Some(answer)) = (name.parse::<CaseName>(), answer) else {
                draft
                    .warnings
                    .push("an input that has no answer beside it was left out".into());
                continue;
            };
            let sample = sample(&folder.join(&file), &answer)?;
            if let Some((_, other)) = draft.samples.iter().find(|(other, _)| *other == case)
                && *other != sample
            {
                case = format!("{inner}-{}", file.replace('.', "-"))
                    .trim_start_matches('-')
                    .parse()
                    .map_err(anyhow::Error::msg)?;
            }
            draft.samples.push((case, sample));
        }
    }
    Ok(())
}

/// In natural order. A folder that is not there has none.
pub(super) fn file_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files =
        Vec::from_iter(entries.filter_map(|entry| entry.file_name().into_string().ok()));
    files.sort_by(|a, b| model::natural(a, b));
    files
}

pub(super) fn sample(input: &Path, output: &Path) -> Result<Sample> {
    let read = |path: &Path| {
        let text = text::read_file(path, MAX_CASE_MIB).and_then(text::decode_utf8);
        text.with_context(|| format!("cannot read {}", path.display()))
    };
    Ok(Sample {
        input: read(input)?,
        output: read(output)?,
    })
}
