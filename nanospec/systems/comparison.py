"""What `score`, `evaluate` and `compare` return."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from nanospec.core.blocks import as_markdown
from nanospec.core.extras import import_package
from nanospec.core.report import Verdict
from nanospec.core.wording import counted, some_of
from nanospec.systems.printing import as_latex, blocks_of
from nanospec.systems.records import as_csv, records_of
from nanospec.systems.standings import MeanStanding, Settings, Standing, Standings, TaskStanding, in_brief

UNNAMED = "your system"  # no subset's name has a space


class MadeRun(NamedTuple):
    """A model's or a function's scores by query and document, and the settings that are saved beside them."""

    scores: dict[str, dict[str, float]]
    settings: dict[str, Any]


@dataclass(repr=False)
class Comparison(Standings, Verdict):
    """Systems beside the references. `results` has a row for each task and each system or reference, and `means`
    one for each mean. `settings` says what each system is. `problem` says why the job could not be done whole. It has
    `to_markdown()`, `to_latex()`, `to_csv()` and `to_dataframe()`."""

    @property
    def results(self) -> list[TaskStanding]:
        return [row for row in self.rows if isinstance(row, TaskStanding) and self._is_listed(row)]

    @property
    def means(self) -> list[MeanStanding]:
        return [row for row in self.rows if isinstance(row, MeanStanding) and self._is_listed(row)]

    def to_dict(self) -> dict[str, object]:
        return {
            "systems": self.systems,
            "settings": self.settings,
            "baseline": self.baseline,
            "metrics": self.metrics,
            "statistics": self.statistics,
            "findings": [finding.to_dict() for finding in self.findings],
            "results": [{"task": result.task} | asdict(result) for result in self.results],
            "means": [{"group": mean.group} | asdict(mean) for mean in self.means],
            "waived": [waived.to_dict() for waived in self.waived],
            "summary": self.summary(),
            "problem": self.problem,
            "notes": self.notes,
            "losses": [asdict(loss) for loss in self.losses],
        }

    def to_markdown(self, per_query: bool = False) -> str:
        return as_markdown([*map(str, self.findings), *blocks_of(self, per_query)])

    def to_latex(self) -> str:
        return as_latex(self)

    def to_csv(self, per_query: bool = False) -> str:
        return as_csv(records_of(self, per_query))

    def to_dataframe(self, per_query: bool = False) -> Any:
        """A row for each task and system, or with `per_query`, for each of their queries."""
        return import_package("pandas").DataFrame(records_of(self, per_query))

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        counts = self.summary()
        parts = [f"{counts['scored']:,} of {counted(counts['tasks'], 'task')} scored"]
        parts += [counted(counts[f"{kind}s"], kind) for kind in ("error", "warning") if counts[f"{kind}s"]]
        parts += [counted(len(self.notes), "note")] if self.notes else []
        own = [row for row in self.rows if row.scores and [row.system] == self.systems]
        whole = [row for row in own if len(getattr(row, "tasks", [None])) == counts["scored"]]
        said = [in_brief(whole[0].scores) if whole else None, ", ".join(parts), self.problem]
        subject = (some_of(self.systems) or "the references") + (f" against {self.baseline}" if self.baseline else "")
        return f"<{type(self).__name__} of {subject}: {'; '.join(filter(None, said))}>"

    def _is_listed(self, row: Standing) -> bool:
        return True

    def _is_wrong(self) -> bool:
        return self.summary()["errors"] > 0

    def _lacks_required(self) -> bool:
        return self.strict and self.summary()["not_scored"] > 0


@dataclass(repr=False)
class Evaluation(Comparison):
    """The comparison that `score` and `evaluate` give. Its `results` and `means` hold only your systems, each with
    its `references`. `name` and `system` are the first system's name and settings, and `runs` its scores, by task,
    query and document. `made` has every system's runs."""

    made: dict[str, dict[str, MadeRun]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return next(iter(self.systems), UNNAMED)

    @property
    def system(self) -> Settings:
        return self.settings.get(self.name, {})

    @property
    def runs(self) -> dict[str, dict[str, dict[str, float]]]:
        return {task: run.scores for task, run in self.made.get(self.name, {}).items()}

    def to_dict(self) -> dict[str, object]:
        return {"system": self.system} | super().to_dict()

    def _is_listed(self, row: Standing) -> bool:
        return not row.reference
