"""`run`: executes one evaluation config, with no spec at hand."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from nanospec.baselines.runner import Runner, RunOptions
from nanospec.benchmark.explanation import changed_tables
from nanospec.benchmark.profile_checks import ProfileChecks
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import write_atomically
from nanospec.core.findings import Finding
from nanospec.core.report import Report
from nanospec.scoring.metrics import cut_at
from nanospec.spec.config import EvaluationConfig
from nanospec.spec.loader import StrPath
from nanospec.spec.schema import schema_findings
from nanospec.spec.yaml.document import Document
from nanospec.spec.yaml.parsing import choose_from, parse
from nanospec.tables.dataset import load_task_data
from nanospec.tables.roots import checked_data_folder, data_root
from nanospec.tables.writer import write_trec_qrels, write_trec_run
from nanospec.validators.registry import integrity_rules


@dataclass
class RunReport(Report):
    """`files` are the paths written: `run`, `qrels` and `scores`."""

    files: dict[str, Path] = field(default_factory=dict)

    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | {"files": {kind: path.as_posix() for kind, path in self.files.items()}}


def run(
    config: StrPath,
    *,
    data: StrPath | None = None,
    out: StrPath | None = None,
    cache: bool = True,
    fuse_stored: bool = False,
    trust_remote_code: bool = False,
) -> RunReport:
    """Run a config. Writes a TREC run, its qrels and its scores into `out`, by default runs/<group>."""
    document, loaded = load_config(Path(config))
    folder = document.path.parent
    tables = load_task_data(data_root(loaded.group, loaded.data, folder, checked_data_folder(data)), loaded.task)
    findings = integrity_rules.run(loaded.task_id, tables)
    if not tables.positives or not tables.corpus:
        raise InputError(findings)
    for table in changed_tables(loaded, tables):
        message = f"{tables.name_of(table)} is not the pinned content: its hash is {tables.hashes[table]}"
        remedy = "get the data that the config was made for"
        findings.append(
            Finding("hash-mismatch", message, document.locate("hashes", table), remedy, task=loaded.task_id)
        )
    runner = Runner(tables, folder, RunOptions(cache, trust_remote_code, fuse_stored, brief=True))
    checks = ProfileChecks(loaded, runner, partial(document.locate, "expected"))
    result = checks.rerun()

    target = Path("runs", loaded.group) if out is None else Path(out)
    stem = f"{loaded.task}.{loaded.subset}"
    files = {"run": target / f"{stem}.run", "qrels": target / f"{loaded.task}.qrels", "scores": target / f"{stem}.json"}
    # Without safeguard ids, and with binary grades, any TREC scorer gives the same figures.
    write_trec_run(files["run"], cut_at(checks.ranking.lists, checks.subset.depth), loaded.subset)
    write_trec_qrels(files["qrels"], {query: dict.fromkeys(sorted(own), 1) for query, own in tables.positives.items()})
    per_query = checks.measure(checks.ranking.lists).scored.per_query
    scores = result.to_dict() | {"recall": loaded.recall, "versions": checks.versions, "per_query": per_query}
    write_atomically(files["scores"], json.dumps(scores, indent=2) + "\n")
    return RunReport(findings + checks.findings, [result], tasks=1, files=files)


def load_config(path: Path) -> tuple[Document, EvaluationConfig]:
    """Holds the file to its JSON Schema and to its model."""
    if not path.is_file():
        raise NanospecError(f"{path} is not a file; name a config from docs_out/<group>/configs/")
    document = Document(path)
    parsed = parse(document, EvaluationConfig)
    if any(finding.message.endswith("`spec_version`") for finding in parsed.findings):
        raise NanospecError(f"{path} is a spec, not a config; `nanospec generate` writes docs_out/<group>/configs/")
    if (findings := parsed.findings + schema_findings(document, "config")) or parsed.model is None:
        raise InputError(findings)
    config = parsed.model
    if config.subset not in config.subsets:
        message = f"`{config.subset}` is not among the config's subsets"
        remedy = choose_from(config.subset, config.subsets)
        raise InputError([Finding("unknown-subset", message, document.locate("subset"), remedy)])
    return document, config
