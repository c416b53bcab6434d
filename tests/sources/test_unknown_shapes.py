"""A file whose fields are in doubt gets a question, and is never guessed at."""

import pytest
from source_files import EACH_ITS_OWN, TEXTS, graded, new, read, save
from support import labelled

import nanospec
from nanospec.core.errors import InputError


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


def test_a_list_in_a_cell_is_not_taken_for_one_document(declared):
    save(declared.folder, [{"q": "why", "d": ["a", "b"]}], "csv")
    declared.source("files: {f: {path: ../../a.csv}}", "pairs: {query: q, document: d}")
    assert "{{ d | texts }}" in nanospec.build(declared.specs).errors[0].help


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
