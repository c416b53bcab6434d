"""The pages' folder: compares it with what the specs give, and brings it up to date."""

from __future__ import annotations

import difflib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import write_atomically
from nanospec.core.findings import Finding, Location, capped
from nanospec.core.manifest import Manifest
from nanospec.core.staging import refuse_replacing

# Each page has a stamp that identifies it, so this manifest only names the folder of the user's templates. It is absent
# when the built-in templates are used.
PAGES_MANIFEST = ".nanospec-pages"
_SUBFOLDERS = ("charts", "configs")
_DIFFERENCE_LINES = 30
_REMEDY = "run `nanospec generate`; to change a page, edit its spec"


@dataclass(frozen=True)
class PagesFolder:
    """`expected` has the content that each file should have.

    Orphans, which are files that no spec gives, are sought in the subfolders of `scope`, or in all if it is None.
    """

    out: Path
    expected: dict[str, bytes]
    scope: set[str] | None
    templates: Path | None

    @cached_property
    def _manifest(self) -> Manifest:
        return Manifest(self.out / PAGES_MANIFEST)

    def differences(self) -> list[Finding]:
        stale, missing = [], []
        for path, content in self.expected.items():
            found = self._read(path)
            if found is None:
                missing.append(Finding("missing-page", f"{path} is missing", Location(self.out / path), _REMEDY))
            elif found != content:
                stale.append(self._stale(path, found, content))
        found = self._read(PAGES_MANIFEST)
        if found and self.templates and found != (content := _manifest_content(self.out, self.templates)):
            stale.append(self._stale(PAGES_MANIFEST, found, content))
        return capped([*stale, *missing, *map(self._orphaned, self._orphans())], by_file=False)

    def update(self, *, overwrite: bool) -> tuple[list[Path], list[Path], list[Finding]]:
        """Returns the files written, the files removed, and warnings about orphans that nanospec did not write."""
        self._refuse_unsafe_targets(overwrite)
        orphans = list(self._orphans())
        removed = [self._remove(path) for path in orphans if self._manifest.owns(self.out / path)]
        if not self.templates and self._manifest.path.is_file():
            removed.append(self._remove(PAGES_MANIFEST))
        # The manifest is written first, so that `sync` uses the same templates after an interrupted run.
        manifest = {PAGES_MANIFEST: _manifest_content(self.out, self.templates)} if self.templates else {}
        written = []
        for path, content in (manifest | self.expected).items():
            if self._read(path) != content:
                write_atomically(self.out / path, content, durable=False)
                written.append(self.out / path)
        left = [replace(self._orphaned(path), severity="warning") for path in orphans if self.out / path not in removed]
        return written, removed, capped(left, by_file=False)

    def _refuse_unsafe_targets(self, overwrite: bool) -> None:
        home = self.out.resolve()
        for path in (PAGES_MANIFEST, *self.expected):
            if not (self.out / path).resolve().is_relative_to(home):
                raise NanospecError(f"{self.out / path} is reached by a link that leaves {self.out}; remove the link")
        foreign = (path for path in self.expected if not (overwrite or self._manifest.owns(self.out / path)))
        remedy = "These are not pages that nanospec wrote. Move them away, give another --out, or pass --overwrite"
        refuse_replacing([self.out / path for path in foreign], remedy)

    def _orphans(self) -> Iterator[str]:
        """The files that no spec gives. Links are not followed, and nor are folders deeper than the charts."""
        for entry in _visible(self.out):
            if self.scope is not None and entry.name not in self.scope:
                continue
            inner = _visible(entry) if not entry.is_symlink() else []
            inner += [
                file for each in inner if each.name in _SUBFOLDERS and not each.is_symlink() for file in _visible(each)
            ]
            paths = (file.relative_to(self.out).as_posix() for file in (entry, *inner) if file.is_file())
            yield from (path for path in paths if path not in self.expected)

    def _read(self, path: str) -> bytes | None:
        try:
            return (self.out / path).read_bytes()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None
        except OSError as error:
            raise NanospecError(f"cannot read {self.out / path}: {error.strerror}; check its permissions") from error

    def _remove(self, path: str) -> Path:
        try:
            (self.out / path).unlink()
        except OSError as error:
            raise NanospecError(f"cannot remove {self.out / path}: {error.strerror}; check its permissions") from error
        self._manifest.remove_empty_folders([self.out / path])
        return self.out / path

    def _orphaned(self, path: str) -> Finding:
        remedy = "move or delete it; `generate` removes only files that it wrote"
        remedy = "run `nanospec generate`, which removes it" if self._manifest.owns(self.out / path) else remedy
        return Finding("orphaned-page", f"no spec gives {path}", Location(self.out / path), remedy)

    def _stale(self, path: str, found: bytes, expected: bytes) -> Finding:
        old, new = (content.decode(errors="replace").splitlines() for content in (found, expected))
        if old == new:
            remedy = f"{_REMEDY}. Keep git from converting them with `* text=auto eol=lf` in .gitattributes"
            return Finding("stale-page", f"{path} differs only in its line endings", Location(self.out / path), remedy)
        lines = list(difflib.unified_diff(old, new, "on disk", "from the specs", n=1, lineterm=""))
        if len(lines) > _DIFFERENCE_LINES:
            lines[_DIFFERENCE_LINES:] = [f"… and {len(lines) - _DIFFERENCE_LINES:,} more lines"]
        same = next((index for index, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1), None)
        line = min(len(old), len(new)) + (len(old) > len(new)) if same is None else same + 1
        message = "\n    ".join([f"{path} differs from what the specs give", *(each[:2000] for each in lines)])
        return Finding("stale-page", message, Location(self.out / path, max(1, line)), _REMEDY)


def _manifest_content(out: Path, templates: Path) -> bytes:
    """The templates' path is stored relative to the pages, so that it is right in every clone."""
    home, folder = out.resolve(), templates.resolve()
    path = Path(os.path.relpath(folder, home)) if folder.drive == home.drive else folder
    return f"{json.dumps({'templates': path.as_posix()}, indent=2)}\n".encode()


def _visible(folder: Path) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    except OSError:
        return []
