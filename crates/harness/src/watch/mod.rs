//! The two things that `judge watch` waits for: saved files, and Competitive Companion.

pub(crate) mod listener;
mod request;
pub(crate) mod saves;
