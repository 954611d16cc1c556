name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test-and-build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs only where the C library is at least as new, so Ubuntu is pinned.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/requirements/*.txt
      - run: python packaging/start.py test
      - run: python packaging/start.py check
        if: runner.os == 'Linux'
      - run: python packaging/start.py build
        if: runner.os != 'Windows'
      - run: python packaging/start.py smoke
        if: runner.os != 'Windows'
      # An artifact loses permissions and symbolic links, which tar keeps.
      - run: tar -czf knnlab-${{ runner.os }}.tar.gz -C dist .
        if: runner.os != 'Windows'
      - uses: actions/upload-artifact@v6
        if: runner.os != 'Windows'
        with:
          name: knnlab-${{ runner.os }}
          path: knnlab-${{ runner.os }}.tar.gz

  windows-files:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/start.py windows build
      - uses: actions/upload-artifact@v6
        with:
          name: knnlab-Windows
          path: dist/
