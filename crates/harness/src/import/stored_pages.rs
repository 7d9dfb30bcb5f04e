//! Finds and downloads the page of a problem that is already here.
//!
//! Each address is put together from a site's own host and plain ids, so no file or page can send a
//! request elsewhere.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail};

use super::Content;
use super::download::{Downloader, NOT_OPEN, Stop, Withheld};
use crate::model::{AtCoderTask, Clue, Draft, Name};
use crate::workspace::{Settings, Workspace, layout};

pub(crate) struct StoredPages<'a> {
    workspace: &'a Workspace,
    downloader: Downloader<'a>,
    /// By contest. A list that could not be had is not asked for again either.
    lists: HashMap<String, Result<Vec<AtCoderTask>, String>>,
    /// The last page and its address, since variants of one problem follow each other.
    last: Option<(String, Draft)>,
}

impl<'a> StoredPages<'a> {
    pub(crate) fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            downloader: Downloader::new(workspace),
            lists: HashMap::new(),
            last: None,
        }
    }

    /// What the problem's page holds, under the problem's name.
    pub(crate) fn draft(&mut self, name: &Name) -> Result<Draft> {
        // With an error in that file, its `url` would be missed and another task guessed.
        Settings::load(self.workspace, name)?;
        let way_out = format!(
            "put the task's address in {} as `url`",
            layout::settings(name)
        );
        let mut warnings = Vec::new();
        let number = name
            .id()
            .split('-')
            .next()
            .and_then(|id| id.parse::<u32>().ok());
        let url = match (self.workspace.clue(name), name.site(), number) {
            (Some(Clue::Known(task)), ..) => task.url(AtCoderTask::ORIGIN),
            (Some(Clue::Guess(guess)), ..) => {
                let list = self.list(guess.contest())?;
                let unknown = || match list.is_empty() {
                    true => format!(
                        "cannot find {guess}: {NOT_OPEN}, or it may need `judge login`; else {way_out}"
                    ),
                    false => format!("cannot find {guess}; {way_out}"),
                };
                let tasks = guess.among(list);
                if let [taken, other] = tasks[..]
                    && !guess.is_letter()
                {
                    warnings.push(format!(
                        "it is taken for {}; if it solves {}, remove its folder in testcases/, and then {way_out}",
                        taken.id, other.id
                    ));
                }
                tasks
                    .first()
                    .with_context(unknown)?
                    .url(AtCoderTask::ORIGIN)
            }
            (None, AtCoderTask::SITE, _) => bail!("its name tells no task; {way_out}"),
            (None, "boj", Some(number)) => format!("https://www.acmicpc.net/problem/{number}"),
            (None, ..) => bail!(
                "this site's pages cannot be fetched; send the problem with Competitive Companion to `judge watch`"
            ),
        };
        let mut draft = self.page(&url).with_context(|| url.clone())?;
        draft.name = name.clone();
        draft.is_from_page = true;
        draft.warnings.extend(warnings);
        Ok(draft)
    }

    /// It is empty if the site has no such page.
    fn list(&mut self, contest: String) -> Result<&[AtCoderTask]> {
        if !self.lists.contains_key(&contest) {
            let url = AtCoderTask::list_url(AtCoderTask::ORIGIN, &contest);
            let list = match super::download(&mut self.downloader, &url) {
                Ok(Content::Contest { tasks, .. }) => Ok(tasks),
                Ok(Content::Problems(_)) => Err(format!("{url} is no list of tasks")),
                Err(error) if error.is::<Stop>() => return Err(error),
                Err(error) if error.is::<Withheld>() => Ok(Vec::new()),
                Err(error) => Err(format!("{url}: {error:#}")),
            };
            self.lists.insert(contest.clone(), list);
        }
        let list = self.lists[&contest].as_deref();
        list.map_err(|error| anyhow!("{error}"))
    }

    fn page(&mut self, url: &str) -> Result<Draft> {
        if let Some((last, draft)) = &self.last
            && last == url
        {
            return Ok(draft.clone());
        }
        let draft = super::download_problem(&mut self.downloader, url)?;
        self.last = Some((url.into(), draft.clone()));
        Ok(draft)
    }
}
