//! Cargo needs a workspace to have a crate. `judge new NAME --oracle` writes into `bin/` here.

fn main() {}
