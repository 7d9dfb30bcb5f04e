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
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      # rust-cache empties target/judge before it saves. This step comes later, so it saves first.
      - uses: actions/cache@v4
        with:
          path: target/judge
          key: judge-${{ strategy.job-index }}-${{ github.sha }}
          restore-keys: judge-${{ strategy.job-index }}-
      - run: .ci/run samples

  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        step: [lint, test, stress, crates]
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.step }}
      - run: .ci/run ${{ matrix.step }}
