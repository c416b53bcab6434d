"""Writes the outcome of an audit into the tasks' specs."""

from __future__ import annotations

from nanospec.quality.leakage.report import AuditReport
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.editing import edit_spec, written_values
from nanospec.tables.hashes import file_hash


def record_audit(tasks: list[Task], contents: dict[Task, dict[str, str]], report: AuditReport) -> None:
    """Replaces an earlier audit of the same files. Audits of other files are kept."""
    files = [
        {"name": each.file.name, "hash": f"sha256:{file_hash(each.file)}", "rows": each.rows} for each in report.files
    ]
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
