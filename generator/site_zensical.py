"""Lays the pages out as a Zensical project, and builds it."""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

import yaml

from nanospec.core.errors import NanospecError
from nanospec.generator.site_configs import with_config_pages

_ASSETS = Path(__file__).with_name("assets")


def run_zensical(pages: Path, sources: Mapping[str, str], project: Path) -> Path:
    """Zensical reads and writes only inside its project, so it gets a copy of the pages. Returns the built site."""
    shutil.copytree(_ASSETS / "theme", project / "theme", copy_function=shutil.copyfile)
    shutil.copytree(pages, project / "docs", copy_function=shutil.copyfile, ignore=shutil.ignore_patterns(".*"))
    for name, markdown in with_config_pages(pages, sources):
        (project / "docs" / name).write_text(markdown, encoding="utf-8")
    settings = yaml.safe_load((_ASSETS / "zensical.yml").read_bytes()) | {"nav": _navigation(sources)}
    (project / "mkdocs.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    # Zensical runs in its own process, because it keeps global state and prints directly to the terminal.
    command = [sys.executable, "-P", "-m", "zensical", "build", "--config-file", str(project / "mkdocs.yml")]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise NanospecError(
            f"Zensical could not build {pages}: {reason}; run `nanospec generate`, or reinstall the `site` extra"
        )
    return project / "site"


def _navigation(names: Iterable[str]) -> list[object]:
    sections: dict[str, list[dict[str, str]]] = {}
    for path in sorted(map(PurePosixPath, names), key=lambda path: (path.parts[0].lower(), path.stem != "index")):
        if len(path.parts) == 2:
            label = path.parent.name if path.stem == "index" else path.stem
            sections.setdefault(path.parent.name, []).append({label: str(path)})
    return [{"All tasks": "index.md"}, *({name: links} for name, links in sections.items())]
