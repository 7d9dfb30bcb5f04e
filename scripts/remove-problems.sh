#!/usr/bin/env bash
# For a fork: removes the four problems that this repository came with, their oracles, their
# tests and their pages. The owner's own problems stay.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

for name in boj-1780 boj-3095 boj-15685 topcoder-cantordust; do
  rm -rf "crates/$name" "testcases/$name" "crates/oracles/src/bin/$name-oracle.rs"
done
rm -rf crates/harness/tests/workspace docs/solutions.md
# Git keeps no empty folder, and judge needs this one.
touch testcases/.gitkeep

for page in README.md docs/*.md; do
  sed -e '/^<!-- our problems -->$/,/^<!-- end of our problems -->$/d' -e '/^|.*solutions[.]md/d' "$page" >"$page.new"
  mv "$page.new" "$page"
done
cargo update --workspace --quiet
echo "Removed. Start a problem of your own with: cargo judge new boj-1000"
