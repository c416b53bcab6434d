"""`site`: builds a static site from the generated pages, with MkDocs and its Material theme."""

from __future__ import annotations

import contextlib
import io
import logging
import logging.handlers
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

from nanospec.core.errors import NanospecError
from nanospec.core.extras import import_extra, require_extra
from nanospec.core.files import StrPath, scratch_beside
from nanospec.core.staging import staging
from nanospec.core.wording import some_of
from nanospec.generator.site_files import MARKER, stage_site

_ASSETS = Path(__file__).with_name("assets")


def build_site(pages: StrPath = "docs_out", *, out: StrPath | None = None, overwrite: bool = False) -> Path:
    """Build the site and return its folder, by default `site` beside the pages. A broken link stops the build.

    Other files in the folder, such as .git and CNAME, stay. One that is in the way needs `overwrite`.
    """
    pages = Path(pages)
    site = Path(os.path.normpath(pages / os.pardir / "site") if out is None else out)
    _refuse_wrong_folders(pages, site, overwrite)
    require_extra("material", "site")
    with staging(site.resolve()) as stage, scratch_beside(site.resolve()) as fresh:
        _build(pages.resolve(), fresh)
        stage_site(fresh, stage, overwrite)
    for folder in {path.parent for path in stage.affected if not path.exists()}:
        with contextlib.suppress(OSError):
            os.removedirs(folder)
    return site


def _refuse_wrong_folders(pages: Path, site: Path, overwrite: bool) -> None:
    if not (pages / "index.md").is_file():
        raise NanospecError(f"{pages} holds no index.md; run `nanospec generate`, and name the folder that it wrote")
    if site.resolve().is_relative_to(pages.resolve()) or pages.resolve().is_relative_to(site.resolve()):
        raise NanospecError(f"{site} and {pages} lie one inside the other; give --out a folder of its own")
    if site.is_file() or not (overwrite or (site / MARKER).exists() or {*site.glob("[!.]*")} <= {site / "CNAME"}):
        raise NanospecError(f"{site} is not a site that nanospec built; give --out a new folder, or pass --overwrite")


def _build(pages: Path, site: Path) -> None:
    settings = yaml.safe_load((_ASSETS / "mkdocs.yml").read_text(encoding="utf-8"))
    settings["theme"]["custom_dir"] = str(_ASSETS / "theme")
    settings |= {"docs_dir": str(pages), "site_dir": str(site), "nav": _navigation(pages)}
    settings["hooks"] = [str(Path(__file__).with_name("site_hooks.py"))]
    with tempfile.TemporaryDirectory() as scratch, _warnings() as warnings:
        file = Path(scratch, "mkdocs.yml")
        file.write_text(yaml.safe_dump(settings), encoding="utf-8")
        config = import_extra("mkdocs.config", "site").load_config(str(file))
        config.plugins.on_startup(command="build", dirty=False)
        try:
            import_extra("mkdocs.commands.build", "site").build(config)
        except (import_extra("mkdocs.exceptions", "site").MkDocsException, UnicodeError) as error:
            raise NanospecError(f"{pages} cannot be built: {error}; run `nanospec generate`") from error
        finally:
            config.plugins.on_shutdown()
    if warnings:
        faults = some_of([record.getMessage().rstrip(".") for record in warnings])
        raise NanospecError(f"the site was not built: {faults}. Run `nanospec generate`, or mend your template")


def _navigation(pages: Path) -> list[object]:
    entries: list[object] = [{"All tasks": "index.md"}]
    for index in sorted(pages.glob("[!.]*/index.md"), key=lambda path: path.parent.name.lower()):
        name = index.parent.name
        cards = sorted(index.parent.glob("[!.]*.md"), key=lambda path: path.name.lower())
        links = [{card.stem: f"{name}/{card.name}"} for card in cards if card != index]
        entries.append({name: [{name: f"{name}/index.md"}, *links]})
    return entries


@contextlib.contextmanager
def _warnings() -> Iterator[list[logging.LogRecord]]:
    """Collects what MkDocs warns of, and keeps the theme's announcements off the terminal."""
    logger, handler = logging.getLogger("mkdocs"), logging.handlers.BufferingHandler(sys.maxsize)
    handler.setLevel(logging.WARNING)
    logger.addHandler(handler)
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            yield handler.buffer
    finally:
        logger.removeHandler(handler)
