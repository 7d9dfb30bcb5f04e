//! Downloads pages as a good guest: one at a time, with pauses, and never against a site's wish.
//! The system's `curl` does the work, which spares every cold build a TLS library.

use std::collections::HashMap;
use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};
use std::{fmt, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::cookie::Cookie;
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

pub(super) const NOT_OPEN: &str = "the contest may not have started, you may not have joined it";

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
}

/// An answer that might be another after a login.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Withheld {
    NoSuchPage,
    AsksForLogin,
}

impl fmt::Display for Withheld {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NoSuchPage => "the site answered HTTP 404, no such page",
            Self::AsksForLogin => "the site asks for a login",
        })
    }
}

impl Withheld {
    /// The error, with the ways out. `causes` are those that a contest's page may have.
    pub(super) fn error(self, causes: Option<&str>) -> anyhow::Error {
        let causes = causes.map_or(String::new(), |causes| format!("{causes}; else "));
        match self {
            Self::NoSuchPage => anyhow!("{causes}check the address"),
            Self::AsksForLogin => Stop(causes + OTHER_WAYS).into(),
        }
        .context(self)
    }
}

pub(crate) struct Downloader<'a> {
    workspace: &'a Workspace,
    last_answer: Option<Instant>,
    failures_in_a_row: u32,
    /// By contest, for those that have withheld a page.
    cookies: HashMap<String, Cookie>,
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
            cookies: HashMap::new(),
        }
    }

    /// What `parse` makes of the page. One that a contest withholds is asked for again with the cookie.
    pub(super) fn read<T>(&mut self, url: &str, parse: impl Fn(Vec<u8>) -> Result<T>) -> Result<T> {
        let contest = atcoder::path(url).map(|(contest, _)| contest);
        let private = contest.as_ref().filter(|_| self.may_have_cookie(url));
        loop {
            let cookie = private.and_then(|contest| self.cookies.get(contest).cloned());
            let page = self.get(url, cookie.as_ref()).and_then(&parse);
            let error = page.as_ref().err();
            let Some(&withheld) = error.and_then(|error| error.downcast_ref::<Withheld>()) else {
                return page;
            };
            let login = match private {
                None if contest.is_none() => return page,
                None => {
                    "it may need a login, which `judge login` gives only for https://atcoder.jp"
                }
                Some(_) if cookie.is_some() => {
                    "the cookie may have expired: run `judge login` again"
                }
                Some(contest) => match Cookie::load().context(withheld.to_string())? {
                    None => "it may need `judge login`",
                    Some(cookie) => {
                        self.cookies.insert(contest.clone(), cookie);
                        continue;
                    }
                },
            };
            return Err(withheld.error(Some(&format!("{NOT_OPEN}, or {login}"))));
        }
    }

    /// Whether the request for `url` goes to AtCoder itself, or to its `base_url` on this machine.
    fn may_have_cookie(&self, url: &str) -> bool {
        let base = &self.workspace.site_called(AtCoderTask::SITE).base_url;
        let local = base.as_deref().filter(|base| is_local(base));
        let url = self.rebased(url);
        let mut trusted = [AtCoderTask::ORIGIN].into_iter().chain(local);
        trusted.any(|origin| is_same_origin(origin, &url))
    }

    /// The address at its site's `base_url`, if that has one.
    fn rebased(&self, url: &str) -> String {
        match &self.workspace.site_called(&address::site(url)).base_url {
            Some(base) => base.trim_end_matches('/').to_owned() + address::split_origin(url).1,
            None => url.to_owned(),
        }
    }

    fn get(&mut self, url: &str, cookie: Option<&Cookie>) -> Result<Vec<u8>> {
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
        let mut url = self.rebased(url);
        let mut wait = pause;
        let mut tries = 1;
        let mut redirects = 0;
        loop {
            let answer = self.ask(&url, cookie, wait)?;
            wait = pause;
            match answer.status {
                200 => return Ok(answer.body),
                301..=308 => {
                    let next = match address::site(&answer.location) == own_site {
                        true => self.rebased(&answer.location),
                        false => answer.location,
                    };
                    let path = address::split_origin(&next).1;
                    if path.starts_with("/login") {
                        return Err(Withheld::AsksForLogin.error(None));
                    }
                    let (is_allowed, shown) = match cookie {
                        // The site may have put the cookie into that address.
                        Some(_) => (is_same_origin(&url, &next), "another address"),
                        // An address that is no known site's was typed by the owner, and may lead anywhere.
                        None => (
                            site.title.is_none() || address::is_same_host(&url, &next),
                            &*next,
                        ),
                    };
                    ensure!(
                        address::is_http(&next) && is_allowed && redirects < MAX_REDIRECTS,
                        "the download failed, since a redirect to {shown} is not followed; {OTHER_WAYS}"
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
                404 => return Err(Withheld::NoSuchPage.error(None)),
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
    fn ask(&mut self, url: &str, cookie: Option<&Cookie>, wait: Duration) -> Result<Answer> {
        while let Some(left) = self
            .last_answer
            .and_then(|last| wait.checked_sub(last.elapsed()))
        {
            go_on()?;
            thread::sleep(left.min(TICK));
        }
        let answer = curl(url, cookie);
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

fn is_local(url: &str) -> bool {
    address::is_loopback(address::authority(url))
}

fn is_same_origin(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|url| address::split_origin(url).0);
    a.eq_ignore_ascii_case(b)
}

/// The cookie, and an address or a header that may repeat it, pass only through pipes.
fn curl(url: &str, cookie: Option<&Cookie>) -> Result<Answer> {
    // Rust's quotes and escapes are those of curl's settings too.
    let mut settings = format!("url = {url:?}\n");
    settings.extend(cookie.map(|cookie| format!("header = {:?}\n", cookie.header())));
    let mut command = Command::new("curl");
    command
        .args(["--disable", "--silent", "--show-error", "--globoff"])
        .args(["--proto", "=http,https", "--max-time", SECONDS_ALLOWED])
        .args(["--speed-limit", "1", "--speed-time", SILENT_SECONDS_ALLOWED])
        .args(["--user-agent", concat!("judge/", env!("CARGO_PKG_VERSION"))])
        .args(["--write-out", "\n%{http_code} %{redirect_url}"])
        .args(["--include", "--config", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    if is_local(url) {
        // A proxy would carry the request off this machine.
        command.args(["--noproxy", "*"]);
    }
    process::end_with_parent(&mut command);
    let mut curl = command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Stop(format!(
            "downloads need `curl`, which is not on the PATH; install it, or {OTHER_WAYS}"
        )),
        _ => Stop(format!("cannot start curl: {error}")),
    })?;

    let mut stdin = curl.stdin.take().context("curl has no stdin")?;
    thread::spawn(move || stdin.write_all(settings.as_bytes()));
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
    let (head, body) = split_head(&body);
    Ok(Answer {
        status: status.parse().context("curl gave no HTTP status")?,
        location: location.into(),
        retry_after: retry_after(&String::from_utf8_lossy(head)),
        body: body.into(),
    })
}

/// A proxy's head, or that of an interim answer, may come before the page's own.
fn split_head(answer: &[u8]) -> (&[u8], &[u8]) {
    let mut is_in_head = false;
    let head = answer
        .split_inclusive(|&byte| byte == b'\n')
        .take_while(|line| {
            let belongs = is_in_head || line.starts_with(b"HTTP/");
            is_in_head = !line.trim_ascii().is_empty();
            belongs
        });
    answer.split_at(head.map(<[u8]>::len).sum())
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

    #[rstest]
    #[case("HTTP/2 200\r\nserver: x\r\n\r\n", "<p>\r\n\r\nHTTP/1.1\n")]
    #[case(
        "HTTP/1.1 200 Connected\r\n\r\nHTTP/2 103\r\n\r\nHTTP/2 200\r\n\r\n",
        "\n<p>"
    )]
    #[case("HTTP/1.0 404 No\nServer: x\n\n", "")]
    fn every_head_is_cut_off(#[case] head: &str, #[case] body: &str) {
        let answer = [head, body].concat();
        assert_eq!(
            split_head(answer.as_bytes()),
            (head.as_bytes(), body.as_bytes())
        );
    }
}
