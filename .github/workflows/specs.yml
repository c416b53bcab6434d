# The checks that `nanospec init` gives a new repository, run with this checkout's nanospec.
name: Specs

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          lfs: true
          persist-credentials: false
      - name: Find the commit to compare with
        env:
          BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
          TOKEN: ${{ github.token }}
        run: |
          no_commit=0000000000000000000000000000000000000000
          base=${BEFORE:-$no_commit}
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
            # HEAD is the trial merge. The event's own base can be older, and would count others' changes.
            base=$(git rev-parse HEAD^1)
          elif [ "$base" != "$no_commit" ] && ! git cat-file -e "$base" 2>/dev/null; then
            # After a force push, no branch holds the old commit.
            login=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
            if ! git -c "http.extraheader=Authorization: basic $login" fetch --no-tags origin "$base"; then
              echo "::warning::$base cannot be fetched, so every task is checked as new, and no breaking change is seen."
              base=$no_commit
            fi
          fi
          echo "BASE=$base" >> "$GITHUB_ENV"
      - uses: astral-sh/setup-uv@v7
      - name: Install nanospec, with the extras that the specs need
        id: install
        run: |
          # uv takes the pinned releases, and Pyserini's few real dependencies, from pyproject.toml.
          export VIRTUAL_ENV="$RUNNER_TEMP/venv"
          uv venv --python 3.12 "$VIRTUAL_ENV"
          uv pip install .
          extras=$("$VIRTUAL_ENV/bin/nanospec" extras)
          uv pip install --torch-backend cpu ".[$extras]"
          echo "$VIRTUAL_ENV/bin" >> "$GITHUB_PATH"
      - name: Check what changed
        run: nanospec check --since "$BASE" --format github
      - name: Tell the reviewer what changed
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: nanospec diff "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY"
