# Publishes the site. In the repository's settings, set Pages > Source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
      - run: uv sync --no-dev --extra site --extra bm25s --extra ko --extra th --extra zh
      - run: uv run --no-sync nanospec generate --check --format github
      # The cards of tasks that declare a licence quote their sources, which the repository does not hold.
      - run: uv run --no-sync nanospec build specs/ --bm25-only --format github
      - run: uv run --no-sync nanospec generate --with-texts --licensed-only --format github
      - run: uv run --no-sync nanospec site docs_texts
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
