"""How well each way of cutting stands for the whole source, as systems that were not pooled see it.

Embeddings are kept in nanospec's cache, so only the first run is long.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from harness import write_group
from scipy.stats import kendalltau
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from tabulate import tabulate

from nanospec.baselines.cache import Cache
from nanospec.baselines.encoder import named_encoder
from nanospec.baselines.engines.base import best_first
from nanospec.baselines.tokenizers import tokenize
from nanospec.core.files import write_atomically
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.default_recipes import default_subsets
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.pipeline.pins import source_reader
from nanospec.pipeline.pooling import Pooler
from nanospec.scoring.metrics import score_lists
from nanospec.sources.access import Access
from nanospec.sources.base import Source
from nanospec.sources.cutting import cut
from nanospec.spec.cut import CutOptions
from nanospec.spec.recipes import DenseRecipe
from nanospec.spec.tasks import Task
from nanospec.spec.tokenization import default_tokenizer
from nanospec.spec.yaml.writer import dump_yaml, plain_values
from nanospec.tables.dataset import TaskData

POOLED_MODEL = "sentence-transformers/paraphrase-MiniLM-L3-v2"
UNPOOLED_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DENSE = "dense"

System = Callable[[list[int], list[int]], Any]
"""From the places of some queries and of a corpus' documents in the source, the table of their scores."""


class Collection(NamedTuple):
    """A cut keeps 50 documents for each query, as a Nano task does. With no `tokens`, no model is run."""

    layout: str | None
    language: str
    queries: int
    documents: int
    seeds: int
    tokens: int | None


COLLECTIONS = {
    "wordnet": Collection("beir", "en", 200, 10_000, 4, 32),
    "vaswani": Collection("trec", "en", 20, 1450, 10, 64),  # its 450 positives come on top
    "beir-scifact": Collection("beir", "en", 20, 1000, 10, 64),
    "jaquad": Collection(None, "ja", 20, 1000, 10, None),
}


def uncut_task(folder: Path, path: Path, collection: Collection) -> Task:
    """With the recipes that `new` would give it. JaQuAD's `dev` questions search the paragraphs of both splits."""
    source: dict[str, Any] = {"files": {"all": {"path": str(path)}}, "layout": collection.layout}
    if not collection.layout:
        asked, paragraph = {"from": "dev", "rows": "data[].paragraphs[].qas[]"}, "{{ context | sha256 }}"
        source = {
            "files": {"dev": {"path": f"{path}/dev/*.json.gz"}, "all": {"path": f"{path}/*/*.json.gz"}},
            "queries": asked | {"id": "id", "text": "question"},
            "corpus": {"from": "all", "rows": "data[].paragraphs[]", "id": paragraph, "text": "context"},
            "qrels": asked | {"query": "id", "document": paragraph},
            "ignore": ["question_type"],
        }
    model = DenseRecipe(engine="dense", model=POOLED_MODEL, max_length=collection.tokens) if collection.tokens else None
    subsets = {name: plain_values(each) for name, each in default_subsets(collection.language, model).items()}
    write_group(folder, collection.language, subsets)
    write_atomically(folder / "t.yaml", dump_yaml({"spec_version": 2, "name": "t", "source": source | {"cut": False}}))
    return Catalogue(folder, skeletons=True).tasks[0]


def cuts(task: Task, whole: TaskData, collection: Collection, seed: int) -> Iterator[tuple[str, TaskData]]:
    source = Source(whole.files, whole.query_rows, whole.judgment_rows, lambda: iter(whole.document_rows))
    options = CutOptions(max_queries=collection.queries, max_documents=collection.documents, seed=seed)
    for way, fill in (("In the source's order", "first"), ("At random", "sample")):
        yield way, cut(source, options.model_copy(update={"fill": fill})).data
    pools = {"Pooled by BM25": ["bm25"]} | ({"Pooled by both": ["bm25", DENSE]} if collection.tokens else {})
    for way, subsets in pools.items():
        made = cut(source, options, pool=Pooler(task, subsets, RunOptions()))
        yield way, made.data
    assert made.pooled
    yield "Half of that pool, half at random", cut(source, options, pool=made.pooled[: len(made.pooled) // 2]).data


def bm25(counts: Any, k1: float, b: float) -> System:
    def scores(queries: list[int], documents: list[int]) -> Any:
        table = counts[documents].astype(float)
        holding, lengths = np.bincount(table.indices, minlength=table.shape[1]), np.ravel(table.sum(axis=1))
        norms = np.repeat(k1 * (1 - b + b * lengths / lengths.mean()), np.diff(table.indptr))
        table.data *= np.log1p((len(documents) - holding + 0.5) / (holding + 0.5))[table.indices] / (table.data + norms)
        return (counts[queries] @ table.T).toarray()

    return scores


def tf_idf(counts: Any) -> System:
    def scores(queries: list[int], documents: list[int]) -> Any:
        weighting = TfidfTransformer(sublinear_tf=True).fit(counts[documents])
        return (weighting.transform(counts[queries]) @ weighting.transform(counts[documents]).T).toarray()

    return scores


def unpooled_systems(whole: TaskData, collection: Collection) -> dict[str, System]:
    """Each lexical one takes its statistics from the corpus that it searches. The queries follow the documents."""
    documents, queries = list(whole.corpus.values()), list(whole.queries.values())
    texts, tokenizer = documents + queries, default_tokenizer(collection.language)[0]
    words = CountVectorizer(analyzer=list).fit_transform(tokenize(texts, tokenizer, None, True))
    short = 2 if collection.language == "ja" else 3
    grams = [CountVectorizer(analyzer="char", ngram_range=(n, n)).fit_transform(texts) for n in (short, short + 1)]
    systems = {
        "BM25, unstemmed words": bm25(words, 0.9, 0.4),
        "BM25, shorter letter n-grams": bm25(grams[0], 1.2, 0.75),
        "BM25, longer letter n-grams": bm25(grams[1], 1.2, 0.75),
        "TF-IDF, unstemmed words": tf_idf(words),
        "TF-IDF, shorter letter n-grams": tf_idf(grams[0]),
    }
    if collection.tokens:
        recipe = DenseRecipe(engine="dense", model=UNPOOLED_MODEL, max_length=collection.tokens)
        encoder = named_encoder(recipe, Path(), Cache(True), False)
        vectors = np.vstack([*encoder.embed("document", documents)[0], *encoder.embed("query", queries)[0]])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        systems[DENSE] = lambda queries, documents: vectors[queries] @ vectors[documents].T
    return systems


def ndcg(system: System, task: TaskData, corpus: list[str], whole: TaskData) -> float:
    """For the task's queries and labels, on this corpus."""
    documents = {key: at for at, key in enumerate(whole.corpus)}
    queries = {key: at for at, key in enumerate(whole.queries, len(documents))}
    scores = system([queries[key] for key in task.queries], [documents[key] for key in corpus])
    lists = {key: [corpus[at] for at in best_first(own, 10)] for key, own in zip(task.queries, scores, strict=True)}
    return score_lists(lists, task.positives).mean("ndcg@10")


def fidelity(on_cut: dict[str, float], on_source: dict[str, float]) -> dict[str, float]:
    change = {name: on_cut[name] - on_source[name] for name in on_cut}
    return {
        "Error": fmean(map(abs, change.values())),
        "Change, lexical": fmean(each for name, each in change.items() if name != DENSE),
        "Change, dense": change.get(DENSE, np.nan),
        "Error in gaps": fmean(abs(one - other) for one, other in combinations(change.values(), 2)),
        "τ": kendalltau(list(on_cut.values()), list(on_source.values())).statistic,
    }


def measure(name: str, shared: Path) -> None:
    collection, rows = COLLECTIONS[name], defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        task = uncut_task(Path(folder) / "specs/G", shared / "native" / name, collection)
        whole = source_reader(task, Access.of(None, True, offline=True), accepts=True).read().data
        systems = unpooled_systems(whole, collection)
        for seed in range(collection.seeds):
            on_source: dict[str, float] = {}
            for way, data in cuts(task, whole, collection, seed):  # a seed gives every way the same queries
                on_source = on_source or {
                    key: ndcg(each, data, [*whole.corpus], whole) for key, each in systems.items()
                }
                on_cut = {key: ndcg(each, data, [*data.corpus], whole) for key, each in systems.items()}
                rows[way].append(fidelity(on_cut, on_source))
    print(f"\n{name}: {collection.documents:,} of {len(whole.corpus):,} documents, means of {collection.seeds} seeds")
    means = [
        {"Documents": way} | {key: fmean(each[key] for each in own) for key in own[0]} for way, own in rows.items()
    ]
    print(tabulate(means, "keys", "github", floatfmt=("", ".3f", "+.3f", "+.3f", ".3f", ".2f")), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=lambda text: Path(text).resolve(), help="the folder with native/")
    parser.add_argument("--only", action="append", choices=COLLECTIONS, help="a collection; by default, all four")
    options = parser.parse_args()
    for name in options.only or COLLECTIONS:
        measure(name, options.shared)
