"""Writes runs where a user's own files may lie. A JSON file beside a run says whose it is."""

from __future__ import annotations

import glob
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from nanospec.core.errors import NanospecError
from nanospec.core.files import write_atomically
from nanospec.core.staging import refuse_replacing, staging
from nanospec.scoring.measures import Run
from nanospec.scoring.metrics import Lists, Positives
from nanospec.tables.hashes import file_hash
from nanospec.tables.writer import write_trec_qrels, write_trec_run
from nanospec.validators.runs import SAFEGUARD_TAG


def json_beside(path: Path) -> dict[str, Any]:
    """Empty unless the file is a JSON object."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError, RecursionError):
        return {}


def is_replaceable(target: Path, fresh: Path, notes: Iterable[Mapping[str, Any]]) -> bool:
    """`notes` are nanospec's JSON for the same purpose. One that has no hashes vouches for whatever lies beside it."""
    if not target.is_file():
        return not os.path.lexists(target)
    present = file_hash(target)
    return present == file_hash(fresh) or any(
        note.get("sha256", {}).get(target.name, present) == present for note in notes
    )


def settings_beside(run: Path) -> Path:
    return run.with_name(f"{run.name}.json")


def saved_settings(run: Path) -> dict[str, Any]:
    """What `evaluate` saved beside the run, if the run is still as it was written."""
    settings = json_beside(settings_beside(run))
    return settings if settings and settings.get("sha256") == {run.name: file_hash(run)} else {}


def save_system_run(file: Path, run: Run, settings: dict[str, Any], overwrite: bool) -> None:
    """`settings` are saved beside the run. Their `system` says whose it is."""

    def identity(system: object) -> object:  # what a system is offered does not make it another
        return isinstance(system, dict) and {key: value for key, value in system.items() if key != "safeguard"}

    system = json.loads(json.dumps(settings["system"]))
    # The tag goes wherever the file goes, so it tells of a safeguard too.
    tag = f"{system.get('name', system['model'])}{SAFEGUARD_TAG if system.get('safeguard') else ''}"
    beside, hidden = settings_beside(file), file.with_name(f".{file.name}.json")  # the second is an older release's
    with staging(file.parent) as stage:
        write_trec_run(fresh := stage.path_for(file), {query: [*own] for query, own in run.items()}, tag, run)
        earlier = [
            each for each in map(json_beside, (beside, hidden)) if identity(each.get("system")) == identity(system)
        ]
        if not (overwrite or is_replaceable(file, fresh, earlier)):
            raise NanospecError(
                f"{file} is not this system's run, so it was kept; give another --out, or pass --overwrite"
            )
        if not overwrite and not {"system", "sha256"} <= json_beside(beside).keys():
            refuse_replacing([beside], "`evaluate` did not write it: give another --out, or pass --overwrite")
        stage.remove([hidden] if "sha256" in json_beside(hidden) else [])
        text = json.dumps(settings | {"sha256": {file.name: file_hash(fresh)}}, indent=2)
        write_atomically(stage.path_for(beside), text + "\n")


def save_config_run(
    files: dict[str, Path], lists: Lists, positives: Positives, scores: dict[str, Any], overwrite: bool
) -> None:
    """`files` are the `run`, the `qrels` and the `scores`. The qrels are shared by the task's subsets."""
    folder = files["run"].parent
    notes = {path: json_beside(path) for path in folder.glob(f"{glob.escape(files['qrels'].stem)}.*.json")}
    of_task = {path: note for path, note in notes.items() if note.get("task") == scores["task"] and "per_query" in note}
    own = [of_task[files["scores"]]] if files["scores"] in of_task else []
    with staging(folder) as stage:
        fresh = {kind: stage.path_for(path) for kind, path in files.items()}
        write_trec_run(fresh["run"], lists, scores["subset"])
        write_trec_qrels(fresh["qrels"], {query: dict.fromkeys(sorted(each), 1) for query, each in positives.items()})
        hashes = {files[kind].name: file_hash(fresh[kind]) for kind in ("run", "qrels")}
        write_atomically(fresh["scores"], json.dumps(scores | {"sha256": hashes}, indent=2) + "\n")
        vouching = {"run": own, "scores": own, "qrels": list(of_task.values())}
        foreign = [
            files[kind] for kind in files if not (overwrite or is_replaceable(files[kind], fresh[kind], vouching[kind]))
        ]
        refuse_replacing(foreign, "`run` did not write them so: give another --out, or pass --overwrite")
