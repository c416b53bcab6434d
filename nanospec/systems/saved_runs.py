"""Writes runs where a user's own files may lie. The JSON file beside a run is its manifest."""

from __future__ import annotations

import glob
import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from nanospec.core.manifest import Manifest, entries_in
from nanospec.core.wording import listed
from nanospec.scoring.measures import Run
from nanospec.scoring.metrics import Lists, Positives
from nanospec.spec.config import is_folder_name
from nanospec.tables.compression import CORRUPT, compression_of, unpacked_name
from nanospec.tables.formats.keyed import MTEB_MARK
from nanospec.tables.hashes import upgraded_hash
from nanospec.tables.writer import write_trec_qrels, write_trec_run
from nanospec.validators.runs import SAFEGUARD_TAG
from nanospec.validators.saved_runs import SavedSettings, differing_settings


def json_beside(path: Path) -> dict[str, Any]:
    """Empty unless the file is a JSON object."""
    try:
        return dict(json.loads(_unpacked(path)))
    except (ValueError, TypeError, RecursionError):
        return {}


def _unpacked(path: Path) -> bytes:
    """Empty if the file cannot be read."""
    try:
        with path.open("rb") as file:
            packing = compression_of(file.peek(16))
            return (packing.open(file, "rb") if packing else file).read()
    except (EOFError, *CORRUPT):
        return b""


def settings_beside(run: Path) -> Path:
    return run.with_name(f"{run.name}.json")


def saved_settings(run: Path) -> SavedSettings | None:
    """What `evaluate` saved as <run>.json, or `run` as <stem>.json. They may have been renamed together, and the run
    may have been packed. MTEB's predictions name their model themselves."""
    plain = run.with_name(unpacked_name(run).name)
    if plain.name.endswith("_predictions.json") and (meta := SavedSettings(json_beside(run), run).part(MTEB_MARK)):
        return SavedSettings({"system": {"model": meta.get("model_name"), "revision": meta.get("revision")}}, run)
    for file in dict.fromkeys([settings_beside(run), settings_beside(plain), plain.with_suffix(".json")]):
        if file == plain or not file.is_file():
            continue
        saved = _read_settings(file)
        if isinstance(saved.values.get("task"), str) and saved.values.keys() & {"system", "sha256"}:
            hashes = saved.part("sha256").values()
            return replace(saved, is_current=not hashes or not _hashes_of(run).isdisjoint(map(str, hashes)))
        if not saved.values and file != plain.with_suffix(".json"):  # that name may be any file's
            return saved
    return None


def _read_settings(file: Path) -> SavedSettings:
    """Earlier releases saved a model folder's hash only under `versions`, and took it over more files."""
    saved = SavedSettings(json_beside(file), file)
    system, weights = saved.part("system"), saved.part("versions").get("model")
    if not (system and weights) or "weights" in system:
        return saved
    if is_folder_name(model := str(system.get("model"))):
        weights = upgraded_hash(Path(model), str(weights))
    return replace(saved, values={**saved.values, "system": system | {"weights": weights}})


def _hashes_of(run: Path) -> set[str]:
    """The run's hash as it is, and as it was before git on Windows changed its line ends."""
    content = _unpacked(run)
    return {hashlib.sha256(each).hexdigest() for each in (content, content.replace(b"\r\n", b"\n"))}


def save_system_run(file: Path, run: Run, settings: dict[str, Any], overwrite: bool) -> None:
    """`settings` are saved beside the run. Their `system` says whose it is."""
    system = SavedSettings(settings, file).system
    # The tag goes wherever the file goes, so it tells of a safeguard too.
    tag = f"{system.get('name', system['model'])}{SAFEGUARD_TAG if system.get('safeguard') else ''}"
    manifest = Manifest(settings_beside(file))
    saved = _read_settings(manifest.path)
    earlier, keys = saved.system or system, ["name", "depth"]
    # New tables give the same system new candidates.
    keys += ["candidates_hash"] if "candidates_hash" in earlier and saved.part("hashes") == settings["hashes"] else []
    others = differing_settings(earlier, system) + [key for key in keys if earlier.get(key) != system.get(key)]
    if others:
        manifest.listed.clear()
    with manifest.staging(**settings) as stage:
        write_trec_run(stage.path_for(file), {query: [*own] for query, own in run.items()}, tag, run)
        if not overwrite:
            cause = f" (they differ in {listed(dict.fromkeys(others))})" if others else ""
            manifest.refuse_foreign(
                stage, f"That is not this system's run{cause}: give another --out, or pass --overwrite"
            )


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
            manifest.refuse_foreign(
                stage, "These files were edited, or `run` did not write them: give another --out, or pass --overwrite"
            )
