"""`run`: executes one evaluation config, with no spec at hand."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.files import StrPath
from nanospec.core.findings import Finding
from nanospec.core.report import Report
from nanospec.core.wording import choose_from
from nanospec.pipeline.config_tables import tables_of_config
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.pipeline.profile_checks import ProfileChecks
from nanospec.scoring.metrics import cut_at
from nanospec.sources.access import Access
from nanospec.spec.config import ConfigTask, EvaluationConfig
from nanospec.spec.migration import read_config
from nanospec.spec.schema import schema_findings
from nanospec.spec.tasks import CORE_TABLES
from nanospec.spec.yaml.document import Document
from nanospec.spec.yaml.parsing import parse
from nanospec.systems.saved_runs import save_config_run
from nanospec.tables.roots import checked_data_folder
from nanospec.validators.registry import data_rules, setting_rules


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
    overwrite: bool = False,
    sources: StrPath | None = None,
    offline: bool = False,
) -> RunReport:
    """Run an evaluation config, and write a TREC run, its qrels and its scores into `out` (default: runs/<group>).

    `data` is the folder of the task's tables, or a folder that contains it under the name <group> or `data`. Missing
    tables are built from the config's source or fetched from the Hub, unless `offline` is set. Pass `overwrite` to
    replace files that an earlier run did not write.
    """
    task = load_config(Path(config))
    root = tables_of_config(task, checked_data_folder(data), Access.of(sources, outside=False, offline=offline))
    loaded, name = LoadedTask(task, root, RunOptions(cache, trust_remote_code, fuse_stored)), task.subset
    try:
        loaded.check_tables()
        loaded.note(data_rules.only("hash-mismatch").run(task.id, task, loaded.data))
        positives = loaded.scorable.positives
        result = (checks := ProfileChecks(loaded, name)).rerun()
    except UnavailableError as error:
        if loaded.report.errors:
            raise InputError(loaded.report.findings) from error
        raise

    target, stem = Path("runs", task.group.name) if out is None else Path(out), f"{task.name}.{name}"
    files = {"run": target / f"{stem}.run", "qrels": target / f"{task.name}.qrels", "scores": target / f"{stem}.json"}
    if target.resolve() in {(loaded.data.root / table).resolve() for table in (*CORE_TABLES, task.subsets[name].table)}:
        raise NanospecError(f"{target} holds the task's own tables; give another --out")
    ranking = checks.settled or loaded.ranking(name)
    per_query = loaded.measure(name, ranking.lists).scored.per_query
    scores = result.to_dict() | {"recall": task.recall, "versions": checks.versions, "per_query": per_query}
    scores |= {"hashes": loaded.data.hashes} | ({"version": task.version} if task.version else {})
    # Without safeguard ids, and with binary grades, any TREC scorer gives the same figures.
    save_config_run(files, cut_at(ranking.lists, task.subsets[name].depth), positives, scores, overwrite)
    undecided = result.reason if checks.declared and result.status == "not_run" else None
    return RunReport(loaded.report.findings, [result], tasks=1, problem=undecided, files=files)


def load_config(path: Path) -> ConfigTask:
    """Holds the file to its JSON Schema, its model, and the rules on subsets and recipes."""
    if not path.is_file():
        raise NanospecError(f"{path} is not a file; name a config from docs_out/<group>/configs/")
    document = Document(path)
    parsed = parse(document, EvaluationConfig, read_config)
    if any(finding.message.endswith("`spec_version`") for finding in parsed.findings):
        raise NanospecError(f"{path} is a spec, not a config; `nanospec generate` writes docs_out/<group>/configs/")
    if (findings := parsed.findings + schema_findings(document, "config")) or parsed.model is None:
        raise InputError(findings)
    config = parsed.model
    if config.subset not in config.subsets:
        message = f"`{config.subset}` is not among the config's subsets"
        remedy = choose_from(config.subset, config.subsets)
        raise InputError([Finding("unknown-subset", message, document.locate("subset"), remedy)])
    task, rules = ConfigTask(config, document), setting_rules.only("unknown-subset", "invalid-recipe")
    if findings := rules.run(None, task.group) + rules.run(task.id, task):
        raise InputError(findings)
    return task
