"""`score` against trec_eval: its own expected output, and its C code on runs full of ties."""

import ir_measures
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SHARED, needs_shared, write, write_jsonl

import nanospec
from nanospec.scoring.metrics import score_lists
from nanospec.scoring.ordering import trec_order

TREC_EVAL = SHARED / "native" / "trec_eval"
MEASURES = {"ndcg_cut_10": "ndcg@10", "success_10": "hit@10", "recall_100": "recall@100"}


def fields(name):
    return [line.split() for line in (TREC_EVAL / name).read_text().splitlines()]


@needs_shared
@pytest.mark.parametrize(
    ("run", "output", "missing"), [("results.test", "out.test.aq", []), ("results.trunc", "out.test.aqc", ["302"])]
)
def test_scores_equal_trec_evals_expected_output(tmp_path, run, output, missing):
    group = tmp_path / "G"
    documents = sorted({row[2] for name in ("qrels.test", "results.test") for row in fields(name)})
    for table, ids in (("corpus", documents), ("queries", ["301", "302", "303"])):
        write_jsonl(group / "data" / table / "t.jsonl", [{"_id": key, "text": key} for key in ids])
    write(group / "data" / "qrels" / "t.qrels", (TREC_EVAL / "qrels.test").read_text())
    write(group / "group.yaml", "{spec_version: 2, name: G, language: en, data: {path: data}, recall: per_query}")
    counts = f"{{queries: 3, documents: {len(documents)}, positive_qrels: 561}}"
    task = write(group / "t.yaml", f"{{spec_version: 2, name: t, counts: {counts}}}")

    evaluation = nanospec.score(task, TREC_EVAL / run)

    (result,) = evaluation.results
    measured = {
        (query, metric): f"{value:.4f}"
        for query, scores in (result.per_query | {"all": result.scores}).items()
        for metric, value in scores.items()
    }
    assert measured == {(row[1], MEASURES[row[0]]): row[2] for row in fields(output) if row[0] in MEASURES}
    assert len(measured) == 12
    assert result.missing_queries == missing
    assert evaluation.ok


@given(
    st.dictionaries(
        st.text("aB1éก", min_size=1, max_size=3),
        st.tuples(st.sampled_from([-1.0, -0.0, 0.0, 1e-60, 1.0, 1 + 1e-9, 1 + 1e-6, 1e39, 1e40]), st.booleans()),
        min_size=1,
        max_size=30,
    )
)
def test_ties_and_precision_are_those_of_trec_evals_code(rows):
    scores = {document: score for document, (score, _) in rows.items()}
    positives = {"unranked"} | {document for document, (_, relevant) in rows.items() if relevant}
    measure = ir_measures.nDCG @ 10
    expected = ir_measures.pytrec_eval.calc_aggregate([measure], {"q": dict.fromkeys(positives, 1)}, {"q": scores})
    ordered = [document for tied in trec_order(scores) for document in tied]
    assert score_lists({"q": ordered}, {"q": positives}).mean("ndcg@10") == pytest.approx(expected[measure])
