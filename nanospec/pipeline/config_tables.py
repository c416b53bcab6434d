"""Finds, builds or fetches the tables of an evaluation config, without needing its specs."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from nanospec.core import progress
from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.findings import Finding
from nanospec.core.wording import listed
from nanospec.pipeline.built_tables import fill_cache
from nanospec.sources.access import Access, NotAtHandError
from nanospec.sources.reading import SourceReader
from nanospec.spec.config import ConfigTask
from nanospec.tables.built import cache_root
from nanospec.tables.hub import fetch_dataset
from nanospec.tables.locate import NONRELEVANT
from nanospec.tables.roots import config_root


def tables_of_config(task: ConfigTask, data: Path | None, access: Access) -> Path:
    """Finds a config's tables locally, or else builds them from its source, or else fetches them from the Hub. If
    `data` is given, nothing is downloaded."""
    if isinstance(root := config_root(task, data), Path):
        return root
    remedy = "pass --data DIR, with the folder that holds its corpus, queries and qrels"
    if data:
        raise UnavailableError(f"no data at hand: {data} does not hold the tables of {task.id}; {remedy}")
    causes = []
    for way in (_from_source, _from_hub):
        try:
            if found := way(task, access):
                return found
        except NotAtHandError:
            causes.append(f"the source of {task.id} is not downloaded, and --offline allows no download")
        except NanospecError as error:
            if isinstance(error, InputError) and not task.group.on_hub:  # the Hub's tables outlast a changed source
                raise
            causes.append(str(error))
    cause = "; and ".join(causes) or f"the tables of {task.id} are not where the config says, and it has no `source`"
    in_clone = " Or run this in a clone of its specs, after `nanospec build`" * bool(task.inputs)
    raise UnavailableError(f"no data at hand: {cause}. Instead, {remedy}.{in_clone}".removesuffix("."))


def _from_source(task: ConfigTask, access: Access) -> Path | None:
    """A config may come from a stranger, so it reads no path of this machine."""
    source, built = task.spec.source, task.lock.built
    if not (source and built):
        return None
    if local := [str(file.path) for file in source.files.values() if not file.is_remote]:
        raise UnavailableError(f"the source of {task.id} is a local path, {listed(local)}, which has no address")
    locate = partial(task.document.locate, "source")
    data = SourceReader(source, task.name, task.group.folder, access, locate).read(built.pooled).data
    if other := [table for table, own in built.hashes.items() if data.hashes.get(table) != own]:
        message = f"the source gives other tables than the config was made for: its {listed(other)} differ"
        remedy = "download the config again, or pass the right tables with --data DIR"
        raise InputError([Finding("hash-mismatch", message, locate(), remedy, task=task.id)])
    fill_cache(task, data, cache_root(task))
    return cache_root(task)


def _from_hub(task: ConfigTask, access: Access) -> Path | None:
    if not ((place := task.group.spec.data) and place.hub):
        return None
    if access.offline:
        raise UnavailableError(f"{place.hub} is not fetched, and --offline allows no download")
    with progress.step(f"Fetching {place.hub}"):
        return fetch_dataset(place.hub, place.revision, {task.name: [*task.tables, NONRELEVANT]})
