"""The README of a Hub data set. `datasets` finds configs and splits in its front matter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from markupsafe import Markup

from nanospec.core.languages import primary_language
from nanospec.core.markdown import markdown_table, markdown_text, web_link
from nanospec.generator.authored import Authored
from nanospec.generator.citations import distinct
from nanospec.generator.markdown_prose import as_paragraphs
from nanospec.generator.waived import WAIVED_MARK, count_mark, waived_scores_of
from nanospec.spec.figures import CEILING, METRIC_LABELS, SCORE_DECIMALS, rounded
from nanospec.spec.licences import licence_of
from nanospec.spec.tasks import Task, waivers_of
from nanospec.spec.yaml.writer import dump_yaml

# The Hub refuses a card whose licence is not one of its ids. These are the usual ones for data.
_HUB_LICENCES = re.compile(
    r"mit|apache-2\.0|bsd-[23]-clause|cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-4\.0|cc-by(-sa)?-3\.0|odc-by|odbl"
)


class CardTask(NamedTuple):
    """A task on the card. `files` has each table's path, relative to the card."""

    task: Task
    split: str
    files: dict[str, str]


def card_text(listed: list[CardTask]) -> str:
    return f"---\n{dump_yaml(_front_matter(listed))}---\n\n" + "\n\n".join(_body(listed)) + "\n"


def _front_matter(listed: list[CardTask]) -> dict[str, Any]:
    group = listed[0].task.group
    licences = {re.sub(r"\s+", "-", (licence_of(each.task) or "").lower()) for each in listed} - {""}
    known = [name if _HUB_LICENCES.fullmatch(name) else "other" for name in sorted(licences)]
    configs = [
        {
            "config_name": table,
            "data_files": [{"split": each.split, "path": each.files[table]} for each in listed if table in each.files],
        }
        for table in dict.fromkeys(table for each in listed for table in each.files)
    ]
    return {
        "pretty_name": group.name,
        "language": sorted({primary_language(tag) for each in listed for tag in each.task.languages}),
        **({"license": list(dict.fromkeys(known))} if known else {}),
        "task_categories": ["text-retrieval"],
        "configs": configs,
    }


def _body(listed: list[CardTask]) -> Iterator[str]:
    group = listed[0].task.group
    yield f"# {markdown_text(group.name)}"
    if group.spec.description:
        yield as_paragraphs(Authored(group).description)
    yield (
        "Each table is a config, and each task a split. `corpus` and `queries` have `_id` and `text`; `qrels` has "
        "`query-id`, `corpus-id` and `score`; any other config holds ranked candidates: `query-id` and `corpus-ids`."
    )
    yield (
        "```python\nfrom datasets import load_dataset\n\n"
        f'corpus = load_dataset("{(group.spec.data and group.spec.data.hub) or group.name}", "corpus", '
        f'split="{listed[0].split}")\n```'
    )
    yield "## Tasks"
    header = "Task", "Split", "Language", "Queries", "Documents", "Positive qrels", "Licence"
    yield markdown_table([header, *map(_task_row, listed)])
    if scores := [row for each in listed for row in _score_rows(each)]:
        yield "## Reference scores"
        yield markdown_table([("Task", "Config", *METRIC_LABELS.values(), "Recall is"), *scores])
        yield "nDCG@10 has binary gain. Pooled recall is the positives found over all positives."
    for table, depth in sorted(
        {(own.table, own.depth) for each in listed for own in each.task.subsets.values() if own.safeguard}
    ):
        yield f"In `{table}`, a list with no positive has one added at rank {depth + 1}. It counts in no score."
    if waivers := [(each.task.name, waiver) for each in listed for waiver in waivers_of(each.task)]:
        yield "## Waivers"
        yield f"These checks were waived. A figure marked {WAIVED_MARK} may be wrong."
        rows = ((_code(name), each.rule, each.subset or "", each.figure or "", each.reason) for name, each in waivers)
        yield markdown_table([("Task", "Rule", "Subset", "Figure", "Reason"), *rows])
    if sources := list(dict.fromkeys(_source_lines(listed))):
        yield "## Sources"
        yield "\n".join(f"- {line}" for line in sources)


def _task_row(each: CardTask) -> tuple[str, ...]:
    task, counts = each.task, each.task.spec.counts
    sizes = (f"{getattr(counts, key):,}{count_mark(task, key)}" for key in ("queries", "documents", "positive_qrels"))
    name = _code(task.name) + f" (version {task.spec.version})" * (task.spec.version > 1)
    return name, _code(each.split), " → ".join(task.languages), *sizes, licence_of(task) or "not stated"


def _score_rows(each: CardTask) -> Iterator[tuple[str, ...]]:
    task = each.task
    waived = waived_scores_of(task)
    for name, subset in task.subsets.items():
        if subset.table in each.files and (scores := task.scores(name)):
            scores |= {CEILING: ceiling} if (ceiling := task.spec.profiles[name].ceiling) is not None else {}
            marks = {key: WAIVED_MARK * ((name, key) in waived) for key in scores}
            figures = (
                f"{rounded(scores[key], SCORE_DECIMALS)}{marks[key]}" if key in scores else "" for key in METRIC_LABELS
            )
            yield _code(task.name), _code(subset.table), *figures, task.recall.replace("_", " ")


def _source_lines(listed: list[CardTask]) -> Iterator[str]:
    specs = listed[0].task.group.spec, *(each.task.spec for each in listed)
    for spec in specs:
        if spec.provenance and spec.provenance.texts == "model-written":
            yield f"The texts and relevance labels of `{spec.name}` are model-written."
        if spec.provenance and spec.provenance.texts == "machine-translated":
            yield f"The texts of `{spec.name}` are machine-translated."
        if spec.provenance and spec.provenance.credit:
            yield markdown_text(spec.provenance.credit)
    yield from (web_link(each.title, each.url) for each in distinct(own for spec in specs for own in spec.references))


def _code(name: str) -> Markup:
    return Markup("`{}`").format(name)
