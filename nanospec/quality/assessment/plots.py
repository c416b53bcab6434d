"""Each system's score on the source and on the cut, drawn in characters or as SVG."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from pathlib import Path

from nanospec.core.markdown import one_line
from nanospec.generator.labels import shortened
from nanospec.generator.rendering import Renderer
from nanospec.quality.assessment.report import Fidelity, TaskAssessment

_COLUMNS = 61
_MARK = "<!-- Drawn by nanospec assess. -->\n"


def _axis(fidelity: Fidelity) -> range:
    """The tenths that take in all the scores."""
    tenths = [10 * score for each in fidelity.systems for score in (each.source, each.cut)]
    low = min(math.floor(min(tenths)), 9)
    return range(low, max(math.ceil(max(tenths)), low + 1) + 1)


def as_text(fidelity: Fidelity) -> str:
    """The names follow the marks, so that wide letters cannot shift the axis."""
    low, high = _axis(fidelity)[0] / 10, _axis(fidelity)[-1] / 10
    lines = [f"{low:<{_COLUMNS - 1}.1f}{high:.1f}  o source, x cut, * both"]
    for each in fidelity.systems:
        source, cut = (round((score - low) / (high - low) * (_COLUMNS - 1)) for score in (each.source, each.cut))
        cells = ["-" if min(source, cut) < at < max(source, cut) else " " for at in range(_COLUMNS)]
        cells[source], cells[cut] = "o", "*" if source == cut else "x"
        lines.append(f"|{''.join(cells)}|  {one_line(shortened(each.system, 40))}{' (pooled)' * each.pooled}")
    return "\n".join(lines)


def as_svg(tasks: Sequence[TaskAssessment]) -> str:
    """An SVG with a panel for each task that has systems."""
    panels = [(task.task, task.fidelity, _axis(task.fidelity)) for task in tasks if task.fidelity]
    return _MARK + Renderer(None).chart("fidelity.svg.j2", panels=panels)


def is_plot(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(len(_MARK)) == _MARK.encode()
    return False
