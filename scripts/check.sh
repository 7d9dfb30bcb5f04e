#!/usr/bin/env bash
# Runs `judge check "$@"` on this workspace, from any folder.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
harness=$root/crates/harness
# A copy of what cargo built. Its time is when that build began, so a file that was saved meanwhile is newer.
judge=$root/target/check/judge

build() {
  local built
  built=$(cd "$root" && cargo build --release --package harness --target-dir target --message-format=json-render-diagnostics) || return
  built=$(sed -nE 's/.*"executable":"(([^"\\]|\\.)*)".*/\1/p' <<<"$built" | sed -E 's/\\(.)/\1/g')
  cp -p "$built" "$began.new" && touch -r "$began" "$began.new" && mv "$began.new" "$judge"
}

# Cargo runs only when something that judge is built from has changed: it is slow on a big workspace, and one broken
# manifest stops it.
inputs=("$root"/Cargo.{toml,lock} "$harness"/{Cargo.toml,build.rs,sites,src,templates})
if [[ ! -x $judge || -n $(find "${inputs[@]}" -type f -newer "$judge" 2>&1) ]]; then
  mkdir -p "${judge%/*}"
  began=$(mktemp "$judge.XXXXXX")
  if ! build; then
    rm "$began"
    echo "ERROR: cannot build judge; it needs Rust 1.89 or later, from https://rustup.rs" >&2
    exit 2
  fi
  rm "$began"
fi

exec "$judge" --root "$root" check "$@"
