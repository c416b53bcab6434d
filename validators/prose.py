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
from nanospec.spec.tasks import Owner, Task
from nanospec.spec.yaml.document import KeyPath
from nanospec.validators.registry import Problem, prose_rules

_NO_FIGURE = re.compile(
    r"https?://\S+|\b[pα] ?[<>=≤≥] ?0?\.\d+|\b9\d ?% (?:confidence|CI|interval|bootstrap)|(?<![\d.])(?:100|0) ?%"
)  # addresses, significance levels, and all or nothing
_COUNT = re.compile(
    r"""(?<![\w.,@/#-])(?<!\d\ )(?<!top\ )(?<!first\ )(?<!best\ )(?<!rank\ )(?<!list\ of\ )(?<!lists\ of\ )
    (?!(?<=\bin\ )(?:19|20)\d\d\b)(?P<number>\d{1,3}(?:[,\ ]\d{3}){1,4}|\d{1,12})
    \s+(?:(?!(?:the|of|and|or|to|for|its|these|those|more|other)\b)[a-z-]+\s+){0,2}?
    (?P<noun>queries|questions|documents|passages|positives|(?:positive\ )?qrels|judgments|tasks)\b""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# The last keys of the figures that each noun may be counting.
_COUNTED = {
    **dict.fromkeys(("queries", "questions"), ("queries", "multi_positive_queries", "safeguard_rows")),
    **dict.fromkeys(("documents", "passages"), ("documents", "positive_qrels", "min", "median", "max")),
    **dict.fromkeys(
        ("positives", "qrels", "judgments"), ("positive_qrels", "judgments", "min", "median", "max", "mean")
    ),
    "tasks": ("tasks",),
}
# Not a part of a name, a version (0.23.1) or a DOI. Korean and Thai put letters right beside a number.
_LITERAL = re.compile(
    r"""(?<![\w.,])(?:
        (?P<share>\d{1,3}(?:\.\d{1,4})?)\ ?%
      | (?P<score>0?\.\d{2,17}|1\.0{2,17})
      | (?P<other>\d{1,3}(?:,\d{3}){1,4}(?:\.\d\d)?|\d{1,6}\.\d{2,3})
    )(?![\w%]|[.,]\d)""",
    re.VERBOSE | re.ASCII,
)


@prose_rules("unknown-placeholder", waivable=False)
def unknown_placeholder(owner: Owner) -> Iterator[Problem]:
    """A placeholder in `description`, `prose` or a training note names no declared figure, or is more than a name:
    placeholders have no calls, filters or arithmetic."""
    for finding in placeholder_findings(owner):
        yield Problem(finding.message, finding.location, finding.help)


@prose_rules("unmatched-figure")
def unmatched_figure(owner: Owner) -> Iterator[Problem]:
    """A number typed into `description`, `prose` or a training note matches no figure of the task or the group, at the
    precision typed. One that looks like a score (0.9618) is an error. One that looks like a mean, a share or a count
    (35.78, 43%, 9,251, "200 queries") is a warning. Waive the rule where prose quotes a figure from elsewhere."""
    texts = {path: _NO_FIGURE.sub(" ", PLACEHOLDER.sub(" ", text)) for path, text in passages(owner)}
    yield from islice(_wrong_counts(owner, texts), MOST_REPORTED)
    literals = {
        (path, match[0]): match for path, text in texts.items() for match in _LITERAL.finditer(_COUNT.sub(" ", text))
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


def _wrong_counts(owner: Owner, texts: dict[KeyPath, str]) -> Iterator[Problem]:
    found = {(path, match[0]): match for path, text in texts.items() for match in _COUNT.finditer(text)}
    figures = dict(flattened(figures_of(owner))) if found else {}
    for (path, written), match in found.items():
        keys, typed = _COUNTED[match["noun"].lower().split()[-1]], int(re.sub("[, ]", "", match["number"]))
        names = sorted((name for name in figures if name.endswith(keys)), key=lambda name: not name.endswith(keys[0]))
        if typed not in {figures[name].value for name in names} | _parts_counted(owner, keys[0]):
            yield Problem(
                f"“{' '.join(written.split())}” in `{'.'.join(map(str, path))}` matches no figure of {owner.name}",
                locate_in_passage(owner, path, match["number"]),
                f"name the figure with a placeholder, such as {{{{ {names[0]} }}}}, which is {figures[names[0]]}. "
                "If the number is no figure of this spec, waive the rule",
                severity="warning",
            )


def _parts_counted(owner: Owner, whole: str) -> set[int]:
    """The counts that follow from the figures: what a profile finds or misses."""
    tasks = [owner] if isinstance(owner, Task) else owner.tasks
    if whole in ("documents", "tasks"):
        return set()
    parts = set()
    for task in tasks:
        total, spread = getattr(task.spec.counts, whole), task.spec.positives_per_query
        shares = (each.hit if whole == "queries" else each.recall for each in task.spec.profiles.values())
        found = [round(share * total) for share in shares if share is not None]
        found += [spread.multi_positive_queries or 0] if spread and whole == "queries" else []
        parts |= {*found, *(total - each for each in found)}
    return parts


def _value_of(literal: re.Match[str]) -> Decimal:
    return Decimal(literal[0].strip("% ").replace(",", "")).scaleb(-2 if literal["share"] else 0)


def _matches_any(typed: Decimal, figures: set[Decimal]) -> bool:
    decimals = -int(typed.as_tuple().exponent)
    return any(abs(figure - typed) < 1 and rounded(figure, decimals) == typed for figure in figures)


def _recipe_settings(owner: Owner) -> set[Decimal]:
    """Such as BM25's b, 0.75, which looks like a score."""
    settings = [value for subset in owner.subsets.values() for _, value in subset.recipe or ()]
    return {Decimal(str(value)) for value in settings if isinstance(value, float | Decimal)}


@prose_rules("unused-prose")
def unused_prose(owner: Owner) -> Iterator[Problem]:
    """A paragraph under `prose.profiles` is for a profile that has no scores, so no page would show it."""
    if not owner.spec.prose:
        return
    tasks = [owner] if isinstance(owner, Task) else owner.tasks
    known = list(dict.fromkeys(name for task in tasks for name in task.spec.profiles if task.scores(name)))
    for name in owner.spec.prose.profiles:
        if name not in known:
            place = owner.document.locate("prose", "profiles", name, key=True)
            yield Problem(f"no profile is named `{name}`", place, choose_from(name, known), name)
