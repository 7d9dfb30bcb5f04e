//! Turns a page, a statement or Competitive Companion's JSON into drafts, told apart by content.

mod adopt;
mod atcoder;
mod baekjoon;
pub(crate) mod companion;
mod cookie;
mod download;
mod html;
mod stored_pages;
mod topcoder;
mod wait;

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::judge::trimmed;
use crate::model::{self, AtCoderTask, CaseFile, Draft, ProblemKeys, address};
use crate::text;
use crate::workspace::{Cases, Settings, Workspace};
use download::Withheld;
use html::Page;

pub(crate) use adopt::{Adoption, LeftOut, Survey, name_for_id, survey};
pub(crate) use atcoder::StoredTasks;
pub(crate) use cookie::Cookie;
pub(crate) use download::{Downloader, Stop};
pub(crate) use stored_pages::StoredPages;
pub(crate) use wait::download_at_start;

/// The largest source: a file, a download or a request.
pub(crate) const MAX_MIB: u64 = 8;
/// No site gives less, so a smaller memory limit is likely in another unit.
const LEAST_USUAL_MEMORY_MB: u64 = 4;

const OTHER_WAYS: &str = "save the page from a browser and import the file, or send it with Competitive Companion to `judge watch`";

const BAEKJOON_CLOSED: &str =
    "Baekjoon has closed, so name an archive in judge.toml and start the problem with `judge new`";

/// What a source holds.
pub(crate) enum Content {
    /// One that is unfit does not keep the others out.
    Problems(Vec<Result<Draft>>),
    /// An AtCoder contest's list, and the scheme and host that have its tasks.
    Contest {
        tasks: Vec<AtCoderTask>,
        origin: String,
    },
}

/// The URL that a command-line source is or stands for, if it is no file.
pub(crate) fn url_of(source: &str) -> Option<String> {
    let is_file = std::fs::metadata(source).is_ok_and(|it| !it.is_dir());
    let url = address::to_fetch(source).or_else(|| model::atcoder::url_of_id(source));
    url.filter(|_| !is_file)
}

pub(crate) fn read(file: &Path) -> Result<Content> {
    ensure!(
        file.try_exists()?,
        "there is no such file; give a file, a URL, or an id such as abc440 or abc440_a"
    );
    parse(text::read_argument(file, MAX_MIB)?, None)
}

/// A contest's own page stands for its list.
pub(crate) fn download(downloader: &mut Downloader, url: &str) -> Result<Content> {
    let url = match model::atcoder::path(url) {
        Some((contest, None)) => AtCoderTask::list_url(address::split_origin(url).0, &contest),
        _ => url.into(),
    };
    let content = downloader.read(&url, |page| parse(page, Some(&url)));
    match address::site(&url) == "boj" {
        true => content.context(BAEKJOON_CLOSED),
        false => content,
    }
}

pub(crate) fn download_problem(downloader: &mut Downloader, url: &str) -> Result<Draft> {
    match download(downloader, url)? {
        Content::Problems(mut drafts) if drafts.len() == 1 => drafts.remove(0),
        _ => bail!("it is not the page of one problem; check the address"),
    }
}

/// `url` is where the bytes were downloaded from.
fn parse(bytes: Vec<u8>, url: Option<&str>) -> Result<Content> {
    let text = with_lf(text::decode_page(&bytes));
    let draft = match text.trim_start().chars().next() {
        Some('{' | '[') => return companion::parse(bytes).map(Content::Problems),
        Some('<') => {
            let page = Page::parse(&text)?;
            let draft = atcoder::parse(&page, url)
                .or_else(|| baekjoon::parse(&page))
                .or_else(|| topcoder::parse_page(&page));
            if draft.is_none() {
                let tasks = atcoder::list(&page);
                if !tasks.is_empty() {
                    let origin = url
                        .map_or(AtCoderTask::ORIGIN, |url| address::split_origin(url).0)
                        .into();
                    return Ok(Content::Contest { tasks, origin });
                }
                let asks_for_password = page
                    .elements
                    .iter()
                    .any(|element| element.attribute("type") == "password");
                if asks_for_password {
                    return Err(Withheld::AsksForLogin.error(None));
                }
            }
            draft
        }
        _ if text.contains("multipart/related") => {
            bail!("it is a single-file web archive (MHTML); save the page as \"HTML only\"")
        }
        _ => topcoder::parse(&text),
    };
    match draft {
        Some(draft) => Ok(Content::Problems(vec![Ok(review(draft?)?)])),
        None if download::is_challenge(text.as_bytes()) => {
            bail!(Stop::refused("it is a bot challenge, not the problem"))
        }
        None => bail!(
            "it is not a Baekjoon page, an AtCoder task or list of tasks, Competitive Companion JSON or a TopCoder statement; for other sites, send the problem with Competitive Companion to `judge watch`"
        ),
    }
}

/// What holds for every source: a problem has samples or a reason, and oddities get a warning.
fn review(mut draft: Draft) -> Result<Draft> {
    ensure!(
        draft.keys.skip.is_some() || !draft.samples.is_empty(),
        "{0} has no samples there; if the page was saved whole, start it with `judge new {0}`",
        draft.name
    );
    let warnings = &mut draft.warnings;
    let keys = &mut draft.keys;
    let mut missing = Vec::new();
    let mut require = |what: &str, limit: &mut Option<u64>, range: RangeInclusive<u64>| {
        *limit = limit.filter(|limit| range.contains(limit));
        missing.extend(limit.is_none().then(|| format!("{what} limit")));
    };
    require("time", &mut keys.time_limit_ms, ProblemKeys::TIME_LIMITS_MS);
    require(
        "memory",
        &mut keys.memory_limit_mb,
        ProblemKeys::MEMORY_LIMITS_MB,
    );
    if !missing.is_empty() {
        let missing = missing.join(" or ");
        warnings.push(format!(
            "the source gives no usable {missing}; check problem.toml"
        ));
    }
    if let Some(limit @ ..LEAST_USUAL_MEMORY_MB) = keys.memory_limit_mb {
        warnings.push(format!("a memory limit of {limit} MB is unusually small; check `memory_limit_mb` against the page"));
    }
    for (name, sample) in &mut draft.samples {
        for text in [&mut sample.input, &mut sample.output] {
            *text = with_lf(std::mem::take(text));
        }
        if sample.input.contains('\u{a0}') || sample.output.contains('\u{a0}') {
            warnings.push(format!("{name} holds a no-break space (U+00A0), kept as it is; the site's data may have a plain one"));
        }
    }

    Ok(draft)
}

fn with_lf(text: String) -> String {
    String::from_utf8_lossy(&text::with_lf(text.into_bytes())).into_owned()
}

const INTERACTIVE: &str = "interactive; play it with `judge run`, or let `judge new --with interactor` start the other side";

/// Gives the draft the name that its problem has here, or a free one if its own is another problem's.
pub(crate) fn with_own_name(
    workspace: &Workspace,
    stored: &StoredTasks,
    mut draft: Draft,
) -> Draft {
    let mut is_other_task = false;
    if draft.name.site() == AtCoderTask::SITE
        && draft
            .keys
            .url
            .as_deref()
            .and_then(AtCoderTask::at)
            .is_some()
    {
        if let Some(name) = stored.find_draft(&draft).cloned() {
            return Draft { name, ..draft };
        }
        is_other_task = stored.has(&draft.name);
    }
    let Ok(there) = Settings::load(workspace, &draft.name) else {
        return draft;
    };
    let other_title = draft
        .keys
        .title
        .as_ref()
        .filter(|&ours| there.title.is_some_and(|theirs| theirs != *ours));
    let other_samples = draft.samples.first().is_some_and(|(name, sample)| {
        let stored = Cases::of(workspace, &draft.name).read_file(name, CaseFile::In);
        stored.is_ok_and(|stored| trimmed(&stored) != trimmed(sample.input.as_bytes()))
    });
    let difference = match (draft.keys.url.as_deref(), there.url.as_deref()) {
        (Some(ours), Some(theirs)) if address::identity(ours) != address::identity(theirs) => {
            Some(address::identity(ours))
        }
        (Some(ours), None) if is_other_task => Some(address::identity(ours)),
        // Some sites have all the problems of a contest at one address.
        (Some(ours), Some(_)) if other_samples && !address::has_unique_id(ours) => {
            other_title.cloned()
        }
        (None, None) => other_title.cloned(),
        _ => None,
    };
    if let Some(ours) = difference {
        let name = address::distinct(&draft.name, &ours);
        draft.warnings.push(format!(
            "{} is another problem, so this one is {name}",
            draft.name
        ));
        draft.name = name;
    }
    draft
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_damage_to_a_source_causes_a_panic() {
        let sources: [&[u8]; 5] = [
            include_bytes!("../../tests/fixtures/atcoder.html"),
            include_bytes!("../../tests/fixtures/baekjoon.html"),
            include_bytes!("../../tests/fixtures/companion.json"),
            include_bytes!("../../tests/fixtures/topcoder.html"),
            include_bytes!("../../tests/fixtures/topcoder.txt"),
        ];
        let mut rng = fastrand::Rng::with_seed(4);
        for source in sources {
            assert!(parse(source.into(), None).is_ok());
            for _ in 0..300 {
                let mut bytes = source.to_vec();
                let (at, from) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
                let piece = source[from..].iter().take(rng.usize(..20)).copied();
                bytes.splice(at..bytes.len().min(at + rng.usize(..20)), piece);
                bytes.truncate(if rng.bool() {
                    usize::MAX
                } else {
                    rng.usize(..source.len())
                });
                let Ok(Content::Problems(drafts)) = parse(bytes, None) else {
                    continue;
                };
                for draft in drafts.into_iter().flatten() {
                    assert!(draft.name.as_str().parse::<crate::model::Name>().is_ok());
                }
            }
        }
    }
}
