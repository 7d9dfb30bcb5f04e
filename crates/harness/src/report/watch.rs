//! What `judge watch` prints between checks.

use std::collections::BTreeSet;

use crate::model::Name;
use crate::term::{self, DIM, escape};

/// The line that sets one check of `watch` apart from the last.
pub(crate) fn rechecking(names: &BTreeSet<Name>) {
    let names: Vec<&str> = names.iter().map(Name::as_str).collect();
    // A check that was replaced may have left its progress bar on this line.
    term::err(&format!(
        "{}\n{DIM}checking {}{DIM:#}\n",
        term::erase_line(),
        escape::cut(names.join(", "), 70)
    ));
}
