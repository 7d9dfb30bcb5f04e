#!/usr/bin/env bash
# For a fork: removes the four problems that this repository came with, their oracles, their
# tests and their pages. Whatever is no longer as it was shipped stays, and is listed.
#
# After a change to any of those in this repository itself, `--record` rewrites shipped.txt.
set -euo pipefail
CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.."
# A file's name may be any bytes, and the tools below must not skip one as binary.
export LC_ALL=C

readonly SHIPPED=scripts/shipped.txt
readonly START='<!-- our problems -->' END='<!-- end of our problems -->'
readonly PAGES=(README.md docs/performance.md)
# A line for each set of paths that goes or stays as a whole.
groups() {
  local name
  for name in boj-1780 boj-3095 boj-15685 topcoder-cantordust; do
    echo "crates/$name testcases/$name crates/oracles/src/bin/$name-oracle.rs"
  done
  printf '%s\n' crates/harness/tests/workspace docs/solutions.md
}

# sums_of_files PATH...: a checksum for each file, and a line that fits none for each link or the like.
sums_of_files() {
  local path
  for path; do
    [[ ! -e $path ]] || find "$path" -type f ! -name .DS_Store -exec cksum {} + -o ! -type d ! -type f -exec printf '0 0 %s\n' {} +
  done | sort -k 3
}

sum_of_section() { echo "$(sed -n "/^$START/,/^$END/p" "$1" | cksum) $1"; }

# Prints the lines on stdin that were not shipped.
changed() { grep -avxFf "$SHIPPED" || true; }

# drop_lines PAGE ADDRESS: writes into the page, which may be a link.
drop_lines() {
  local rest
  rest=$(sed "$2d" "$1")
  printf '%s\n' "$rest" >"$1"
}

refuse() {
  echo "ERROR: $1; nothing was removed" >&2
  exit 2
}

pages=()
for page in "${PAGES[@]}"; do
  case $(grep -soF -e "$START" -e "$END" "$page" | tr -d '\n' || true) in
    '') ;;
    "$START$END") pages+=("$page") ;;
    *) refuse "$page needs one $START and then one $END; mend them, or remove them" ;;
  esac
done

if [[ $* == --record ]]; then
  {
    while read -ra paths; do sums_of_files "${paths[@]}"; done < <(groups)
    for page in "${PAGES[@]}"; do sum_of_section "$page"; done
  } >"$SHIPPED"
  exit
fi
(($# == 0)) || refuse "usage: scripts/remove-problems.sh"
[[ -s $SHIPPED ]] || refuse "$SHIPPED is missing; restore it from git"

while read -ra paths; do
  yours=$(sums_of_files "${paths[@]}" | changed | cut -d ' ' -f 3-)
  if [[ -z $yours ]]; then
    rm -rf "${paths[@]}"
  else
    printf 'Kept %s, where these are not as they were shipped:\n  %s\n' "${paths[0]##*/}" "${yours//$'\n'/$'\n  '}"
  fi
done < <(groups)
for page in ${pages[@]+"${pages[@]}"}; do
  if [[ -z $(sum_of_section "$page" | changed) ]]; then
    drop_lines "$page" "/^$START/,/^$END/"
  else
    echo "Kept the section on our problems in $page, which is not as it was shipped."
  fi
done
[[ -e docs/solutions.md || ! -f README.md ]] || drop_lines README.md '/^| \[Solutions\](docs\/solutions[.]md) |/'

# Git keeps no empty folder, and judge needs this one.
touch testcases/.gitkeep
cargo update --workspace --quiet
echo "Done. Start a problem of your own with: cargo judge new abc400_a"
