"""Finds unknown ids that would be known but for their spelling. Nothing here changes an id."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from nanospec.core.wording import listed, quoted, some_of
from nanospec.spec.filters import unpadded

_SPREADSHEET = "a spreadsheet that took the ids for numbers"
_CASE = "letter case"
_PREFIXES = re.compile(r"\D+(?=\d)"), re.compile(r".*?[-_:/#]"), re.compile(r".*[-_:/#]")
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,4}$")
_ROUNDED = re.compile(r"\d([.,]\d{1,15})?e\+\d\d")
_LONG_NUMBER = re.compile(r"[0-9]{12,40}")


class Change(NamedTuple):
    """`filter` undoes it in a template."""

    cause: str
    filter: str


class Respelling(NamedTuple):
    unknown: str
    known: str
    changes: tuple[Change, ...]


_SMALL_CHANGES = (
    (Change("spaces around the id", "trim"), str.strip),
    (Change(_CASE, "lower"), str.lower),
    (Change(_SPREADSHEET, "removesuffix('.0')"), lambda text: text.removesuffix(".0")),
    (Change("leading zeros (a spreadsheet drops them)", "unpad"), unpadded),
)


def respellings(unknown: Set[str], unused: Iterable[str], *, none_meet: bool) -> list[Respelling]:
    """`unused` are the known ids that no label names. With `none_meet`, each side may have a prefix of its own.

    A part of a large corpus has ids that resemble others by chance, so case and affixes must explain half.
    """
    forms: dict[str, tuple[str, str, Change | None]] = {}
    for identifier in sorted(unknown):
        for core, change in _cores(identifier):
            if not change or _plain(core) not in forms:
                forms[_plain(core)] = identifier, core, change
    found: dict[str, Respelling] = {}
    for known in unused if unknown else ():
        for core, change in _cores(known):
            if (form := forms.get(_plain(core))) and (none_meet or not (change and form[2])):
                changes = (*filter(None, (form[2], change)), *_small_changes(form[1], core))
                new = Respelling(form[0], known, _with_replacement(changes, form[0], known))
                found[form[0]] = min(found.get(form[0], new), new, key=lambda each: len(each.changes))
    telling = [each for each in found.values() if all("spreadsheet" in change.cause for change in each.changes)]
    return list(found.values()) if 2 * len(found) >= len(unknown) else telling


def described(found: list[Respelling], table: str) -> str:
    causes = listed(dict.fromkeys(change.cause for each in found for change in each.changes))
    varied = {each.changes: each for each in reversed(found)}.values()
    examples = [f"{quoted(each.unknown)} for {quoted(each.known)}" for each in dict.fromkeys([*varied, *found])]
    return f"the qrels spell ids otherwise than {table}: {some_of(examples)}. The likely cause is {causes}"


def _cores(identifier: str) -> Iterator[tuple[str, Change | None]]:
    yield identifier, None
    if _LONG_NUMBER.fullmatch(identifier):
        yield f"{int(identifier):.5e}", Change(_SPREADSHEET, "")
    for prefix in dict.fromkeys(found[0] for pattern in _PREFIXES if (found := pattern.match(identifier))):
        yield identifier.removeprefix(prefix), Change("a prefix", f"removeprefix({prefix!r})")
    if extension := _EXTENSION.search(identifier):
        yield identifier[: extension.start()], Change("a suffix", f"removesuffix({extension[0]!r})")


def _plain(text: str) -> str:
    text = text.strip().lower()
    return f"{float(text.replace(',', '.')):.5e}" if _ROUNDED.fullmatch(text) else unpadded(text.removesuffix(".0"))


def _small_changes(one: str, other: str) -> Iterator[Change]:
    """Those without which the two stay apart."""
    for change, _ in _SMALL_CHANGES:
        pair = one, other
        for undo in (undo for each, undo in _SMALL_CHANGES if each != change):
            pair = undo(pair[0]), undo(pair[1])
        if pair[0] != pair[1]:
            yield change


def _with_replacement(changes: tuple[Change, ...], *pair: str) -> tuple[Change, ...]:
    """Rounding lost digits, so only naming the id undoes it."""
    if all(change.filter for change in changes):
        return changes
    rounded, whole = sorted(pair, key=str.isdigit)
    return (Change(_SPREADSHEET, f"replace({rounded!r}, {whole!r})"),)
