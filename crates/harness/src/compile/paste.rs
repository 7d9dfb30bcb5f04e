//! The paste check: why a source that builds under cargo would not build on the site.
//! Each reason is a sentence without its subject, which is the file.

use crate::model::Site;
use crate::workspace::Source;

/// What the lone copy of a source is called. Binaries are shared, so this is the name that
/// diagnostics and panics hold until a report puts the real path in its place.
pub(crate) const LONE_FILE: &str = "main.rs";

const ONE_FILE: &str = "can't be pasted: the site gets only this one file";

pub(super) fn too_large(source: &Source, site: &Site) -> Option<String> {
    let (size, limit) = (source.bytes.len(), site.source_limit_kb?);
    (size > limit * 1024).then(|| {
        format!(
            "can't be pasted: it has {size} bytes, and {} takes at most {limit} KB",
            site.title
        )
    })
}

/// What a build took from this machine, as rustc's dep-info lists it.
pub(super) fn foreign_input(dep_info: &str) -> Option<String> {
    dep_info.lines().find_map(|line| {
        if let Some((variable, _)) = line.strip_prefix("# env-dep:").and_then(|rest| rest.split_once('=')) {
            return Some(format!(
                "can't be pasted: it reads ${variable} while compiling, which the site lacks; unset the variable, or do without it"
            ));
        }
        let file = line.strip_suffix(':').filter(|&file| file != LONE_FILE)?;
        Some(format!("{ONE_FILE}, but it reads {file}; move that into it"))
    })
}

/// rustc's errors, less its warnings, under a first line that says what went wrong.
pub(super) fn explain(stderr: &str, site: &Site, version: &str) -> String {
    let blocks = stderr
        .split("\n\n")
        .filter(|block| !block.starts_with("warning"));
    let errors = blocks.collect::<Vec<_>>().join("\n\n");
    let reason = if errors.contains("error[E0583]") || errors.contains("error: couldn't read") {
        format!("{ONE_FILE}, but it needs another; move that into it")
    } else if let Some(name) = missing_crate(&errors) {
        let title = &site.title;
        if site.crates.is_empty() {
            format!("can't be pasted: it uses the crate `{name}`, and {title} offers no crates")
        } else {
            format!(
                "uses the crate `{name}`, which judge doesn't know; if {title} offers it, add it to the site's row in crates/harness/sites/sites.toml"
            )
        }
    } else {
        format!(
            "does not compile with rustc {version}, edition {}",
            site.edition
        )
    };
    format!("{reason}\n{errors}")
}

/// The first crate that rustc could not find, in the words of any release since 1.73.
fn missing_crate(errors: &str) -> Option<&str> {
    let phrases = [
        "unlinked crate `",
        "undeclared crate or module `",
        "missing crate `",
        "find crate for `",
    ];
    // A typo, or `io::stdin()` without `use std::io`, reads the same. There rustc offers a fix.
    let blocks = errors
        .split("\nerror")
        .filter(|block| !block.contains("similar name") && !block.contains("use std::"));
    let mut rests = blocks.flat_map(|block| {
        phrases
            .into_iter()
            .filter_map(|phrase| Some(block.split_once(phrase)?.1))
    });
    rests.next()?.split('`').next()
}

/// Puts the real file before a reason, and into rustc's diagnostics.
pub(super) fn relabel(message: &str, label: &str) -> String {
    let located = message.replace(&format!(" {LONE_FILE}:"), &format!(" {label}:"));
    format!("{label} {located}")
}
