//! Writes a new `problem.toml`, or adds to the owner's and keeps its comments and layout.

use anyhow::{Context, Result};
use toml_edit::{Document, DocumentMut, Item};

use super::files;
use crate::model::{Compare, Draft, Name, ProblemKeys, Rule, Task, address};
use crate::text;
use crate::workspace::{Settings, Transaction, Workspace, layout};

/// Gives the stored file what it lacks of `from_archive`, and of the draft if that may complete it.
/// Returns warnings.
pub(super) fn complete(
    workspace: &Workspace,
    change: &mut Transaction,
    draft: &Draft,
    mut lacking: DocumentMut,
) -> Result<Vec<String>> {
    let name = &draft.name;
    let Ok(mut settings) = Settings::load(workspace, name) else {
        let warning =
            "its problem.toml has an error, so nothing was added to it; `judge check` shows it";
        return Ok(Vec::from_iter(
            draft.completes_settings.then(|| warning.into()),
        ));
    };
    if draft.completes_settings {
        let stored = files::keys(&without_guesses(workspace, name)?)?;
        let mut offered = files::keys(&draft.keys)?;
        offered.retain(|key, _| {
            !stored.contains_key(key) && (key != "skip" || settings.judging.interactor.is_none())
        });
        lacking.extend(offered.into_table());
    }
    let mut warnings = Vec::new();
    let mut what = "problem.toml stays as it is";
    if !lacking.is_empty() {
        match add_keys(workspace, change, name, &lacking) {
            Ok(Some(completed)) => {
                settings = completed;
                what = "problem.toml keeps its own values";
            }
            Ok(None) => {}
            Err(error) => {
                return Ok(vec![format!(
                    "{what}, since {error:#}; add these:\n{lacking}"
                )]);
            }
        }
    }
    let unapplied = unapplied(&settings, &draft.keys)?;
    warnings.extend(
        (!unapplied.is_empty())
            .then(|| format!("{what}, without these from the source:\n{unapplied}")),
    );
    Ok(warnings)
}

/// Sets keys at the owner's wish. A key that would clash with them becomes a comment.
pub(super) fn set(
    workspace: &Workspace,
    change: &mut Transaction,
    name: &Name,
    keys: &ProblemKeys,
) -> Result<()> {
    let path = layout::settings(name);
    let mut edit = || -> Result<()> {
        let stored = Settings::written(workspace, name)?;
        let has_helper = keys.checker.is_some() || keys.interactor.is_some();
        let clashes = [
            ("tolerance", has_helper),
            ("skip", keys.interactor.is_some()),
            (
                "compare",
                keys.tolerance.is_some() && stored.compare != Some(Compare::Tokens),
            ),
        ];
        let old = if workspace.has(&path) {
            raw_text(workspace, name)?
        } else {
            String::new()
        };
        let mut text = old.clone();
        for (key, _) in clashes.into_iter().filter(|(_, clashes)| *clashes) {
            text = commented_out(&text, key);
        }
        for (key, value) in files::keys(keys)?.iter() {
            text = with_key(&text, key, value.to_string().trim());
        }
        Settings::parse(&text::decode_utf8(text.clone().into())?, name)?;
        if text != old && !change.add(path.clone(), &text)? {
            change.replace(path.clone(), text)?;
        }
        Ok(())
    };
    edit().with_context(|| format!("cannot edit {path}"))
}

/// With its BOM and its own line ends.
fn raw_text(workspace: &Workspace, name: &Name) -> Result<String> {
    String::from_utf8(workspace.source(layout::settings(name))?.bytes)
        .ok()
        .context("it is not UTF-8")
}

fn commented_out(text: &str, key: &str) -> String {
    let span = |file: Document<&str>| {
        let (key, value) = file.get_key_value(key)?;
        Some(key.span()?.start..value.span()?.end)
    };
    match Document::parse(text).ok().and_then(span) {
        Some(span) => format!(
            "{}# {}{}",
            &text[..span.start],
            text[span.clone()].replace('\n', "\n# "),
            &text[span.end..]
        ),
        None => text.into(),
    }
}

/// The stored keys, less a placeholder for a URL and a limit that `adopt` only guessed.
fn without_guesses(workspace: &Workspace, name: &Name) -> Result<ProblemKeys> {
    let mut keys = Settings::written(workspace, name)?;
    keys.url
        .take_if(|url| address::placeholder_contest(url).is_some());
    if name.site() == Task::SITE
        && keys.title.is_none()
        && workspace.note(name, "adopted").is_some()
    {
        keys.memory_limit_mb
            .take_if(|&mut limit| limit == ProblemKeys::ATCODER_MEMORY_MB);
    }
    Ok(keys)
}

/// Sets each key that makes sense beside the file's others. If that changes the file, gives what it
/// comes to.
fn add_keys(
    workspace: &Workspace,
    change: &mut Transaction,
    name: &Name,
    keys: &DocumentMut,
) -> Result<Option<Settings>> {
    let path = layout::settings(name);
    let old = raw_text(workspace, name)?;
    let mut text = old.clone();
    let mut settings = None;
    for (key, value) in keys.iter() {
        let edited = with_key(&text, key, value.to_string().trim());
        if let Ok(parsed) = Settings::parse(&text::decode_utf8(edited.clone().into())?, name) {
            text = edited;
            settings = Some(parsed);
        }
    }
    if text == old {
        return Ok(None);
    }
    change.replace(path, text)?;
    Ok(settings)
}

/// The text with a key set: in its place, in that of the comment that stands for an unknown limit,
/// or else on a new last line.
fn with_key(text: &str, key: &str, value: &str) -> String {
    let mut edited = text.to_owned();
    let line = format!("{key} = {value}");
    let span = Document::parse(text)
        .ok()
        .and_then(|file| file.get(key).and_then(Item::span));
    let comments = files::settings(&ProblemKeys::default()).unwrap_or_default();
    let comment = comments.lines().find(|comment| {
        comment.starts_with(&format!("# {key} "))
            && text.lines().any(|line| line.trim_end() == *comment)
    });
    if let Some(span) = span {
        edited.replace_range(span, value);
    } else if let Some(comment) = comment {
        edited = text.replacen(comment, &line, 1);
    } else {
        let line_end = ["\r\n", "\n", "\r"]
            .into_iter()
            .find(|end| text.contains(end))
            .unwrap_or("\n");
        if !text.is_empty() && !text.ends_with(line_end) {
            edited += line_end;
        }
        edited += &(line + line_end);
    }
    edited
}

/// What the source says, and the owner's `problem.toml` does not.
fn unapplied(ours: &Settings, keys: &ProblemKeys) -> Result<DocumentMut> {
    let rule = ours.judging.comparer.rule;
    let has_helper = !ours.judging.needs_answers();
    files::keys(&ProblemKeys {
        time_limit_ms: keys
            .time_limit_ms
            .filter(|&limit| limit != ours.time_limit_ms),
        memory_limit_mb: keys
            .memory_limit_mb
            .filter(|&limit| limit != ours.memory_limit_mb),
        extra_memory_mb: keys
            .extra_memory_mb
            .filter(|_| ours.extra_memory_mb.is_none()),
        compare: keys.compare.filter(|_| !has_helper && rule == Rule::Lines),
        tolerance: keys
            .tolerance
            .filter(|_| !has_helper && !matches!(rule, Rule::Tolerance(_))),
        skip: keys
            .skip
            .clone()
            .filter(|_| ours.skip.is_none() && ours.judging.interactor.is_none()),
        ..ProblemKeys::default()
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("", "time_limit_ms = 5\n")]
    #[case("a = 1 # mine", "a = 1 # mine\ntime_limit_ms = 5\n")]
    #[case("\u{feff}a = 1\r\n", "\u{feff}a = 1\r\ntime_limit_ms = 5\r\n")]
    #[case(
        "\u{feff}time_limit_ms=  1 # 가\r\n",
        "\u{feff}time_limit_ms=  5 # 가\r\n"
    )]
    #[case(
        "# time_limit_ms = 2000\r\na = 1\r\n",
        "time_limit_ms = 5\r\na = 1\r\n"
    )]
    #[case(
        "# time_limit_ms = 20000\n",
        "# time_limit_ms = 20000\ntime_limit_ms = 5\n"
    )]
    fn a_key_is_set_and_the_rest_stays(#[case] text: &str, #[case] expected: &str) {
        assert_eq!(with_key(text, "time_limit_ms", "5"), expected);
    }
}
