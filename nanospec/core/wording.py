"""Helpers for the wording of messages and pages."""

from __future__ import annotations

import difflib
import re
import shlex
from collections.abc import Iterable, Sequence
from functools import lru_cache

EXAMPLES_SHOWN = 3


def some_of(examples: Sequence[str]) -> str:
    """List the first few examples and count the rest."""
    rest = len(examples) - EXAMPLES_SHOWN
    return ", ".join(examples[:EXAMPLES_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun, as in `1 query` and `1,200 queries`."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or (noun[:-1] + 'ies' if noun.endswith('ry') else noun + 's')}"


def listed(names: Iterable[str]) -> str:
    """Joins names as in `a and b` or `a, b and c`."""
    *rest, last = [*names] or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def quoted(identifier: str) -> str:
    return f"`{identifier[:80]}`" if identifier.isprintable() and identifier == identifier.strip() else repr(identifier)


def suggestion(word: str, choices: Iterable[str]) -> str | None:
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    return by_lower_case[close[0]] if close else None


def choose_from(word: str, choices: Iterable[str]) -> str:
    """The help for a word that is not one of `choices`."""
    choices = list(choices)
    close = suggestion(word, choices)
    return f"did you mean `{close}`?" if close else f"choose from: {', '.join(choices) or '(none is declared)'}"


@lru_cache(4096)
def plain_name(name: str) -> str:
    """Drops case and punctuation, so that `Query ID`, `query_id` and `query-id` are equal."""
    return re.sub(r"[\W_]", "", name[:100].casefold())


def command_line(*words: object) -> str:
    """A nanospec command, quoted for a shell."""
    return shlex.join(["nanospec", *map(str, words)])
