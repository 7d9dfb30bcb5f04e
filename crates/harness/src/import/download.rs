//! Downloads pages as a good guest: one at a time, with pauses, and never against a site's wish.
//! The system's `curl` does the work, which spares every cold build a TLS library.

use std::io::ErrorKind;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};
use std::{fmt, fs, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::html::Page;
use super::{MAX_MIB, OTHER_WAYS};
use crate::model::{AtCoderTask, address, atcoder};
use crate::process;
use crate::term;
use crate::text;
use crate::workspace::Workspace;

const SECONDS_ALLOWED: &str = "20";
const SILENT_SECONDS_ALLOWED: &str = "5";
const MAX_REDIRECTS: usize = 5;
/// For one page, while the site says that it is busy.
const TRIES: u32 = 3;
/// The first wait where the site names none.
const USUAL_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// After so many pages in a row, the fault is taken to be the server's or the network's.
const MAX_FAILURES: u32 = 3;
/// How soon Ctrl-C is noticed.
const TICK: Duration = Duration::from_millis(50);

/// An error after which no further page should be asked for.
#[derive(Debug)]
pub(crate) struct Stop(pub(super) String);

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Stop {}

impl Stop {
    pub(super) fn refused(how: &str) -> Self {
        Self(format!("{how}; {OTHER_WAYS}"))
    }

    pub(super) fn login() -> Self {
        Self::refused("the site asks for a login, as it does during a contest")
    }
}

#[derive(Debug)]
pub(super) struct NoSuchPage;

impl fmt::Display for NoSuchPage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the site answered HTTP 404, no such page; check the address")
    }
}

pub(crate) struct Downloader<'a> {
    workspace: &'a Workspace,
    last_answer: Option<Instant>,
    failures_in_a_row: u32,
}

struct Answer {
    status: u16,
    /// Where a redirect leads.
    location: String,
    retry_after: Option<Duration>,
    body: Vec<u8>,
}

impl<'a> Downloader<'a> {
    pub(crate) fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            last_answer: None,
            failures_in_a_row: 0,
        }
    }

    pub(super) fn get(&mut self, url: &str) -> Result<Vec<u8>> {
        ensure!(
            address::is_http(url),
            "only http and https are fetched; give a local file by its path"
        );
        let own_site = address::site(url);
        let site = self.workspace.site_called(&own_site);
        let pause = match atcoder::path(url) {
            Some(_) => self.workspace.site_called(AtCoderTask::SITE).pause,
            None => site.pause,
        };
        let rebased = |url: &str| match &site.base_url {
            Some(base) if address::site(url) == own_site => {
                base.trim_end_matches('/').to_owned() + address::split_origin(url).1
            }
            _ => url.to_owned(),
        };
        let mut url = rebased(url);
        let mut wait = pause;
        let mut tries = 1;
        let mut redirects = 0;
        loop {
            let answer = self.ask(&url, wait)?;
            wait = pause;
            match answer.status {
                200 => return Ok(answer.body),
                301..=308 => {
                    let next = rebased(&answer.location);
                    let path = address::split_origin(&next).1;
                    ensure!(!path.starts_with("/login"), Stop::login());
                    // An address that is no known site's was typed by the owner, and may lead anywhere.
                    let is_allowed = site.title.is_none() || address::is_same_host(&url, &next);
                    ensure!(
                        address::is_http(&next) && is_allowed && redirects < MAX_REDIRECTS,
                        "the download failed, since a redirect to {next} is not followed; {OTHER_WAYS}"
                    );
                    redirects += 1;
                    url = next;
                }
                status @ (429 | 503) if !is_challenge(&answer.body) => {
                    wait = pause.max(answer.retry_after.unwrap_or(USUAL_WAIT * tries));
                    let seconds = wait.as_secs_f64().round();
                    ensure!(
                        tries < TRIES && wait <= LONGEST_WAIT.max(pause),
                        Stop(format!(
                            "the site is too busy (HTTP {status}), and wants a wait of {seconds} s; try again later, or raise `pause_ms` in judge.toml"
                        ))
                    );
                    term::note(&format!(
                        "the site is busy (HTTP {status}); waiting {seconds} s"
                    ));
                    tries += 1;
                }
                status if status == 202 || is_challenge(&answer.body) => bail!(Stop::refused(
                    &format!("the site answered with a bot challenge (HTTP {status})")
                )),
                status @ (401 | 403) => bail!(Stop::refused(&format!(
                    "the site answered HTTP {status}, and may be refusing scripts"
                ))),
                404 => bail!(NoSuchPage),
                status => {
                    let error = anyhow!(
                        "the site answered HTTP {status}; try again later, or {OTHER_WAYS}"
                    );
                    return Err(self.stop_if_usual(error));
                }
            }
        }
    }

    /// One request, at least `wait` after the last answer.
    fn ask(&mut self, url: &str, wait: Duration) -> Result<Answer> {
        while let Some(left) = self
            .last_answer
            .and_then(|last| wait.checked_sub(last.elapsed()))
        {
            go_on()?;
            thread::sleep(left.min(TICK));
        }
        let answer = curl(url);
        self.last_answer = Some(Instant::now());
        go_on()?;
        self.failures_in_a_row = match &answer {
            Ok(Answer {
                status: ..500 | 503,
                ..
            }) => 0,
            _ => self.failures_in_a_row + 1,
        };
        answer.map_err(|error| self.stop_if_usual(error))
    }

    fn stop_if_usual(&self, error: anyhow::Error) -> anyhow::Error {
        match self.failures_in_a_row {
            ..MAX_FAILURES => error,
            count => error.context(Stop(format!("{count} downloads failed in a row"))),
        }
    }
}

fn go_on() -> Result<()> {
    ensure!(!process::is_interrupted(), Stop("interrupted".into()));
    Ok(())
}

fn curl(url: &str) -> Result<Answer> {
    let head = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
    let mut command = Command::new("curl");
    command
        .args(["--disable", "--silent", "--show-error", "--globoff"])
        .args(["--proto", "=http,https", "--max-time", SECONDS_ALLOWED])
        .args(["--speed-limit", "1", "--speed-time", SILENT_SECONDS_ALLOWED])
        .args(["--user-agent", concat!("judge/", env!("CARGO_PKG_VERSION"))])
        .args([
            "--write-out",
            "\n%{http_code} %{redirect_url}",
            "--url",
            url,
        ])
        .arg("--dump-header")
        .arg(head.path())
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    process::end_with_parent(&mut command);
    let mut curl = command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Stop(format!(
            "downloads need `curl`, which is not on the PATH; install it, or {OTHER_WAYS}"
        )),
        _ => Stop(format!("cannot start curl: {error}")),
    })?;

    let stdout = curl.stdout.take().context("curl has no stdout")?;
    let (sender, read) = mpsc::channel();
    thread::spawn(move || sender.send(text::read_stream(stdout, MAX_MIB)));
    let body = loop {
        match read.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) if !process::is_interrupted() => {}
            body => break body.unwrap_or_else(|error| Err(error.into())),
        }
    };
    if body.is_err() {
        let _ = curl.kill();
    }
    let ended = curl.wait_with_output()?;
    let mut body = body?;
    ensure!(
        ended.status.success(),
        "the download failed ({}); check the address, or {OTHER_WAYS}",
        String::from_utf8_lossy(&ended.stderr).trim()
    );

    let end = body.iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
    let written_out = body.split_off(end);
    let written_out = String::from_utf8_lossy(&written_out);
    let (status, location) = written_out.trim_start().split_once(' ').unwrap_or_default();
    Ok(Answer {
        status: status.parse().context("curl gave no HTTP status")?,
        location: location.into(),
        retry_after: retry_after(&String::from_utf8_lossy(&fs::read(head.path())?)),
        body,
    })
}

/// The header has seconds, or a date.
fn retry_after(head: &str) -> Option<Duration> {
    let mut headers = head.lines().filter_map(|line| line.split_once(':'));
    let (_, value) = headers.find(|(name, _)| name.eq_ignore_ascii_case("retry-after"))?;
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    let seconds = value.trim().parse().map(Duration::from_secs);
    seconds
        .or_else(|_| httpdate::parse_http_date(value.trim()).map(until))
        .ok()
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

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("HTTP/2 429\r\nretry-after: 7\r\n", Some(7))]
    #[case("Retry-After: Sun, 06 Nov 1994 08:49:37 GMT\r\n", Some(0))]
    #[case("Retry-After: soon\r\n", None)]
    #[case("Server: x\r\n", None)]
    fn a_wait_is_seconds_or_a_date(#[case] head: &str, #[case] seconds: Option<u64>) {
        assert_eq!(retry_after(head), seconds.map(Duration::from_secs));
    }
}
