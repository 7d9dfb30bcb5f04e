//! Downloads pages as a good guest: one at a time, with pauses, and never against a site's wish.

mod curl;
mod refusal;

use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Cookie, OTHER_WAYS};
use crate::model::{AtCoderTask, address, atcoder};
use crate::process;
use crate::term;
use crate::workspace::Workspace;
use curl::{Answer, LostConnection};

pub(crate) use refusal::{NOT_OPEN, Stop, Withheld, is_challenge};

const MAX_REDIRECTS: usize = 5;
/// For one page, while the site is busy or failing, or the connection is lost.
const TRIES: u32 = 3;
/// The first wait where the site names none.
const USUAL_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// After so many pages in a row, the fault is taken to be the server's or the network's.
const MAX_FAILURES: u32 = 3;
/// How soon Ctrl-C is noticed.
pub(super) const TICK: Duration = Duration::from_millis(50);

pub(crate) struct Downloader<'a> {
    workspace: &'a Workspace,
    last_answer: Option<Instant>,
    failures_in_a_row: u32,
    /// By contest, for those that have withheld a page.
    cookies: HashMap<String, Cookie>,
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

    /// From now on, the contest's pages are asked for with the stored cookie, if there is one. Earlier
    /// failures are forgotten.
    pub(super) fn log_in(&mut self, url: &str, contest: &str) -> Result<()> {
        self.failures_in_a_row = 0;
        let cookie = Cookie::load()?.filter(|_| self.may_have_cookie(url));
        self.cookies
            .extend(cookie.map(|cookie| (contest.into(), cookie)));
        Ok(())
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
        let mut redirects = 0;
        loop {
            let answer = self.ask(&url, cookie, pause)?;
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
                status if status == 202 || is_challenge(&answer.body) => bail!(Stop::refused(
                    &format!("the site answered with a bot challenge (HTTP {status})")
                )),
                status @ (429 | 503) => {
                    let wish = answer.retry_after.map_or(String::new(), |wait| {
                        format!(", and wants a wait of {} s", wait.as_secs())
                    });
                    bail!(Stop(format!(
                        "the site is too busy (HTTP {status}){wish}; try again later, or raise `pause_ms` in judge.toml"
                    )))
                }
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

    /// The answer to a request. After a fault that may pass, the request is made again.
    fn ask(&mut self, url: &str, cookie: Option<&Cookie>, pause: Duration) -> Result<Answer> {
        let mut answer = self.ask_after(pause, url, cookie);
        for tries in 1..TRIES {
            let (fault, wish) = match &answer {
                Ok(Answer {
                    status: status @ (429 | 500..),
                    body,
                    retry_after,
                    ..
                }) if !is_challenge(body) => {
                    (format!("the site is busy (HTTP {status})"), *retry_after)
                }
                Err(error) if error.is::<LostConnection>() => {
                    ("the connection was lost".into(), None)
                }
                _ => break,
            };
            let wait = pause.max(wish.unwrap_or(USUAL_WAIT * tries));
            if wait > LONGEST_WAIT.max(pause) {
                break;
            }
            term::note(&format!("{fault}; waiting {:.0} s", wait.as_secs_f64()));
            answer = self.ask_after(wait, url, cookie);
        }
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

    /// One request, at least `wait` after the last answer.
    fn ask_after(&mut self, wait: Duration, url: &str, cookie: Option<&Cookie>) -> Result<Answer> {
        while let Some(left) = self
            .last_answer
            .and_then(|last| wait.checked_sub(last.elapsed()))
        {
            go_on()?;
            thread::sleep(left.min(TICK));
        }
        let answer = curl::ask(url, cookie);
        self.last_answer = Some(Instant::now());
        answer
    }

    fn stop_if_usual(&self, error: anyhow::Error) -> anyhow::Error {
        match self.failures_in_a_row {
            ..MAX_FAILURES => error,
            count => error.context(Stop(format!("{count} downloads failed in a row"))),
        }
    }
}

pub(super) fn go_on() -> Result<()> {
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
