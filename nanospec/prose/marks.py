"""Writes the spec's figure beside each typed number that contradicts it: "0.2350 (⚠ the spec has 0.1663)"."""

from __future__ import annotations

import re

from nanospec.core.wording import listed
from nanospec.prose.mismatches import KnownFigures
from nanospec.prose.named_figures import METRIC_NAMES, Figure, flattened, task_figures
from nanospec.prose.typed_numbers import TypedNumber, typed_numbers
from nanospec.spec.tasks import Owner, Task, waivers_of
from nanospec.spec.yaml.document import KeyPath

_OPENING = " (⚠ the spec has "
MARKED_NUMBER = re.compile(rf"[0-9A-Za-z.,%]{{0,30}}{re.escape(_OPENING)}[^()]*\)")

_REPORTED = re.compile(r"\breport(s|ed)?\b")
# A spec has no such figure, so it cannot contradict one: "an MRR@10 of 0.55", "a kappa of 0.78".
_OTHER_MEASURE = re.compile(
    r"(\w@\d+|\b(mrr|map|f1|accuracy|precision|kappa|correlation|similarity|threshold))\s*(of|is|was|[=:])?\s*$",
    re.IGNORECASE,
)
_MOST_GIVEN = 4
# For a number whose words name no figure: patterns of those words, with # for the number, and the figures to give.
_HINTS = [
    (re.compile(words, re.IGNORECASE), figures)
    for words, figures in (
        (r"(document|passage)s (averag|have a mean)[a-z ]* # characters", {"mean_chars.document": "on average"}),
        (r"(queries|questions) (averag|have a mean)[a-z ]* # characters", {"mean_chars.query": "on average"}),
        (r"(averag|mean).*# characters", {"mean_chars.query": "for queries", "mean_chars.document": "for documents"}),
        (r"(up to|as many as|one query has) # positives", {"positives_per_query.max": "at most"}),
        (r"positives .*average #|averag.*# positives|# positives per", {"positives_per_query.mean": "on average"}),
        (r"# positives", {"counts.positive_qrels": "in all", "totals.positive_qrels": "in all"}),
    )
]


def marked_passages(owner: Owner) -> dict[KeyPath, str]:
    """The passages that get a mark. Their placeholders are not filled yet."""
    known = KnownFigures(owner)
    texts: dict[KeyPath, str] = {}
    for number in reversed(list(typed_numbers(owner))):
        if known.mismatch_in(number) and (truth := _true_figure(number, known)):
            text = texts.get(number.path, number.text)
            texts[number.path] = f"{text[: number.end]}{_OPENING}{truth}){text[number.end :]}"
    return texts


def _true_figure(number: TypedNumber, known: KnownFigures) -> str:
    """The spec's figure, as the mark words it. It is empty if the number may be about something else."""
    owner = known.owner
    waivers = waivers_of(owner) if isinstance(owner, Task) else owner.spec.waivers
    is_waived = any(waiver.rule == "unmatched-figure" for waiver in waivers)
    if (is_waived or number.kind != "score") and _may_be_of_other_data(number, owner):
        return ""
    number = number.as_score or number
    if number.kind == "score":
        if number.metric and (names := known.scores_named_for(number)):
            return str(known.named[names[0]])
        is_other_measure = not number.metric and _OTHER_MEASURE.search(number.before)
        return "" if is_waived or is_other_measure else _possible_scores(number, known) or "no such score"
    if number.follows_comparison or (is_waived and not number.is_of_the_task):
        return ""
    return _possible_counts(number, known)


def _may_be_of_other_data(number: TypedNumber, owner: Owner) -> bool:
    provenance = (owner.group if isinstance(owner, Task) else owner).spec.provenance
    # A published description is often that of the source data set.
    is_borrowed = number.path == ("description",) and provenance is not None and provenance.texts == "published"
    is_reported = _REPORTED.search(number.sentence.partition(number.written)[0]) is not None
    return number.is_of_the_source or is_reported or (is_borrowed and not number.is_of_the_task)


def _possible_scores(number: TypedNumber, known: KnownFigures) -> str:
    """Lists the scores that the number may stand for, when its words name no profile or no metric."""
    figures, whose = _relevant_figures(number, known)
    profile = number.profile(known.owner.subsets) or (number.path[2] if number.path[1:2] == ("profiles",) else None)
    scores = {
        (name, metric): figure
        for name in known.owner.subsets
        for metric in METRIC_NAMES
        if (figure := figures.get(f"profiles.{name}.{metric}") or figures.get(f'profiles["{name}"].{metric}'))
    }
    given = [key for key in scores if profile in (None, key[0]) and number.metric in (None, key[1])]
    if len(given) > _MOST_GIVEN:
        given = [key for key in given if key[1] == (number.metric or "ndcg")]
    words = listed(f"{scores[name, metric]} for {name} {METRIC_NAMES[metric]}" for name, metric in given)
    return words and words + whose


def _possible_counts(number: TypedNumber, known: KnownFigures) -> str:
    figures, whose = _relevant_figures(number, known)
    words = " ".join(f"{number.before}#{number.text[number.end : number.end + 20]}".split())
    is_list_length = "mean of #" in words and "candidate" in number.sentence.lower()
    ending = ".mean_candidates" if is_list_length else number.figure_named
    names = [name for name in figures if ending and name.endswith(ending)]
    if len(names) == 1:
        return f"{figures[names[0]]}{' in all' * names[0].startswith('totals.')}{whose}"
    if names:  # a figure that several profiles have
        return listed(f"{figures[name]} as {name}" for name in names) + whose
    hinted = next((named for pattern, named in _HINTS if pattern.search(words)), {})
    given = listed(f"{figures[name]} {label}" for name, label in hinted.items() if name in figures)
    return given and given + whose


def _relevant_figures(number: TypedNumber, known: KnownFigures) -> tuple[dict[str, Figure], str]:
    """The spec's own figures, or those of the one task that a group's sentence names, with " in <task>"."""
    words = set(re.findall(r"[\w-]+", number.sentence))
    tasks = [] if isinstance(known.owner, Task) else [task for task in known.owner.tasks if task.name in words]
    if len(tasks) == 1:
        return flattened(task_figures(tasks[0])), f" in {tasks[0].name}"
    return {name: own for name, own in known.named.items() if not name.startswith(("group", "tasks"))}, ""
