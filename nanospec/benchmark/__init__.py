"""A catalogue and its loaded tasks, each read, measured and scored once, on demand."""
