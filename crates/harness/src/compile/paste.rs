//! The paste check: why a source that builds under cargo would not build on the site.
//! Each reason is a sentence without its subject, which is the file.

use crate::model::{Site, Source};

/// What the lone copy of a source is called. Binaries are shared, so this is the name that
/// diagnostics and panics hold until a report puts the real path in its place.
pub(crate) const LONE_FILE: &str = "main.rs";

const ONE_FILE: &str = "can't be pasted: the site gets only this one file";

pub(super) fn too_large(source: &Source, site: &Site) -> Option<String> {
    let (size, limit) = (source.bytes.len() as u64, site.source_limit_kb?);
    (size > limit * 1024).then(|| {
        format!(
            "can't be pasted: it has {size} bytes, and {} takes at most {limit} KB",
            site.title()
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

/// What is wrong with this machine, where that and not the source made rustc fail.
pub(super) fn machine_fault(stderr: &str) -> Option<&'static str> {
    // Other lines quote the source, and so may a `compile_error!`, which has a location.
    let has_location = stderr.split("\nerror").any(|block| {
        !block.starts_with("warning")
            && block
                .lines()
                .nth(1)
                .is_some_and(|line| line.trim_start().starts_with("--> "))
    });
    let says = |words: &str| {
        stderr
            .lines()
            .any(|line| !line.contains(" | ") && line.contains(words))
    };
    if ["error[E0786]", "error[E0460]", "error[E0514]"]
        .into_iter()
        .any(says)
    {
        Some("a crate in the cache is damaged; remove target/judge/crates")
    } else if has_location {
        None
    } else if says("No space left on device") || says("quota exceeded") {
        Some("rustc cannot write, as the disk is full; free some room")
    } else if says("error: linker `") {
        Some("rustc needs a linker; install a C compiler")
    } else if says("(os error")
        || (says("error: linking with")
            && !says("undefined ")
            && !says("Undefined ")
            && !says("relocation "))
    {
        Some("rustc failed for a reason that is not in the source")
    } else {
        None
    }
}

/// rustc's errors, less its warnings, under a first line that says what went wrong.
pub(super) fn explain(stderr: &str, site: &Site, version: &str) -> String {
    let blocks = stderr
        .split("\n\n")
        .filter(|block| !block.starts_with("warning"));
    let errors = blocks.collect::<Vec<_>>().join("\n\n");
    let reason = if errors.contains("error[E0583]") || errors.contains("error: couldn't read") {
        format!("{ONE_FILE}, but it needs another; move that into it")
    } else if errors.contains("error[E0725]") {
        "can't be pasted: it uses an unstable feature, and the site's compiler is a stable one"
            .into()
    } else if let Some(name) = missing_crate(&errors) {
        let title = site.title();
        if site.crates.is_empty() {
            format!("can't be pasted: it uses the crate `{name}`, and {title} offers no crates")
        } else {
            format!(
                "can't be pasted: it uses the crate `{name}`, which {title} does not offer; if it does now, add that to the site's `crates` in judge.toml"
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

/// Each of rustc's warnings on one line, such as `line 3: unused variable`. Those about code that
/// is never used come last, since a template is full of it.
pub(super) fn warnings(stderr: &str) -> Vec<String> {
    let lines: Vec<_> = stderr.lines().collect();
    let warning = |pair: &[&str]| {
        let line = pair[1]
            .trim_start()
            .strip_prefix("--> ")?
            .split(':')
            .nth(1)?;
        Some(format!(
            "line {line}: {}",
            pair[0].strip_prefix("warning: ")?
        ))
    };
    let mut warnings: Vec<_> = lines.windows(2).filter_map(warning).collect();
    warnings.sort_by_key(|warning| {
        [
            "never used",
            "never constructed",
            "unused import",
            "unused macro",
            "should have a",
        ]
        .iter()
        .any(|words| warning.contains(words))
    });
    warnings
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
