//! Drives the `judge` binary on workspaces that each test makes for itself.

mod bench;
mod comparing;
mod copy;
mod downloads;
mod import;
mod list;
mod new;
mod pasting;
mod referees;
mod reports;
mod run;
mod running;
mod stress;
mod support;
mod watch;
mod workspace;
