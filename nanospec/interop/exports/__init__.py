"""Writes tasks in the formats of other tools."""
