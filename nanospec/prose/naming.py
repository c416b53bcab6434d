"""Replaces a typed number with a placeholder, if only one figure can be meant."""

from __future__ import annotations

from decimal import Decimal

from nanospec.prose import printing
from nanospec.prose.named_figures import Figure, figures_of, flattened, task_figures
from nanospec.prose.typed_numbers import Kind, TypedNumber, typed_numbers
from nanospec.spec.tasks import Owner, Task
from nanospec.spec.yaml.document import KeyPath

_STYLES: dict[Kind, tuple[object, ...]] = {
    "score": (printing.score,),
    "share": (printing.share,),
    "decimal": (printing.mean, printing.fine_mean),
    "whole": (printing.count,),
}
# A number with fewer significant digits may equal a figure by chance.
_DISTINCTIVE_DIGITS = 3


def with_placeholders(owner: Owner) -> dict[KeyPath, str]:
    """Returns the passages that change. A task's prose gets placeholders for its own figures, not its group's."""
    numbers = list(typed_numbers(owner))
    figures = dict(flattened(task_figures(owner) if isinstance(owner, Task) else figures_of(owner))) if numbers else {}
    texts: dict[KeyPath, str] = {}
    for number in reversed(numbers):
        # A published description often describes the source data set rather than the task.
        is_foreign = number.is_of_the_source or (number.path == ("description",) and not number.is_of_the_task)
        if number.is_bound or number.rough_margin or number.written.isalpha() or is_foreign:
            continue
        if len(names := _matching_figures(number, figures, owner)) == 1:
            text = texts.get(number.path, number.text)
            texts[number.path] = f"{text[: number.start]}{{{{ {names[0]} }}}}{text[number.end :]}"
    return texts


def _matching_figures(number: TypedNumber, figures: dict[str, Figure], owner: Owner) -> list[str]:
    margin = Decimal(5).scaleb(-number.decimals - 1) if number.decimals else 0
    names = [name for name, figure in figures.items() if abs(figure.value - number.value) <= margin]
    if ending := number.figure_named:
        names = [name for name in names if name.endswith(ending)]
    else:
        names = [name for name in names if _is_distinctive(number) and figures[name].style in _STYLES[number.kind]]
    if not isinstance(owner, Task):  # among the figures of many tasks, one may fit by chance
        return [name for name in names if _is_distinctive(number) or name.startswith("totals.")]
    profile = number.profile(owner.subsets) if number.kind == "score" and number.metric else None
    return [name for name in names if profile is None or name.startswith(f"profiles.{profile}.")]


def _is_distinctive(number: TypedNumber) -> bool:
    is_year_or_name = number.kind == "whole" and "," not in number.written
    return len(number.value.normalize().as_tuple().digits) >= _DISTINCTIVE_DIGITS and not is_year_or_name
