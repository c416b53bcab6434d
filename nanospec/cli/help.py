"""`nanospec --help`, with the commands grouped by job."""

from __future__ import annotations

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "After an edit": ("sync", "check", "diff"),
    "Start a benchmark": ("init", "new", "import"),
    "Run a single step": ("build", "validate", "verify", "generate", "run", "fetch"),
    "Evaluate systems": ("evaluate", "score", "compare"),
    "Review and publish": ("assess", "audit", "site", "export"),
    "Look up": ("list", "rules", "schema", "extras"),
}


class CommandsByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        placed = {name for names in JOBS.values() for name in names}
        others = [name for name in self.commands if name not in placed]
        width = max(map(len, self.commands))
        room = formatter.width - width - 4
        for job, names in {**JOBS, "Other commands": others}.items():
            if rows := [(name.ljust(width), self.commands[name].get_short_help_str(room)) for name in names]:
                with formatter.section(job):
                    formatter.write_dl(rows)
