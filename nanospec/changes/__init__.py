"""What a change does to a benchmark: two sides, each a specs folder or a git revision, task by task."""
