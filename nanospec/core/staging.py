"""Writes several files together: first into a hidden folder, and then into place by renaming."""

from __future__ import annotations

import contextlib
import filecmp
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import cannot_write, partial_beside, scratch_beside
from nanospec.core.wording import counted, some_of


class Stage:
    """The files to put into `folder`. A new folder appears in one rename; otherwise files move in the order staged."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self.scratch, self._is_new = folder, scratch, scratch.parent != folder
        self._staged: dict[Path, Path] = {}
        self._obsolete: list[Path] = []

    @property
    def targets(self) -> list[Path]:
        return list(self._staged)

    @property
    def affected(self) -> list[Path]:
        """The files to remove, followed by the files to write."""
        return [*(path for path in dict.fromkeys(self._obsolete) if path not in self._staged), *self._staged]

    def path_for(self, target: Path) -> Path:
        """The temporary path to write `target`'s content to."""
        inside = target.relative_to(self.folder) if self._is_new else Path(str(len(self._staged)), target.name)
        staged = self._staged.setdefault(target, self.scratch / inside)
        staged.parent.mkdir(parents=True, exist_ok=True)
        return staged

    def is_unchanged(self, target: Path) -> bool:
        return target in self._staged and filecmp.cmp(target, self._staged[target], shallow=False)

    def remove(self, targets: Iterable[Path]) -> None:
        """Marks files for removal. One that is also staged is replaced instead."""
        self._obsolete += targets

    def commit(self) -> None:
        if not self.affected:
            return
        if self._is_new:
            self.scratch.rename(self.folder)
            return
        with contextlib.ExitStack() as tidy:
            ready = {}
            for target, staged in self._staged.items():  # a target may be on another disk, so it is copied first
                _make_parents(target, tidy)
                ready[target] = _temporary_beside(target, tidy)
                shutil.move(staged, ready[target])
            with contextlib.ExitStack() as undo:
                for target in self.affected:
                    _prepare_undo(target, undo, tidy)
                    if target in ready:
                        ready[target].replace(target)
                    else:
                        target.unlink(missing_ok=True)
                undo.pop_all()


def _make_parents(target: Path, tidy: contextlib.ExitStack) -> None:
    def remove_if_empty(folder: Path) -> None:
        with contextlib.suppress(OSError):
            folder.rmdir()

    for folder in reversed(target.parents):
        if not folder.is_dir():
            folder.mkdir(exist_ok=True)
            tidy.callback(remove_if_empty, folder)


def _temporary_beside(target: Path, tidy: contextlib.ExitStack) -> Path:
    twin = partial_beside(target)
    tidy.callback(twin.unlink, missing_ok=True)
    return twin


def _prepare_undo(target: Path, undo: contextlib.ExitStack, tidy: contextlib.ExitStack) -> None:
    if not target.exists():
        undo.callback(target.unlink, missing_ok=True)
        return
    backup = _temporary_beside(target, tidy)
    try:
        os.link(target, backup)
    except OSError:
        shutil.copy2(target, backup)
    undo.callback(backup.replace, target)


def refuse_replacing(targets: Iterable[Path], remedy: str) -> None:
    if in_the_way := [str(path) for path in targets if os.path.lexists(path)]:
        replaced = f"{counted(len(in_the_way), 'file')} would be replaced"
        raise NanospecError(f"{replaced}, so nothing was written: {some_of(in_the_way)}. {remedy}")


@contextlib.contextmanager
def staging(folder: Path) -> Iterator[Stage]:
    """Yields a Stage, and commits it only if the block raises no error."""
    with scratch_beside(folder / "new" if folder.exists() else folder) as scratch:
        try:
            yield (stage := Stage(folder, scratch))
            stage.commit()
        except OSError as error:
            raise cannot_write(folder, error) from error
