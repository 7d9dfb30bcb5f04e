//! `import --wait`: waits for a contest's start, and then for its list of tasks.

use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};

use super::atcoder::ContestPage;
use super::download::{TICK, Withheld, go_on};
use super::{Content, Downloader, Stop};
use crate::model::{address, atcoder};
use crate::term::{self, Progress};
use crate::text;

/// The site's clock is not ours, and it is slow at a start.
const RETRIES: Duration = Duration::from_secs(60);
const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(crate) fn download_at_start(downloader: &mut Downloader, url: &str) -> Result<Content> {
    let (contest, _) =
        atcoder::path(url).context("--wait is for an AtCoder contest, such as abc440")?;
    let top = format!("{}/contests/{contest}", address::split_origin(url).0);
    downloader.log_in(&top, &contest)?;
    let ContestPage { start, user } =
        downloader.read(&top, |page| ContestPage::parse(&text::decode_page(&page)))?;
    match user {
        Some(user) => term::note(&format!("logged in as {user}")),
        None => term::warn(
            "you are not logged in, which a running contest needs; run `judge login` in another terminal",
        ),
    }
    // By the wall clock, which goes on while a laptop sleeps.
    let left = || start.duration_since(SystemTime::now()).ok();
    if let Some(all) = left() {
        let shown = humantime::format_duration(Duration::from_secs(all.as_secs()));
        term::note(&format!("{contest} starts in {shown}; Ctrl-C stops"));
    }
    let countdown = Progress::countdown(&contest);
    while let Some(left) = left() {
        go_on()?;
        countdown.set_left(left);
        thread::sleep(left.min(TICK));
    }
    drop(countdown);
    let first_try = Instant::now();
    loop {
        // This also takes a cookie that was stored during the wait.
        downloader.log_in(&top, &contest)?;
        let content = super::download(downloader, url);
        let may_pass = |error: &anyhow::Error| error.is::<Withheld>() || !error.is::<Stop>();
        match &content {
            Err(error) if may_pass(error) && first_try.elapsed() < RETRIES => {
                term::note("the tasks are not there yet")
            }
            _ => return content,
        }
        thread::sleep(RETRY_PAUSE);
    }
}
