"""Reads, writes and edits YAML, with the place and the digits of each value."""
