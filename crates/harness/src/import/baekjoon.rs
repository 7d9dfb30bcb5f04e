//! A Baekjoon problem page.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::INTERACTIVE;
use super::html::Page;
use crate::model::{Draft, Name, ProblemKeys, Sample};

/// The kinds of problem that stored cases cannot judge, by their label.
const SKIPPED_KINDS: [(&str, &str); 3] = [
    ("interactive", INTERACTIVE),
    (
        "func",
        "a function problem: the site calls a function, not a program",
    ),
    (
        "two-steps",
        "a two-step problem: the site runs the program twice, and feeds it its own output",
    ),
];

/// `None` if the page is not Baekjoon's.
pub(super) fn parse(page: &Page) -> Option<Result<Draft>> {
    let meta = page
        .elements
        .iter()
        .find(|element| element.is("meta") && element.attribute("name") == "problem-id")?;
    Some(draft(page, meta.attribute("content").trim()))
}

fn draft(page: &Page, id: &str) -> Result<Draft> {
    ensure!(
        id.parse::<u32>().is_ok(),
        "its problem-id, `{id:.40}`, is not a number; save the page again"
    );
    let has_label = |label: &str| {
        let class = format!("problem-label-{label}");
        page.elements
            .iter()
            .any(|element| element.has_class(&class))
    };
    let title = page
        .starting_at("problem_title")
        .next()
        .and_then(|element| page.text_of(element));
    let cells = page
        .starting_at("problem-info")
        .filter(|element| element.is("td"));
    let limits: Vec<&str> = cells
        .take(2)
        .map(|cell| page.text_of(cell).unwrap_or_default())
        .collect();
    let limit = |cell: usize, unit: &str, scale: f64| {
        let (number, _) = limits.get(cell)?.split_once(unit)?;
        Some((number.trim().parse::<f64>().ok()? * scale).round() as u64)
    };
    let skip = SKIPPED_KINDS.iter().find(|(label, _)| has_label(label));
    let keys = ProblemKeys {
        title: title.map(|title| title.trim().to_owned()),
        url: Some(format!("https://acmicpc.net/problem/{id}")),
        time_limit_ms: limit(0, "초", 1000.0),
        memory_limit_mb: limit(1, "MB", 1.0),
        extra_memory_mb: limits
            .iter()
            .any(|cell| cell.contains("추가 메모리 없음"))
            .then_some(0),
        skip: skip.map(|(_, reason)| reason.to_string()),
        ..ProblemKeys::default()
    };
    let mut draft = Draft::new(Name::from_words(&["boj"], &[id]), keys, samples(page)?);
    draft.has_special_judge = has_label("spj") || has_label("partial");
    if has_label("language-restrict") {
        draft
            .warnings
            .push("it takes only some languages; see on its page whether Rust is one".into());
    }
    Ok(draft)
}

fn samples(page: &Page) -> Result<Vec<Sample>> {
    let mut halves: BTreeMap<u32, [Option<&str>; 2]> = BTreeMap::new();
    for element in page.elements.iter().filter(|element| element.is("pre")) {
        for (side, prefix) in ["sample-input-", "sample-output-"].into_iter().enumerate() {
            if let Some(Ok(number)) = element.attribute("id").strip_prefix(prefix).map(str::parse) {
                halves.entry(number).or_default()[side] = page.text_of(element);
            }
        }
    }
    let join = |(number, [input, output]): (u32, [Option<&str>; 2])| {
        let (input, output) = input
            .zip(output)
            .with_context(|| format!("its sample {number} is cut off; save the page again"))?;
        Ok(Sample::new(input, output))
    };
    halves.into_iter().map(join).collect()
}
