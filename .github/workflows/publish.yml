# The private repository, which has the tests, is tested and never published.
# The class's repository, which `make student` writes, is published to GitHub Pages:
# before its first push, set Settings > Pages > Source to GitHub Actions.
name: Test or publish

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  site:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    outputs:
      publish: ${{ steps.upload.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
          cache: pip
          cache-dependency-path: requirements*.txt
      # The build takes the repository's address and branch from the environment.
      - run: make book
# begin instructor only
      - run: make test
# end instructor only
      # The site's buttons lead to this repository, so it must be one that the class
      # may open: it has the manifest of `make student`, and no instructor's pages.
      - id: upload
        if: >-
          hashFiles('.student-files.json') != '' && hashFiles('book/instructor/**') == ''
          && github.event_name != 'pull_request'
          && github.ref_name == github.event.repository.default_branch
          && !github.event.repository.fork && !github.event.repository.private
        uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    needs: site
    if: needs.site.outputs.publish == 'true'
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Weekly, and apart from the rest: another site's failure must not hold up this one.
  links:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: python -m pip install -r requirements.txt
      - run: python -m tools.editions links
# begin instructor only

  # What a student does on a laptop, without make: install, run every chapter, and
  # use the package.
  laptops:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: "3.15" }
          - { os: macos-latest, python: "3.15" }
          - { os: macos-15-intel, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements*.txt
      - run: python -m pip install -r requirements-dev.txt
      - run: python -m tools.editions book
      - run: python -m pytest --ignore=tests/instructor --ignore=tests/site --ignore=tests/tools
# end instructor only
