"""From raw files to a task's tables: layouts, and the cut."""
