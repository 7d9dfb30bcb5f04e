//! What other tools leave beside a solution: their own files about its problem, and cases as plain files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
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
        let stem = file.strip_prefix('.')?.strip_suffix(".prob")?;
        Some((stem.rsplit_once('_')?.0.to_owned(), folder.join(&file)))
    };
    let files = file_names(&folder).into_iter();
    files.filter_map(with_source).collect()
}

/// What atcoder-tools or atcoder-cli noted of the problem that has this folder.
pub(super) fn keys(folder: &Path) -> Result<ProblemKeys> {
    let noted = json(&folder.join(ATCODER_TOOLS_FILE))?;
    let contest = json(&folder.with_file_name(ATCODER_CLI_FILE))?;
    let url = atcoder_tools_url(&noted["problem"]).or_else(|| atcoder_cli_url(&contest, folder));
    let time = noted["timeout_ms"].as_f64().map(|limit| limit as u64);
    let is_decimal = noted["judge"]["judge_type"] == "decimal";
    let tolerance = noted["judge"]["diff"].as_f64();
    Ok(ProblemKeys {
        url: url.filter(|url| AtCoderTask::at(url).is_some()),
        time_limit_ms: time.filter(|limit| ProblemKeys::TIME_LIMITS_MS.contains(limit)),
        tolerance: tolerance.filter(|&diff| is_decimal && 0.0 < diff && diff < 1.0),
        ..ProblemKeys::default()
    })
}

fn atcoder_tools_url(problem: &Value) -> Option<String> {
    let contest = problem["contest"]["contest_id"].as_str()?;
    let list = AtCoderTask::list_url(AtCoderTask::ORIGIN, contest);
    Some(format!("{list}/{}", problem["problem_id"].as_str()?))
}

fn atcoder_cli_url(contest: &Value, folder: &Path) -> Option<String> {
    contest["tasks"].as_array()?.iter().find_map(|task| {
        let path = folder.with_file_name(task["directory"]["path"].as_str()?);
        (path == folder).then_some(task["url"].as_str()?.into())
    })
}

/// A file that is not there is null.
fn json(path: &Path) -> Result<Value> {
    if !path.exists() {
        return Ok(Value::Null);
    }
    let value = text::read_utf8(path, MAX_MIB).and_then(|text| Ok(text.parse()?));
    value.with_context(|| format!("cannot read {}", path.display()))
}

/// Adds each `NAME.in` with its `NAME.out` or `NAME.ans`, and each `in_N.txt` with its `out_N.txt`.
pub(super) fn add_cases(folder: &Path, draft: &mut Draft) -> Result<()> {
    for inner in SAMPLE_FOLDERS {
        let folder = folder.join(inner);
        for file in file_names(&folder) {
            let Some((name, answers)) = case_of(&file) else {
                continue;
            };
            let mut answers = answers.iter().map(|file| folder.join(file));
            let answer = answers.find(|path| path.exists());
            let (Ok(mut case), Some(answer)) = (name.parse::<CaseName>(), answer) else {
                let warning = "an input that has no answer beside it was left out";
                draft.warnings.push(warning.into());
                continue;
            };
            let sample = match sample(&folder.join(&file), &answer) {
                // It may be no case at all, like `a.in` beside a compiler's `a.out`.
                Err(error) if !case.is_sample() => {
                    draft
                        .warnings
                        .push(format!("a case was left out: {error:#}"));
                    continue;
                }
                sample => sample?,
            };
            let is_other = |other: &(CaseName, Sample)| other.0 == case && other.1 != sample;
            if draft.samples.iter().any(is_other) {
                let whole = format!("{inner}-{}", file.replace('.', "-"));
                case = whole.trim_start_matches('-').parse().map_err(Error::msg)?;
            }
            draft.samples.push((case, sample));
        }
    }
    Ok(())
}

/// If the file is an input: the name of its case, and the files that may hold its answer.
fn case_of(file: &str) -> Option<(String, Vec<String>)> {
    if let Some(name) = file.strip_suffix(".in") {
        let answers = vec![format!("{name}.out"), format!("{name}.ans")];
        return Some((name.into(), answers));
    }
    let n = file.strip_prefix("in_")?.strip_suffix(".txt")?;
    Some((format!("sample-{n}"), vec![format!("out_{n}.txt")]))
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
        let text = text::read_utf8(path, MAX_CASE_MIB);
        text.with_context(|| format!("cannot read {}", path.display()))
    };
    Ok(Sample::new(read(input)?, read(output)?))
}
