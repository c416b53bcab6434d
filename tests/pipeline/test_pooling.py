"""A pool ranks a streamed source as the engines rank a whole corpus."""

from itertools import chain, zip_longest
from pathlib import Path

import pytest
from tiny_models import random_texts, save_tiny_model

from nanospec.baselines import encoder, streaming
from nanospec.baselines.cache import Cache
from nanospec.baselines.engines import bm25s, dense, pyserini
from nanospec.baselines.engines.base import Search
from nanospec.core.errors import UnavailableError
from nanospec.pipeline import pooling
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.sources.cutting import Vacancies
from nanospec.spec.models import SPEC_VERSION, GroupSpec, TaskSpec
from nanospec.spec.tasks import Group, Task
from nanospec.spec.yaml.document import Document
from nanospec.tables.rows import TextRow

CORPUS, QUERIES = random_texts("d", 150), random_texts("q", 8)
BM25 = {"engine": "bm25s", "variant": "lucene", "tokenizer": "unicode", "ties": "corpus", "padded": False}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(pooling, "_CHUNK_DOCUMENTS", 32)


def task_with(recipes, **keys):
    subsets = {name: {"recipe": recipe} for name, recipe in recipes.items()}
    values = {"spec_version": SPEC_VERSION, "name": "G", "language": "en", "subsets": subsets} | keys
    group = Group(GroupSpec.model_validate(values), Document(Path("group.yaml"), ""))
    return Task(TaskSpec.model_construct(name="t"), Document(Path("t.yaml"), ""), group)


def pooled(task, queries=QUERIES, rows=None, most=40, subsets=None, taken=()):
    rows = [TextRow(*row, Path(), 1) for row in rows or CORPUS.items()]
    pool = pooling.Pooler(task, subsets or list(task.subsets), RunOptions())
    return pool(Vacancies(queries, lambda: rows, len(rows), most, set(taken)))


def whole(engine, task, name, depth=40):
    search = Search(CORPUS, QUERIES, "en", depth, Cache(False), Path(), False, ())
    return engine.rank(task.subsets[name].recipe, search).lists


@pytest.mark.parametrize("variant", ["robertson", "lucene", "atire", "bm25l", "bm25+"])
def test_streamed_bm25_ranks_as_bm25s_does(variant):
    task = task_with({"s": BM25 | {"variant": variant, "k1": 1.1, "b": 0.6}})
    for query, expected in whole(bm25s, task, "s", 20).items():
        assert pooled(task, {query: QUERIES[query]}, most=20) == expected


def test_stems_meet_across_chunks_however_few_words_are_remembered(monkeypatch):
    monkeypatch.setattr(streaming, "_WORDS_REMEMBERED", 2)
    rows = [(f"d{number}", f"ants march {number}") for number in range(40)] + [("a", "danced"), ("b", "a bee dances")]
    assert pooled(task_with({"s": BM25 | {"stemmer": "english"}}), {"q": "Dancing bees"}, rows) == ["b", "a"]


def test_a_pyserini_recipe_pools_with_its_analyzers_tokens():
    rows = {"a": "the bees dance", "b": "the wasps", "c": "dancing of a bee in the long summer", "d": "honey"}
    task, queries = task_with({"s": {"engine": "pyserini"}}), {"q": "The Dancing Bee"}
    search = Search(rows, queries, "en", 4, Cache(False), Path(), False, ())
    expected = pyserini.rank(task.subsets["s"].recipe, search).lists["q"]
    assert pooled(task, queries, rows.items()) == expected == ["a", "c"]


def test_only_matches_count_once_each_and_ties_keep_the_sources_order():
    rows = [("z", ""), ("y", "bee"), ("x", "wasp"), ("y", "bee"), ("z", "Bee"), ("w", " bee"), ("q", "bee bee")]
    assert pooled(task_with({"s": BM25}), {"q": "bee", "none": "ant"}, rows) == ["q", "y", "z"]
    assert pooled(task_with({"s": BM25}, exclude_self_matches=True), {"q": "bee"}, rows, 2) == ["y", "z"]
    assert pooled(task_with({"s": BM25}), {"q": "bee"}, rows, taken=["bee"]) == ["q", "z"]


@pytest.mark.parametrize("similarity", ["cosine", "euclidean"])
def test_ranks_are_taken_in_turn_from_every_query_and_subset(tmp_path, caplog, similarity):
    save_tiny_model(tmp_path / "m", prompts={"query": "w30 w31 "}, similarity_fn_name=similarity)
    task = task_with({"bm25": BM25, "dense": {"engine": "dense", "model": str(tmp_path / "m")}})
    lists = whole(bm25s, task, "bm25"), whole(dense, task, "dense")
    in_turn = chain.from_iterable(zip_longest(*(own[query] for query in QUERIES for own in lists)))
    assert pooled(task) == list(dict.fromkeys(filter(None, in_turn)))[:40]
    assert "all 150 documents" in caplog.text
    assert "`cut: {pool: [bm25]}`" in caplog.text


def test_a_dense_pool_goes_on_where_it_was_stopped(tmp_path, monkeypatch):
    save_tiny_model(tmp_path / "m")
    task, encode, sizes = task_with({"dense": {"engine": "dense", "model": str(tmp_path / "m")}}), encoder.encode, []

    def stopping(model, side, texts, prompt):
        sizes.append(len(texts))
        if len(sizes) == 4:
            raise KeyboardInterrupt
        return encode(model, side, texts, prompt)

    monkeypatch.setattr(encoder, "encode", stopping)
    with pytest.raises(KeyboardInterrupt):
        pooled(task)
    assert len(pooled(task)) == 40
    assert sizes == [8, 32, 32, 32, 32, 32, 22]


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ({"engine": "dense", "model": "./absent"}, "does not exist"),
        ({"engine": "rrf", "of": ["bm25", "other"]}, "no BM25 or dense recipe"),
        (BM25 | {"tokenizer": "unknown"}, "tokenizer is unknown"),
    ],
)
def test_a_subset_that_cannot_run_says_how_to_leave_it_out(recipe, cause):
    task = task_with({"bm25": BM25, "s": recipe})
    with pytest.raises(UnavailableError, match=rf"`s` cannot pool .*{cause}.*`cut: \{{pool: \[bm25\]\}}`"):
        pooled(task)
    with pytest.raises(UnavailableError, match=r"did you mean `bm25`.*`cut: \{fill: sample\}`"):
        pooled(task, subsets=["bm52"])
