//! What `judge watch` prints between checks.

use std::collections::BTreeSet;

use crate::model::Name;
use crate::scaffold::{Begun, With};
use crate::term::{self, DIM, YELLOW, escape};

/// The line that sets one command of `watch` apart from the last.
pub(crate) fn starting(doing: &str, names: &BTreeSet<Name>) {
    let names: Vec<&str> = names.iter().map(Name::as_str).collect();
    // A check that was replaced may have left its progress bar on this line.
    term::err(&format!(
        "{}\n{DIM}{doing} {}{DIM:#}\n",
        term::erase_line(),
        escape::cut(names.join(", "), 70)
    ));
}

pub(crate) fn keys(last: Option<&Name>) {
    let name = last.map(|name| escape::visible(name.as_str()) + ": ");
    term::err(&format!(
        "{DIM}{}c copy, C anyway, s stress, b brute force, d debug, r cases, q quit{DIM:#}\n",
        name.unwrap_or_default()
    ));
}

/// What the key `a` would do now.
pub(crate) fn offer(what: &str) {
    term::err(&format!("{YELLOW}a{YELLOW:#} {what}\n"));
}

pub(crate) fn file_to_write(begun: &Begun, with: With) {
    let (file, is_new) = (
        begun.to_open.concat(),
        begun
            .to_open
            .iter()
            .any(|file| begun.written.contains(file)),
    );
    term::note(&match (with, is_new) {
        (With::Spec, true) => format!(
            "\nthere are no inputs to try yet: {file} is started; finish it, and press s again"
        ),
        (With::Spec, false) => format!(
            "\nthere are no inputs to try yet: {file} still has a `todo`; finish it, and press s again"
        ),
        (_, true) => format!("\n{file} is started; write the plainest solution there, and press s"),
        (_, false) => format!("\nthe brute force is {file}"),
    });
}

pub(crate) fn stopped() {
    term::err(&format!(
        "{}{YELLOW}stopped{YELLOW:#} before it was done\n",
        term::erase_line()
    ));
}
