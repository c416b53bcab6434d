"""Chooses tasks by their ids, languages and families."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths, as_paths
from nanospec.core.wording import choose_from, quoted, suggestion
from nanospec.spec.tasks import SPEC_SUFFIXES, Task

Choices = str | Iterable[str]

SPECS_FOLDER = "specs"


def spec_paths(paths: Paths) -> list[Path]:
    """A path that does not exist may be a task's id or a group's name, which are looked for here and in `specs`."""

    def meant(path: Path) -> Path:
        if _is_data_of_group(path):
            return SPECS_FOLDER / path
        places = (
            f"{folder / path}{suffix}" for folder in (Path(), Path(SPECS_FOLDER)) for suffix in ("", *SPEC_SUFFIXES)
        )
        return next((Path(place) for place in places if Path(place).exists()), path)

    return list(map(meant, as_paths(paths)))


def _is_data_of_group(path: Path) -> bool:
    """Whether `path` is a folder of tables that merely has the same name as a group in `specs`."""

    def has_specs(folder: Path) -> bool:
        return any(any(folder.glob(f"{depth}group{end}")) for depth in ("", "*/") for end in SPEC_SUFFIXES)

    return len(path.parts) == 1 and has_specs(SPECS_FOLDER / path) and not has_specs(path)


def similar_id(path: Path) -> str | None:
    """The task's id or the group's name that may have been meant. A task's name alone is matched too."""
    files = sorted(file for file in Path(SPECS_FOLDER).glob("*/*") if file.suffix in SPEC_SUFFIXES)
    ids = [file.parent.name if file.stem == "group" else f"{file.parent.name}/{file.stem}" for file in files]
    return next((each for each in ids if each.endswith(f"/{path}")), None) or suggestion(path.as_posix(), ids)


def with_language_and_family(tasks: Sequence[Task], language: Choices, family: Choices) -> list[Task]:
    """Filters tasks, ignoring case. A language matches the queries' or the documents', and `zh` includes `zh-Hant`.

    A family is matched by words, so `legal` matches `Legal retrieval`.
    """

    def is_language(asked: str, own: str) -> bool:
        return f"{own}-".casefold().startswith(f"{asked.strip().replace('_', '-')}-".casefold())

    def is_family(asked: str, own: str) -> bool:
        return set() < _words(asked) <= _words(own)

    by_language = _matching(tasks, "language", language, lambda task: task.languages, is_language)
    by_family = _matching(tasks, "family", family, lambda task: [task.spec.family or ""], is_family)
    if tasks and not by_language & by_family:
        raise NanospecError("no selected task has both that language and that family; `nanospec list` shows them")
    return [task for task in tasks if task in by_language and task in by_family]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _matching(
    tasks: Sequence[Task],
    noun: str,
    asked: Choices,
    values: Callable[[Task], list[str]],
    fits: Callable[[str, str], bool],
) -> set[Task]:
    """A choice that no task has is an error, since a mistyped one would silently leave tasks out."""
    found = set[Task]()
    for choice in [asked] if isinstance(asked, str) else asked:
        if not (own := {task for task in tasks if any(fits(choice, value) for value in values(task))}):
            known = sorted({value for task in tasks for value in values(task) if value})
            remedy = choose_from(choice, known) if known else f"none declares a `{noun}`"
            raise NanospecError(f"no selected task has the {noun} {quoted(choice)}; {remedy}")
        found |= own
    return found or set(tasks)
