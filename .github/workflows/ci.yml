name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      publish:
        description: Publish the page to GitHub Pages
        type: boolean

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
    strategy:
      fail-fast: false
      matrix:
        command: [test, test --all]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          # The copy of the released manual is compared with the release's commit.
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # The runner has Chrome, Firefox and geckodriver, with which the page is tested.
      - uses: actions/setup-node@v6
        with:
          node-version: "20"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default --no-self-update
      - run: sudo apt-get update && sudo apt-get install --yes valgrind sgt-puzzles webkit2gtk-driver xvfb
      - run: cargo xtask ${{ matrix.command }}

  minimum-rust:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: Check with the version that Cargo.toml states
        run: |
          RUSTUP_TOOLCHAIN=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
          cargo check --locked --workspace
          cargo check --locked --package gridrules --no-default-features

  packages-linux:
    runs-on: ubuntu-24.04
    # What is built here runs on glibc 2.28 and newer.
    container: quay.io/pypa/manylinux_2_28_x86_64
    steps:
      - uses: actions/checkout@v7
        with:
          # The check installs from this clone, and Cargo cannot fetch from a shallow one.
          fetch-depth: 0
      - name: Install the tools
        run: |
          # The clone belongs to the runner's user, and the container runs as root.
          git config --global safe.directory '*'
          dnf install --assumeyes glibc-static
          curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs |
            sh -s -- -y --profile minimal --default-toolchain "$RUSTUP_TOOLCHAIN"
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp313-cp313/bin >> "$GITHUB_PATH"
      - run: cargo xtask dist python rust cli c
      - run: cargo xtask dist --check python rust cli c
      - uses: actions/upload-artifact@v7
        with:
          name: packages-Linux
          path: dist
          if-no-files-found: error

  packages-excel:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install the compilers of both DLLs
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update \
            --target x86_64-pc-windows-gnu,i686-pc-windows-gnu
          sudo apt-get update
          sudo apt-get install --yes gcc-mingw-w64-x86-64-win32 gcc-mingw-w64-i686-win32
      - run: cargo xtask dist excel
      - run: cargo xtask dist --check excel
      - uses: actions/upload-artifact@v7
        with:
          name: packages-Excel
          path: dist
          if-no-files-found: error

  packages-js:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: "20"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo xtask dist js
      - run: cargo xtask dist --check js
      - uses: actions/upload-artifact@v7
        with:
          name: packages-JavaScript
          path: dist
          if-no-files-found: error
      - run: cargo xtask web --build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: bindings/js/page/dist

  publish-page:
    if: inputs.publish
    needs: [test, packages-js]
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deployment

  packages:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        id: old-python
        with:
          python-version: "3.10"
      - uses: actions/setup-python@v7
        id: new-python
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo xtask dist python rust cli c excel
      - run: cargo xtask dist --check python rust cli c excel
        env:
          PYTHON_3_10: ${{ steps.old-python.outputs.python-path }}
          PYTHON_3_13: ${{ steps.new-python.outputs.python-path }}
      - run: cargo test --locked --package gridrules --package gridrules-bots
      - uses: actions/upload-artifact@v7
        with:
          name: packages-${{ runner.os }}
          # The other files have the same names on every system, and come from the jobs above.
          path: |
            dist/*.whl
            dist/gridrules-c-*
            dist/gridrules-cli-*
          if-no-files-found: error
