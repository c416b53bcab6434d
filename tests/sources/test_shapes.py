"""Known shapes give back the task that was written in them. The texts are model-written."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source_files import graded, read, save
from support import labelled

from nanospec.core.errors import InputError
from nanospec.core.printed import parsed

words = st.text("abcกข'\"\\,;[]{}#é \n", min_size=1, max_size=8)


@st.composite
def tasks(draw):
    """Each query with its positives and its two negatives. A text is a title and a body."""

    def texts(name, count):
        return [f"{name} {number} {draw(words)}.\n\nBody {draw(words)}." for number in range(count)]

    return [
        (f"Why {at} {draw(words)}?", texts(f"Good {at}", draw(st.integers(1, 3))), texts(f"Bad {at}", 2))
        for at in range(draw(st.integers(1, 7)))
    ]


def objects(texts, key="docid"):
    parts = [text.rpartition("\n\nBody") for text in texts]
    return [{key: title[:8], "title": title, "text": "Body" + body, "score": len(body)} for title, _, body in parts]


def columns(texts):
    return {key: [each[key] for each in objects(texts)] for key in ("title", "text", "score")}


def answers(*texts):
    return {"text": [*texts], "answer_start": [0] * len(texts)}


# Each gives the rows of one query, and says how many of its positives and negatives it holds.
SHAPES = {
    "DPR": (3, 2, lambda q, good, bad: [
        {"question": q, "answers": ["x"], "positive_ctxs": objects(good, "passage_id"),
         "negative_ctxs": objects(bad[:1]), "hard_negative_ctxs": objects(bad[1:])}]),
    "DPR on the Hub": (3, 2, lambda q, good, bad: [
        {"question": q, "positive_ctxs": columns(good), "hard_negative_ctxs": columns(bad)}]),
    "Tevatron": (3, 2, lambda q, good, bad: [
        {"query_id": q[:5], "query": q, "positive_passages": objects(good), "negative_passages": objects(bad)}]),
    "FlagEmbedding": (3, 2, lambda q, good, bad: [
        {"query": q, "pos": good, "neg": bad, "pos_scores": [*map(len, good)], "neg_scores": [0.5, 0.2],
         "prompt": "Find it: ", "type": "ab"[len(good) % 2]}]),
    "MTEB reranking": (3, 2, lambda q, good, bad: [{"query": q, "positive": good, "negative": bad}]),
    "pair": (3, 0, lambda q, good, bad: [{"anchor": q, "positive": each} for each in good]),
    "triplet": (1, 2, lambda q, good, bad: [{"anchor": q, "positive": good[0], "negative": each} for each in bad]),
    "n-tuple": (1, 2, lambda q, good, bad: [
        {"query": q, "answer": good[0], "negative_1": bad[0], "negative_2": bad[1], "scores": [0.9, 0.5, 0.1]}]),
    "labeled-pair": (3, 2, lambda q, good, bad: [
        {"query": q, "answer": each, "label": int(each in good)} for each in bad + good]),
    "labeled-list": (3, 2, lambda q, good, bad: [
        {"query": q, "docs": bad + good, "labels": [0] * len(bad) + [1] * len(good)}]),
    "RAGAS": (3, 0, lambda q, good, bad: [
        {"user_input": q, "reference_contexts": [f"<{at}-hop>\n\n{each}" for at, each in enumerate(good, 1)],
         "reference": "x", "synthesizer_name": "ab"[len(good) % 2]}]),
    "older RAGAS": (3, 0, lambda q, good, bad: [{"question": q, "contexts": good, "answer": "x", "ground_truth": "x"}]),
    "RAGAS with retrieved contexts": (3, 0, lambda q, good, bad: [
        {"question": q, "contexts": bad, "ground_truth": "x", "ground_truth_contexts": good}]),
    "named negatives": (1, 2, lambda q, good, bad: [{"query": q, "document": good[0], "negative_documents": bad}]),
    "flat SQuAD": (1, 0, lambda q, good, bad: [
        {"id": q[:5] + text, "title": "t", "context": good[0], "question": q + text, "answers": found}
        for text, found in ((" no", answers()), ("", answers("x")))]),
}  # fmt: skip


def squad(task, wrap):
    def paragraph(query, good):
        return {"context": good[0], "qas": wrap({"id": query[:5], "question": query, "answers": [{"text": "x"}]})}

    articles = [{"title": "t", "paragraphs": wrap(paragraph(query, good))} for query, good, _ in task]
    return {"data": wrap(*articles) if len(task) == 1 else articles}


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=6)
@given(task=tasks())
def test_a_known_shape_gives_back_its_task(shape, task):
    positives, negatives, rows_of = SHAPES[shape]
    expected = {q: dict.fromkeys(good[:positives], 1) | dict.fromkeys(bad[:negatives], 0) for q, good, bad in task}
    for form in ("json", "jsonl", "parquet", "csv", "numpy csv"):
        with tempfile.TemporaryDirectory() as folder:
            made = read(save(Path(folder), [row for each in task for row in rows_of(*each)], form))
        assert graded(made.data) == expected, form
        assert set(made.data.corpus.values()) == {text for own in expected.values() for text in own}
        assert made.record.dropped.get("unanswerable_questions", 0) == len(task) * (shape == "flat SQuAD")


def standard(task, names):
    ids = {text: f"d{at}" for at, text in enumerate(text for _, good, bad in task for text in good + bad)}
    tables = (
        [{"_id": key, "text": text} for text, key in ids.items()],
        [{"_id": query[:5], "text": query} for query, *_ in task],
        [{"query-id": q[:5], "corpus-id": ids[each], "score": 1} for q, good, _ in task for each in good[:1]],
    )
    return dict(zip(names, tables, strict=True))


def keyed(task, name, labels):
    corpus = {query[:5]: objects(good)[0] if name == "qrels" else good[0] for query, good, _ in task}
    queries = {query[:5]: query for query, *_ in task}
    return {"a.json": [{"queries": queries, "corpus": corpus, name: {key: labels(key) for key in queries}}]}


FILES = {
    "SQuAD": lambda task: {"a.json": [squad(task, lambda item: [item])]},
    "SQuAD with lone objects": lambda task: {"a.json": [squad(task, lambda item: item)]},
    "LlamaIndex": lambda task: keyed(task, "relevant_docs", lambda key: [key]),
    "keyed grades": lambda task: keyed(task, "qrels", lambda key: {key: 1}),
    "beir": lambda task: standard(task, ("corpus.jsonl", "queries.jsonl", "qrels/test.jsonl")),
    "tables": lambda task: standard(task, ("corpus/t.jsonl", "queries/t.jsonl", "qrels/t.jsonl")),
    "trec": lambda task: standard(task, ("docs.jsonl", "topics.jsonl", "qrels.jsonl")),
}


@pytest.mark.parametrize("shape", FILES)
@settings(max_examples=6)
@given(task=tasks())
def test_a_shape_with_ids_gives_back_its_task(shape, task):
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in (files := FILES[shape](task)).items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text("\n".join(map(json.dumps, rows)))
        data = read(Path(folder, *files) if len(files) == 1 else Path(folder)).data
    assert labelled(data) == {query: {good[0]} for query, good, _ in task}
    assert list(data.queries) == [query[:5] for query, *_ in task]


@given(st.recursive(words | st.integers(-9, 99) | st.booleans() | st.none(),
                    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3)))  # fmt: skip
def test_a_printed_value_is_read_back(value):
    assert parsed(str([value])) == [value]


def test_a_list_that_was_shortened_is_refused(tmp_path):
    rows = [{"user_input": "why", "reference_contexts": "['a' 'b' ... 'z']"}]
    with pytest.raises(InputError, match="was shortened"):
        read(save(tmp_path, rows, "csv"))


def test_negatives_may_begin_below_the_rows_that_are_sampled(tmp_path):
    rows = [{"question": "why", "positive_ctxs": [{"text": "a"}], "negative_ctxs": []}] * 1000
    made = read(save(tmp_path, [*rows, rows[0] | {"negative_ctxs": [{"text": "b"}]}], "jsonl"))
    assert set(made.data.corpus.values()) == {"a", "b"}


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_flat_squad_may_have_its_answers_under_a_dotted_name(tmp_path, form):
    rows = [{"context": "Bees.", "question": text, "answers.text": found} for text, found in (("a", []), ("b", ["x"]))]
    made = read(save(tmp_path, rows, form))
    assert (labelled(made.data), made.record.dropped["unanswerable_questions"]) == ({"b": {"Bees."}}, 1)


def test_a_squad_question_belongs_to_its_paragraph_whatever_context_it_quotes(declared):
    asked = {"id": "q1", "question": "why", "context": "Bees", "answers": [{"text": "Bees"}]}
    declared.raw("a.json", json.dumps({"data": [{"paragraphs": [{"context": "Bees dance.", "qas": [asked]}]}]}))
    declared.source("files: {f: {path: ../../a.json}}", "layout: squad")
    assert labelled(declared.read().data) == {"why": {"Bees dance."}}
