//! The cookie that keeps the owner logged in to AtCoder, and the file that holds it.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::text;

const NAME: &str = "REVEL_SESSION";
/// What is copied around a cookie, and is no part of it.
const AROUND: [char; 3] = ['"', '\'', ';'];
const MAX_KIB: usize = 8;

/// It is a secret, so it has no `Debug` or `Display`, and no error quotes it.
#[derive(Clone)]
pub(crate) struct Cookie(String);

impl Cookie {
    /// `None` for a blank text. A browser may copy the cookie's name too, or put it in quotes.
    pub(crate) fn parse(pasted: Vec<u8>) -> Result<Option<Self>> {
        let text = text::decode_utf8(pasted).ok().context("it is not text")?;
        let text = text.trim();
        if text.is_empty() {
            return Ok(None);
        }
        ensure!(!text.contains(['\n', '\r']), "it has a line break in it");
        let text = text.trim_matches(AROUND);
        let value = match text.split_at_checked(NAME.len()) {
            Some((name, rest)) if name.eq_ignore_ascii_case(NAME) => rest
                .trim_start_matches(|letter| "=: \t".contains(letter) || AROUND.contains(&letter)),
            _ => text,
        };
        ensure!(value.len() <= MAX_KIB << 10, "it is over {MAX_KIB} KiB");
        let is_legal = |byte: u8| byte.is_ascii_graphic() && byte != b';';
        ensure!(
            !value.is_empty() && value.bytes().all(is_legal),
            "a cookie is one word of ASCII, with no `;` in it"
        );
        Ok(Some(Self(value.into())))
    }

    pub(super) fn header(&self) -> String {
        format!("Cookie: {NAME}={}", self.0)
    }

    pub(super) fn load() -> Result<Option<Self>> {
        let Some(file) = file().ok().filter(|file| file.exists()) else {
            return Ok(None);
        };
        let cookie = text::read_file(&file, 1).and_then(Self::parse);
        cookie.with_context(|| format!("cannot use {}; run `judge login` again", file.display()))
    }

    /// Gives the path of its file.
    pub(crate) fn store(&self) -> Result<PathBuf> {
        let file = file()?;
        let folder = file.with_file_name("");
        let store = || -> Result<()> {
            fs::create_dir_all(&folder)?;
            // Such a file is made with mode 0600.
            let mut partial = NamedTempFile::new_in(&folder)?;
            writeln!(partial, "{}", self.0)?;
            Ok(partial.persist(&file).map(drop).map_err(|it| it.error)?)
        };
        store().with_context(|| format!("cannot write {}; {ELSEWHERE}", file.display()))?;
        Ok(file)
    }

    pub(crate) fn forget() -> Result<()> {
        let file = file()?;
        match fs::remove_file(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.with_context(|| format!("cannot remove {}", file.display())),
        }
    }
}

const ELSEWHERE: &str = "set XDG_CONFIG_HOME to a folder of your own";

/// A relative path would lead into whatever workspace `judge` runs in.
fn file() -> Result<PathBuf> {
    let named = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
    let usual = env::home_dir().map(|home| home.join(".config"));
    let mut folders = named.into_iter().chain(usual);
    let folder = folders.find(|folder| folder.is_absolute());
    let folder = folder.with_context(|| format!("there is no home folder; {ELSEWHERE}"))?;
    Ok(folder.join("judge/atcoder-cookie"))
}
