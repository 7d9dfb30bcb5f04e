//! The owner's templates for a new `main.rs`.

use std::fs;

use anyhow::{Context, Result};

use super::input;
use crate::model::{Draft, Name, Package, ProblemKeys, Source};
use crate::process;
use crate::term::escape;
use crate::text;
use crate::workspace::{Workspace, layout};

/// What most solutions come to use, where the site has them.
const USUAL_CRATES: [&str; 2] = ["proconio", "itertools"];
const FIELDS: [&str; 7] = [
    "name",
    "title",
    "url",
    "date",
    "time_limit_ms",
    "memory_limit_mb",
    "input",
];

/// The text of the site's template, and its path.
fn read(workspace: &Workspace, site: &str) -> Result<Option<(String, String)>> {
    let Some(path) = layout::templates(site)
        .into_iter()
        .find(|path| workspace.has(path))
    else {
        return Ok(None);
    };
    let text = text::decode_utf8(workspace.source(path.clone())?.bytes)
        .with_context(|| format!("cannot read {path}"))?;
    Ok(Some((text, path)))
}

/// The crates that a new solution for the site is likely to use: the template's, then the usual ones.
pub(crate) fn starting_crates(workspace: &Workspace, site: &str) -> Result<Vec<Package>> {
    let offered = &workspace.site_called(site).crates;
    let (text, _) = read(workspace, site)?.unwrap_or_default();
    let used = Source::unlabelled(text).crates(offered).into_keys();
    let usual = USUAL_CRATES.map(|name| Package(name.into())).into_iter();
    Ok(used
        .chain(usual.filter(|package| offered.contains_key(package)))
        .collect())
}

/// Each piece of a template up to a `}}`, and what stands between the braces at its end.
fn pieces(template: &str) -> impl Iterator<Item = (&str, Option<(&str, &str)>)> {
    template.split_inclusive("}}").map(|piece| {
        (
            piece,
            piece
                .strip_suffix("}}")
                .and_then(|piece| piece.rsplit_once("{{")),
        )
    })
}

/// The template, filled in, if there is one. A value is not filled in again.
pub(super) fn filled(
    workspace: &Workspace,
    Draft {
        name, keys, input, ..
    }: &Draft,
) -> Result<Option<Vec<u8>>> {
    let Some((template, _)) = read(workspace, name.site())? else {
        return Ok(None);
    };
    let values = [
        name.to_string(),
        keys.title.clone().unwrap_or_default(),
        keys.url.clone().unwrap_or_default(),
        process::today(),
        keys.time_limit_ms
            .unwrap_or(ProblemKeys::DEFAULT_TIME_MS)
            .to_string(),
        keys.memory_limit_mb
            .unwrap_or(ProblemKeys::DEFAULT_MEMORY_MB)
            .to_string(),
    ];
    let mut text = String::new();
    let mut rest = template.as_str();
    for (piece, field) in pieces(&template) {
        rest = &rest[piece.len()..];
        let place =
            |(before, field)| Some((before, FIELDS.iter().position(|known| *known == field)?));
        let Some((before, at)) = field.and_then(place) else {
            text += piece;
            continue;
        };
        text += before;
        if let Some(value) = values.get(at) {
            text += &escape::visible(value);
            continue;
        }
        let line = text.rsplit('\n').next().unwrap_or_default();
        let gap = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
        text += &input::field(input.as_ref(), &gap);
        // The field may be a comment, which would take in the rest of its line.
        if !rest.trim_start_matches([' ', '\t']).starts_with('\n') {
            text += &gap;
        }
    }
    Ok(Some(text.into()))
}

/// Of a field or a file that the owner likely meant otherwise.
pub(super) fn warnings(workspace: &Workspace, name: &Name) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    if let Some((template, path)) = read(workspace, name.site())? {
        let fields = pieces(&template).filter_map(|(_, field)| Some(field?.1));
        // A format string may well hold `{{x}}`.
        let is_word = |field: &str| {
            field.len() > 2
                && field
                    .trim()
                    .chars()
                    .all(|letter| letter.is_ascii_alphabetic() || letter == '_')
        };
        for field in fields
            .filter(|field| is_word(field) && !FIELDS.contains(field))
            .take(FIELDS.len())
        {
            warnings.push(format!(
                "{path} has {{{{{field}}}}}, which stays as it is; the fields are {}",
                FIELDS.join(", ")
            ));
        }
    }
    let entries = fs::read_dir(workspace.path(layout::TEMPLATES))
        .into_iter()
        .flatten()
        .flatten();
    for file in entries.filter_map(|entry| entry.file_name().into_string().ok()) {
        if let Some(site) = file.strip_suffix(".rs")
            && !["default", name.site()].contains(&site)
            && workspace.site_called(site).title.is_none()
            && !workspace.names()?.iter().any(|other| other.site() == site)
        {
            let [own, default] = layout::templates(name.site());
            warnings.push(format!("{}/{file} is not used, since no problem's name starts with `{site}`; this one would take {own} or {default}", layout::TEMPLATES));
        }
    }
    Ok(warnings)
}
