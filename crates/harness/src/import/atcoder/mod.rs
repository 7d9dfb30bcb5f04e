//! AtCoder's pages: a task, and a contest's list of tasks.

mod draft;
mod judging;
mod start;
mod statement;
mod stored;

use anyhow::{Context, Result, ensure};

use super::INTERACTIVE;
use super::html::Page;
use crate::model::{AtCoderTask, Draft, ProblemKeys, Sample};
use judging::Tolerance;
use statement::Statement;

pub(crate) use start::ContestPage;
pub(crate) use stored::StoredTasks;

const STATEMENT_ID: &str = "task-statement";
const HEURISTIC: &str = "a heuristic task: the site gives a score, and has no right answer";

/// `None` if the page is no task's. `url` is where it was downloaded from.
pub(super) fn parse(page: &Page, url: Option<&str>) -> Option<Result<Draft>> {
    page.starting_at(STATEMENT_ID).next()?;
    Some(draft(page, url))
}

fn draft(page: &Page, url: Option<&str>) -> Result<Draft> {
    let mut frames = page
        .elements
        .iter()
        .filter(|element| element.attribute("id") == STATEMENT_ID);
    let whole = frames
        .next()
        .and_then(|first| Some((first, page.text_of(first)?)));
    let (first, text) =
        whole.context("its statement is cut off; download or save the page again")?;
    ensure!(
        frames.all(|other| page.text_between(first, Some(other)).len() < text.len()),
        "it holds several tasks; import the contest's URL, or each task's own page"
    );
    let mut metas = page
        .elements
        .iter()
        .filter(|element| element.attribute("property") == "og:url");
    let task = url
        .and_then(AtCoderTask::at)
        .or_else(|| AtCoderTask::at(metas.next()?.attribute("content")))
        .context("it does not say which task it is; save the whole page, or import its URL")?;
    let title = page.elements.iter().find(|element| element.is("title"));
    let title = title.and_then(|title| page.text_of(title));

    let statement = Statement::of(page);
    let skip = if task.contest.starts_with("ahc") || judging::is_heuristic(&statement) {
        Some(HEURISTIC)
    } else {
        judging::is_interactive(&statement).then_some(INTERACTIVE)
    };
    let time_units = [("ms", 1.0), ("sec", 1000.0), ("秒", 1000.0)];
    let memory_units = [("K", 1.0 / 1024.0), ("M", 1.0), ("G", 1024.0)];
    let keys = ProblemKeys {
        title: title.map(|title| Vec::from_iter(title.split_whitespace()).join(" ")),
        url: Some(task.url(AtCoderTask::ORIGIN)),
        time_limit_ms: limit(page, ["Time Limit", "実行時間制限"], time_units),
        memory_limit_mb: limit(page, ["Memory Limit", "メモリ制限"], memory_units),
        skip: skip.map(String::from),
        ..ProblemKeys::default()
    };
    let mut draft = Draft::new(task.name(), keys, Vec::new());
    draft.is_from_page = true;
    if skip.is_some() {
        return Ok(draft);
    }
    let samples = statement.samples()?;
    let (spec, input) = draft::spec_and_code(&statement, &samples);
    (draft.spec, draft.input) = (Some(spec), input);
    draft.samples = Sample::numbered(samples);
    draft.keys.many_answers = judging::has_many_answers(&statement).then_some(true);
    match judging::tolerance(&statement) {
        Tolerance::NotStated => {}
        Tolerance::Of(tolerance) => draft.keys.tolerance = Some(tolerance),
        Tolerance::NotUnderstood => {
            let warning =
                "it allows an error whose size was not understood; set `tolerance` in problem.toml";
            draft.warnings.push(warning.into());
        }
    }
    Ok(draft)
}

/// The number of `LABEL: 2 sec`, times its unit's scale.
fn limit(page: &Page, labels: [&str; 2], units: [(&str, f64); 3]) -> Option<u64> {
    let after = |label| Some(page.text.split_once(&format!("{label}:"))?.1.trim_start());
    let text = labels
        .into_iter()
        .filter_map(after)
        .max_by_key(|rest| rest.len())?;
    let unit = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let number: f64 = text[..text.len() - unit.len()].parse().ok()?;
    let (_, scale) = units
        .into_iter()
        .find(|(name, _)| unit.trim_start().starts_with(name))?;
    Some((number * scale).round() as u64)
}

/// The tasks of a contest's list, each of whose rows starts with a link on the task's letter.
pub(super) fn list(page: &Page) -> Vec<AtCoderTask> {
    const LONGEST_LETTER: usize = "PracticeA".len();
    let rows = page
        .elements
        .windows(3)
        .filter(|row| row[0].is("tr") && row[2].is("a"));
    let tasks = rows.filter_map(|row| {
        let letter = page.text_of(&row[2])?.trim();
        let task = AtCoderTask::at(row[2].attribute("href"))
            .filter(|_| letter.len() <= LONGEST_LETTER && !letter.contains(' '))?;
        Some(task.titled(Some(&format!("{letter} - "))))
    });
    tasks.collect()
}
