name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

# A job for each step of .ci/run, so that a lint never hides a verdict.
jobs:
  samples:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
        with:
          cache-on-failure: true
      - uses: actions/cache/restore@v6
        with:
          path: target/judge
          key: judge-${{ strategy.job-index }}-${{ github.sha }}-${{ github.run_attempt }}
          restore-keys: judge-${{ strategy.job-index }}-
      - run: .ci/run samples
      # After a red run too, and before rust-cache empties target/judge.
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: target/judge
          key: judge-${{ strategy.job-index }}-${{ github.sha }}-${{ github.run_attempt }}

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
        with:
          cache-on-failure: true
      - run: scripts/check.sh

  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        step: [lint, test, stress, crates, layout, oldest]
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.step }}
          cache-on-failure: true
      - run: .ci/run ${{ matrix.step }}
