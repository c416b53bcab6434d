"""`evaluate` with a Python function as the system."""

import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import SAMPLE, edit, rules_of, write

import nanospec


def overlap(query, documents):
    return [float(len(set(query.split()) & set(text.split()))) for text in documents.values()]


def english_only(query, documents):
    return overlap(query, documents) if query.isascii() else 1 / 0


def by_id(query, documents):
    return dict(reversed(list(zip(documents, overlap(query, documents), strict=True))))


def as_ids(query, documents):
    scores = by_id(query, documents)
    yield from sorted(documents, key=lambda document: -scores[document])


@pytest.mark.parametrize("function", [by_id, as_ids, lambda *given: np.array(overlap(*given), dtype=np.float32)])
@pytest.mark.parametrize("rerank", [None, "reranking_hybrid"])
def test_every_form_of_answer_gives_the_same_result(function, rerank):
    task = SAMPLE / "en_science.yaml"
    (expected,) = nanospec.evaluate(task, model=overlap, rerank=rerank).results
    assert 0 < expected.scores["ndcg@10"] < 1
    assert nanospec.evaluate(task, model=function, rerank=rerank).results == [expected]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "no ranking"),
        ("d1", "no ranking"),
        ({"d1", "d2"}, "no ranking"),
        (["d9"], "the id 'd9'"),
        ({0: 1.0}, "the id 0"),
        (["d1", "d1"], "2 times"),
        ([1.0], "1 for 4 documents"),
        ([1.0, math.nan, 0.0, 0.0], "nan as the score of `d2`"),
        ({"d1": "3"}, "'3' as the score"),
        (np.ones((4, 2)), "as the score of `d1`"),
    ],
)
def test_a_wrong_answer_is_refused(tiny, answer, words):
    evaluation = nanospec.evaluate(tiny.task, model=lambda query, documents: answer)
    assert evaluation.results[0].status == "not_scored"
    assert evaluation.exit_code == 2
    assert "`q1`" in evaluation.problem
    assert words in evaluation.problem


def test_positions_are_not_taken_for_scores():
    evaluation = nanospec.evaluate(SAMPLE / "en_science.yaml", model=lambda *given: np.argsort(overlap(*given)))
    assert "argsort" in evaluation.problem


def test_an_empty_answer_is_a_missing_query(tiny):
    evaluation = nanospec.evaluate(tiny.task, model=lambda query, documents: ["d1"] if query == "apples" else [])
    assert evaluation.results[0].scores["ndcg@10"] == 0.5
    assert rules_of(evaluation) == ["run-missing-query"]


@pytest.mark.parametrize(("safeguard", "offered", "ceiling"), [(False, "d1 d2 d3", 0.5), (True, "d1 d2 d3 d4", 1)])
def test_the_safeguard_id_is_offered_only_on_request(tiny, safeguard, offered, ceiling):
    edit(tiny.group, "depth: 3", "depth: 3\n    safeguard: true")
    write(tiny.task, "{spec_version: 2, name: t, counts: {queries: 2, documents: 4, positive_qrels: 2}}")
    tiny.qrels(("q1", "d4", 1), ("q2", "d2", 1))
    tiny.lists("bm25", ("q1", ["d1", "d2", "d3", "d4"]), ("q2", ["d2", "d1", "d3"]))
    seen = {}

    def oracle(query, documents):
        seen[query] = " ".join(documents)
        return [float(document == ("d4" if query == "apples" else "d2")) for document in documents]

    evaluation = nanospec.evaluate(tiny.task, model=oracle, rerank="bm25", safeguard=safeguard)
    (result,) = evaluation.results
    assert seen["apples"] == offered
    assert result.scores["ndcg@10"] == result.ceiling == ceiling
    assert result.references[0].scores["ndcg@10"] == 0.5
    assert evaluation.system["safeguard"] is safeguard
    with pytest.raises(nanospec.NanospecError, match="whole depth"):
        nanospec.evaluate(tiny.task, model=oracle, rerank="bm25", safeguard=True, depth=2)


def test_candidates_that_miss_a_positive_lower_the_ceiling_and_not_the_ideal(tiny):
    (result,) = nanospec.evaluate(tiny.task, model=overlap, rerank="bm25", depth=1).results
    assert result.scores["ndcg@10"] == result.ceiling == pytest.approx(0.8066, abs=1e-4)
    assert result.candidates == "stored"


def test_candidates_that_are_not_stored_are_built_from_the_recipe(tiny):
    shutil.rmtree(tiny.data / "bm25")
    (result,) = nanospec.evaluate(tiny.task, model=overlap, rerank="bm25").results
    assert result.candidates == "built"
    assert result.scores["hit@10"] == 1


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"rerank": "bm52"}, "bm25"),
        ({"rerank": "bm25", "depth": 4}, "has depth 3"),
        ({"rerank": "bm25", "safeguard": True}, "no safeguard ids"),
        ({"safeguard": True}, "only a reranker"),
        ({"depth": 0}, "depth is 0"),
        ({"seed": -1}, "seed is -1"),
        ({"max_length": 8}, "a function applies its own"),
        ({"model": lambda query, documents: [], "jobs": 2}, "top level of a module"),
        ({"model": "a/b", "query_prompt": "x", "query_prompt_name": "y"}, "exclude each other"),
        ({"model": "a/b", "similarity": "cos"}, "`similarity` is 'cos'"),
        ({"model": "a/b", "rerank": "bm25", "document_prompt": "x"}, "a retriever's setting"),
        ({"model": "./absent"}, "does not exist"),
    ],
)
def test_a_set_up_that_cannot_be_meant_is_refused(tiny, settings, words):
    with pytest.raises(nanospec.NanospecError, match=words):
        nanospec.evaluate(tiny.task, **{"model": overlap} | settings)


def test_saved_runs_score_the_same(tmp_path):
    evaluation = nanospec.evaluate(SAMPLE, model=overlap, out=tmp_path)
    rescored = nanospec.score(SAMPLE, tmp_path)
    assert rescored.results == evaluation.results
    assert rescored.means == evaluation.means
    assert rescored.findings == []


def test_a_run_that_cannot_be_saved_keeps_its_scores(tiny):
    evaluation = nanospec.evaluate(tiny.task, model=overlap, out=tiny.task)
    assert evaluation.results[0].status == "scored"
    assert evaluation.results[0].run is None
    assert evaluation.exit_code == 2
    assert "cannot write" in evaluation.problem


def test_one_task_that_fails_loses_no_other_and_every_way_gives_one_output(monkeypatch):
    from distributed import LocalCluster

    # Workers find a function by its module's name.
    monkeypatch.syspath_prepend(Path(__file__).parent)
    function = __import__("test_functions").english_only
    serial = nanospec.evaluate(SAMPLE, model=function)
    assert [result.status for result in serial.results] == ["scored", "scored", "not_scored"]
    assert "ZeroDivisionError" in serial.problem
    assert serial.exit_code == 2
    assert nanospec.evaluate(SAMPLE, model=function, jobs=2) == serial
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        assert nanospec.evaluate(SAMPLE, model=function, scheduler=cluster.scheduler_address) == serial


def test_an_error_in_the_function_names_it_and_the_query(tiny):
    def faulty(query, documents):
        return documents[0]

    assert "for query `q1`, faulty raised KeyError: 0" in nanospec.evaluate(tiny.task, model=faulty).problem


def test_a_saved_run_tells_that_it_had_the_safeguard(tiny, tmp_path):
    tiny.append(tiny.group, "    safeguard: true\n")
    for safeguard, expected in ((False, []), (True, ["run-had-safeguard"])):
        nanospec.evaluate(
            tiny.task, model=lambda _, ids: list(ids), rerank="bm25", safeguard=safeguard, out=tmp_path / "runs"
        )
        findings = nanospec.score(tiny.specs, tmp_path / "runs").findings
        assert [finding.rule for finding in findings] == [*expected, "run-too-shallow"]
