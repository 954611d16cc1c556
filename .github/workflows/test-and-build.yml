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
        # A Linux build runs only where the C library is at least as new, hence the older Ubuntu.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/requirements/*.txt
      - run: python packaging/start.py test
      - run: python packaging/start.py check
        if: runner.os == 'Linux'
      - run: python packaging/start.py build
      - run: python packaging/start.py smoke
      # An artifact loses permissions and symbolic links, which tar keeps.
      - run: tar -czf knnlab-${{ runner.os }}.tar.gz -C dist knnlab
      - uses: actions/upload-artifact@v4
        with:
          name: knnlab-${{ runner.os }}
          path: knnlab-${{ runner.os }}.tar.gz
