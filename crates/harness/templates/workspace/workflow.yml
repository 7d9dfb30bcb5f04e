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
      - uses: actions/checkout@v7
      - uses: actions/cache/restore@v6
        with:
          path: target/judge
          key: judge-${{ github.sha }}-${{ github.run_attempt }}
          restore-keys: judge-
      # The judge that wrote this file. For a newer one, change or remove the last flag.
      - run: cargo install harness --locked --git="$JUDGE_REPOSITORY" THIS_VERSION
      - run: scripts/check.sh
      # After a red run too, or one failing solution would have them all compiled at every push.
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: target/judge
          key: judge-${{ github.sha }}-${{ github.run_attempt }}
