"""Which sources a page credits, and what it asks readers to cite."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from nanospec.generator.bibtex import entries_for, entries_in, key_of
from nanospec.spec.base import HUB_PATTERN
from nanospec.spec.narrative import Citation
from nanospec.spec.tasks import Collection, Group, Owner, Task

_HUB = "https://huggingface.co/datasets/"
_ARXIV = re.compile(r"arxiv(?:\.org/(?:abs|pdf|html)/|\.)(\d{4}\.\d{4,5})")
_NO_PART_OF_AN_ADDRESS = re.compile(r"^https?://(www\.)?((dx\.)?doi\.org/)?|/+$")


def identities(source: Citation) -> set[str]:
    """Two references that share one of these strings are the same source.

    The title comes with the kind of source, because a paper and its data set often have the same title.
    """
    addresses = {_plain_address(each) for each in (source.url, source.doi) if each}
    return addresses | {f"{'paper' if source.is_paper else 'other'}: {_letters(source.title) or source.title}"}


def distinct(references: Iterable[Citation]) -> list[Citation]:
    """Each source once. A later mention fills in what the first one lacks."""
    kept: list[Citation] = []
    places: dict[str, int] = {}
    for each in references:
        names = identities(each)
        place = min((places[name] for name in names if name in places), default=len(kept))
        places = dict.fromkeys(names, place) | places
        if place == len(kept):
            kept.append(each)
        else:
            kept[place] = each.model_copy(update={key: value for key, value in kept[place] if value})
    return kept


def sources_of(owner: Owner) -> list[Citation]:
    """The sources that a page lists. A task without references gets those that its whole group shares."""
    if isinstance(owner, Task) and not owner.spec.references:
        return _common_sources(owner.group)
    return distinct(owner.spec.references)


def how_to_cite(owner: Owner) -> dict[str, str]:
    """The BibTeX of a page's "How to Cite", keyed by a phrase that says what it is for."""
    if not isinstance(owner, Task):
        kind = "group" if isinstance(owner, Group) else "collection"
        return _blocks({f"For the {kind} as a whole": _shared_entries(owner)})
    shared = _shared_entries(owner.group)
    own = _own_entries(owner, shared)
    if own == shared:
        return _blocks({f"For this task's data, and for its group, {owner.group.name}": shared})
    others = [entry for entry in shared if entry not in own]
    return _blocks({"For this task's data": own, f"For {owner.group.name}, the group that it belongs to": others})


def upstream_link(task: Task) -> tuple[str, str | None] | None:
    """The name and address of the data set that the texts come from, as far as the spec tells."""
    stated = (
        each.upstream.dataset for each in (task.spec.provenance, task.group.spec.provenance) if each and each.upstream
    )
    files = list(task.spec.source.files.values()) if task.spec.source else []
    named = [each for each in (*stated, *(file.hub for file in files)) if each]
    data_first = sorted(sources_of(task), key=lambda each: (each.is_paper, not (each.url or "").startswith(_HUB)))
    hub = task.group.spec.data.hub if task.group.spec.data else None
    links: list[tuple[str, str | None]] = [
        *((name, _HUB + name) for name in named if "/" in name and re.fullmatch(HUB_PATTERN, name)),
        *((name, name) for name in named if name.startswith(("http://", "https://"))),
        *((each.title, each.url) for each in data_first if each.url),
        *(("the source file", file.url) for file in files if file.url),
        *([(hub, _HUB + hub)] if hub else []),
        *((name, None) for name in named),
    ]
    return links[0] if links else None


def _blocks(entries: dict[str, list[str]]) -> dict[str, str]:
    return {purpose: "\n".join(own) for purpose, own in entries.items() if own}


@lru_cache(maxsize=256)  # every card of a group needs them
def _common_sources(group: Group | Collection) -> list[Citation]:
    """A group's references, without those that only some of its tasks list."""
    of_tasks = [set().union(*map(identities, task.spec.references)) for task in group.tasks if task.spec.references]
    listing = (
        (each, sum(bool(own & identities(each)) for own in of_tasks)) for each in distinct(group.spec.references)
    )
    return [each for each, tasks in listing if tasks in (0, len(group.tasks))]


def _own_entries(task: Task, shared: list[str]) -> list[str]:
    """The entries for a task's data. `shared` are its group's, which often include the paper of each task."""
    written, shared_keys = entries_in(task.spec.bibtex), set(map(key_of, shared))
    if own := [entry for entry in written if key_of(entry) not in shared_keys]:
        return own
    sources = _worth_citing(distinct(task.spec.references))
    made = list(entries_for((each for each in sources if not _is_cited(each, shared)), shared))
    # A task lists its main source first, and its group's papers after it.
    main = [entry for entry in shared if sources and _is_cited(sources[0], [entry])]
    if made:
        return made if main == shared else main + made
    return main or [entry for entry in shared if key_of(entry) in map(key_of, written)]


def _shared_entries(owner: Group | Collection) -> list[str]:
    return entries_in(owner.spec.bibtex) or list(entries_for(_worth_citing(_common_sources(owner)), ()))


def _worth_citing(sources: list[Citation]) -> list[Citation]:
    """The papers, or all where there is none."""
    return [each for each in sources if each.is_paper] or sources


def _is_cited(source: Citation, entries: list[str]) -> bool:
    text = _letters("".join(entries))
    names = [f"title{source.title}", *(_plain_address(each) for each in (source.url, source.doi) if each)]
    return any(_letters(name) in text for name in names)


@lru_cache(maxsize=4096)
def _plain_address(address: str) -> str:
    plain = _NO_PART_OF_AN_ADDRESS.sub("", address.strip().lower())
    return preprint[1] if (preprint := _ARXIV.search(plain)) else plain


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
