//! The AtCoder problems that the workspace has, by their tasks.

use std::cell::OnceCell;

use crate::model::{AtCoderTask, Clue, Draft, Name, Start};
use crate::workspace::Workspace;

/// They are read once, when they are first needed.
pub(crate) struct StoredTasks<'a> {
    workspace: &'a Workspace,
    clues: OnceCell<Vec<(Name, Clue)>>,
}

impl<'a> StoredTasks<'a> {
    pub(crate) fn new(workspace: &'a Workspace) -> Self {
        let clues = OnceCell::new();
        Self { workspace, clues }
    }

    fn clues(&self) -> &[(Name, Clue)] {
        self.clues.get_or_init(|| {
            let names = self.workspace.names().into_iter().flatten();
            let names = names.filter(|name| name.site() == AtCoderTask::SITE);
            names
                .filter_map(|name| Some((name.clone(), self.workspace.clue(&name)?)))
                .collect()
        })
    }

    /// Learns of a problem that has just been written.
    pub(crate) fn add(&mut self, name: &Name) {
        if let Some(clues) = self.clues.get_mut() {
            clues.retain(|(stored, _)| stored != name);
            clues.extend(self.workspace.clue(name).map(|clue| (name.clone(), clue)));
        }
    }

    /// The problem that is this task: the one called `name` if that is, or else the first.
    pub(crate) fn find(&self, clue: &Clue, name: &Name) -> Option<&Name> {
        let same = self
            .clues()
            .iter()
            .filter(|(_, stored)| stored.is_same(clue));
        same.map(|(stored, _)| stored)
            .min_by_key(|&stored| stored != name)
    }

    pub(crate) fn find_draft(
        &self,
        Draft {
            name, keys, start, ..
        }: &Draft,
    ) -> Option<&Name> {
        let file = match start {
            Start::Adopted { source, .. } => Some(&*source.label),
            _ => None,
        };
        self.find(
            &Clue::of(name, keys.url.as_deref(), keys.title.as_deref(), file)?,
            name,
        )
    }

    pub(crate) fn has(&self, name: &Name) -> bool {
        self.clues().iter().any(|(stored, _)| stored == name)
    }
}
