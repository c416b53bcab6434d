"""`generate`: cards, charts and evaluation configs, from the specs."""

from __future__ import annotations

from functools import partial

from nanospec.core.errors import NanospecError, UnavailableError
from nanospec.core.files import Paths, StrPath
from nanospec.core.report import Report, Result
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.publishing import Generated, publish
from nanospec.spec.loader import load_specs
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData


def generate(
    paths: Paths = "specs",
    *,
    out: StrPath | None = None,
    check: bool = False,
    templates: StrPath | None = None,
    overwrite: bool = False,
    with_texts: bool = False,
    licensed_only: bool = False,
    data: StrPath | None = None,
) -> Generated:
    """Write the pages, or with `check` report how they differ. A spec with errors leaves every page as it is.

    A task's file stands for its group, whose page is made from all its tasks. A file in the way that nanospec did
    not write needs `overwrite`. `with_texts` quotes examples and misses from the data at hand, by default into
    docs_texts; a task that has none is reported as not run. With `licensed_only`, so is a task that declares no
    licence, and its card quotes nothing.
    """
    if data is not None and not with_texts:
        raise NanospecError("--data is used only to quote texts; add --with-texts, or leave out --data")
    if licensed_only and not with_texts:
        raise NanospecError("--licensed-only chooses whose texts are quoted; add --with-texts, or leave it out")
    if not with_texts:
        return publish(load_specs(paths), out, templates, check=check, overwrite=overwrite)
    catalogue, unread = Catalogue(paths, data), Report()
    report = publish(
        catalogue.specs,
        out,
        templates,
        check=check,
        overwrite=overwrite,
        texts=partial(_texts, catalogue, unread),
        licensed_only=licensed_only,
    )
    report.include(unread)
    report.findings += catalogue.data_findings()
    return report


def _texts(catalogue: Catalogue, unread: Report, task: Task) -> TaskData | None:
    loaded = catalogue.load(task)
    try:
        return loaded.data
    except UnavailableError as error:
        unread.include(Report(loaded.report.findings, [Result(task.id, None, "texts", "not_run", reason=str(error))]))
        return None
