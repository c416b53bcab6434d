"""The first draft of a repository, a group or a task."""
