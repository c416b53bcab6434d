"""The script that reruns a TREC export's recipes with Pyserini's own commands, or says why they cannot."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from nanospec.core.errors import UnavailableError
from nanospec.core.files import write_atomically
from nanospec.interop.exports.base import Exported, Output
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, RrfRecipe
from nanospec.spec.tasks import Subset
from nanospec.spec.tokenization import analyzer_for
from nanospec.tables.formats import jsonl
from nanospec.tables.trec_ids import escape_id

SCRIPT = "pyserini.sh"
_RELEASE = "2.3.0"
# The script checks the release, because the active `python` may be nanospec's own. Its newer Pyserini uses the network
# as soon as it is imported.
_CHECK_RELEASE = (
    f"""python -c 'import importlib.metadata as m, sys; sys.exit(m.version("pyserini") != "{_RELEASE}")' \\\n"""
    f"""  2>/dev/null || {{ echo "$0 needs pyserini=={_RELEASE}; activate its environment." >&2; exit 2; }}"""
)
_NO_TELEMETRY = "export ORT_DISABLE_TELEMETRY=1  # Pyserini imports ONNX Runtime, which reports to its maker by default"
_WHY_NOT_PYSERINI = {
    Bm25sRecipe: "it was made with bm25s, and Lucene has other analyzers and rounds each document's length",
    DenseRecipe: "it needs a sentence-transformers model's own pooling, prompts and length",
    RrfRecipe: "Pyserini's fusion orders ties differently, and adds no safeguard",
    type(None): "it has no recipe",
}


def write_script(exported: Exported, output: Output) -> None:
    task, comments, commands = exported.task, [], list[str]()
    for name, subset in task.subsets.items():
        for texts in ("tokens.tsv", "tokens/docs.jsonl", "normalized.tsv", "normalized/docs.jsonl"):
            output.supersede(f"{task.name}/pyserini/{name}/{texts}")
        try:
            commands += _commands(exported, subset, output)
        except UnavailableError as error:
            reason = " ".join(str(error).split())
            comments.append(f"# Stock Pyserini cannot rerun {name}: {reason}.")
            note = f"{task.group.name}: stock Pyserini cannot rerun `{name}`: {reason}"
            output.notes += [note] * (note not in output.notes)
    lines = ["#!/bin/sh", f"# {task.id}, with the commands of Pyserini {_RELEASE}.", *comments]
    if commands:
        lines += ["set -eu", _CHECK_RELEASE, _NO_TELEMETRY, 'cd "$(dirname "$0")"', *commands]
    else:
        lines += ["echo 'No subset has a recipe for stock Pyserini; this file says why.' >&2", "exit 2"]
    write_atomically(output.path(task.name, SCRIPT), "\n".join(lines) + "\n")


def _commands(exported: Exported, subset: Subset, output: Output) -> Iterator[str]:
    task, recipe, folder = exported.task, subset.recipe, f"pyserini/{subset.name}"
    if not isinstance(recipe, PyseriniRecipe):
        raise UnavailableError(_WHY_NOT_PYSERINI[type(recipe)])
    collection, topics = "collection", "topics.tsv"
    if recipe.tokenizer or recipe.normalize:
        collection = f"{folder}/{'tokens' if recipe.tokenizer else 'normalized'}"
        topics = f"{collection}.tsv"
        _write_texts(exported, recipe, collection, output)
    analysis = "--pretokenized" if recipe.tokenizer else f"--language {analyzer_for(recipe.analyzer or task.language)}"
    declared = task.scores(subset.name).get("ndcg@10")
    yield f"\n# {subset.name}" + ("" if declared is None else f": the declared nDCG@10 is {declared}")
    if sorted(ids := exported.data.corpus) != sorted(ids, key=escape_id):
        yield "# Respelled ids sort differently from the task's own, so ties may give another figure."
    yield f"mkdir -p {folder}"
    yield (
        "python -m pyserini.index.lucene --collection JsonCollection --generator DefaultLuceneDocumentGenerator \\\n"
        f"  --input {collection} --index {folder}/index {analysis}"
    )
    query = "$1"
    if not _pyserini_keeps(list(exported.data.queries)):
        yield f"# A prefix keeps the ids from being read as numbers.\nsed 's/^/q/' {topics} > {folder}/topics.tsv"
        topics, query = f"{folder}/topics.tsv", "substr($1, 2)"
    yield (
        f"python -m pyserini.search.lucene --index {folder}/index --topics {topics} {analysis} \\\n"
        f"  --bm25 --k1 {recipe.k1} --b {recipe.b} --hits {subset.depth + task.exclude_self_matches} "
        f"--output {folder}/lucene.run"
    )
    kept = f'{query} "" != $3 "" && ++n[$1] <= {subset.depth} ' * task.exclude_self_matches
    yield "# trec_eval would reorder ties, so the ranks stand in for the scores."
    yield f"awk '{kept}{{print {query}, $2, $3, $4, -$4, $6}}' {folder}/lucene.run > {folder}/ranks.run"
    qrels = "binary/qrels.txt" if exported.is_graded else "qrels.txt"
    yield f"python -m pyserini.eval.trec_eval -c -m ndcg_cut.10 {qrels} {folder}/ranks.run"


def _pyserini_keeps(ids: list[str]) -> bool:
    """Whether Pyserini keeps these query ids. It converts those that look like numbers, and then sorts all of them."""
    return all(re.fullmatch(r"0|[1-9][0-9]{0,8}", each) for each in ids) or all(each[0].isalpha() for each in ids)


def _write_texts(exported: Exported, recipe: PyseriniRecipe, collection: str, output: Output) -> None:
    """Writes the tokenized or normalized texts that the recipe gives to Lucene."""
    from nanospec.baselines.cache import Cache
    from nanospec.baselines.engines.base import Search
    from nanospec.baselines.engines.pyserini import given_to_lucene

    task, data = exported.task, exported.data
    search = Search(data.corpus, data.queries, task.language, 0, Cache(True), Path(), False, ())
    corpus, queries, _ = given_to_lucene(recipe, search)
    documents = [(escape_id(key), text) for key, text in corpus.items()]
    jsonl.write(output.path(task.name, collection, "docs.jsonl"), {"id": "text", "contents": "text"}, documents)
    topics = "".join(f"{escape_id(key)}\t{' '.join(text.split())}\n" for key, text in queries.items())
    write_atomically(output.path(task.name, f"{collection}.tsv"), topics)
