//! Writes a new `problem.toml`, or edits the owner's and keeps its comments and layout.
//! [`ProblemKeys::or`] decides what it should hold.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use toml_edit::ser::to_document;
use toml_edit::{Document, DocumentMut, Item};

use crate::model::{AtCoderTask, Name, ProblemKeys, atcoder};
use crate::text;
use crate::workspace::{Settings, Transaction, Workspace, layout};

/// The lines that stand for a limit until it is known.
const UNKNOWN_TIME: &str = "# time_limit_ms = 2000";
const UNKNOWN_MEMORY: &str = "# memory_limit_mb = 256";
/// Under the default limit, right solutions from AtCoder would fail.
const GUESSED_MEMORY: &str = "memory_limit_mb = 1024 # a guess, until `judge fetch`";

pub(super) struct SettingsFile {
    pub(super) name: Name,
    /// With its BOM and its own line ends.
    old: Option<String>,
    text: String,
    /// Its keys, less those that only stand for a value.
    pub(super) known: ProblemKeys,
}

impl SettingsFile {
    pub(super) fn read(workspace: &Workspace, name: &Name) -> Result<Self> {
        let path = layout::settings(name);
        let mut known = Settings::written(workspace, name).context(path.clone())?;
        let mut old = None;
        if workspace.has(&path) {
            old = Some(String::from_utf8_lossy(&workspace.source(path)?.bytes).into_owned());
        }
        let text = old.clone().unwrap_or_default();
        let is_placeholder = |url: &mut String| atcoder::placeholder_contest(url).is_some();
        known.url.take_if(is_placeholder);
        // An earlier `judge` wrote its guess without the comment.
        let is_old_guess = known.memory_limit_mb == Some(1024)
            && known.title.is_none()
            && name.site() == AtCoderTask::SITE
            && workspace.note(name, "adopted").is_some();
        if is_old_guess || line_in(&text, GUESSED_MEMORY).is_some() {
            known.memory_limit_mb = None;
        }
        Ok(Self {
            name: name.clone(),
            old,
            text,
            known,
        })
    }

    pub(super) fn is_new(&self) -> bool {
        self.old.is_none()
    }

    /// Makes these its keys. A key that is not among them becomes a comment.
    pub(super) fn set(&mut self, keys: &ProblemKeys) -> Result<()> {
        let (old, new) = (lines(&self.known)?, lines(keys)?);
        if self.is_new() {
            // Both limits get a line, in their usual place, whether they are known or not.
            let limits = ProblemKeys {
                time_limit_ms: Some(0),
                memory_limit_mb: Some(0),
                ..ProblemKeys::default()
            };
            for (key, _) in lines(&keys.clone().or(limits))?.iter() {
                match (new.get(key), key) {
                    (Some(value), _) => self.add_line(&format!("{key} = {value}")),
                    (None, "time_limit_ms") => self.add_line(UNKNOWN_TIME),
                    (None, _) => self.add_line(UNKNOWN_MEMORY),
                }
            }
            return Ok(());
        }
        for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
            self.comment_out(key);
        }
        for (key, value) in new.iter() {
            if old.get(key).map(Item::to_string) != Some(value.to_string()) {
                self.set_key(key, value.to_string().trim());
            }
        }
        Ok(())
    }

    /// Sets keys at the owner's wish, over any that clash with them.
    pub(super) fn overrule(mut self, change: &mut Transaction, wish: ProblemKeys) -> Result<()> {
        let failure = format!("cannot edit {}", layout::settings(&self.name));
        self.set(&wish.or(self.known.clone()))?;
        self.write(change).context(failure)
    }

    pub(super) fn guess_memory_limit(&mut self) {
        if let Some(line) = line_in(&self.text, UNKNOWN_MEMORY).filter(|_| self.is_new()) {
            self.text.replace_range(line, GUESSED_MEMORY);
        }
    }

    pub(super) fn has_line(&self, line: &str) -> bool {
        line_in(&self.text, line).is_some()
    }

    pub(super) fn add_line(&mut self, line: &str) {
        let mut line_ends = ["\r\n", "\n", "\r"].into_iter();
        let line_end = line_ends.find(|end| self.text.contains(end));
        let line_end = line_end.unwrap_or("\n");
        if !self.text.is_empty() && !self.text.ends_with(line_end) {
            self.text += line_end;
        }
        self.text.extend([line, line_end]);
    }

    pub(super) fn write(self, change: &mut Transaction) -> Result<()> {
        let path = layout::settings(&self.name);
        match self.old {
            None => change.add(path, self.text).map(drop),
            Some(old) if old == self.text => Ok(()),
            Some(old) => {
                let is_utf8 = !old.contains(char::REPLACEMENT_CHARACTER);
                ensure!(is_utf8, "it is not UTF-8");
                Settings::parse(&text::decode_utf8(self.text.clone().into())?, &self.name)?;
                change.replace(path, old.into(), self.text)
            }
        }
    }

    /// The bytes of a key, and those of its value.
    fn spans(&self, key: &str) -> Option<[Range<usize>; 2]> {
        let file = Document::parse(&self.text).ok()?;
        let (key, value) = file.get_key_value(key)?;
        Some([key.span()?, value.span()?])
    }

    fn comment_out(&mut self, key: &str) {
        if let Some([key, value]) = self.spans(key) {
            let whole = key.start..value.end;
            let comment = format!("# {}", self.text[whole.clone()].replace('\n', "\n# "));
            self.text.replace_range(whole, &comment);
        }
    }

    /// In its own place, in that of the line that stands for it, or else on a new last line.
    fn set_key(&mut self, key: &str, value: &str) {
        let spans = self.spans(key);
        let stand_in = match (key, &spans) {
            ("time_limit_ms", None) => line_in(&self.text, UNKNOWN_TIME),
            ("memory_limit_mb", None) => line_in(&self.text, UNKNOWN_MEMORY),
            ("memory_limit_mb", Some(_)) => line_in(&self.text, GUESSED_MEMORY),
            _ => None,
        };
        let line = format!("{key} = {value}");
        match (stand_in, spans) {
            (Some(stand_in), _) => self.text.replace_range(stand_in, &line),
            (None, Some([_, old])) => self.text.replace_range(old, value),
            (None, None) => self.add_line(&line),
        }
    }
}

/// Where the text has this as a whole line.
fn line_in(text: &str, line: &str) -> Option<Range<usize>> {
    let is_edge = |next: Option<char>| matches!(next, None | Some('\n' | '\r' | '\u{feff}'));
    let mut places = text.match_indices(line).map(|(at, _)| at..at + line.len());
    places.find(|place| {
        let after = text[place.end..].trim_start_matches([' ', '\t']);
        is_edge(text[..place.start].chars().next_back()) && is_edge(after.chars().next())
    })
}

/// The keys as they are written.
pub(super) fn lines(keys: &ProblemKeys) -> Result<DocumentMut> {
    let mut file = to_document(keys)?;
    if let Some(tolerance) = keys.tolerance {
        // `1e-9`, and not a row of zeros to count.
        file["tolerance"] = format!("{tolerance:e}").parse()?;
    }
    Ok(file)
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
    #[case(
        "# time_limit_ms = 20000 # to debug\n# time_limit_ms = 2000 \n",
        "# time_limit_ms = 20000 # to debug\ntime_limit_ms = 5 \n"
    )]
    #[case(
        "a = 1 # time_limit_ms = 2000\n",
        "a = 1 # time_limit_ms = 2000\ntime_limit_ms = 5\n"
    )]
    fn a_key_is_set_and_the_rest_stays(#[case] text: &str, #[case] expected: &str) {
        let mut file = SettingsFile {
            name: Name::default(),
            old: Some(text.into()),
            text: text.into(),
            known: ProblemKeys::default(),
        };
        file.set_key("time_limit_ms", "5");
        assert_eq!(file.text, expected);
    }

    #[test]
    fn an_unknown_limit_shows_its_default() {
        assert!(UNKNOWN_TIME.ends_with(&format!(" {}", ProblemKeys::DEFAULT_TIME_MS)));
        assert!(UNKNOWN_MEMORY.ends_with(&format!(" {}", ProblemKeys::DEFAULT_MEMORY_MB)));
    }
}
