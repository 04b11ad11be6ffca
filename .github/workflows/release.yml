# Builds the archives and the wheels, and keeps them as artifacts of the run. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: .ci/release
      - name: Find the README's bug with the wheel
        run: |
          python -m venv "$RUNNER_TEMP/venv"
          venv=$(cd "$RUNNER_TEMP/venv" && pwd)
          export PATH="$venv/bin:$venv/Scripts:$PATH"
          pip install target/dist/*.whl
          cd examples/divisible-sums
          duipai run divisible-sums.spec -s fast.cpp -r brute.cpp --seed 1 && exit 1 || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: duipai-${{ matrix.os }}
          path: target/dist
