"""Decides which of a source's pins are enforced, and which are written again."""

from __future__ import annotations

from functools import partial

from nanospec.pipeline.updates import is_skeleton
from nanospec.sources.access import Access
from nanospec.sources.reading import SourceReader
from nanospec.spec.source_file import SourceFile, pin_of, place_of
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.document import KeyPath


def source_reader(task: Task, access: Access, accepts: bool = False, repin: bool = False) -> SourceReader:
    """A reader for the task's source.

    With `accepts`, a changed local file or an edited address is read whatever its pin says. New content at the same
    address was not the user's edit, so it needs `repin`.
    """
    assert task.spec.source
    locked = task.lock.built.files if task.lock.built else {}

    def may_repin(file: SourceFile) -> bool:
        is_edited = place_of(file) not in locked and pin_of(file) in locked.values()
        return accepts and (repin or is_edited or not file.is_remote)

    files = task.spec.source.files
    opened = {name: file.model_copy(update={"sha256": None}) for name, file in files.items() if may_repin(file)}
    source = task.spec.source.model_copy(update={"files": files | opened})
    locate = partial(task.document.locate, "source")
    return SourceReader(source, task.name, task.group.folder, access, locate, is_new=is_skeleton(task))


def pin_changes(task: Task, reader: SourceReader) -> dict[KeyPath, object]:
    assert task.spec.source
    changes: dict[KeyPath, object] = {}
    for name, found in reader.missing_pins().items():
        declared = task.spec.source.files[name]
        if found.revision != declared.revision:
            changes["source", "files", name, "revision"] = found.revision
        if pin_of(found) != pin_of(declared):
            changes["source", "files", name, "sha256"] = found.sha256
    return changes
