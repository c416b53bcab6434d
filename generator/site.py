"""`site`: builds a static site from the generated pages."""

from __future__ import annotations

import filecmp
import os
import shutil
import tempfile
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.extras import require_extra
from nanospec.core.files import StrPath
from nanospec.core.manifest import Manifest
from nanospec.generator.site_articles import read_articles
from nanospec.generator.site_links import refuse_broken_links
from nanospec.generator.site_search import write_search_index
from nanospec.generator.site_zensical import run_zensical

SITE_MANIFEST = ".nanospec-site"


def build_site(pages: StrPath = "docs_out", *, out: StrPath | None = None, overwrite: bool = False) -> Path:
    """Build the site and return its folder, which is `site` beside the pages by default. A broken link stops the build.

    Other files in that folder, such as .git and CNAME, are kept. Pass `overwrite` if the site must replace one.
    """
    pages = Path(pages)
    site = Path(os.path.normpath(pages / os.pardir / "site") if out is None else out)
    manifest = Manifest(site.resolve() / SITE_MANIFEST)
    _refuse_wrong_folders(pages, site, overwrite or manifest.exists())
    require_extra("zensical", "site")
    sources = _read_sources(pages)
    with manifest.staging() as stage, tempfile.TemporaryDirectory() as project:
        fresh = run_zensical(pages, sources, Path(project))
        articles = read_articles(pages, sources, fresh)
        refuse_broken_links(pages, articles, fresh)
        write_search_index(articles, fresh)
        stage.remove(manifest.own_files())
        for file in sorted(path for path in fresh.rglob("*") if path.is_file()):
            target = stage.folder / file.relative_to(fresh)
            if target.is_file() and filecmp.cmp(file, target, shallow=False):
                shutil.copystat(target, file)  # keep the date, so that upload tools skip the file
            shutil.move(file, stage.path_for(target))
        if not overwrite:
            manifest.refuse_foreign(stage, "They are not as nanospec wrote them. Move them away, or pass --overwrite")
    return site


def _refuse_wrong_folders(pages: Path, site: Path, may_hold_files: bool) -> None:
    if not (pages / "index.md").is_file():
        raise NanospecError(f"{pages} holds no index.md; run `nanospec generate`, and name the folder that it wrote")
    if site.resolve().is_relative_to(pages.resolve()) or pages.resolve().is_relative_to(site.resolve()):
        raise NanospecError(f"{site} and {pages} lie one inside the other; give --out a folder of its own")
    if site.is_file() or not (may_hold_files or {*site.glob("[!.]*")} <= {site / "CNAME"}):
        raise NanospecError(f"{site} is not a site that nanospec built; give --out a new folder, or pass --overwrite")


def _read_sources(pages: Path) -> dict[str, str]:
    """Each page's Markdown, by its path in the folder. Hidden files are skipped."""
    names = sorted(
        (path.relative_to(pages).as_posix() for path in pages.rglob("*.md") if path.is_file()), key=str.lower
    )
    return {name: _read(pages / name) for name in names if "/." not in f"/{name}"}


def _read(page: Path) -> str:
    try:
        return page.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise NanospecError(f"{page} cannot be read: {error}; run `nanospec generate`, or save it as UTF-8") from error
