- id: nanospec-validate
  name: nanospec validate
  description: Check the specs' figures against each other, and against whatever data is at hand.
  entry: nanospec validate
  args: [specs]
  language: python
  # A change to one file, or its removal, can break a group's totals, so the whole folder is checked.
  pass_filenames: false
  always_run: true
- id: nanospec-generate-check
  name: nanospec generate --check
  description: Fail if a generated page or config is stale, missing or orphaned.
  entry: nanospec generate --check
  args: [specs]
  language: python
  pass_filenames: false
  always_run: true
