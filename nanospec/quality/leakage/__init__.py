"""Finds a task's texts in training data."""
