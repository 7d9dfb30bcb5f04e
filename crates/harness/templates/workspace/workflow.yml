name: Check

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      JUDGE_REPOSITORY: GIT_URL
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: target/judge
          key: judge-${{ github.sha }}
          restore-keys: judge-
      - run: cargo install --locked --git="$JUDGE_REPOSITORY" harness
      - run: scripts/check.sh
