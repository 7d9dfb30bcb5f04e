#!/usr/bin/env bash
# Runs `judge check "$@"` on this workspace, from any folder.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
harness=$root/crates/harness
judge=$root/target/release/judge

# Cargo runs only when something that judge is built from has changed: it is slow on a big workspace, and one broken
# manifest stops it.
inputs=("$root"/Cargo.{toml,lock} "$harness"/{Cargo.toml,sites,src,templates})
if [[ ! -x $judge || -n $(find "${inputs[@]}" -type f -newer "$judge" 2>&1) ]]; then
  if ! (cd "$root" && cargo build --release --package harness --target-dir target >&2); then
    echo "ERROR: cannot build judge; it needs Rust 1.89 or later, from https://rustup.rs" >&2
    exit 2
  fi
  touch "$judge"
fi

exec "$judge" --root "$root" check "$@"
