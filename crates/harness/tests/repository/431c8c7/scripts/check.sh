#!/usr/bin/env bash
# Runs `judge check "$@"` on this workspace, from any folder.
set -euo pipefail

if ! command -v judge >/dev/null; then
  echo "ERROR: judge is not on the PATH; install it with \`cargo install --locked --git URL harness\`" >&2
  exit 2
fi
exec judge --root "$(dirname -- "${BASH_SOURCE[0]}")/.." check "$@"
