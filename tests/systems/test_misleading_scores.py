"""The warnings for a figure that says less about a system than it seems to."""

import pytest
from support import SAMPLE, cli, rules_of, write

import nanospec

SCIENCE = SAMPLE / "en_science.yaml"


def test_distances_for_scores(tiny, tmp_path):
    lines = "q1 Q0 d1 1 {} x\nq1 Q0 d2 2 0.5 x\nq2 Q0 d2 1 0.9 x\nq2 Q0 d4 2 0.8 x\n"
    assert nanospec.score(tiny.task, write(tmp_path / "r", lines.format(0.9))).findings == []
    run = write(tmp_path / "r", lines.format(0.1))
    for result in (nanospec.score(tiny.task, run), nanospec.compare(tiny.task, {"mine": run})):
        assert (rules_of(result), result.exit_code) == (["run-ranks-contradict-scores"], 0)
        assert "0.8155 by the scores, which count, and 1.0000 by the ranks" in result.findings[0].message


def test_a_rank_column_that_says_nothing_contradicts_nothing(tiny, tmp_path):
    run = write(tmp_path / "r", "q1 Q0 d2 0 1 x\nq1 Q0 d1 0 2 x\nq2 Q0 d4 0 1 x\nq2 Q0 d2 0 2 x\n")
    assert nanospec.score(tiny.task, run).findings == []


@pytest.mark.parametrize("rerank", [None, "bm25"])
def test_a_function_whose_ties_decide(tiny, tmp_path, rerank):
    def flat(query, documents):
        return [0.0] * len(documents)

    evaluation = nanospec.evaluate(tiny.task, model=flat, rerank=rerank, out=tmp_path / "runs")
    assert "run-tied-scores" in rules_of(evaluation)
    saved = nanospec.score(tiny.task, tmp_path / "runs")
    assert saved.results[0].scores == evaluation.results[0].scores
    for later in (saved, nanospec.compare(tiny.task, {"flat": evaluation})):
        assert "Tied scores affected" in later.notes[0]


@pytest.mark.parametrize("safeguard", [False, True])
def test_a_result_that_is_compared_tells_that_it_had_the_safeguard(safeguard):
    task = SAMPLE / "th_everyday.yaml"
    evaluation = nanospec.evaluate(task, model=lambda _, ids: [*ids], rerank="reranking_hybrid", safeguard=safeguard)
    assert ("run-had-safeguard" in rules_of(nanospec.compare(task, {"mine": evaluation}))) == safeguard


def test_ties_among_other_documents_decide_nothing(tiny):
    def by_last_word(query, documents):
        return [float(query.split()[-1] in text) + ("quince" in text) / 2 for text in documents.values()]

    assert nanospec.evaluate(tiny.task, model=by_last_word).findings == []


def test_a_shallow_run_is_marked_for_the_metrics_that_it_bounds():
    lists = nanospec.load(SCIENCE).candidates("dense")
    top = {query: ids[:10] for query, ids in lists.items()}
    assert nanospec.score(SCIENCE, lists).findings == []
    assert nanospec.score(SCIENCE, top, metrics=["nDCG@10", "RR@10"]).findings == []
    for result in (nanospec.score(SCIENCE, top), nanospec.compare(SCIENCE, {"top": top})):
        assert (rules_of(result), result.results[0].shallow) == (["run-too-shallow"], ["recall@100"])
        assert "depth 10" in result.to_markdown()
    assert nanospec.score(SCIENCE, top, metrics=["AP", "P@5"]).results[0].shallow == ["AP"]


def test_lists_that_end_with_their_matches_are_not_shallow():
    assert nanospec.score(SCIENCE, nanospec.load(SCIENCE).candidates("bm25")).findings == []


def test_a_reranker_is_not_blamed_for_a_query_with_no_candidates(tiny):
    tiny.lists("bm25", ("q1", ["d1", "d2", "d3"]), ("q2", []))
    evaluation = nanospec.evaluate(tiny.task, model=lambda query, documents: list(documents), rerank="bm25")
    (finding,) = (each for each in evaluation.findings if each.rule == "run-missing-query")
    assert "the subset `bm25` has no candidates" in finding.message
    assert "rank every query" not in finding.help


def test_latex_and_csv_keep_warnings_on_standard_error(tiny, tmp_path):
    run = write(tmp_path / "r", "q1 Q0 d1 1 1 x\n")
    for layout in ("latex", "csv"):
        ran = cli("compare", tiny.task, "--system", f"mine={run}", "--format", layout)
        assert ("run-missing-query" in ran.out, "run-missing-query" in ran.err) == (False, True)
