"""BibTeX entries: those of a spec's `bibtex`, and those that are made from its references."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from nanospec.spec.narrative import Citation

_ENTRY_START = re.compile(r"^(?=[ \t]*@\w+\s*[{(])", re.MULTILINE)
_KEY = re.compile(r"@\w+\s*[{(]\s*([^,\s]+)\s*,")
# BibTeX counts escaped braces too, so these signs are written as LaTeX commands.
_SPELLED = {"\\": "textbackslash", "{": "textbraceleft", "}": "textbraceright", "~": "textasciitilde"}
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_"}
    | {sign: f"\\{name}{{}}" for sign, name in (_SPELLED | {"^": "textasciicircum"}).items()}
)
_ET_AL = re.compile(r"et\.? al\.?", re.IGNORECASE)
# The note is a part of the entry's text, so that it is copied with it.
_NO_AUTHORS = "% Incomplete: the spec names no authors. Take them from the source before you cite it.\n"
_IN_ADDRESS = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})


def entries_in(bibtex: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, _ENTRY_START.split(bibtex or "")))))


def key_of(entry: str) -> str:
    return key[1].lower() if (key := _KEY.search(entry)) else entry


def entries_for(references: Iterable[Citation], others: Iterable[str]) -> Iterator[str]:
    """An entry for each reference, with a key that none of the `others` has."""
    taken = set(map(key_of, others))
    for each in references:
        author = each.authors[0].partition(",")[0].split()[-1:] if each.authors else []
        words = [*_ascii_words("".join(author)), *(word for word in _ascii_words(each.title) if len(word) > 3)][:2]
        key = f"{''.join(words) or 'source'}{each.year or ''}"
        while key in taken:
            key += "x"
        taken.add(key)
        fields = {
            "title": f"{{{each.title.translate(_LATEX)}}}",  # the inner braces keep its capitals
            "author": " and ".join(map(_author, each.authors)),
            "year": str(each.year or ""),
            "doi": (each.doi or "").translate(_IN_ADDRESS),
            "url": (each.url or "").translate(_IN_ADDRESS),
        }
        lines = (f"  {name} = {{{' '.join(value.split())}}}" for name, value in fields.items() if value)
        yield f"{'' if each.authors else _NO_AUTHORS}@misc{{{key},\n" + ",\n".join(lines) + "\n}"


def _author(name: str) -> str:
    """One name. Braces stop BibTeX from splitting "Food and Drug Administration", or failing on many commas."""
    if _ET_AL.fullmatch(name):
        return "others"
    written = name.translate(_LATEX)
    return f"{{{written}}}" if " and " in name.lower() or name.count(",") > 2 else written


def _ascii_words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower())
