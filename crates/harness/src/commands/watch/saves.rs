//! Notices which problems were saved.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::model::{CaseName, Name};
use crate::term;
use crate::workspace::{Settings, Workspace, layout};

/// One save is several events. It is over after this much quiet, or at the latest after `LONGEST`.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST: Duration = Duration::from_millis(500);

pub(crate) struct Saves {
    saved: Receiver<Name>,
    _watcher: RecommendedWatcher,
}

impl Saves {
    /// Watches folders, not files, so an editor that saves by rename is seen too.
    pub(crate) fn watch(workspace: &Workspace) -> Result<Self> {
        let (sender, saved) = mpsc::channel();
        let here = workspace.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            match event {
                Ok(Event {
                    kind: EventKind::Access(_),
                    ..
                }) => {}
                Ok(Event {
                    kind: EventKind::Remove(_),
                    paths,
                    ..
                }) if paths.iter().any(|path| path.parent() == Some(here.root())) => {
                    term::warn(
                        "crates/ or testcases/ was removed; once it is back, start `judge watch` again",
                    );
                }
                Ok(event) => {
                    for name in event
                        .paths
                        .iter()
                        .filter_map(|path| problem_using(&here, path))
                    {
                        let _ = sender.send(name);
                    }
                }
                Err(error) => term::warn(&format!("a save may go unnoticed: {error}")),
            }
        })?;
        for folder in layout::PROBLEM_FOLDERS {
            let watched = watcher.watch(&workspace.path(folder), RecursiveMode::Recursive);
            watched.with_context(|| {
                format!("cannot watch {folder}/; on Linux, raise fs.inotify.max_user_watches")
            })?;
        }
        Ok(Self {
            saved,
            _watcher: watcher,
        })
    }

    /// The problems of the next save, or none if there is no save within `wait`.
    pub(crate) fn next(&self, wait: Duration) -> BTreeSet<Name> {
        let mut names = BTreeSet::from_iter(self.saved.recv_timeout(wait));
        let start = Instant::now();
        while !names.is_empty()
            && start.elapsed() < LONGEST
            && let Ok(name) = self.saved.recv_timeout(QUIET)
        {
            names.insert(name);
        }
        names
    }
}

/// The problem whose check reads this file. A folder that arrives whole, as from an import, and an
/// editor's swap file are no save.
fn problem_using(workspace: &Workspace, path: &Path) -> Option<Name> {
    let (name, rest) = workspace.owner_of(path)?;
    if rest.file_name()?.as_encoded_bytes().starts_with(b".") {
        return None;
    }
    let is_data = || {
        let is_case = CaseName::of_file(&rest.to_string_lossy()).is_some();
        path.starts_with(workspace.path(layout::cases(&name)))
            && (is_case || rest == Path::new(layout::SETTINGS))
    };
    let is_helper = || {
        Settings::load(workspace, &name).is_ok_and(|settings| {
            [settings.checker, settings.interactor]
                .iter()
                .flatten()
                .any(|program| workspace.path(&program.0) == path)
        })
    };
    (path == workspace.path(layout::source(&name)) || is_data() || is_helper()).then_some(name)
}
