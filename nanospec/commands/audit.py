"""`audit`: finds a task's queries and positives in training files, by their text."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from nanospec.commands.validate import usable_specs
from nanospec.core import progress
from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.findings import counted, some_of
from nanospec.leakage.filtering import copy_without
from nanospec.leakage.matching import KINDS, Matcher
from nanospec.leakage.report import AuditReport, FileAudit, Pair, Role, TaskAudit
from nanospec.leakage.training import TrainingFile
from nanospec.spec.loader import Paths, StrPath, as_paths
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.editing import edit_spec, written_values
from nanospec.tables.dataset import TaskData, load_task_data
from nanospec.tables.roots import checked_data_folder, group_root

_SHOWN_CHARACTERS = 100


class _Sought(NamedTuple):
    outcome: TaskAudit
    role: Role
    id: str
    text: str


def audit(
    paths: Paths,
    training: Paths,
    *,
    data: StrPath | None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    record: bool = False,
) -> AuditReport:
    """Seek the selected tasks' queries and positives in every text of the training files.

    `out` is a folder for copies of the files without the rows found; `record` writes the outcome into the specs.
    A training file that cannot be read to its end raises an error, and nothing is written.
    """
    files = _training_files(as_paths(training), read_twice=record or out is not None)
    targets = {} if out is None else _targets(files, Path(out), overwrite)
    folder, tasks = checked_data_folder(data), usable_specs(paths, skeletons=True).tasks
    if not tasks:
        raise NanospecError("the selected specs hold no task, so nothing was audited; add a task file")
    report = AuditReport([TaskAudit(task.id) for task in tasks])
    sought: list[_Sought] = []
    contents: dict[Task, dict[str, str]] = {}
    for task, outcome in zip(tasks, report.tasks, strict=True):
        try:
            tables = load_task_data(group_root(task.group, folder), task.name)
        except (UnavailableError, InputError) as error:
            outcome.reason = str(error)
        else:
            sought += _test_texts(task, tables, outcome)
            contents[task] = tables.hashes if record else {}
    if missed := [outcome.task for outcome in report.tasks if outcome.reason]:
        consequence = ", so the training files were neither read nor copied" if targets or not sought else ""
        report.problem = (
            f"{counted(len(missed), 'task')} could not be audited{consequence}: {some_of(missed)}. "
            "Supply the data, or select only the tasks that have it"
        )
        if consequence:
            for outcome in report.tasks:
                outcome.reason = outcome.reason or "a copy would pass for clean although other tasks lack their data"
            return report

    matcher, stamps = Matcher([each.text for each in sought]), _stamps(files)
    found = {path: _scan(path, matcher, sought, report) for path in files}
    if (targets or record) and _stamps(files) != stamps:
        raise NanospecError("a training file changed while it was read, so nothing was written; run the audit again")
    try:
        for read in report.files if targets else ():
            copy_without(read.file, targets[read.file], found[read.file])
            read.written = targets[read.file]
        if record:
            _record(tasks, contents, report)
    except NanospecError as error:  # the pairs took long to find, so they are still reported
        report.problem = str(error)
    return report


def _training_files(paths: list[Path], *, read_twice: bool) -> list[Path]:
    if not paths:
        raise NanospecError("no training file was given; name one or more")
    for path in paths:
        if not path.exists():
            raise NanospecError(f"the training file {path} does not exist; check the path")
        if path.is_dir():
            raise NanospecError(f"{path} is a folder; name the training files in it, as in {path / '*.jsonl'}")
        if read_twice and not path.is_file():
            raise NanospecError(f"{path} is a pipe, but --out and --record read a file twice; save it first")
    return list({path.resolve(): path for path in paths}.values())


def _targets(files: list[Path], out: Path, overwrite: bool) -> dict[Path, Path]:
    if out.exists() and not out.is_dir():
        raise NanospecError(f"{out} is not a folder; --out names the folder that takes the copies")
    targets: dict[Path, Path] = {}
    inputs = {path.resolve() for path in files}
    for path in files:
        target = out / path.name
        if target in targets.values():
            raise NanospecError(f"two training files are named {path.name}; audit each with its own --out folder")
        if target.resolve() in inputs:
            raise NanospecError(f"the copy would replace the training file {target}; choose another --out folder")
        if target.exists() and not overwrite:
            raise NanospecError(f"{target} exists already; pass --overwrite, or choose another --out folder")
        targets[path] = target
    return targets


def _stamps(files: Iterable[Path]) -> list[tuple[int, int]]:
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)]


def _test_texts(task: Task, data: TaskData, outcome: TaskAudit) -> list[_Sought]:
    positives = sorted({document for documents in data.positives.values() for document in documents})
    if absent := [document for document in positives if document not in data.corpus]:
        outcome.reason = _unless_waived(task, f"the corpus lacks the positives {some_of(absent)}")
    if not data.queries or not positives:
        outcome.reason = "its data holds no query with a positive; `nanospec validate` says more"
    if outcome.reason:
        return []
    texts = {document: data.corpus[document] for document in positives if document in data.corpus}
    outcome.queries, outcome.positives = len(data.queries), len(texts)
    return [_Sought(outcome, "query", *row) for row in data.queries.items()] + [
        _Sought(outcome, "positive", *row) for row in texts.items()
    ]


def _unless_waived(task: Task, reason: str) -> str | None:
    waived = any(waiver.rule == "dangling-id" for waiver in task.spec.waivers + task.group.spec.waivers)
    return None if waived else f"{reason}; mend the data, or waive `dangling-id`"


def _scan(path: Path, matcher: Matcher, sought: list[_Sought], report: AuditReport) -> set[int]:
    """Add the file's pairs to the report, the closest one for each row and test text. Gives those rows' positions."""
    file = TrainingFile(path)
    closest: dict[tuple[int, int], Pair] = {}
    has_text = False
    with progress.step(f"Auditing {path.name}"):
        for batch in file.batches():
            has_text = True
            for copy in matcher.copies_in([each.text for each in batch]):
                test, text = sought[copy.test], batch[copy.training]
                pair = Pair(
                    test.role, test.id, _start_of(test.text), copy.kind, round(copy.similarity, 3),
                    path, text.row, text.field, _start_of(text.text),
                )  # fmt: skip
                key = text.position, copy.test
                closest[key] = min(closest.get(key, pair), pair, key=_distance)
    if not has_text:
        raise NanospecError(f"{path} holds no text, so nothing was audited; name the file from before tokenization")
    for (_, number), pair in sorted(closest.items()):
        sought[number].outcome.pairs.append(pair)
    positions = {position for position, _ in closest}
    report.files.append(FileAudit(path, file.rows, len(positions)))
    return positions


def _distance(pair: Pair) -> tuple[float, int]:
    return -pair.similarity, KINDS.index(pair.kind)


def _start_of(text: str) -> str:
    return " ".join(text[:_SHOWN_CHARACTERS].split()) + ("…" if len(text) > _SHOWN_CHARACTERS else "")


def _record(tasks: list[Task], contents: dict[Task, dict[str, str]], report: AuditReport) -> None:
    """A new audit of the same bytes takes the place of the earlier one; audits of other files stay."""
    files = [{"name": each.file.name, "hash": _hash_of(each.file), "rows": each.rows} for each in report.files]
    hashes = {file["hash"] for file in files}
    for task, outcome in zip(tasks, report.tasks, strict=True):
        if outcome.reason:
            continue
        audits = written_values(task.document).get("training", {}).get("audits", [])
        same = (index for index, old in enumerate(audits) if {file["hash"] for file in old["files"]} == hashes)
        place = next(same, len(audits))
        entry = {"files": files, "queries_found": outcome.found("query"), "positives_found": outcome.found("positive")}
        entry["hashes"] = contents[task]
        edit_spec(task.document, {("training", "audits"): [*audits[:place], entry, *audits[place + 1 :]]}).write()
        report.recorded.append(task.document.path)


def _hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
