"""The rules of the cut. The texts here are model-written."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nanospec.core.errors import InputError, NanospecError
from nanospec.sources.base import Source
from nanospec.sources.cutting import cut, keep_all
from nanospec.spec.cut import CutOptions
from nanospec.tables.rows import Judgment, TextRow
from nanospec.validators.registry import integrity_rules

ROOMY = CutOptions()


def limits(queries, documents, seed=None):
    """As version 1 of the format cut."""
    order = "first" if seed is None else "sample"
    rules = {"select": order, "fill": order, "seed": seed or 0, "repeated_queries": "drop", "negatives": "drop"}
    return CutOptions(max_queries=queries, max_documents=documents, **rules)


def source(documents, queries, qrels):
    def texts(rows, file):
        rows = rows.items() if isinstance(rows, dict) else rows
        return [TextRow(key, text, Path(file), row) for row, (key, text) in enumerate(rows, 1)]

    return Source(
        {table: (Path(table),) for table in ("corpus", "queries", "qrels")},
        texts(queries, "queries"),
        [Judgment(query, key, float(grade), Path("qrels"), row) for row, (query, key, grade) in enumerate(qrels, 1)],
        lambda: iter(texts(documents, "corpus")),
    )


def content(outcome):
    return list(outcome.data.corpus), outcome.data.hashes, outcome.dropped, outcome.pooled


def numbered(prefix, count):
    return {f"{prefix}{number}": f"{prefix} text {number}" for number in range(count)}


def test_the_first_queries_with_a_positive_and_a_new_text_are_taken():
    queries = {"none": "a", "q1": "b", "again": " b ", "zero": "c", "q2": "d", "late": "e"}
    qrels = [("late", "d0", 1), ("q2", "d1", 2), ("zero", "d0", 0), ("again", "d2", 1), ("q1", "d0", 1)]
    outcome = cut(source(numbered("d", 3), queries, qrels), limits(2, 10))
    assert outcome.data.judgments == {"q1": {"d0": 1}, "q2": {"d1": 2}}
    assert outcome.dropped == {"queries_without_positive": 2, "repeated_queries": 1, "queries_over_limit": 1}


@pytest.mark.parametrize(
    ("limit", "kept"),
    [(2, [98, 99]), (4, [50, 70, 98, 99]), (5, [50, 60, 70, 98, 99]), (8, [0, 1, 40, 50, 60, 70, 98, 99])],
)
def test_positives_then_hard_negatives_in_turn_then_the_sources_order(limit, kept):
    qrels = [
        ("q0", "d99", 1),
        ("q0", "d70", 0),
        ("q0", "d60", -1),
        ("q0", "d40", 0),
        ("q1", "d98", 1),
        ("q1", "d50", 0),
    ]
    outcome = cut(source(numbered("d", 100), numbered("q", 2), qrels), limits(2, limit))
    assert list(outcome.data.corpus) == [f"d{number}" for number in kept]
    assert outcome.dropped == {"non_positive_judgments": 4, "documents_over_limit": 100 - limit}


def test_a_positive_wins_over_an_earlier_copy_of_its_text():
    outcome = cut(source({"copy": "same", "blank": " ", "p": "same "}, {"q": "x"}, [("q", "p", 1)]), ROOMY)
    assert list(outcome.data.corpus) == ["p"]
    assert outcome.dropped == {"empty_documents": 1, "repeated_documents": 1}


def test_positives_with_one_text_are_merged_aloud():
    qrels = [("q0", "a", 1), ("q0", "b", 2), ("q1", "b", 1)]
    outcome = cut(source({"a": "same", "b": "same"}, numbered("q", 2), qrels), ROOMY)
    assert outcome.data.judgments == {"q0": {"a": 2}, "q1": {"a": 1}}
    assert outcome.dropped["positives_merged"] == 2
    assert "`b` became `a` (row 2)" in outcome.findings[0].message


def test_each_lost_positive_is_named_and_the_next_query_takes_the_place():
    queries = numbered("q", 4) | {"mute": ""}
    qrels = [
        ("q0", "gone", 1),
        ("q1", "blank", 1),
        ("q1", "d0", 1),
        ("q2", "d29", 1),
        ("who", "d0", 1),
        ("mute", "d0", 1),
    ]
    outcome = cut(source(numbered("d", 30) | {"blank": ""}, queries, qrels), limits(2, 2))
    assert outcome.data.judgments == {"q1": {"d0": 1}, "q2": {"d29": 1}}
    assert list(outcome.data.corpus) == ["d0", "d29"]
    assert [(finding.rule, finding.location.line, finding.severity) for finding in outcome.findings] == [
        ("dangling-id", 1, "warning"),
        ("empty-text", 2, "warning"),
        ("dangling-id", 5, "warning"),
        ("empty-text", 6, "warning"),
    ]


def test_positives_are_never_cut_to_fit():
    with pytest.raises(NanospecError, match="3 positive documents, more than --max-documents 2"):
        cut(source(numbered("d", 9), {"q": "x"}, [("q", f"d{number}", 1) for number in range(3)]), limits(1, 2))


def test_qrels_of_another_corpus_are_an_error_that_shows_the_ids():
    with pytest.raises(InputError, match=r"(?s)`q` with `D0`.*no query has both"):
        cut(source(numbered("d", 2), {"q": "x"}, [("q", "D0", 1)]), ROOMY)


def test_conflicting_grades_are_an_error():
    with pytest.raises(InputError, match=r"qrels:2: error\[conflicting-judgment\].*grade 1 in row 1, then 0"):
        cut(source(numbered("d", 1), {"q": "x"}, [("q", "d0", 1), ("q", "d0", 0)]), ROOMY)


def test_one_id_with_two_texts_is_left_for_the_rules_to_refuse():
    data = cut(source([("d", "a"), ("d", "b")], [("q", "x"), ("q", "y")], [("q", "d", 1)]), limits(1, 1)).data
    assert [finding.rule for finding in integrity_rules.run(None, data)] == ["duplicate-id"] * 2


def test_a_sample_depends_on_its_seed_and_not_on_row_order():
    documents, queries = numbered("d", 300), numbered("q", 50)
    qrels = [(f"q{number}", f"d{number}", 1) for number in range(50)]
    forwards = source(documents, queries, qrels)
    backwards = source(list(documents.items())[::-1], list(queries.items())[::-1], qrels)
    first = cut(forwards, limits(5, 20, 1)).data.hashes
    assert cut(backwards, limits(5, 20, 1)).data.hashes == first
    for other in (limits(5, 20, 2), limits(5, 20)):
        assert not first.items() & cut(forwards, other).data.hashes.items()


def test_without_a_cut_only_queries_that_cannot_be_scored_go():
    qrels = [("q0", "a", 2), ("q0", "b", 0), ("q1", "a", 0)]
    outcome = keep_all(source({"a": "same", "b": "same", "c": ""}, numbered("q", 2), qrels))
    assert list(outcome.data.corpus) == ["a", "b", "c"]
    assert outcome.data.judgments == {"q0": {"a": 2, "b": 0}}
    assert outcome.dropped == {"queries_without_positive": 1, "non_positive_judgments": 1}


@given(
    texts=st.lists(st.sampled_from(["", " ", *"abcdefghijklmnopqrstuvwxyz"]), min_size=1, max_size=60),
    grades=st.dictionaries(st.tuples(st.integers(0, 2), st.integers(0, 65)), st.integers(0, 2), max_size=4),
    limit=st.integers(5, 12),
    seed=st.none() | st.integers(0, 9),
)
def test_any_cut_is_sound_and_accounts_for_every_row(texts, grades, limit, seed):
    documents = {f"d{number}": text for number, text in enumerate(texts)} | {"last": "the last"}
    qrels = [(f"q{query}", f"d{key}", grade) for (query, key), grade in grades.items()] + [("q0", "last", 1)]
    outcome = cut(source(documents, numbered("q", 3), qrels), limits(3, limit, seed))
    data, dropped = outcome.data, outcome.dropped
    assert integrity_rules.run(None, data) == []
    assert len(data.corpus) == min(limit, len({text for text in documents.values() if text.strip()}))
    assert len(data.corpus) + sum(count for key, count in dropped.items() if "documents" in key) == len(documents)
    assert len(data.queries) + sum(count for key, count in dropped.items() if "queries" in key) == 3
    for query, key, grade in qrels:
        if grade > 0 and documents.get(key, "").strip():
            assert documents[key] in [data.corpus[positive] for positive in data.positives[query]]


def test_queries_and_documents_are_sampled_independently():
    whole = source(numbered("d", 200), numbered("q", 50), [(f"q{number}", "d0", 1) for number in range(50)])
    for select, fill in (("first", "sample"), ("sample", "first")):
        data = cut(whole, CutOptions(max_queries=3, max_documents=5, select=select, fill=fill)).data
        assert (list(data.queries) == list(numbered("q", 3))) == (select == "first")
        assert (list(data.corpus) == list(numbered("d", 5))) == (fill == "first")


def test_negatives_stay_for_the_documents_that_are_kept():
    qrels = [("q0", "d1", 0), ("q0", "d0", 1), ("q0", "d2", -1), ("q0", "d3", 0), ("q0", "gone", 0), ("q1", "d1", 1)]
    whole = source(numbered("d", 9), numbered("q", 2), qrels)
    outcome = cut(whole, CutOptions(max_documents=3, select="first", order="positives_first"))
    assert outcome.data.judgments == {"q0": {"d0": 1, "d1": 0, "d2": -1}, "q1": {"d1": 1}}
    assert list(outcome.data.corpus) == ["d0", "d1", "d2"]
    assert outcome.dropped["non_positive_judgments"] == 2
    assert cut(whole, CutOptions(fill=False)).data.judgments == {"q0": {"d0": 1, "d1": 0}, "q1": {"d1": 1}}


def test_a_negative_passes_to_the_kept_copy_of_its_text_and_yields_to_a_positive():
    qrels = [("q0", "copy", 0), ("q0", "a", 1), ("q1", "b", 1), ("q1", "copy", 0)]
    outcome = cut(source({"copy": "same", "a": "same", "b": "other"}, numbered("q", 2), qrels), ROOMY)
    assert outcome.data.judgments == {"q0": {"a": 1}, "q1": {"b": 1, "a": 0}}
    assert outcome.dropped == {"non_positive_judgments": 1, "repeated_documents": 1}


def test_a_pool_follows_the_judged_documents_and_a_sample_follows_it():
    whole, asked = source(numbered("d", 100), {"q": "x"}, [("q", "d9", 1), ("q", "d8", 0)]), []

    def pool(vacancies):
        asked.append((vacancies.queries, len(list(vacancies.documents())), vacancies.count, vacancies.taken))
        return ["d70", "d9", "unknown", "d8", "d60", "d50"]

    outcome = cut(whole, CutOptions(max_documents=4), pool=pool)
    assert (list(outcome.data.corpus), outcome.pooled) == (["d8", "d9", "d60", "d70"], ["d70", "d60"])
    assert asked == [({"q": "x"}, 100, 2, {"d text 8", "d text 9"})]
    sample = cut(whole, CutOptions(max_documents=7, fill="sample"), pool=pool)
    roomy = cut(whole, CutOptions(max_documents=7), pool=pool)
    assert len(roomy.data.corpus) == 7
    assert roomy.data.corpus.keys() - sample.data.corpus.keys() <= {*roomy.pooled} == {"d70", "d60", "d50"}
    assert content(cut(whole, CutOptions(max_documents=7))) == content(sample)


@pytest.mark.parametrize("most", [1, 3])
def test_no_pool_is_asked_where_it_has_no_choice(most):
    whole = source(numbered("d", 3) | {"blank": "", "copy": "d text 1"}, {"q": "x"}, [("q", "d0", 1)])
    assert cut(whole, CutOptions(max_documents=most), pool=lambda *_: pytest.fail("asked")).pooled is None


@given(
    texts=st.lists(st.sampled_from(["", *"abcdefghijklmnopqrstuvwxyz"]), min_size=30, max_size=80),
    grades=st.dictionaries(st.tuples(st.integers(0, 2), st.integers(0, 40)), st.integers(-1, 1), max_size=4),
    ranked=st.lists(st.integers(0, 85), max_size=20),
    limit=st.integers(5, 8),
)
def test_a_pooled_cut_is_sound_and_is_made_again_from_its_ids(texts, grades, ranked, limit):
    documents = {f"d{number}": text for number, text in enumerate(texts)} | {"last": "the last"}
    qrels = [(f"q{query}", f"d{key}", grade) for (query, key), grade in grades.items()] + [("q0", "last", 1)]
    whole, options = source(documents, numbered("q", 3), qrels), CutOptions(max_documents=limit)

    def pool(vacancies):
        by_text = {documents.get(f"d{number}", ""): f"d{number}" for number in ranked}
        return [key for text, key in by_text.items() if text and text not in vacancies.taken][: vacancies.count]

    first = cut(whole, options, pool=pool)
    assert integrity_rules.run(None, first.data) == []
    assert content(cut(whole, options, pool=first.pooled)) == content(first)


def test_a_rebuild_from_pooled_ids_reads_the_source_once():
    whole, passes = source(numbered("d", 100), {"q": "x"}, [("q", "d9", 1)]), []
    counting = replace(whole, documents=lambda: passes.append(1) or whole.documents())
    assert list(cut(counting, CutOptions(max_documents=3), pool=["d70", "d2"]).data.corpus) == ["d2", "d9", "d70"]
    assert len(passes) == 1


def test_which_copy_of_a_text_stays_does_not_depend_on_whether_a_pool_stood_ready():
    whole = source({f"d{number}": "same" for number in range(9)} | {"p": "p"}, {"q": "x"}, [("q", "p", 1)])
    assert content(cut(whole, ROOMY, pool=lambda _: pytest.fail("asked"))) == content(cut(whole, ROOMY))
