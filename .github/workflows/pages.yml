# Publishes the site. In the repository's settings, set the source of Pages to GitHub Actions.
name: Pages
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu # A smaller torch, with no CUDA
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: quarto-dev/quarto-actions/setup@v2
      - run: make docs
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _docs
  deploy:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
