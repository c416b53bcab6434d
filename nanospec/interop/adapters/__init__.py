"""Hands tasks to other evaluation tools. Each module imports its tool, so import it only when it is needed."""
