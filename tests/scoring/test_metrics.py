import pytest
from generated import generated_tasks, naive_scores
from hypothesis import given, settings

from nanospec import NanospecError
from nanospec.scoring.metrics import score_ceiling, score_lists


@settings(max_examples=150)
@given(generated_tasks())
def test_the_scorer_agrees_with_a_naive_one(task):
    scores = score_lists(task.lists, task.positives).scores(task.recall)
    scores["ceiling_ndcg@10"] = score_ceiling(task.lists, task.positives).mean("ndcg@10")
    assert scores == pytest.approx(naive_scores(task.lists, task.positives, task.recall), abs=1e-12)


def test_the_two_recalls_differ_with_several_positives():
    scored = score_lists({"q1": ["a"], "q2": ["a"]}, {"q1": {"a"}, "q2": {"a", "b", "c"}})
    assert [scored.scores(recall)["recall@100"] for recall in ("pooled", "per_query")] == pytest.approx([2 / 4, 2 / 3])


def test_a_query_with_no_list_scores_zero():
    assert set(score_lists({"q1": ["a"]}, {"q1": {"a"}, "q2": {"a"}}).scores("pooled").values()) == {0.5}


def test_the_ideal_comes_from_all_qrels_and_not_from_the_candidates():
    ceiling = score_ceiling({"q": ["d3", "d1"]}, {"q": {"d1", "d2"}})
    assert ceiling.mean("ndcg@10") == pytest.approx(0.6131, abs=1e-4)


def test_ids_are_opaque():
    ids = ["007", "7", "a b", "a\0b", "a\0c", "한 글"]
    assert [score_lists({key: ids}, {key: {key}}).mean("ndcg@10") < 1 for key in ids] == [False] + [True] * 5


def test_nothing_to_score_is_an_error_and_not_a_zero():
    with pytest.raises(NanospecError, match="no query has a positive"):
        score_lists({"q": ["a"]}, {"q": set()})
