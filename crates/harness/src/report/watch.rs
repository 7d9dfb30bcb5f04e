//! What `judge watch` prints between checks.

use std::collections::BTreeSet;

use crate::model::Name;
use crate::term::{self, DIM, YELLOW, escape};
use crate::workspace::layout;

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
        "{DIM}{}c copy, s stress, r show the cases, q quit; C copy anyway, a apply the hint{DIM:#}\n",
        name.unwrap_or_default()
    ));
}

pub(crate) fn spec_to_write(name: &Name, was_there: bool) {
    let what = if was_there {
        "still has a `todo`"
    } else {
        "is started"
    };
    term::note(&format!(
        "\nthere are no inputs to try yet: {} {what}; finish it, and press s again",
        layout::spec(name)
    ));
}

pub(crate) fn stopped() {
    term::err(&format!(
        "{}{YELLOW}stopped{YELLOW:#} before it was done\n",
        term::erase_line()
    ));
}
