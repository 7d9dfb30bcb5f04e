//! Drives the `judge` binary on workspaces that each test makes for itself.

mod comparing;
mod pasting;
mod referees;
mod reports;
mod run;
mod running;
mod support;
mod workspace;
