"""Writes runs where a user's own files may lie. The JSON file beside a run is its manifest."""

from __future__ import annotations

import glob
import json
from pathlib import Path
from typing import Any

from nanospec.core.manifest import Manifest, digest, entries_in
from nanospec.scoring.measures import Run
from nanospec.scoring.metrics import Lists, Positives
from nanospec.tables.writer import write_trec_qrels, write_trec_run
from nanospec.validators.runs import SAFEGUARD_TAG


def json_beside(path: Path) -> dict[str, Any]:
    """Empty unless the file is a JSON object."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError, RecursionError):
        return {}


def settings_beside(run: Path) -> Path:
    return run.with_name(f"{run.name}.json")


def saved_settings(run: Path) -> dict[str, Any]:
    """What `evaluate` saved beside the run, if the run is still as it was written."""
    settings = json_beside(settings_beside(run))
    return settings if settings and settings.get("sha256") == {run.name: digest(run)} else {}


def save_system_run(file: Path, run: Run, settings: dict[str, Any], overwrite: bool) -> None:
    """`settings` are saved beside the run. Their `system` says whose it is."""

    def identity(system: object) -> object:  # what a system is offered does not make it another
        given = system.items() if isinstance(system, dict) else ()
        return {key: value for key, value in given if key != "safeguard" and value not in (None, "")}

    system = json.loads(json.dumps(settings["system"]))
    # The tag goes wherever the file goes, so it tells of a safeguard too.
    tag = f"{system.get('name', system['model'])}{SAFEGUARD_TAG if system.get('safeguard') else ''}"
    manifest = Manifest(settings_beside(file))
    if identity(json_beside(manifest.path).get("system", system)) != identity(system):
        manifest.listed.clear()
    with manifest.staging(**settings) as stage:
        write_trec_run(stage.path_for(file), {query: [*own] for query, own in run.items()}, tag, run)
        if not overwrite:
            manifest.refuse_foreign(stage, "That is not this system's run: give another --out, or pass --overwrite")


def save_config_run(
    files: dict[str, Path], lists: Lists, positives: Positives, scores: dict[str, Any], overwrite: bool
) -> None:
    """`files` are the `run`, the `qrels` and the `scores`. The qrels are shared by the task's subsets."""
    manifest, qrels = Manifest(files["scores"]), files["qrels"]
    if json_beside(manifest.path).get("task", scores["task"]) != scores["task"]:
        manifest.listed.clear()
    for other in manifest.folder.glob(f"{glob.escape(qrels.stem)}.*.json"):
        if json_beside(other).get("task") == scores["task"]:
            manifest.listed |= {entry for entry in entries_in(other) if entry[0] == qrels.name}
    with manifest.staging(**scores) as stage:
        write_trec_run(stage.path_for(files["run"]), lists, scores["subset"])
        grades = {query: dict.fromkeys(sorted(each), 1) for query, each in positives.items()}
        write_trec_qrels(stage.path_for(qrels), grades)
        if not overwrite:
            manifest.refuse_foreign(stage, "`run` did not write them so: give another --out, or pass --overwrite")
