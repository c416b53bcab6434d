"""Finds the numbers that are typed into prose, and what the words around each say it is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple, cast

from nanospec.prose.placeholders import PLACEHOLDER, passages
from nanospec.spec.tasks import Owner, is_markdown
from nanospec.spec.yaml.document import KeyPath

Kind = Literal["score", "share", "decimal", "whole"]

# It starts with the digit, so that the search can skip ahead. Korean and Thai put letters right beside a number.
_START = re.compile(r"\d(?<![\w@,]\d)(?<![\w.,]\.\d)", re.ASCII)
# Not a part of a name, a version (0.23.1) or a DOI.
_NUMBER = re.compile(
    r"""(?P<share>\d{1,3}(?:\.\d{1,4})?)\ ?(?:%|\s?per\ ?cent\b)
    | (?: (?P<score>0?\.\d{2,17}|1\.0{2,17})
        | (?P<decimal>(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,7})\.\d{1,6})
        | (?P<whole>\d{1,3}(?:,\d{3}){1,4}|\d{1,3}(?:\ \d{3}){1,4}(?=\s+[a-z])|\d{1,12})
      )(?![\w%]|[.,]\d)""",
    re.VERBOSE | re.ASCII,
)
_SIGNIFICANCE = re.compile(r"\b[pα] ?[<>=≤≥] ?$")
_NO_SHARE = re.compile(r"9\d ?% (?:confidence|CI|interval|bootstrap)|(?:100|0) ?%")
_NO_COUNT = re.compile(r"(?:[/#-]|\d |\b(?:top|first|best|rank|lists? of) )$", re.IGNORECASE)
_NOUN = re.compile(
    r"""\s+(?:(?!(?:the|of|and|or|to|for|its|these|those|more|other|top|because|by)\b)[a-z-]+\s+){0,2}?
    (queries|questions|documents|passages|positives|qrels?|judgments|tasks|task(?=\s(?:pages|cards|splits)\b))(?:(?<=task)\s\w+)?\b""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_BOUND = re.compile(
    r"\b(?:below|above|under|over|(?:more|less|fewer) than|at (?:least|most)|exceeds?)\s$", re.IGNORECASE
)
_ROUGHLY = re.compile(r"\b(?:about|around|nearly|almost|roughly|approximately)\s(?:[\d,]+\sto\s)?$", re.IGNORECASE)
_METRIC = r"\b(ndcg(?=@10\b)|hit(?=@10\b)|recall(?=@100\b))@\d+"
_METRIC_BEFORE = re.compile(rf"(?<!@10 and )(?<!@10, )(?<!/){_METRIC}`?\s*(?:of|is|at|=|:)?\s*$", re.IGNORECASE)
_METRIC_AFTER = re.compile(rf"\s(?:query-weighted\s)?{_METRIC}", re.IGNORECASE)
_DIFFERENCE = re.compile(
    r"\s(?:percentage|points?|pts|pp|times|higher|lower|better|worse|more|less|above|below|ahead|behind|of)\b"
)
_SENTENCE_END = re.compile(r"[.!?]\s|\n\n|\n- ")
_OF_THE_SOURCE = re.compile(r"\b(?:source|original|upstream|paper|dataset card)\b", re.IGNORECASE)
_OF_THE_TASK = re.compile(r"nano|\bsplit|\bsubset|\bhere\b|\bthis\s(?:task|group)", re.IGNORECASE)
_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
# Searching for the noun is far quicker than trying every number's name at every word.
_AFTER_SPELLED = re.compile(r"\s(?=(?:rank-101\s)?safeguard|rows|queries)", re.IGNORECASE)
_SPELLED = re.compile(rf"\b({'|'.join(_WORDS)})\Z", re.IGNORECASE)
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
        (r"\s(rows|queries)\swith\s(the|an?)\s(optional\s)?(rank-101\s)?safeguard", "", "safeguard_rows"),
        (r"\s(rows|queries)\s(use|using|carry|carrying|need|requir|receiv)", "safeguard", "safeguard_rows"),
        (r"\s(positive\s|relevance\s)+(qrel|judgment)|\sqrel", "", "positive_qrels"),
    )
]
_KEY_OF_NOUN = {
    **dict.fromkeys(("queries", "questions"), "queries"),
    **dict.fromkeys(("documents", "passages"), "documents"),
    **dict.fromkeys(("tasks", "task"), "tasks"),
}
_TOTAL = re.compile(r"(?<!total)(?<!count)\sof\s(?:the\s)?$", re.IGNORECASE)  # the 50 in "44 of 50"
_MEAN_OF_POSITIVES = re.compile(r"\spositives\s(per\squery|on\saverage)")
_STATISTIC = re.compile(r"\b(min(?=imum)|median|max(?=imum))\w*(?:\s(?:of|is))?\s$", re.IGNORECASE)
_NEAR, _LONGEST_SENTENCE = 40, 400


class TypedNumber(NamedTuple):
    """`text` is the passage at `path`."""

    path: KeyPath
    text: str
    start: int
    end: int
    kind: Kind
    value: Decimal

    @property
    def written(self) -> str:
        return self.text[self.start : self.end]

    @property
    def decimals(self) -> int:
        return -int(self.value.as_tuple().exponent)

    @property
    def before(self) -> str:
        return self.text[max(0, self.start - _NEAR) : self.start]

    @property
    def counted(self) -> re.Match[str] | None:
        """The words up to the noun that a whole number counts, which is their first group."""
        noun = _NOUN.match(self.text, self.end) if self.kind == "whole" else None
        is_year = 1900 <= self.value < 2100 and self.written.isdigit() and self.before.lower().split()[-1:] == ["in"]
        return noun if noun and not (is_year or _NO_COUNT.search(self.before)) else None

    @property
    def is_bound(self) -> bool:
        """As in "below 0.25": a round number that no figure need equal."""
        is_round = self.decimals <= 2 if self.kind == "score" else self.kind == "whole" and self.written.endswith("0")
        return is_round and self.follows_comparison

    @property
    def follows_comparison(self) -> bool:
        """As in "more than 24", which may be true of another figure than 24."""
        return _BOUND.search(self.before) is not None

    @property
    def rough_margin(self) -> Decimal:
        """How far a figure may lie from a round number, as in "about 19,000"."""
        zeros = len(digits := str(self.value)) - len(digits.rstrip("0")) if self.kind == "whole" else 0
        return min(Decimal(10**zeros) / 2, self.value / 10) if zeros and _ROUGHLY.search(self.before) else Decimal(0)

    @property
    def metric(self) -> str | None:
        """`ndcg`, `hit` or `recall`, where one is named right beside it."""
        named = _METRIC_BEFORE.search(self.before), _METRIC_AFTER.match(self.text, self.end)
        metrics = {each[1].lower() for each in named if each}
        return metrics.pop() if len(metrics) == 1 else None

    @property
    def percent_score(self) -> TypedNumber | None:
        """The score that it means, if it is one on a scale of 100: "recall@100 is 80%" or "an nDCG@10 of 71.2"."""
        if self.kind not in ("share", "decimal") or not _METRIC_BEFORE.search(self.before):
            return None
        score = self.value.scaleb(-2) if self.kind == "decimal" else self.value
        is_difference = _DIFFERENCE.match(self.text, self.end) or (self.kind == "decimal" and self.value <= 1)
        return None if is_difference or score > 1 else self._replace(kind="score", value=score)

    @property
    def sentence(self) -> str:
        opening = _SENTENCE_END.split(self.text[max(0, self.start - _LONGEST_SENTENCE) : self.start])[-1]
        return opening + _SENTENCE_END.split(self.text[self.start : self.end + _LONGEST_SENTENCE], 1)[0]

    @property
    def is_of_the_source(self) -> bool:
        """Said of the data set that the task was cut from, whose figures may equal the task's and not be them."""
        if self.is_of_the_task or self.path[:2] == ("prose", "profiles"):
            return False
        opening = self.sentence.partition(self.written)[0]
        return self.path[:2] == ("prose", "original_data") or bool(_OF_THE_SOURCE.search(opening))

    @property
    def is_of_the_task(self) -> bool:
        """Its sentence says so."""
        return bool(_OF_THE_TASK.search(self.sentence))

    @property
    def figure_named(self) -> str | None:
        """The end of the name of the figure that the words beside it speak of."""
        if self.kind == "share":
            return "multi_positive_share" if re.search(r"multi|more than one", self.sentence, re.IGNORECASE) else None
        if self.kind == "score" and (metric := self.metric):
            return f".{metric}"
        if statistic := _STATISTIC.search(self.before):
            is_of_positives = "positive" in self.sentence.lower() and "character" not in self.sentence
            return f"positives_per_query.{statistic[1].lower()}" if is_of_positives else None
        if self.kind != "whole":
            return "positives_per_query.mean" if _MEAN_OF_POSITIVES.match(self.text, self.end) else None
        if self.before.endswith("-"):
            return None
        for after, sentence, key in () if _TOTAL.search(self.before) else _COUNTS:
            if after.match(self.text, self.end) and sentence.search(self.sentence):
                return f".{key}"
        counted = _KEY_OF_NOUN.get(noun[1].lower()) if (noun := self.counted) else None
        return counted and f".{counted}"

    def profile(self, names: Iterable[str]) -> str | None:
        """The profile that its sentence begins with, or else that its passage is about; unless another is named too."""
        words = re.findall(r"[^\W_]+", PLACEHOLDER.sub("", self.sentence).lower())
        places = {name: words.index(word) for name in names if (word := name.lower().split("_")[-1]) in words}
        own = str(self.path[2]) if self.path[:2] == ("prose", "profiles") else None
        subject = next(
            (name for name, place in places.items() if place < 3 and words[0] in ("the", *name.split("_"))), own
        )
        return subject if places.keys() <= {subject} else None


def typed_numbers(owner: Owner) -> Iterator[TypedNumber]:
    """Without those in addresses, placeholders and Markdown's code, significance levels, and all or nothing."""
    markdown = is_markdown(owner)
    for path, text in passages(owner):
        end = 0
        for digit in _START.finditer(text):
            start = digit.start() - text.endswith(".", 0, digit.start())
            if start < end or not (number := _NUMBER.match(text, start)):
                continue
            kind, end = cast(Kind, number.lastgroup), number.end()
            if not (
                _is_no_figure(text, start) or (markdown and path[0] != "training" and text.count("`", 0, start) % 2)
            ):
                value = Decimal(re.sub("[, ]", "", number[kind])).scaleb(-2 if kind == "share" else 0)
                yield TypedNumber(path, text, start, end, kind, value)
        ends = (space.start() for space in _AFTER_SPELLED.finditer(text)) if "safeguard" in text else ()
        for word in filter(None, (_SPELLED.search(text, max(0, end - len("eleven")), end) for end in ends)):
            spelled = TypedNumber(path, text, *word.span(1), "whole", Decimal(_WORDS.index(word[1].lower()) + 2))
            if spelled.figure_named == ".safeguard_rows":  # other small counts are seldom figures
                yield spelled


def _is_no_figure(text: str, start: int) -> bool:
    before = text[max(0, start - _LONGEST_SENTENCE) : start]
    in_address = "://" in before and not re.search(r"\s", before.rpartition("://")[2])
    in_placeholder = before.rfind("{{") > before.rfind("}}")
    return in_address or in_placeholder or bool(_SIGNIFICANCE.search(before[-6:]) or _NO_SHARE.match(text, start))
