"""Truncated and quantized variants, several models in one report, and reranking a user's runs."""

import itertools

import numpy as np
import pytest
from support import cli, edit
from tiny_models import save_tiny_model, save_tiny_reranker, word_task

import nanospec
from nanospec.baselines import encoder
from nanospec.baselines.similarities import QueryScores, _by_codes, _rescored
from nanospec.scoring.ties import OpenOrders

VARIANTS = {
    "dim=6": (6, None, None),
    "int8": (None, "int8", None),
    "binary": (None, "binary", None),
    "dim=8,int8": (8, "int8", None),
    "binary,rescore=15": (None, "binary", 15),
    "dim=8,binary,rescore": (8, "binary", 100),
}


@pytest.fixture
def task(tmp_path):
    return word_task(tmp_path)


def by_definition(queries, documents, dimensions, quantize, rescore):
    """Each query's order of the documents, from the manual's formulas, one value at a time."""
    queries, documents = (
        [each[:dimensions] / np.linalg.norm(each[:dimensions]) for each in side] for side in (queries, documents)
    )
    least, most = np.min(documents, axis=0), np.max(documents, axis=0)

    def codes(vector):
        steps = [(high - low) / 255 or 1 for low, high in zip(least, most, strict=True)]
        return [
            int(min(127, max(-128, (x - low) / step - 128))) for x, low, step in zip(vector, least, steps, strict=True)
        ]

    score = {
        None: np.dot,
        "int8": lambda a, b: np.dot(codes(a), codes(b)),
        "binary": lambda a, b: -sum((a > 0) != (b > 0)),
    }[quantize]
    for query in queries:
        order = sorted(range(len(documents)), key=lambda at: -score(query, documents[at]))
        yield sorted(order[: rescore or 0], key=lambda at: -np.dot(query, documents[at])) + order[rescore or 0 :]


def test_variants_follow_their_definitions_from_one_encoding(task, tmp_path, monkeypatch):
    model, tables, embedded, encode = save_tiny_model(tmp_path / "m"), nanospec.load(task), [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda *given: embedded.extend(given[2]) or encode(*given))
    evaluation = nanospec.evaluate(
        task, model=tmp_path / "m", name="m", variants=[*VARIANTS], cache=False, metrics="ndcg@10"
    )
    assert sorted(embedded) == sorted([*tables.queries.values(), *tables.corpus.values()])
    assert [row.system for row in evaluation.results] == ["m", *(f"m ({each})" for each in VARIANTS)]
    assert all(row.references[0].differences for row in evaluation.results)
    assert [bool(row.differences) for row in evaluation.results] == [False, *[True] * len(VARIANTS)]
    vectors, ids = (model.encode([*tables.queries.values()]), model.encode([*tables.corpus.values()])), [*tables.corpus]
    for label, keys in VARIANTS.items():
        lists = [list(own) for own in evaluation.made[f"m ({label})"]["G/t"].scores.values()]
        assert lists == [[ids[at] for at in order] for order in by_definition(*vectors, *keys)], label


def test_a_group_declares_and_verifies_a_variant(task, tmp_path):
    save_tiny_model(tmp_path / "m")
    recipe = "{engine: dense, model: ../../m, truncate_dim: 8, quantize: binary, rescore: 15}"
    edit(task.with_name("group.yaml"), "subsets:\n", f"subsets:\n  small: {{depth: 30, recipe: {recipe}}}\n")
    assert nanospec.sync(task).ok
    _, variant = nanospec.evaluate(task, model=tmp_path / "m", variants="binary, RESCORE=15,dim = 8").results
    assert variant.references[0].scores["ndcg@10"] == variant.scores["ndcg@10"]
    assert nanospec.verify(task, cache=False).ok
    edit(task.with_name("group.yaml"), ", rescore: 15", "")
    assert not nanospec.verify(task).ok


def test_equal_codes_keep_the_corpus_order_unless_a_value_is_on_an_edge():
    documents = np.array([[0.6, 0.8], [0.8, 0.6], [-0.6, 0.8], [1e-8, 1]], np.float32)
    (sure,), (unsure,) = (list(_by_codes(documents[:1], each, "binary")) for each in (documents[:3], documents))
    assert (sure.values.tolist(), sure.ties("abc", 3).same) == ([0, 0, -1], [])
    assert unsure.ties("abcd", 4).same == [1, 2, 3]
    assert QueryScores(np.array([3.0, 2, 1]), np.array([0, 0.5, 0.5])).ties("abc", 3).same == [2]


@pytest.mark.parametrize("quantize", ["int8", "binary"])
def test_a_dimension_of_tiny_values_opens_no_ties(quantize):
    """all-MiniLM-L6-v2 has three of them."""
    vectors = (np.random.default_rng(0).normal(size=(41, 8)) * [*[0.3] * 6, 1e-8, 1e-33]).astype(np.float32)
    (scores,) = _by_codes(vectors[:1], vectors[1:], quantize)
    assert np.count_nonzero(scores.slack) <= (16 if quantize == "int8" else 0)  # each dimension's two ends


@pytest.mark.parametrize("excluded", [None, 3])
def test_the_range_of_a_rescored_recipe_covers_documents_that_cross_its_boundary(excluded):
    draw, ids, crossed = np.random.default_rng(0), [f"d{at}" for at in range(12)], 0
    for _ in range(60):
        codes, slack, floats = draw.integers(6, size=12) * 1.0, (draw.random(12) < 0.15) * 1.0, draw.random(12)
        ties = _rescored(QueryScores(codes, slack), floats, excluded, 4).ties(ids, 12)
        query = "q" if excluded is None else ids[excluded]
        orders, crossed = OpenOrders({query: ties}, ids, 12, False, True), crossed + bool(ties.crossing)
        assert slack.any() or not ties.crossing
        for moves in itertools.product(*((-1, 0, 1) if each else (0,) for each in slack)):
            elsewhere = _rescored(QueryScores(codes + moves, slack), floats, excluded, 4).ties(ids, 12).ids
            for rank, positive in enumerate(each for each in elsewhere if each != query):
                best, worst = (orders.extreme({query: {positive}}, best=each)[query] for each in (True, False))
                assert best.index(positive) <= rank <= worst.index(positive)
    assert 10 < crossed < 50


@pytest.mark.parametrize(
    ("variant", "words"),
    [
        ("int4", "unknown part"),
        ("", "unknown part"),
        ("int8,binary", "has both"),
        ("rescore", "nothing is quantized"),
        ("dim=0", "truncate_dim"),
    ],
)
def test_a_variant_that_cannot_be_meant_is_refused(tiny, tmp_path, variant, words):
    (tmp_path / "m").mkdir()
    ran = cli("evaluate", tiny.task, "--model", tmp_path / "m", "--variant", variant)
    assert (ran.code, words in ran.err) == (2, True)


def test_several_models_each_get_their_rows_and_their_folder_of_runs(task, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate("abc"):
        save_tiny_model(tmp_path / name, seed=seed)
    report = cli(
        "evaluate", "G/t", *(f"--model=./{name}" for name in "abc"), "--variant=int8", "--out=runs", "--format=json"
    ).json
    assert report["systems"] == [f"./{name}{variant}" for name in "abc" for variant in ("", " (int8)")]
    assert len({own["weights"] for own in report["settings"].values()}) == 3
    for row in report["results"]:
        assert nanospec.score(task, tmp_path / row["run"]).results[0].scores == row["scores"]
    assert [row["run"] for row in report["results"][2:4]] == ["runs/b/G/t.run", "runs/b/int8/G/t.run"]
    assert nanospec.evaluate(task, model="./b").results[0].scores == report["results"][2]["scores"]
    for options, words in (
        (["--model=./a"], "two models are named"),
        (["--model=./b", "--name=x"], "2 models and 1 name"),
    ):
        assert words in cli("evaluate", task, "--model=./a", *options).err
    both = nanospec.evaluate(task, model=["./a", "./b"], name=["one", "two"])
    assert nanospec.compare(task, {"mine": both}).systems == ["mine: one", "mine: two"]


def test_a_reranker_takes_a_users_runs(task, tmp_path):
    model, tables = save_tiny_reranker(tmp_path / "cross"), nanospec.load(task)
    first = nanospec.evaluate(task, model=lambda _, documents: [*documents], name="in order", out=tmp_path / "runs")
    ran = cli(
        "evaluate",
        task,
        "--model",
        tmp_path / "cross",
        "--rerank",
        tmp_path / "runs",
        "--depth",
        20,
        "--format",
        "json",
    )
    in_memory = nanospec.evaluate(task, model=model, rerank=first, depth=20)
    offered = [*tables.corpus][:20]
    best = model.rank(tables.queries["q0"], [tables.corpus[each] for each in offered], top_k=3)
    assert [*in_memory.runs["G/t"]["q0"]][:3] == [offered[each["corpus_id"]] for each in best]
    assert ran.json["results"][0]["scores"] == in_memory.results[0].scores
    assert (ran.json["results"][0]["candidates"], in_memory.results[0].ceiling) == ("run", pytest.approx(4 / 12))
    task.write_text(task.read_text() + "version: 2\n")
    assert [each.rule for each in nanospec.evaluate(task, model=model, rerank=tmp_path / "runs").findings] == [
        "run-of-another-task"
    ]


def test_a_self_match_takes_no_place_among_the_candidates_of_a_run(tiny):
    tiny.task.write_text(tiny.task.read_text() + "exclude_self_matches: true\n")
    for table in tiny.data.rglob("*.jsonl"):
        table.write_text(table.read_text().replace('"q1"', '"d3"'))
    result = nanospec.evaluate(
        tiny.task, model=lambda _, offered: [*offered], rerank={"d3": ["d3", "d2", "d1"]}, depth=2
    )
    assert [*result.runs["G/t"]["d3"]] == ["d2", "d1"]
