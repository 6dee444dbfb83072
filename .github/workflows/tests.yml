name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # uv cannot install from a shallow clone
          persist-credentials: false
      - uses: astral-sh/setup-uv@v8.3.1
      - name: Test, lint and install
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: uv run pytest -q
      - name: Install as a user does
        if: runner.os != 'Linux'
        run: .ci/install
