//! What an oracle lacks, and the owner's next step, given what is there already.

use super::{Allows, Oracle, Role};
use crate::model::Name;
use crate::workspace::{Workspace, layout};

/// For a problem that has no spec in use. It follows a clause that names "a spec".
pub(crate) fn way_to_spec(workspace: &Workspace, name: &Name) -> String {
    let path = layout::spec(name);
    if workspace.has(&path) {
        format!("finish {path}, which has a `todo`")
    } else if workspace.has_unread_page(name) {
        format!("`judge fetch {name}` drafts one from the task's page")
    } else {
        format!("`judge new {name} --with spec` starts one")
    }
}

impl Oracle<'_> {
    fn why_no_inputs(&self) -> String {
        let name = &self.problem.name;
        let folder = layout::cases(name);
        let way = way_to_spec(&self.builder.workspace, name);
        let absent = || format!("{folder}/ lacks a generator (gen*) or an input.spec; {way}");
        self.found.todo(name).unwrap_or_else(absent)
    }

    /// What keeps answers from being compared.
    pub(crate) fn lacking(&self) -> String {
        let Self { problem, found, .. } = self;
        let name = &problem.name;
        let mut reasons = Vec::new();
        if self.allows() == Allows::Nothing {
            reasons.push(self.why_no_inputs());
        } else if let Some(file) = &found.unstarted_brute {
            reasons.push(format!("{file} is not started"));
        } else if !found.has(Role::Reference) {
            reasons.push(format!(
                "{}/ lacks a reference solution (brute*); `judge new {name} --with brute` starts one",
                layout::cases(name)
            ));
        }
        if let (Some(checker), Some(true)) =
            (&found.judging.checker, self.checker_needs_answers.get())
        {
            reasons.push(format!(
                "{checker} needs an answer, since with an empty one it rejects a stored output or accepts a blank one"
            ));
        }
        reasons.extend(found.remarks.iter().cloned());
        let mut archives = self.builder.workspace.archives().peekable();
        if found.judging.is_baekjoon && archives.peek().is_none() {
            reasons.push("or name an archive in judge.toml".into());
        }
        let absent = archives.filter(|archive| !archive.exists());
        reasons.extend(absent.map(|archive| format!("there is no archive at {}", archive.label)));
        reasons.join("; ")
    }
}
