"""Chooses the texts that an audit searches for, and searches one training file for them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from nanospec.core import progress
from nanospec.core.errors import NanospecError
from nanospec.core.wording import some_of
from nanospec.quality.leakage.matching import KINDS, Matcher
from nanospec.quality.leakage.report import AuditReport, FileAudit, Pair, Role, TaskAudit
from nanospec.quality.leakage.training import TrainingFile
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.validators.waivers import is_waived

_SHOWN_CHARACTERS = 100


class Sought(NamedTuple):
    outcome: TaskAudit
    role: Role
    id: str
    text: str


def sought_texts(task: Task, data: TaskData, outcome: TaskAudit) -> list[Sought]:
    positives = sorted({document for documents in data.positives.values() for document in documents})
    absent = [document for document in positives if document not in data.corpus]
    if absent and not is_waived(task, "dangling-id"):
        outcome.reason = f"the corpus lacks the positives {some_of(absent)}; fix the data, or waive `dangling-id`"
    if not data.queries or not positives:
        outcome.reason = "its data holds no query with a positive; `nanospec validate` says more"
    if outcome.reason:
        return []
    texts = {document: data.corpus[document] for document in positives if document in data.corpus}
    outcome.queries, outcome.positives = len(data.queries), len(texts)
    return [Sought(outcome, "query", *row) for row in data.queries.items()] + [
        Sought(outcome, "positive", *row) for row in texts.items()
    ]


def scan(path: Path, matcher: Matcher, sought: list[Sought], report: AuditReport) -> set[int]:
    """Adds the closest match of each row and test text to the report, and returns the matching rows' positions."""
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
