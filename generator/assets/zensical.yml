# `nanospec site` adds the navigation.
site_name: Nano retrieval benchmarks
use_directory_urls: false
exclude_docs: "!/templates/"  # a group may have this name
theme:
  variant: classic
  custom_dir: theme
  font: false
  logo: assets/nanospec.svg
  favicon: assets/nanospec.svg
  features: [navigation.indexes, navigation.prune, navigation.top, content.code.copy]
  palette: {primary: custom}  # main.html chooses light or dark
plugins:
  search: {enabled: false}  # it finds no word inside unspaced text; see site_search.py
validation: false  # see site_links.py
markdown_extensions:
- tables
- sane_lists  # a list keeps its first number, and bullets after a numbered list stay bullets
- pymdownx.superfences
- toc: {permalink: true, toc_depth: 3}
extra_css: [assets/nanospec.css]
extra_javascript: [assets/page.js, assets/drawer.js, assets/matching.js, assets/filters.js, assets/tables.js, assets/search.js]
