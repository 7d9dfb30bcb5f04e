//! Drives the `judge` binary on workspaces that each test makes for itself.

mod adopt;
mod archives;
mod atcoder;
mod bench;
mod checkers;
mod comparing;
mod contest;
mod copy;
mod downloads;
mod faults;
mod fetch;
mod import;
mod init;
mod input_code;
mod kills;
mod layers;
mod list;
mod login;
mod many_answers;
mod new;
mod overflow;
mod parts;
mod pasting;
mod reports;
mod run;
mod running;
mod server;
mod sites;
mod spec;
mod stress;
#[allow(dead_code, reason = "the other test binaries use the rest")]
mod support;
mod terminal;
mod typing;
mod watch;
mod workspace;
