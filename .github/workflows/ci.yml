name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # `make semver` compares with the commit of release 1.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable
      - run: .ci/run
