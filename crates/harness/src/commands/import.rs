//! `judge import`: adds a problem and its samples from an id, a URL or a file.

use anyhow::{Context, Result, ensure};

use super::Invocation;
use super::editor::Queue;
use crate::import::{self, Content, Downloader, Stop, StoredTasks};
use crate::model::{AtCoderTask, Clue, Draft, Name, Status};
use crate::process;
use crate::report;
use crate::scaffold::{self, Occasion, Writer, Written};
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
    /// Wait until the AtCoder contest starts, and import it then
    #[arg(long)]
    wait: bool,
}

const ONE_NAME: &str = "--name is for one problem; import them one at a time, or without it";

struct Importer<'a> {
    workspace: &'a Workspace,
    args: &'a Args,
    downloader: Downloader<'a>,
    stored: StoredTasks<'a>,
    editor: Queue,
    /// A contest's tasks whose line is still to be printed, since an editor may have the terminal.
    unreported: Vec<Written>,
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
        editor: Queue::default(),
        unreported: Vec::new(),
        status: Status::Passed,
        is_stopped: false,
    };
    if args.wait {
        process::catch_interrupts()?;
    }
    for source in &args.sources {
        let imported = importer.import(source);
        importer.note(source, imported);
    }
    importer.editor.wait();
    importer.show_arrived();
    importer.editor.wait();
    Ok(if process::is_interrupted() {
        Status::Interrupted
    } else {
        importer.status
    })
}

impl Importer<'_> {
    fn import(&mut self, source: &str) -> Result<()> {
        let content = match import::url_of(source) {
            Some(url) => {
                ensure!(!self.is_stopped, "it was not asked for, after that refusal");
                match self.args.wait {
                    true => import::download_at_start(&mut self.downloader, &url)?,
                    false => import::download(&mut self.downloader, &url)?,
                }
            }
            None => import::read(source.as_ref())?,
        };
        match content {
            Content::Problems(drafts) => {
                self.write(source, drafts, |_, written| report::written::text(&written))
            }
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
                    let written = self.note(&url, joined);
                    self.add_task(written);
                }
                None if self.is_stopped => break,
                None => {
                    let draft = import::download_problem(&mut self.downloader, &url);
                    self.write(&url, vec![draft], |importer, written| {
                        importer.add_task(Some(written))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn add_task(&mut self, written: Option<Written>) {
        self.unreported.extend(written);
        self.show_arrived();
    }

    fn show_arrived(&mut self) {
        if !self.editor.is_busy() {
            self.unreported
                .drain(..)
                .for_each(|task| report::written::line(&task));
            self.editor.open(self.workspace);
        }
    }

    fn write(
        &mut self,
        source: &str,
        drafts: Vec<Result<Draft>>,
        report: fn(&mut Self, Written),
    ) -> Result<()> {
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
            self.stored.add(&problem.draft.name);
            self.editor.sources.extend(problem.new_source());
            report(self, problem);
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
