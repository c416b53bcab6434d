"""Puts a figure's placeholder in place of each typed number that can only be that figure."""

from __future__ import annotations

import re
from decimal import Decimal

from nanospec.prose import printing
from nanospec.prose.named_figures import Figure, figures_of, flattened, task_figures
from nanospec.prose.typed_numbers import Kind, TypedNumber, typed_numbers
from nanospec.spec.tasks import Owner, Task
from nanospec.spec.yaml.document import KeyPath

# Words after a whole number, words that its sentence must hold, and the figure that it then is. The first row decides.
_COUNTS = [
    (re.compile(after, re.IGNORECASE), re.compile(sentence, re.IGNORECASE), key)
    for after, sentence, key in (
        (
            r"\smulti-positive\squer|\s(of\s\S+\s)?queries\s(have|with|are)\s(more\sthan\sone|multi)",
            "",
            "multi_positive_queries",
        ),
        (r"\s(rank-101\s)?safeguard\s", "", "safeguard_rows"),
        (r"\s(rows|queries)\s(use|using|carry|carrying|need|requir|receiv)", "safeguard", "safeguard_rows"),
        (r"\s(positive\s|relevance\s)+(qrel|judgment)|\sqrel", "", "positive_qrels"),
    )
]
_KEY_OF_NOUN = {
    **dict.fromkeys(("queries", "questions"), "queries"),
    **dict.fromkeys(("documents", "passages"), "documents"),
    "tasks": "tasks",
}
_STATISTIC = re.compile(r"\b(min(?=imum)|median|max(?=imum))\w*(?:\s(?:of|is))?\s$", re.IGNORECASE)
_STYLES: dict[Kind, tuple[object, ...]] = {
    "score": (printing.score,),
    "share": (printing.share,),
    "decimal": (printing.mean, printing.fine_mean),
    "whole": (printing.count,),
}
# With fewer, a number may equal a figure by chance.
_TELLING_DIGITS = 3


def with_placeholders(owner: Owner) -> dict[KeyPath, str]:
    """The passages that change. A task's prose gets its own figures alone, not its group's."""
    numbers = list(typed_numbers(owner))
    figures = dict(flattened(task_figures(owner) if isinstance(owner, Task) else figures_of(owner))) if numbers else {}
    texts: dict[KeyPath, str] = {}
    for number in reversed(numbers):
        if len(names := _meant(number, figures, owner)) == 1 and not (number.is_bound or number.rough_margin):
            text = texts.get(number.path, number.text)
            texts[number.path] = f"{text[: number.start]}{{{{ {names[0]} }}}}{text[number.end :]}"
    return texts


def _meant(number: TypedNumber, figures: dict[str, Figure], owner: Owner) -> list[str]:
    margin = Decimal(5).scaleb(-number.decimals - 1) if number.decimals else 0
    names = [name for name, figure in figures.items() if abs(figure.value - number.value) <= margin]
    if ending := _named_by_words(number):
        names = [name for name in names if name.endswith(ending)]
    else:
        names = [name for name in names if _is_telling(number) and figures[name].style in _STYLES[number.kind]]
    if not isinstance(owner, Task):  # among the figures of many tasks, one may fit by chance
        return [name for name in names if _is_telling(number) or name.startswith("totals.")]
    profile = number.profile(owner.subsets) if number.kind == "score" and number.metric else None
    return [name for name in names if profile is None or name.startswith(f"profiles.{profile}.")]


def _is_telling(number: TypedNumber) -> bool:
    is_year_or_name = number.kind == "whole" and "," not in number.written
    return len(number.value.normalize().as_tuple().digits) >= _TELLING_DIGITS and not is_year_or_name


def _named_by_words(number: TypedNumber) -> str | None:
    """The end of the name of the figure that the words beside a number speak of."""
    if number.kind == "share":
        return "multi_positive_share" if re.search(r"multi|more than one", number.sentence, re.IGNORECASE) else None
    if number.kind == "score" and (metric := number.metric):
        return f".{metric}"
    if statistic := _STATISTIC.search(number.before):
        is_of_positives = "positive" in number.sentence.lower() and "character" not in number.sentence
        return f"positives_per_query.{statistic[1].lower()}" if is_of_positives else None
    if number.kind != "whole":
        is_mean = re.match(r"\spositives\s(per\squery|on\saverage)", number.text[number.end :])
        return "positives_per_query.mean" if is_mean else None
    if number.before.endswith("-"):
        return None
    for after, sentence, key in _COUNTS:
        if after.match(number.text, number.end) and sentence.search(number.sentence):
            return f".{key}"
    counted = _KEY_OF_NOUN.get(noun[1].lower()) if (noun := number.counted) else None
    return counted and f".{counted}"
