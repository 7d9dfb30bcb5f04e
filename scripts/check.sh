#!/usr/bin/env bash
# Runs `judge check "$@"` on this workspace, from any folder.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
harness=$root/crates/harness
judge=$root/target/release/judge
# Its time is when the last build began, so a file that was saved during that build is newer.
stamp=$judge.stamp

# Cargo runs only when something that judge is built from has changed: it is slow on a big workspace, and one broken
# manifest stops it.
inputs=("$root"/Cargo.{toml,lock} "$harness"/{Cargo.toml,build.rs,sites,src,templates})
if [[ ! -x $judge || -n $(find "${inputs[@]}" -type f -newer "$stamp" 2>&1) ]]; then
  mkdir -p "${stamp%/*}"
  began=$(mktemp "$stamp.XXXXXX")
  if ! (cd "$root" && cargo build --release --package harness --target-dir target >&2); then
    rm "$began"
    echo "ERROR: cannot build judge; it needs Rust 1.89 or later, from https://rustup.rs" >&2
    exit 2
  fi
  mv "$began" "$stamp"
fi

exec "$judge" --root "$root" check "$@"
