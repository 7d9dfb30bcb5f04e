//! Notices which problems have changed.
//!
//! An event only says where to look. A problem has changed if its files are not as they last were,
//! so events that are lost, doubled or late do no harm.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::model::{CaseName, Name};
use crate::term;
use crate::workspace::{Cases, Settings, Workspace, layout};

/// One save is several events. It is over after this much quiet.
const SAVE_QUIET: Duration = Duration::from_millis(25);
/// Something bigger, such as a checkout, may pause for longer.
const BULK_QUIET: Duration = Duration::from_millis(700);
/// Changes that never pause are checked after this long.
const LONGEST: Duration = Duration::from_secs(30);

pub(super) struct Saves {
    workspace: Workspace,
    events: Receiver<notify::Result<Event>>,
    watcher: RecommendedWatcher,
    /// The state of each problem that had a source, when it was last handed out.
    known: HashMap<Name, u64>,
    touched: BTreeSet<Name>,
}

impl Saves {
    pub(super) fn watch(workspace: &Workspace) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(event);
            }
        })?;
        watcher.watch(workspace.root(), RecursiveMode::NonRecursive)?;
        let mut saves = Self {
            workspace: workspace.clone(),
            events,
            watcher,
            known: HashMap::new(),
            touched: BTreeSet::new(),
        };
        saves.watch_folders()?;
        for name in workspace.names()? {
            saves
                .known
                .extend(saves.state(&name).map(|state| (name, state)));
        }
        Ok(saves)
    }

    /// Watches folders, not files, so an editor that saves by rename is seen too.
    fn watch_folders(&mut self) -> Result<()> {
        let folders = layout::PROBLEM_FOLDERS.into_iter();
        for folder in folders.filter(|folder| self.workspace.has(folder)) {
            let path = self.workspace.path(folder);
            let watched = self.watcher.watch(&path, RecursiveMode::Recursive);
            watched.with_context(|| {
                format!("cannot watch {folder}/; on Linux, raise fs.inotify.max_user_watches")
            })?;
        }
        Ok(())
    }

    /// Waits up to `wait` for an event, and says whether a problem has changed.
    pub(super) fn has_change(&mut self, wait: Duration) -> bool {
        self.receive(wait);
        let mut touched = std::mem::take(&mut self.touched);
        touched.retain(|name| self.has_changed(name));
        self.touched = touched;
        !self.touched.is_empty()
    }

    /// Waits until the files are at rest, and gives the problems to check.
    pub(super) fn settle(&mut self) -> BTreeSet<Name> {
        let start = Instant::now();
        while (self.receive(SAVE_QUIET) || (self.is_bulk() && self.receive(BULK_QUIET)))
            && start.elapsed() < LONGEST
        {}

        let mut changed = std::mem::take(&mut self.touched);
        changed.retain(|name| self.has_changed(name));
        let is_one_save = changed.len() == 1;
        changed.retain(|name| {
            let was_there = match self.state(name) {
                Some(state) => self.known.insert(name.clone(), state),
                None => self.known.remove(name),
            };
            // A scaffold that an import or a checkout brings is nobody's save.
            let is_saved = is_one_save && was_there.is_some();
            let source = self.workspace.source(layout::source(name));
            is_saved || !source.is_ok_and(|source| !self.workspace.is_started(name, &source))
        });
        changed
    }

    fn is_bulk(&self) -> bool {
        let is_half = |name: &Name| {
            !self.workspace.has(layout::source(name)) || !self.known.contains_key(name)
        };
        self.touched.len() > 1
            || self.touched.iter().any(is_half)
            || self.workspace.has(layout::GIT_LOCK)
    }

    /// Takes in the events that come within `wait`, and says whether one was about a problem.
    fn receive(&mut self, wait: Duration) -> bool {
        let start = Instant::now();
        let mut is_relevant = false;
        while let Ok(event) = self.events.recv_timeout(if is_relevant {
            Duration::ZERO
        } else {
            wait.saturating_sub(start.elapsed())
        }) {
            is_relevant |= self.note(event);
        }
        is_relevant
    }

    fn note(&mut self, event: notify::Result<Event>) -> bool {
        let tops = layout::PROBLEM_FOLDERS.map(|folder| self.workspace.path(folder));
        let is_top = |path| tops.contains(path);
        match &event {
            Ok(event) if !event.need_rescan() && !event.paths.iter().any(is_top) => {
                let owner = |path: &PathBuf| Some(self.workspace.owner_of(path)?.0);
                let owners = Vec::from_iter(event.paths.iter().filter_map(owner));
                self.touched.extend(owners.iter().cloned());
                !owners.is_empty()
            }
            // Events were lost, or a whole tree was replaced.
            Ok(_) => {
                if let Err(error) = self.watch_folders() {
                    term::warn(&format!("a save may go unnoticed: {error:#}"));
                }
                self.touched
                    .extend(self.workspace.names().unwrap_or_default());
                true
            }
            Err(error) => {
                term::warn(&format!("a save may go unnoticed: {error}"));
                false
            }
        }
    }

    fn has_changed(&self, name: &Name) -> bool {
        self.state(name) != self.known.get(name).copied()
    }

    /// Sums up the files that the problem's check reads. `None` if it has no source.
    fn state(&self, name: &Name) -> Option<u64> {
        let stamp = |path: PathBuf| {
            let file = self.workspace.path(&path).metadata().ok()?;
            let changed = (file.ctime(), file.ctime_nsec());
            Some((path, file.ino(), file.len(), changed))
        };
        let mut files = Cases::of(&self.workspace, name).files().unwrap_or_default();
        files.sort();
        let (data, others): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|file| file == layout::SETTINGS || CaseName::of_file(file).is_some());
        let settings = (!others.is_empty())
            .then(|| Settings::load(&self.workspace, name).ok())
            .flatten();
        let helpers = settings
            .into_iter()
            .flat_map(|settings| [settings.judging.checker, settings.judging.interactor])
            .flatten();

        let mut hasher = DefaultHasher::new();
        stamp(layout::source(name).into())?.hash(&mut hasher);
        let paths = data
            .iter()
            .map(|file| layout::problem_file(name, file).into())
            .chain(helpers.map(|helper| helper.path));
        paths.for_each(|path| stamp(path).hash(&mut hasher));
        Some(hasher.finish())
    }
}
