name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu # A smaller torch, with no CUDA
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        target: [lint test, test-oldest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: The modules match the notebooks
        run: make modules && git add --all && git diff --cached --exit-code --stat
      - run: make ${{ matrix.target }}
  platforms: # With no make, as the contributing guide describes
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1"
      OMP_NUM_THREADS: "1"
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: "3.13" }
          - { os: macos-latest, python: "3.13" }
          - { os: ubuntu-latest, python: "3.14" }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: pip install --editable ".[dev]"
      - run: pytest -q --numprocesses auto
