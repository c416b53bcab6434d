# `nanospec site` adds the folders, the navigation and the hooks.
site_name: Nano retrieval benchmarks
use_directory_urls: false
exclude_docs: "!/templates/"  # a group may have this name
theme:
  name: material
  font: false
  icon: {logo: material/text-search}
  features: [navigation.indexes, navigation.prune, navigation.top, content.code.copy, search.highlight]
  palette:
  - {media: "(prefers-color-scheme: light)", scheme: default, primary: custom}
  - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: custom}
plugins:
- search: {separator: '[\s\-_/,:;()]+|\.(?!\d)'}
- offline
markdown_extensions:
- tables
- pymdownx.superfences
- toc: {permalink: true}
validation: {omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn}
extra:
  polyfills: [assets/iframe-worker.js]  # with this name, the offline plugin does not load its own from a CDN
extra_css: [assets/nanospec.css]
extra_javascript: [assets/tables.js]
