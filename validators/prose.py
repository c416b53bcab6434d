"""An author's words against the figures."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from nanospec.core.wording import choose_from
from nanospec.prose.named_figures import figures_of, flattened
from nanospec.prose.placeholders import MOST_REPORTED, PLACEHOLDER, locate_in_passage, passages, placeholder_findings
from nanospec.spec.figures import rounded
from nanospec.spec.tasks import Group, Task
from nanospec.validators.registry import Problem, prose_rules

_NO_FIGURE = re.compile(r"https?://\S+|\b[pα] ?[<>=≤≥] ?0?\.\d+")  # addresses and significance levels
# Not a part of a name, a version (0.23.1) or a DOI. Korean and Thai put letters right beside a number.
_LITERAL = re.compile(
    r"""(?<![\w.,])(?:
        (?P<share>\d{1,3}\.\d{1,4})\ ?%
      | (?P<score>0?\.\d{2,17}|1\.0{2,17})
      | (?P<other>\d{1,3}(?:,\d{3}){1,4}(?:\.\d\d)?|\d{1,6}\.\d{2,3})
    )(?![\w%]|[.,]\d)""",
    re.VERBOSE | re.ASCII,
)


@prose_rules("unknown-placeholder", waivable=False)
def unknown_placeholder(owner: Task | Group) -> Iterator[Problem]:
    """A placeholder in `description`, `prose` or a training note names no declared figure, or is more than a name:
    placeholders have no calls, filters or arithmetic."""
    for finding in placeholder_findings(owner):
        yield Problem(finding.message, finding.location, finding.help)


@prose_rules("unmatched-figure")
def unmatched_figure(owner: Task | Group) -> Iterator[Problem]:
    """A number typed into `description`, `prose` or a training note matches no figure of the task or the group, at the
    precision typed. One that looks like a score (0.9618) is an error. One that looks like a mean, a share or a count
    (35.78, 43.0%, 9,251) is a warning. Waive the rule where prose quotes a figure from elsewhere."""
    literals = {
        (path, match[0]): match
        for path, text in passages(owner)
        for match in _LITERAL.finditer(_NO_FIGURE.sub(" ", PLACEHOLDER.sub(" ", text)))
    }
    if not literals:
        return
    figures = dict(flattened(figures_of(owner)))
    known = {figure.value for figure in figures.values()} | _recipe_settings(owner)
    unmatched = (entry for entry in literals.items() if not _matches_any(_value_of(entry[1]), known))
    for (path, written), match in islice(unmatched, MOST_REPORTED):
        typed = _value_of(match)
        nearest = min(figures, key=lambda name: abs(figures[name].value - typed))
        yield Problem(
            f"{written} in `{'.'.join(map(str, path))}` matches no figure of {owner.name}",
            locate_in_passage(owner, path, written),
            f"name the figure with a placeholder; the nearest is {{{{ {nearest} }}}}, which is {figures[nearest]}. "
            "If the number is no figure of this spec, waive the rule",
            severity="error" if match["score"] else "warning",
        )


def _value_of(literal: re.Match[str]) -> Decimal:
    return Decimal(literal[0].strip("% ").replace(",", "")).scaleb(-2 if literal["share"] else 0)


def _matches_any(typed: Decimal, figures: set[Decimal]) -> bool:
    decimals = -int(typed.as_tuple().exponent)
    return any(abs(figure - typed) < 1 and rounded(figure, decimals) == typed for figure in figures)


def _recipe_settings(owner: Task | Group) -> set[Decimal]:
    """Such as BM25's b, 0.75, which looks like a score."""
    settings = [value for subset in owner.subsets.values() for _, value in subset.recipe or ()]
    return {Decimal(str(value)) for value in settings if isinstance(value, float | Decimal)}


@prose_rules("unused-prose")
def unused_prose(owner: Task | Group) -> Iterator[Problem]:
    """A paragraph under `prose.profiles` is for a profile that has no scores, so no page would show it."""
    if not owner.spec.prose:
        return
    tasks = owner.tasks if isinstance(owner, Group) else [owner]
    known = list(dict.fromkeys(name for task in tasks for name in task.spec.profiles if task.scores(name)))
    for name in owner.spec.prose.profiles:
        if name not in known:
            place = owner.document.locate("prose", "profiles", name, key=True)
            yield Problem(f"no profile is named `{name}`", place, choose_from(name, known), name)
