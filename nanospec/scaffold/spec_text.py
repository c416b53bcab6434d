"""The text of new specs: values, a comment on each part, and the keys that an author may want next."""

from __future__ import annotations

from pathlib import Path

from nanospec.spec.models import SPEC_VERSION, GroupSpec, TaskSpec
from nanospec.spec.yaml.writer import dump_yaml, plain_values, schema_comment

SKELETON_TASK = "my_task"

_GROUP_COMMENTS = {
    "data": "Tables lie at <path>/<table>/<task>.parquet, or .jsonl, .tsv or .csv.",
    "recall": "pooled: positives found / all positives, as published. per_query: the mean over queries.",
    "subsets": "How candidate lists are made. After a change, run `nanospec sync`.",
}
_TASK_COMMENTS = {
    "source": "Where the data comes from. After a change, run `nanospec sync`.",
    "subsets": "Settings in which this task's lists differ from group.yaml.",
    "counts": "Measured. Never type a figure: `nanospec sync` writes them.",
    "examples": "Shown on the card. Any query with one of its positives will do.",
}
_GROUP_HINTS = """
# Yours to write; remove the `# ` before a key to use it.
# description: What the tasks have in common, in a sentence or two.
# licence: The licence of the data
"""
_TASK_HINTS = """
# Yours to write; remove the `# ` before a key to use it.
# family: Question answering
# description: What the queries ask and what the documents are, in a sentence or two.
# licence: The licence of the source
# references:
# - {title: The paper or page that the data comes from, url: 'https://example.org'}
"""
_SKELETON = f"""\
spec_version: {SPEC_VERSION}
name: {SKELETON_TASK}

# 1. Name the task above, and give this file the same name. Copy the file for each further task.
# 2. Say where its data comes from:
# source:
#   files: {{faq: {{path: ../../raw/faq.csv}}}}
#   pairs: {{query: question, document: answer}}
#    Or put finished tables beside this file, as Parquet, JSONL, TSV or CSV:
#      data/corpus/{SKELETON_TASK}.jsonl    _id, text
#      data/queries/{SKELETON_TASK}.jsonl   _id, text
#      data/qrels/{SKELETON_TASK}.tsv       query-id, corpus-id, score
# 3. Run `nanospec sync`. It builds the lists, and writes the counts and scores here.
"""


def group_text(spec: GroupSpec, folder: Path) -> str:
    return schema_comment("group", folder) + _commented(spec, _GROUP_COMMENTS) + _GROUP_HINTS


def task_text(spec: TaskSpec, folder: Path) -> str:
    return schema_comment("task", folder) + _commented(spec, _TASK_COMMENTS) + _TASK_HINTS


def skeleton_text(folder: Path) -> str:
    return schema_comment("task", folder) + _SKELETON + _TASK_HINTS


def _commented(spec: GroupSpec | TaskSpec, comments: dict[str, str]) -> str:
    return "".join(
        (f"# {comments[key]}\n" if key in comments else "") + dump_yaml({key: value})
        for key, value in plain_values(spec).items()
    )
