"""Facts about published tasks that their metadata leaves out or gets wrong."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import NamedTuple

from nanospec.core.wording import counted, some_of

_TRANSLATIONS = "ar de es fr it ja ko no pt sr sv th vi".split()  # noqa: SIM905
_EMPTY_POSITIVE = "The published corpus keeps its empty documents, and one of them is a positive."


class KnownError(NamedTuple):
    tasks: list[str]
    values: dict[str, object]
    reason: str


CORRECTIONS = (
    KnownError(
        [f"NanoBEIR-{language}/NanoNFCorpus" for language in _TRANSLATIONS],
        {"recall": "per_query"},
        "The published recall@100 is the mean of each query's, where other tasks pool it.",
    ),
    KnownError(
        ["NanoBEIR-en/NanoSCIDOCS", "NanoBEIR-ko/NanoSCIDOCS"],
        {"waivers": [{"rule": "empty-text", "reason": _EMPTY_POSITIVE}]},
        _EMPTY_POSITIVE,
    ),
)


def corrections_of(task: str) -> dict[str, object]:
    return {key: value for each in CORRECTIONS if task in each.tasks for key, value in each.values.items()}


def correction_notes(imported: Container[str]) -> Iterator[str]:
    for each in CORRECTIONS:
        if tasks := [task for task in each.tasks if task in imported]:
            keys = "`, `".join(each.values)
            yield f"Set `{keys}` in {counted(len(tasks), 'task')} ({some_of(tasks)}). {each.reason}"
