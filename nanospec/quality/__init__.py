"""How good a task is as a benchmark."""
