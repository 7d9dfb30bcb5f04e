//! The paste check: why a source that builds under cargo would not build on the site.
//! Each reason is a sentence without its subject, which is the file.

use super::diagnostics::{Diagnostics, Unresolved};
use crate::model::{NotRun, Site, Source};

/// What the lone copy of a source is called. Binaries are shared, so this is the name that
/// diagnostics and panics hold until a report puts the real path in its place.
pub(crate) const LONE_FILE: &str = "main.rs";

const ONE_FILE: &str = "can't be pasted: the site gets only this one file";

pub(super) fn too_large(source: &Source, site: &Site) -> Option<String> {
    let limit = site.source_limit_kb?;
    let size = source.bytes.len() as u64;
    let title = site.title();
    (size > limit * 1024).then(|| {
        format!("can't be pasted: it has {size} bytes, and {title} takes at most {limit} KB")
    })
}

/// What a build took from this machine, as rustc's dep-info lists it.
pub(super) fn foreign_input(dep_info: &str) -> Option<String> {
    // The first file is the source itself.
    let mut files = dep_info.lines().filter_map(|line| line.strip_suffix(':'));
    if let Some(file) = files.nth(1) {
        return Some(format!(
            "{ONE_FILE}, but it reads {file}; move that into it"
        ));
    }
    let (variable, _) = dep_info
        .lines()
        .find_map(|line| line.strip_prefix("# env-dep:")?.split_once('='))?;
    Some(format!(
        "can't be pasted: it reads ${variable} while compiling, which the site lacks; unset the variable, or do without it"
    ))
}

/// rustc's errors, under a first line that says what went wrong.
pub(super) fn explain(said: &Diagnostics, source: &Source, site: &Site, version: &str) -> String {
    let mut unresolved = said.unresolved(source).into_iter();
    let missing_crate = unresolved.find(|path| !path.has_fix);
    let reason = if said.has(&["E0583"])
        || (said.mentions("couldn't read") && str::from_utf8(&source.bytes).is_ok())
    {
        format!("{ONE_FILE}, but it needs another; move that into it")
    } else if said.has(&["E0725"]) {
        "can't be pasted: it uses an unstable feature, and the site's compiler is a stable one"
            .into()
    } else if let Some(Unresolved { name, .. }) = missing_crate {
        let title = site.title();
        let lack = match site.crates.is_empty() {
            true => format!("and {title} offers no crates"),
            false => format!(
                "which {title} does not offer; if it does now, add that to the site's `crates` in judge.toml"
            ),
        };
        format!(
            "can't be pasted: it uses the crate `{name}`, {lack}\nif it is a library of your own, name its folder as `library` in judge.toml"
        )
    } else {
        let edition = site.edition;
        format!("does not compile with rustc {version}, edition {edition}")
    };
    format!("{reason}\n{}", said.text)
}

/// Puts the real file before a reason, and into rustc's diagnostics.
pub(super) fn relabel(mut not_run: NotRun, Source { label, .. }: &Source) -> NotRun {
    if let NotRun::CompileError(reason, _) = &mut not_run {
        let located = reason.replace(&format!(" {LONE_FILE}:"), &format!(" {label}:"));
        *reason = format!("{label} {located}");
    }
    not_run
}
