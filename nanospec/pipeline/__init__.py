"""A catalogue, its loaded tasks, and the one way from a spec to its lock."""
