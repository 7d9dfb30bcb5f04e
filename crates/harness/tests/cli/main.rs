//! Drives the `judge` binary on workspaces that each test makes for itself.

mod bench;
mod checkers;
mod comparing;
mod copy;
mod downloads;
mod import;
mod layers;
mod list;
mod new;
mod pasting;
mod reports;
mod run;
mod running;
mod stress;
#[allow(dead_code, reason = "the other test binaries use the rest")]
mod support;
mod watch;
mod workspace;
