"""Finds the numbers that are typed into prose, and reads from the words around each one what it is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple, cast

from nanospec.prose.placeholders import PLACEHOLDER, passages
from nanospec.spec.tasks import Owner, is_markdown
from nanospec.spec.yaml.document import KeyPath

Kind = Literal["score", "share", "decimal", "whole"]

# Starting with the digit makes the search fast. It is ASCII, since Korean and Thai put letters right beside a number.
_START = re.compile(r"\d(?<![\w@,]\d)(?<![\w.,]\.\d)", re.ASCII)
# The last line leaves out digits that are part of a name, a version (0.23.1) or a DOI.
_NUMBER = re.compile(
    r"""(?P<share>\d{1,3}(?:\.\d{1,4})?)\ ?(?:%|\s?per\ ?cent\b)
    | (?: (?P<score>0?\.\d{2,17}|0,\d{2,17}|1\.0{2,17})
        | (?P<decimal>(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,7})\.\d{1,6})
        | (?P<whole>\d{1,3}(?:,\d{3}){1,4}|\d{1,3}(?:\ \d{3}){1,4}(?=\s+[a-z])|\d{1,3}[kK](?=\s)|\d{1,12})
      )(?![\w%]|[.,]\d)""",
    re.VERBOSE | re.ASCII,
)
_SIGNIFICANCE = re.compile(r"\b[pα] ?[<>=≤≥] ?$")
_NO_SHARE = re.compile(r"9\d ?% (?:confidence|CI|interval|bootstrap)|(?:100|0) ?%")
_NO_COUNT = re.compile(r"(?:[/#-]|\d |\b(?:top|first|best|rank|lists? of) )$", re.IGNORECASE)
_NOUN = re.compile(
    r"""\*{0,2}\s+(?:(?!(?:the|of|and|or|to|for|its|these|those|more|other|top|because|by)\b)[a-z-]+\s+){0,2}?
    (queries|questions|documents|docs|passages|positives|qrels?|judgments|tasks|task(?=\s(?:pages|cards|splits)\b))(?:(?<=task)\s\w+)?\b""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_HYPHENATED_NOUN = re.compile(r"-(query|question|document|passage|task)\b")
_LABEL = re.compile(
    r"(?:^|[\n.;,|*-]|\b(?:number\sof|total))\s*(queries|questions|documents|passages|qrels|tasks)\**\s*[:|][*\s]*$",
    re.IGNORECASE,
)
_END_OF_VALUE = re.compile(r"\**[ ]*(?:[.,;|\n]|$)")
_BOUND = re.compile(
    r"\b(?:below|above|under|over|(?:more|less|fewer) than|at (?:least|most)|exceeds?)\s$", re.IGNORECASE
)
_ROUGHLY = re.compile(r"\b(?:about|around|nearly|almost|roughly|approximately)\s(?:[\d,]+\sto\s)?$", re.IGNORECASE)
# Each group has the name of its metric. A bare "nDCG" is nDCG@10, which is the only nDCG that a spec has.
_METRIC = r"""\b(?:(?P<ndcg>ndcg(?:(?:@|_at_|_cut_|\ at\ )10|(?!\ at\ )))
    | (?P<hit>(?:hits?|hit\ rate|success)(?:@|_at_)10)
    | (?P<recall>(?:recall|r)(?:@|_at_)100))(?![\w@])"""
_MARKUP = r"[`*]{0,2}"
_HEDGE = r"(?:(?:only|just|about|around|roughly)\s+)?"
_METRIC_BEFORE = re.compile(
    rf"""(?<!@10\ and\ )(?<!@10,\ )(?<!/){_METRIC}{_MARKUP}(?:\sscore)?
    \s*(?:of|is|was|at|reach(?:es|ed)|[=:|])?{_MARKUP}\s*{_HEDGE}{_MARKUP}$""",
    re.VERBOSE | re.IGNORECASE,
)
_METRIC_AFTER = re.compile(
    rf"{_MARKUP}\s(?:query-weighted\s|on\s|in\s|\()?{_MARKUP}{_METRIC}", re.VERBOSE | re.IGNORECASE
)
# Words that make a number beside a metric something other than a score: a difference, or a part of a name.
_NO_SCORE_BEFORE = re.compile(
    r"(?:\b(?:by|gain\w*|los\w+|add\w*|(?:gap|lead|drop|difference)(?:\sof|\sis)?|version|section|table)\s|[-+±−]\s?)"
    + rf"{_HEDGE}{_MARKUP}$",
    re.IGNORECASE,
)
_NO_SCORE_AFTER = re.compile(
    r"\s(?:percentage|points?|pts|pp|times|higher|lower|better|worse|more|less|above|below|ahead|behind|over|of"
    r"|gain|drop|increase|improvement)\b"
)
_CLAUSE_END = re.compile(rf"{_MARKUP}(?:[.,;)]|\s*$|\s(?:and|but|while|here)\b)")
# The words that may stand between a profile and its score, as in "BM25 reaches an nDCG@10 of 0.61".
_PROFILE_BEFORE = re.compile(
    rf"""(?:\b(?P<compared>than|over|to|with|from|of|beats|trails|above|below)\s(?:the\s)?)?
    \b(?P<name>\w+){_MARKUP}(?:['’]s)?\s(?:(?:profile|baseline)\s)?
    (?:(?:has|scores|gets|reaches|achieves)\s{_HEDGE}(?:an?\s)?|(?={_MARKUP}(?:ndcg|hit|recall)))
    (?:{_MARKUP}{_METRIC}{_MARKUP}(?:\sscore)?\s*(?:of|is|was|[=:])?\s*{_HEDGE})?{_MARKUP}$""",
    re.VERBOSE | re.IGNORECASE,
)
_PROFILE_AFTER = re.compile(r"\sfor\s(?:the\s)?(?P<name>\w+)(?:[.,;)]|\sand\b)")
_OPENERS = "the", "with", "for", "under", "using"
_SENTENCE_END = re.compile(r"[.!?]\s|\n\n|\n- ")
_OF_THE_SOURCE = re.compile(r"\b(?:source|original|upstream|paper|dataset card)\b", re.IGNORECASE)
_OF_THE_TASK = re.compile(r"nano|\bsplit|\bsubset|\bhere\b|\bthis\s(?:task|group)", re.IGNORECASE)
_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
# To find numbers in words, searching for the noun after them is much faster than trying each word.
_AFTER_SPELLED = re.compile(r"\s(?=(?:rank-101\s)?safeguard|rows|queries)", re.IGNORECASE)
_SPELLED = re.compile(rf"\b({'|'.join(_WORDS)})\Z", re.IGNORECASE)
# Each row has the words after a whole number, a word that its sentence must have, and the figure that the number
# then states. The first row that matches decides.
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
    **dict.fromkeys(("documents", "docs", "passages"), "documents"),
    "tasks": "tasks",
}
_TOTAL = re.compile(r"(?<!total)(?<!count)\sof\s(?:the\s)?$", re.IGNORECASE)  # the 50 in "44 of 50"
_MEAN_OF_POSITIVES = re.compile(r"\spositives\s(per\squery|on\saverage)")
_STATISTIC = re.compile(r"\b(min(?=imum)|median|max(?=imum))\w*(?:\s(?:of|is))?\s$", re.IGNORECASE)
_NEAR, _LONGEST_SENTENCE = 40, 400


class Count(NamedTuple):
    """The noun that a number counts, in the plural, and the phrase that has both."""

    noun: str
    phrase: str


class TypedNumber(NamedTuple):
    """A number at `text[start:end]`, where `text` is the passage at `path` in the spec."""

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
    def counted(self) -> Count | None:
        """What a whole number counts, as in "200 test queries", "a 200-query task" or "Queries: 200"."""
        if self.kind != "whole":
            return None
        noun = _NOUN.match(self.text, self.end) or _HYPHENATED_NOUN.match(self.text, self.end)
        if not noun:
            label = _END_OF_VALUE.match(self.text, self.end) and _LABEL.search(self.before)
            return Count(_plural(label[1]), f"{label[1]}: {self.written}") if label else None
        is_year = 1900 <= self.value < 2100 and self.written.isdigit() and self.before.lower().split()[-1:] == ["in"]
        phrase = " ".join((self.written + noun[0]).split())
        return None if is_year or _NO_COUNT.search(self.before) else Count(_plural(noun[1]), phrase)

    @property
    def is_bound(self) -> bool:
        """Whether it is a round limit, as in "below 0.25", which no figure needs to equal."""
        is_round = self.decimals <= 2 if self.kind == "score" else self.kind == "whole" and self.written.endswith("0")
        return is_round and self.follows_comparison

    @property
    def follows_comparison(self) -> bool:
        """Whether it is compared with, as in "more than 24", so that the figure itself may differ."""
        return _BOUND.search(self.before) is not None

    @property
    def rough_margin(self) -> Decimal:
        """How far a figure may lie from a round number, as in "about 19,000" or "19k"."""
        if self.written.endswith(("k", "K")):
            return Decimal(500)
        zeros = len(digits := str(self.value)) - len(digits.rstrip("0")) if self.kind == "whole" else 0
        return min(Decimal(10**zeros) / 2, self.value / 10) if zeros and _ROUGHLY.search(self.before) else Decimal(0)

    @property
    def metric(self) -> str | None:
        """`ndcg`, `hit` or `recall`, if exactly one of them is named right beside the number."""
        named = _METRIC_BEFORE.search(self.before), _METRIC_AFTER.match(self.text, self.end)
        metrics = {each.lastgroup for each in named if each}
        return metrics.pop() if len(metrics) == 1 else None

    @property
    def as_score(self) -> TypedNumber | None:
        """The score that it states, if only its metric shows that it is one: "71.2 nDCG@10", "hit@10 is 0.8"."""
        if self.kind == "score" or not self.metric:
            return None
        end = metric.end() if (metric := _METRIC_AFTER.match(self.text, self.end)) else self.end
        if _NO_SCORE_BEFORE.search(self.before) or _NO_SCORE_AFTER.match(self.text, end):
            return None
        if self.kind == "whole" and (metric or self.value <= 1 or not _CLAUSE_END.match(self.text, end)):
            return None  # a whole number is more often a count or a rank
        score = self.value if self.kind == "share" or self.value <= 1 else self.value.scaleb(-2)
        return None if score > 1 else self._replace(kind="score", value=score)

    @property
    def sentence(self) -> str:
        opening = _SENTENCE_END.split(self.text[max(0, self.start - _LONGEST_SENTENCE) : self.start])[-1]
        return opening + _SENTENCE_END.split(self.text[self.start : self.end + _LONGEST_SENTENCE], 1)[0]

    @property
    def is_of_the_source(self) -> bool:
        """Whether it describes the data set that the task was cut from, rather than the task."""
        if self.is_of_the_task or self.path[:2] == ("prose", "profiles"):
            return False
        opening = self.sentence.partition(self.written)[0]
        return self.path[:2] == ("prose", "original_data") or bool(_OF_THE_SOURCE.search(opening))

    @property
    def is_of_the_task(self) -> bool:
        """Whether its sentence says that it describes the task, as with "this split"."""
        return bool(_OF_THE_TASK.search(self.sentence))

    @property
    def figure_named(self) -> str | None:
        """The figure that the words beside it name, as the end of that figure's placeholder: `.queries`."""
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
        counted = _KEY_OF_NOUN.get(count.noun) if (count := self.counted) else None
        return counted and f".{counted}"

    def profile_beside(self, names: Iterable[str]) -> str | None:
        """The profile that the words right beside it give it to, as in "BM25 scores 0.61" or "0.61 for BM25"."""
        named = _PROFILE_AFTER.match(self.text, self.end)
        if not named:
            named = _PROFILE_BEFORE.search(self.text[max(0, self.start - 2 * _NEAR) : self.start])
            if not named or named["compared"]:
                return None
        return next((name for name in names if named["name"].lower() in (name.lower(), _last_word(name))), None)

    def profile(self, names: Iterable[str]) -> str | None:
        """The profile that it belongs to. If none is named beside it, that is the one that its sentence begins with,
        or that its passage is about, provided that the sentence names no other."""
        if beside := self.profile_beside(names):
            return beside
        words = re.findall(r"[^\W_]+", PLACEHOLDER.sub("", self.sentence).lower())
        places = {name: words.index(word) for name in names if (word := _last_word(name)) in words}
        own = str(self.path[2]) if self.path[:2] == ("prose", "profiles") else None
        leading = (name for name, place in places.items() if place < 3 and words[0] in (*_OPENERS, *name.split("_")))
        subject = next(leading, own)
        return subject if places.keys() <= {subject} else None


def typed_numbers(owner: Owner) -> Iterator[TypedNumber]:
    """The numbers in a spec's prose that may be figures."""
    markdown = is_markdown(owner)
    for path, text in passages(owner):
        end = 0
        for digit in _START.finditer(text):
            start = digit.start() - text.endswith(".", 0, digit.start())
            if start < end or not (match := _NUMBER.match(text, start)):
                continue
            kind, end = cast(Kind, match.lastgroup), match.end()
            number = TypedNumber(path, text, start, end, kind, _value(match[kind], kind))
            is_code = markdown and path[0] != "training" and text.count("`", 0, start) % 2
            # Code, and a decimal comma as in the range [0,100], count only beside the name of a metric.
            is_doubtful = is_code or number.written.startswith("0,")
            if not _is_no_figure(text, start) and (not is_doubtful or number.metric):
                yield number
        ends = (space.start() for space in _AFTER_SPELLED.finditer(text)) if "safeguard" in text else ()
        for word in filter(None, (_SPELLED.search(text, max(0, end - len("eleven")), end) for end in ends)):
            spelled = TypedNumber(path, text, *word.span(1), "whole", Decimal(_WORDS.index(word[1].lower()) + 2))
            if spelled.figure_named == ".safeguard_rows":  # other small counts are seldom figures
                yield spelled


def _plural(noun: str) -> str:
    return noun.lower().replace("query", "queries").removesuffix("s") + "s"


def _last_word(profile: str) -> str:
    return profile.lower().split("_")[-1]


def _value(digits: str, kind: Kind) -> Decimal:
    if kind == "score":
        return Decimal(digits.replace(",", "."))
    return Decimal(re.sub("[, ]", "", digits).lower().replace("k", "000")).scaleb(-2 if kind == "share" else 0)


def _is_no_figure(text: str, start: int) -> bool:
    """Whether the number is in an address or a placeholder, is a significance or confidence level, or is 0% or 100%."""
    before = text[max(0, start - _LONGEST_SENTENCE) : start]
    in_address = "://" in before and not re.search(r"\s", before.rpartition("://")[2])
    in_placeholder = before.rfind("{{") > before.rfind("}}")
    return in_address or in_placeholder or bool(_SIGNIFICANCE.search(before[-6:]) or _NO_SHARE.match(text, start))
