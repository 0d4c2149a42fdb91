name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # Pinned, so that a new lint cannot fail an old commit.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default --no-self-update
      - run: sudo apt-get update && sudo apt-get install --yes valgrind
      - run: cargo xtask test

  minimum-rust:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: Check with the version that Cargo.toml states
        run: |
          RUSTUP_TOOLCHAIN=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
          cargo check --locked --workspace
          cargo check --locked --package gridrules --no-default-features

  packages:
    strategy:
      fail-fast: false
      matrix:
        # The older the Linux, the more systems its wheel and libraries run on.
        os: [ubuntu-22.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          # The check installs from this clone, and Cargo cannot fetch from a shallow one.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        id: old-python
        with:
          python-version: "3.10"
      - uses: actions/setup-python@v6
        id: new-python
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Install the compilers of Excel's DLLs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes gcc-mingw-w64-x86-64-win32 gcc-mingw-w64-i686-win32
      - run: cargo xtask dist
      - run: cargo xtask dist --check
        env:
          PYTHON_3_10: ${{ steps.old-python.outputs.python-path }}
          PYTHON_3_13: ${{ steps.new-python.outputs.python-path }}
      - name: Test the crates on this system
        if: runner.os != 'Linux'
        run: cargo test --locked --package gridrules --package gridrules-bots
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ runner.os }}
          path: dist
          if-no-files-found: error
