//! `judge import`: adds a problem and its samples from an id, a URL or a file.

use anyhow::{Context, Result, ensure};

use super::Invocation;
use super::editor::{self, Terminal};
use crate::import::{self, Content, Downloader, Stop, StoredTasks};
use crate::model::{AtCoderTask, Clue, Draft, Name, Status};
use crate::report;
use crate::scaffold::{self, Occasion, Writer};
use crate::term;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An id such as abc440 or abc440_a, or a URL or a file: an AtCoder task or contest, a saved Baekjoon page, Competitive Companion JSON, or a TopCoder statement
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<String>,
    /// Call the problem this, as <site>-<id>
    #[arg(long)]
    name: Option<Name>,
    /// Replace the samples of a problem that is already there, and nothing else
    #[arg(long)]
    force: bool,
}

const ONE_NAME: &str = "--name is for one problem; import them one at a time, or without it";

struct Importer<'a> {
    workspace: &'a Workspace,
    args: &'a Args,
    downloader: Downloader<'a>,
    stored: StoredTasks<'a>,
    new_sources: Vec<String>,
    status: Status,
    /// A site has refused, so nothing more is downloaded.
    is_stopped: bool,
}

pub(crate) fn command(invocation: &Invocation, args: Args) -> Result<Status> {
    ensure!(args.name.is_none() || args.sources.len() == 1, ONE_NAME);
    let workspace = &invocation.workspace;
    let mut importer = Importer {
        workspace,
        args: &args,
        downloader: Downloader::new(workspace),
        stored: StoredTasks::new(workspace),
        new_sources: Vec::new(),
        status: Status::Passed,
        is_stopped: false,
    };
    for source in &args.sources {
        let imported = importer.import(source);
        importer.note(source, imported);
    }
    editor::open(workspace, &importer.new_sources, Terminal::Free);
    Ok(importer.status)
}

impl Importer<'_> {
    fn import(&mut self, source: &str) -> Result<()> {
        let content = match import::url_of(source) {
            Some(url) => {
                ensure!(!self.is_stopped, "it was not asked for, after that refusal");
                import::download(&mut self.downloader, &url)?
            }
            None => import::read(source.as_ref())?,
        };
        match content {
            Content::Problems(drafts) => self.write(source, drafts),
            Content::Contest { tasks, origin } => self.import_contest(tasks, &origin),
        }
    }

    /// A task that lacks nothing is not downloaded, so a second run goes on from the first.
    fn import_contest(&mut self, tasks: Vec<AtCoderTask>, origin: &str) -> Result<()> {
        ensure!(self.args.name.is_none(), ONE_NAME);
        for task in tasks {
            let url = task.url(origin);
            let there = self.stored.find(&Clue::Known(task.clone()), &task.name());
            let there = there.cloned();
            match there.filter(|name| !self.args.force && self.workspace.is_whole(name)) {
                Some(name) => {
                    let joined = scaffold::join_contest(self.workspace, name, task);
                    if let Some(written) = self.note(&url, joined) {
                        report::written::text(&written);
                    }
                }
                None if self.is_stopped => break,
                None => {
                    let draft = import::download_problem(&mut self.downloader, &url);
                    self.write(&url, vec![draft])?;
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, source: &str, drafts: Vec<Result<Draft>>) -> Result<()> {
        ensure!(self.args.name.is_none() || drafts.len() == 1, ONE_NAME);
        let occasion = match self.args.force {
            true => Occasion::ForcedImport,
            false => Occasion::Import,
        };
        let drafts = Vec::from_iter(
            drafts
                .into_iter()
                .filter_map(|draft| self.note(source, draft)),
        );
        if drafts.is_empty() {
            return Ok(());
        }
        let mut writer = Writer::open(self.workspace)?;
        for draft in drafts {
            let draft = match self.args.name.clone() {
                Some(name) => Draft { name, ..draft },
                None => import::with_own_name(self.workspace, &self.stored, draft),
            };
            let problem = writer.write(draft, occasion)?;
            report::written::text(&problem);
            self.stored.add(&problem.draft.name);
            self.new_sources.extend(problem.new_source());
        }
        Ok(())
    }

    /// Tells of an error, which ends only the work on that source or problem.
    fn note<T>(&mut self, source: &str, result: Result<T>) -> Option<T> {
        let result = result.with_context(|| format!("cannot import {source}"));
        if let Err(error) = &result {
            term::error(error);
            self.status = Status::Error;
            self.is_stopped |= error.is::<Stop>();
        }
        result.ok()
    }
}
