"""Reading, measuring and writing the tables of a task."""
