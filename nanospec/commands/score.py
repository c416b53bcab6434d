"""`score`: a user's runs, beside the reference profiles."""

from __future__ import annotations

from collections.abc import Sequence

from nanospec.core.files import Paths, StrPath
from nanospec.pipeline.catalogue import Catalogue
from nanospec.scoring.measures import checked_metrics
from nanospec.spec.selection import Choices
from nanospec.systems.all_tasks import NOTHING_SCORED, contest_of, score_runs
from nanospec.systems.comparing import compared
from nanospec.systems.comparison import UNNAMED, Evaluation
from nanospec.systems.runs import Runs, run_system


def score(
    paths: Paths,
    runs: Runs,
    *,
    data: StrPath | None = None,
    seed: int = 0,
    strict: bool = False,
    metrics: str | Sequence[str] | None = None,
    losses: int = 0,
    language: Choices = (),
    family: Choices = (),
) -> Evaluation:
    """Score one system's runs beside the references.

    For one task, pass any run file. For several, pass files or folders in which each run is named after its task. A run
    in memory is `{query: {document: score}}`, `{query: [documents]}` or a DataFrame, and several are given as `{task
    id: run}`. `metrics` takes ir-measures' names. `losses` is the number of each task's worst queries to show.
    """
    asked, catalogue = checked_metrics(metrics), Catalogue(paths, data)
    if catalogue.faults:
        return Evaluation(findings=catalogue.faults, problem=NOTHING_SCORED)
    catalogue.narrow(language, family)
    systems = {UNNAMED: run_system("run", runs, catalogue.tasks)}
    contest = contest_of(catalogue, systems, {}, None, asked, losses, seed)
    return compared(Evaluation, catalogue, contest, *score_runs(catalogue, contest, systems, strict), strict)
