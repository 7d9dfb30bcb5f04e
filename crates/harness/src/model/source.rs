//! One file of Rust, and whether it is a whole program that somebody has started on.

use super::NOT_STARTED;
use crate::text;

#[derive(Clone)]
pub(crate) struct Source {
    /// Its path, as reports show it.
    pub(crate) label: String,
    pub(crate) bytes: Vec<u8>,
}

impl Source {
    /// For text that is no file yet.
    pub(crate) fn unlabelled(bytes: impl Into<Vec<u8>>) -> Self {
        let (label, bytes) = (String::new(), bytes.into());
        Self { label, bytes }
    }

    /// Whether a scaffold's `todo!` is still there.
    pub(crate) fn is_scaffold(&self) -> bool {
        self.has_code(NOT_STARTED)
    }

    /// A brute force that is still just `code`. Its first line has the fingerprint of the rest.
    pub(crate) fn unstarted_brute(code: Vec<u8>) -> Vec<u8> {
        let fingerprint = Self::unlabelled(code.clone()).fingerprint();
        let note = format!(
            "// The plainest solution, for `judge stress`. It is used once you change it ({fingerprint}).\n"
        );
        [note.into_bytes(), code].concat()
    }

    pub(crate) fn is_unstarted_brute(&self) -> bool {
        let bytes = text::with_lf(self.bytes.clone());
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let code = parts.nth(1).unwrap_or_default();
        self.is_scaffold() || Self::unstarted_brute(code.into()) == bytes
    }

    pub(crate) fn has_main(&self) -> bool {
        ["fn main", "no_main", "as main", "::main;"]
            .into_iter()
            .any(|code| self.has_code(code))
    }

    /// The same for two files that differ only in their line ends.
    pub(crate) fn fingerprint(&self) -> String {
        text::fingerprint(&text::with_lf(self.bytes.clone()))
    }

    /// The source as a whole program. In a function problem, the site supplies `main`.
    pub(crate) fn with_main(&self) -> Self {
        let mut whole = self.clone();
        if !self.has_main() {
            whole.bytes.extend(b"\nfn main() {}\n");
        }
        whole
    }
}
