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
