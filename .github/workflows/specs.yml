# The checks that `nanospec init` gives a new repository, run with this checkout's nanospec.
name: Specs

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          lfs: true
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - name: Install nanospec
        run: uv sync --all-extras --no-dev && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
      - name: Check that the pages are up to date
        if: ${{ !cancelled() }}
        run: nanospec generate specs/ --check --format github
      - name: Build the tasks whose tables live in the cache
        if: ${{ !cancelled() }}
        run: nanospec build specs/ --cached --bm25-only --format github
      - name: Check the specs against each other and the data
        if: ${{ !cancelled() }}
        run: nanospec validate specs/ --require-local --format github
      - name: Check the tables against their sources
        if: ${{ !cancelled() }}
        run: nanospec build specs/ --check --offline --format github
      - name: Tell the reviewer what changed
        if: ${{ !cancelled() }}
        run: nanospec diff "$BASE" --format markdown >> "${GITHUB_STEP_SUMMARY:-/dev/stdout}"
      - name: Check that a breaking change raises the task's version
        if: ${{ !cancelled() }}
        run: nanospec diff "$BASE" --check
      - name: Rerun BM25 on the tasks that changed, and whatever a new record claims
        if: ${{ !cancelled() }}
        run: nanospec verify specs/ --since "$BASE" --bm25-only --format github
