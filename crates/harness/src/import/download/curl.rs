//! One request. The system's `curl` makes it, which spares every cold build a TLS library.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, SystemTime};
use std::{fmt, thread};

use anyhow::{Context, Result, bail};

use super::{Stop, TICK, is_local};
use crate::import::{Cookie, MAX_MIB, OTHER_WAYS};
use crate::process;
use crate::text;

const SECONDS_ALLOWED: &str = "30";
/// curl's exit code when those are up.
const TIMED_OUT: i32 = 28;
/// Its codes for a connection that was refused, reset, or closed before the answer's end.
const LOST: [i32; 8] = [7, 16, 18, 35, 52, 55, 56, 92];

pub(super) struct Answer {
    pub(super) status: u16,
    /// Where a redirect leads.
    pub(super) location: String,
    pub(super) retry_after: Option<Duration>,
    pub(super) body: Vec<u8>,
}

/// An error that another try may not meet, in curl's words.
#[derive(Debug)]
pub(super) struct LostConnection(String);

impl fmt::Display for LostConnection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "the download failed ({}); try again later, or {OTHER_WAYS}",
            self.0
        )
    }
}

/// The cookie, and an address or a header that may repeat it, pass only through pipes.
pub(super) fn ask(url: &str, cookie: Option<&Cookie>) -> Result<Answer> {
    let mut settings = setting("url", url);
    settings.extend(cookie.map(|cookie| setting("header", &cookie.header())));
    let mut command = Command::new("curl");
    command
        .args(["--disable", "--silent", "--show-error", "--globoff"])
        .args(["--proto", "=http,https", "--max-time", SECONDS_ALLOWED])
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
    let said = String::from_utf8_lossy(ended.stderr.trim_ascii());
    match ended.status.code() {
        Some(0) => {}
        Some(code) if LOST.contains(&code) => bail!(LostConnection(said.into())),
        Some(TIMED_OUT) => bail!(
            "the site did not answer within {SECONDS_ALLOWED} s; try again later, or {OTHER_WAYS}"
        ),
        _ => bail!("the download failed ({said}); check the address, or {OTHER_WAYS}"),
    }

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

/// A line of curl's settings, which know few escapes, and none for a letter.
fn setting(name: &str, value: &str) -> String {
    let value = value.replace('\\', r"\\").replace('"', "\\\"");
    let value = value.replace('\n', r"\n").replace('\r', r"\r");
    format!("{name} = \"{value}\"\n")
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

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn a_value_stays_one_value() {
        let line = setting("url", "a\\\"\r\noutput = \u{e31}");
        assert_eq!(line, "url = \"a\\\\\\\"\\r\\noutput = \u{e31}\"\n");
    }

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
