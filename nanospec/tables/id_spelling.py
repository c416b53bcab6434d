"""Finds unknown ids that would be known but for their spelling. Nothing here changes an id."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from nanospec.core.wording import listed, quoted, some_of
from nanospec.spec.filters import unpadded

_SPREADSHEET = "a spreadsheet that took the ids for numbers"
_PREFIXES = re.compile(r"\D+(?=\d)"), re.compile(r".*?[-_:/#]"), re.compile(r".*[-_:/#]")
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,4}$")
_ROUNDED = re.compile(r"\d([.,]\d{1,15})?e\+\d\d")
_LONG_NUMBER = re.compile(r"[0-9]{12,40}")


class IdMismatchCause(NamedTuple):
    """`filter` undoes it in a template, if anything does. A `telling` one is seldom a likeness by chance."""

    cause: str
    filter: str | None
    telling: bool = False


class Respelling(NamedTuple):
    unknown: str
    known: str
    changes: tuple[IdMismatchCause, ...]


_LOST_DIGITS = IdMismatchCause(
    "a spreadsheet that rounded the ids, so that only the original file has them", None, True
)
_SMALL_CHANGES = (
    (IdMismatchCause("spaces around the id", "trim"), str.strip),
    (IdMismatchCause("letter case", "lower"), str.lower),
    (IdMismatchCause(_SPREADSHEET, "removesuffix('.0')", True), lambda text: text.removesuffix(".0")),
    (IdMismatchCause("leading zeros (a spreadsheet drops them)", "unpad", True), unpadded),
)


def respellings(unknown: Set[str], unused: Iterable[str], *, none_meet: bool) -> list[Respelling]:
    """`unused` are the known ids that no label names. With `none_meet`, each side may have a prefix of its own.

    A part of a large corpus has ids that resemble others by chance, so a likeness must explain enough.
    """
    forms: dict[str, tuple[str, str, IdMismatchCause | None]] = {}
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
                earlier = found.setdefault(form[0], new)
                if earlier.known != known and _ROUNDED.fullmatch(form[0].lower()):
                    found[form[0]] = earlier._replace(changes=(_LOST_DIGITS,))
                elif len(new.changes) < len(earlier.changes):
                    found[form[0]] = new
    telling = [each for each in found.values() if all(change.telling for change in each.changes)]
    is_one_affix = (
        len(found) == 1 and not none_meet and all(_plain(each.unknown) != _plain(each.known) for each in found.values())
    )
    if 2 * len(found) >= len(unknown) and not is_one_affix:
        return list(found.values())
    return telling if len(telling) >= min(5, len(unknown) / 10) else []


def described(found: list[Respelling], table: str) -> str:
    causes = listed(dict.fromkeys(change.cause for each in found for change in each.changes))
    varied = {each.changes: each for each in reversed(found)}.values()
    examples = [f"{quoted(each.unknown)} for {quoted(each.known)}" for each in dict.fromkeys([*varied, *found])]
    return f"the qrels spell ids otherwise than {table}: {some_of(examples)}. The likely cause is {causes}"


def _cores(identifier: str) -> Iterator[tuple[str, IdMismatchCause | None]]:
    yield identifier, None
    if _LONG_NUMBER.fullmatch(identifier):
        yield f"{int(identifier):.5e}", IdMismatchCause(_SPREADSHEET, "", True)
    if re.fullmatch(r"[0-9]+\.[0-9]*[1-9]0+", identifier):
        yield identifier.rstrip("0"), _LOST_DIGITS
    *others, longest = (found[0] if (found := pattern.match(identifier)) else "" for pattern in _PREFIXES)
    if longest and longest != others[1]:  # as in an address, whose start differs from id to id
        yield identifier.removeprefix(longest), IdMismatchCause("a prefix", f"split({longest[-1]!r}) | last")
    for prefix in filter(None, dict.fromkeys(others)):
        yield identifier.removeprefix(prefix), IdMismatchCause("a prefix", f"removeprefix({prefix!r})")
    if extension := _EXTENSION.search(identifier):
        yield identifier[: extension.start()], IdMismatchCause("a suffix", f"removesuffix({extension[0]!r})")


def _plain(text: str) -> str:
    text = text.strip().lower()
    return f"{float(text.replace(',', '.')):.5e}" if _ROUNDED.fullmatch(text) else unpadded(text.removesuffix(".0"))


def _small_changes(one: str, other: str) -> Iterator[IdMismatchCause]:
    """Those without which the two stay apart."""
    for change, _ in _SMALL_CHANGES:
        pair = one, other
        for undo in (undo for each, undo in _SMALL_CHANGES if each != change):
            pair = undo(pair[0]), undo(pair[1])
        if pair[0] != pair[1]:
            yield change


def _with_replacement(changes: tuple[IdMismatchCause, ...], *pair: str) -> tuple[IdMismatchCause, ...]:
    """Rounding lost digits, so only naming the id undoes it."""
    if all(change.filter != "" for change in changes):
        return changes
    rounded, whole = sorted(pair, key=str.isdigit)
    return (IdMismatchCause(_SPREADSHEET, f"replace({rounded!r}, {whole!r})", True),)
