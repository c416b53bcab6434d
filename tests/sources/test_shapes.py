"""Known shapes give back the task that was written in them, and others get a question. The texts are model-written."""

import csv
import json
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cli, edit, labelled, rules_of

import nanospec
from nanospec.core.errors import InputError
from nanospec.core.printed import parsed
from nanospec.scaffold.task_source import reader_for
from nanospec.sources.access import Access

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


def as_numpy(value):
    """As pandas holds a value that it has read from Parquet."""
    if isinstance(value, list):
        return np.array([as_numpy(item) for item in value], dtype=object)
    return {key: as_numpy(item) for key, item in value.items()} if isinstance(value, dict) else value


def save(folder, rows, form):
    path = folder / f"a.{form.split()[-1]}"
    if form == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    elif "csv" in form:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(map(as_numpy, rows) if "numpy" in form else rows)
    else:
        path.write_text(json.dumps(rows, indent=2) if form == "json" else "\n".join(map(json.dumps, rows)))
    return path


def read(path, **columns):
    return reader_for(str(path), "t", path.parent, Access.of(None, outside=True), columns, {}).read()


def graded(data):
    return {
        data.queries[query]: {data.corpus[key]: grade for key, grade in own.items()}
        for query, own in data.judgments.items()
    }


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


TEXTS = ["bees dance", "honey keeps", "wasps sting", "ants march", "moths fly", "flies hum"]
EACH_ITS_OWN = {text: {f"{text} daily"} for text in TEXTS}


def new(declared, rows, *flags, form="jsonl", language="en"):
    path = save(declared.folder, rows, form)
    return cli("new", "H", "--language", language, "--task", f"t={path}", "--specs", declared.specs, *flags)


@pytest.mark.parametrize(
    ("row", "query", "document"),
    [
        (lambda text: {"Frage": text, "Antwort": f"{text} daily"}, "Frage", "Antwort"),
        (lambda text: {"question": text, "answer": "yes", "context": f"{text} daily"}, "question", "context"),
        (lambda text: {"question": text, "answer": "yes", "evidence": [f"{text} daily"]}, "question", "evidence"),
        (lambda text: {"query": text, "documents": [f"{text} daily"]}, "query", "documents"),
        (lambda text: {"story": f"{text} daily", "qas": [{"key": "a", "asked": text}]}, "qas[].asked", "story"),
        (lambda text: {"query": text, "found": {"body": [f"{text} daily"]}}, "query", "found.body"),
    ],
)
def test_an_unknown_shape_gets_an_offer_that_builds_only_when_filled_in(declared, row, query, document):
    ran = new(declared, [*map(row, TEXTS)])
    assert (ran.code, "'bees dance'" in ran.out, "'bees dance daily'" in ran.out) == (1, True, True)
    declared.paste(ran.out)
    with pytest.raises(InputError, match=r"(?s)pairs.query` must be filled in.*pairs.document` must be filled in"):
        nanospec.build(declared.specs)
    declared.paste(ran.out.replace("query: ''", f"query: {query!r}").replace("document: ''", f"document: {document}"))
    assert labelled(declared.read().data) == EACH_ITS_OWN
    assert labelled(read(declared.folder / "a.jsonl", query=[query], document=[document]).data) == EACH_ITS_OWN


@pytest.mark.parametrize(
    "fields",
    [
        {"answer": "nectar", "documents": ["Bees dance."]},
        {"answer": "nectar", "text": "Bees dance."},
        {"answer": "nectar", "positive_document_ids": ["d1"]},
        {"answer": "nectar", "Quelle": "Bees dance near flowers. " * 5},
        {"answer": "B", "choices": ["rain", "nectar"]},
        {"answer": True},
        {"positive": 17, "negative": 4},
    ],
)
@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_a_gold_answer_or_an_id_is_not_taken_for_the_document(tmp_path, fields, form):
    with pytest.raises(InputError, match=r"(may be|no field is known as) the document"):
        read(save(tmp_path, [{"question": text} | fields for text in TEXTS], form))


def test_a_long_link_or_another_form_of_the_answer_raises_no_question(tmp_path):
    extra = {"link": "https://example.org/" + "a" * 99, "answer_html": "<p>word</p>" * 30}
    rows = [{"question": text, "answer": f"{text} daily"} | extra for text in TEXTS]
    assert labelled(read(save(tmp_path, rows, "csv")).data) == EACH_ITS_OWN


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (lambda at: {"question": [f"why {at}", "how"], "context": "a"}, "list that is written into `question`"),
        (
            lambda at: {"question": f"why {at}", "context": {"sentences": ["a"]}},
            "object that is written into `context`",
        ),
        (lambda at: {"question": f"why {at}", "context": [["title", ["a"]]]}, "a list or an object is not text"),
        (lambda at: {"query": f"why {at}", "passage": f"a {at}", "label": -1}, "`label`, which may be a label"),
        (lambda at: {"query": "why", "passage": f"a {at}", "rank": at}, "`rank`, which may be a label"),
        (lambda at: {"question": f"why {at}", "context": "a", "answer_text": "x" * at}, "`answer_text`, which may be"),
        (lambda at: {"answer": f"a {at}"}, "no field is known as the query"),
        (lambda at: {"question": "", "answer": f"a {at}", "category": "xy"[at % 2]}, "belongs to an empty query"),
    ],
)
def test_a_csv_file_that_would_give_a_wrong_task_is_refused_for_its_cause(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        read(save(tmp_path, [*map(row, range(6))], "csv"))


def test_negatives_may_begin_below_the_rows_that_are_sampled(tmp_path):
    rows = [{"question": "why", "positive_ctxs": [{"text": "a"}], "negative_ctxs": []}] * 1000
    made = read(save(tmp_path, [*rows, rows[0] | {"negative_ctxs": [{"text": "b"}]}], "jsonl"))
    assert set(made.data.corpus.values()) == {"a", "b"}


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize(
    ("name", "yes", "no", "condition"),
    [
        ("label", 0, 2, "label | int == 0"),
        ("score", 0.9, 0.1, "score | float > 0.5"),
        ("Urteil", "ja", "nein", "Urteil == 'ja'"),
        ("answers", ["x"], [], "answers | texts"),
    ],
)
def test_a_column_that_may_be_a_label_is_an_error_until_it_is_used(declared, form, name, yes, no, condition):
    rows = [{"query": text, "passage": f"{text} daily", name: yes} for text in TEXTS]
    ran = new(declared, [*rows, {"query": "moths", "passage": "no", name: no}], form=form)
    assert (ran.code, f"`{name}`, which may be a label" in ran.out) == (1, True)
    declared.paste(ran.out)
    assert rules_of(nanospec.build(declared.specs)) == ["passed-over"]
    edit(declared.task, "{query: query", f'{{where: "{condition}", query: query')
    made = declared.read().data
    assert (labelled(made), made.passed_over) == (EACH_ITS_OWN, [])


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"passage": ["a", "b"], "scores": [0.9, 0.2]}, "`scores`"),
        ({"passage": ["a", "b"], "y": [1, 0]}, "`y`"),
        ({"passage": [{"text": "a", "is_selected": 1}, {"text": "b", "is_selected": 0}]}, "`passage.is_selected`"),
        ({"passage": {"text": ["a", "b"], "is_selected": [1, 0]}}, "`passage.is_selected`"),
    ],
)
def test_labels_beside_or_inside_a_list_are_an_error(tmp_path, fields, name):
    with pytest.raises(InputError, match=f"{name}, which may be a label"):
        read(save(tmp_path, [{"query": "why"} | fields], "jsonl"))


def test_ignore_settles_a_false_alarm_and_is_written_into_the_spec(declared):
    rows = [{"question": text, "answer": f"{text} daily", "region": "NS"[at % 2]} for at, text in enumerate(TEXTS)]
    assert "--ignore region" in new(declared, rows).out
    assert new(declared, rows, "--ignore", "region").code == 0
    assert "ignore: [region]" in (declared.specs / "H/t.yaml").read_text()
    assert nanospec.build(declared.specs / "H").findings == []


def test_a_list_in_a_cell_is_not_taken_for_one_document(declared):
    save(declared.folder, [{"q": "why", "d": ["a", "b"]}], "csv")
    declared.source("files: {f: {path: ../../a.csv}}", "pairs: {query: q, document: d}")
    assert "{{ d | texts }}" in nanospec.build(declared.specs).errors[0].help


def test_grades_must_be_as_many_as_their_documents(tmp_path):
    with pytest.raises(InputError, match="3 grades for 2 documents"):
        read(save(tmp_path, [{"query": "why", "docs": ["a", "b"], "labels": [1, 0, 0]}], "jsonl"))


@pytest.mark.parametrize("command", ["build", "sync"])
def test_only_the_first_build_shows_a_query_with_its_positive(declared, command):
    shown = "query:    why do bees dance\n  positive: Bees dance near flowers."
    assert [shown in cli(command, declared.specs).out for _ in range(2)] == [True, False]


def test_texts_in_another_script_are_warned_of_with_the_fields_that_fit(declared):
    rows = [{"question": text, "answer": f"{text} daily", "question_ru": "пчёлы", "url": "x"} for text in TEXTS]
    assert "field in that script: `question_ru`\n" in new(declared, rows, language="ru").out
    assert "0 warnings" in new(declared, rows, "--overwrite", language="ru-Latn").out


def test_ids_as_queries_are_warned_of(declared):
    ran = new(declared, [{"query": f"DEV_{at}", "passage": text} for at, text in enumerate(TEXTS)])
    assert "warning[queries-like-ids]" in ran.out


def test_chance_is_warned_of_only_in_a_task_of_one_language(declared):
    rows = [{"query": text, "passage": f"{other} daily"} for text, other in zip(TEXTS, reversed(TEXTS), strict=True)]
    rows.append({"query": "wie", "passage": "so"})
    printed = new(declared, rows).out
    assert ("a random order scores 0.5197" in printed, "tokenizer" in printed) == (True, True)
    assert "0 warnings" in new(declared, rows[1:], "--overwrite", "--document-language", "de").out


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"positive_passages": [{"docid": "7#0", "title": "", "text": ""}]}, "positive_passages"),
        ({"positive_passages": [{"docid": "7#0"}]}, "positive_passages"),
        ({"pos": ["doc100", "MED-10"]}, "pos"),
        ({"positive": "5f1c0a52-9d3e-4b7a-8c21-0e6f4d2b9a17"}, "positive"),
        ({"answer": ["Karl von Frisch", "Frisch"]}, "answer"),
    ],
)
def test_a_field_with_no_passages_is_named(tmp_path, fields, name):
    with pytest.raises(InputError, match=f"`{name}` holds only ids, numbers or gold answers"):
        read(save(tmp_path, [{"query": f"why {at}"} | fields for at in range(20)], "jsonl"))


def test_short_answers_with_labels_are_documents(tmp_path):
    rows = [{"query": f"why {at}", "answer": ["rain", "nectar"], "labels": [0, 1]} for at in range(20)]
    assert graded(read(save(tmp_path, rows, "jsonl")).data)["why 3"] == {"rain": 0, "nectar": 1}


@pytest.mark.parametrize("column", [list, lambda cells: dict(enumerate(cells))])
def test_json_that_was_saved_by_column_is_named(tmp_path, column):
    table = {"user_input": column(TEXTS), "reference_contexts": column([[text] for text in TEXTS])}
    with pytest.raises(InputError, match="column by column"):
        read(save(tmp_path, [table], "jsonl"))


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_flat_squad_may_have_its_answers_under_a_dotted_name(tmp_path, form):
    rows = [{"context": "Bees.", "question": text, "answers.text": found} for text, found in (("a", []), ("b", ["x"]))]
    made = read(save(tmp_path, rows, form))
    assert (labelled(made.data), made.record.dropped["unanswerable_questions"]) == ({"b": {"Bees."}}, 1)


def test_the_advice_on_a_list_of_labels_works(declared):
    rows = [{"query": "why", "passages": {"is_selected": [0, 1], "passage_text": ["rain", "nectar"]}}]
    printed = new(declared, rows, "--document-column", "passages.passage_text").out
    assert ("`grade: passages.is_selected`" in printed, "where" in printed) == (True, False)
    declared.paste(printed.replace("{query: query", "{grade: passages.is_selected, query: query"))
    assert graded(declared.read().data) == {"why": {"rain": 0, "nectar": 1}}


@pytest.mark.parametrize(
    ("name", "effect"),
    [("excluded_ids", "are ranked too"), ("top_ranked", "does not rerank"), ("negative_ids", "neither barred")],
)
def test_an_unused_list_of_ids_is_told_with_its_effect(tmp_path, name, effect):
    rows = [{"context": "Bees.", "question": "why", "answers": ["x"], name: ["d1"]}]
    with pytest.raises(InputError, match=f"`{name}`, which changes a task, is ignored in 1 row") as raised:
        read(save(tmp_path, rows, "jsonl"))
    assert effect in raised.value.findings[0].help


def test_a_grade_whose_comma_may_mark_thousands_is_refused(declared):
    save(declared.folder, [{"q": "why", "d": "a", "votes": "1,234"}], "csv")
    declared.source("files: {f: {path: ../../a.csv}}", "pairs: {query: q, document: d, grade: votes}")
    assert "decimals or thousands" in nanospec.sync(declared.specs).errors[0].message


@pytest.mark.parametrize(("grade", "warns"), [("votes", True), ("\"{{ votes | replace(',', '.') }}\"", False)])
def test_a_task_that_has_figures_keeps_its_grades_with_a_decimal_comma(declared, grade, warns):
    save(declared.folder, [{"q": "why", "d": "a", "votes": "1,234"}], "csv")
    declared.source("files: {f: {path: ../../a.csv}}", f"pairs: {{query: q, document: d, grade: {grade}}}")
    declared.task.write_text(declared.task.read_text() + "counts: {queries: 1, documents: 1, positive_qrels: 1}\n")
    report = nanospec.sync(declared.specs)
    assert (report.ok, any("may mark thousands" in each.message for each in report.findings)) == (True, warns)
    assert [each.grade for each in declared.loaded().data.judgment_rows] == [1.234]


def test_a_squad_question_belongs_to_its_paragraph_whatever_context_it_quotes(declared):
    asked = {"id": "q1", "question": "why", "context": "Bees", "answers": [{"text": "Bees"}]}
    declared.raw("a.json", json.dumps({"data": [{"paragraphs": [{"context": "Bees dance.", "qas": [asked]}]}]}))
    declared.source("files: {f: {path: ../../a.json}}", "layout: squad")
    assert labelled(declared.read().data) == {"why": {"Bees dance."}}
