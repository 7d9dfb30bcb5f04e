//! Downloads a page with the system's `curl`, which spares every cold build a TLS library.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, bail, ensure};

use super::html::Page;
use super::{MAX_MIB, OTHER_WAYS};
use crate::process;
use crate::text;

const SECONDS_ALLOWED: &str = "20";

pub(super) fn fetch(url: &str) -> Result<Vec<u8>> {
    let scheme = url
        .split("://")
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    ensure!(
        scheme == "http" || scheme == "https",
        "only http and https are fetched; give a local file by its path"
    );
    let mut command = Command::new("curl");
    command
        .args(["--disable", "--silent", "--show-error", "--globoff"])
        .args(["--location", "--max-redirs", "5"])
        .args(["--proto", "=http,https", "--proto-redir", "=http,https"])
        .args(["--max-time", SECONDS_ALLOWED])
        .args(["--user-agent", concat!("judge/", env!("CARGO_PKG_VERSION"))])
        .args(["--write-out", "%{http_code}", "--url", url])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    process::end_with_parent(&mut command);
    let mut curl = command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            anyhow!("downloads need `curl`, which is not on the PATH; install it, or {OTHER_WAYS}")
        }
        _ => anyhow!("cannot start curl: {error}"),
    })?;

    let body = curl
        .stdout
        .take()
        .map_or(Ok(Vec::new()), |stdout| text::read_stream(stdout, MAX_MIB));
    if body.is_err() {
        let _ = curl.kill();
    }
    let ended = curl.wait_with_output()?;
    let mut body = body?;
    let complaint = String::from_utf8_lossy(&ended.stderr);
    ensure!(
        ended.status.success(),
        "the download failed ({}); check the address, or {OTHER_WAYS}",
        complaint.trim()
    );

    let status = body.split_off(body.len().saturating_sub(3));
    match &*String::from_utf8_lossy(&status) {
        "200" => Ok(body),
        status if status == "202" || is_challenge(&body) => {
            bail!("the site answered with a bot challenge (HTTP {status}); {OTHER_WAYS}")
        }
        "404" => bail!("the site answered HTTP 404, no such page; check the address"),
        status => {
            bail!("the site answered HTTP {status}, and may be refusing scripts; {OTHER_WAYS}")
        }
    }
}

/// Whether a page that is no problem is a check for humans. An ordinary page may load the scripts
/// of one, or speak of one, but it has much more to say.
pub(super) fn is_challenge(page: &[u8]) -> bool {
    const MARKS: [&str; 7] = [
        "just a moment",
        "cf-chl",
        "cf_chl",
        "challenge-platform",
        "awswaf",
        "human verification",
        "are human",
    ];
    const MAX_WORDS: usize = 100;
    let page = String::from_utf8_lossy(page).to_ascii_lowercase();
    MARKS.iter().any(|mark| page.contains(mark))
        && Page::parse(&page).is_ok_and(|page| page.text.split_whitespace().count() <= MAX_WORDS)
}
