"""Corrections change what they name and nothing else, and one that does not apply is an error."""

import pytest
from repository import RECIPE, Repository, errors_of
from support import cli, edit, write, write_jsonl

import nanospec
from nanospec.tables.dataset import load_task_data
from nanospec.tables.writer import write_judgments

QUERIES = {"007": "why do bees dance", "q2": "where do wasps nest", "q3": "how long does honey keep"}
DOCUMENTS = {
    "1": "Bees dance to show where flowers are.",
    "2": "Wasps nest in paper.",
    "3": "Honey will keep for years.",
    "4": "A dance tells bees the way.",
    "5": "Hornets nest in trees.",
    "6": "Ants march.",
}
LABELS = {"007": {"1": 1}, "q2": {"2": 2, "5": 1}, "q3": {"3": 1, "6": 0}}


def with_source(folder, corrections, cut="{}"):
    self = Repository(folder)
    write_jsonl(folder / "raw/corpus.jsonl", ({"_id": key, "text": text} for key, text in DOCUMENTS.items()))
    write_jsonl(folder / "raw/queries.jsonl", ({"_id": key, "text": text} for key, text in QUERIES.items()))
    rows = (f"{query}\t{key}\t{grade}\n" for query, own in LABELS.items() for key, grade in own.items())
    write(folder / "raw/qrels/test.tsv", "query-id\tcorpus-id\tscore\n" + "".join(rows))
    subsets = f"subsets:\n  bm25: {{depth: 100, recipe: {RECIPE}}}\n"
    write(self.group, f"spec_version: 2\nname: G\nlanguage: en\ndata: {{path: data}}\n{subsets}")
    source = f"source:\n  files:\n    f: {{path: ../../raw}}\n  layout: beir\n  cut: {cut}\n"
    written = "".join(f"  - {{{each}, reason: It was read again.}}\n" for each in corrections)
    write(self.task, f"spec_version: 2\nname: t\n{source}" + f"  corrections:\n{written}" * bool(written))
    return self


@pytest.mark.parametrize(
    ("corrections", "cut", "labels", "gone"),
    [
        (["query: 007, document: 4, grade: 1"], "{}", LABELS | {"007": {"1": 1, "4": 1}}, ""),
        (["query: q3, document: 6, grade: 2"], "false", LABELS | {"q3": {"3": 1, "6": 2}}, ""),
        (["query: q2, document: 5, grade: 0"], "{}", LABELS | {"q2": {"2": 2, "5": 0}}, ""),
        (["query: q2, document: 5, grade: 0"], "{negatives: drop}", LABELS | {"q2": {"2": 2}, "q3": {"3": 1}}, ""),
        (["drop_document: 5"], "{}", LABELS | {"q2": {"2": 2}}, "5"),
        (["drop_document: 3", "drop_query: q3"], "{}", {"007": LABELS["007"], "q2": LABELS["q2"]}, "3"),
    ],
)
def test_a_correction_changes_what_it_names(tmp_path, corrections, cut, labels, gone):
    repository = with_source(tmp_path, corrections, cut)
    assert nanospec.build(repository.specs).ok
    data = load_task_data(repository.data, "t")
    assert data.judgments == labels
    assert list(data.queries) == list(labels)
    assert list(data.corpus) == [key for key in DOCUMENTS if key != gone]


@pytest.mark.parametrize(
    ("corrections", "message"),
    [
        (["query: 7, document: 4, grade: 1"], "the cut has no query `7`"),
        (["drop_document: 9"], "the cut has no document `9`"),
        (["query: q2, document: 2, grade: 2"], "already has grade 2"),
        (["query: q2, document: 1, grade: 0"], "is not a positive"),
        (["query: q3, document: 3, grade: 0"], "leaves the query `q3` with no positive"),
        (["drop_document: 1"], "leaves the query `007` with no positive"),
        ([f"drop_query: {each}" for each in QUERIES], "drop every query"),
        (["query: q2, document: 1"], "has `query` and `document`"),
        (["drop_query: q2, drop_document: 6"], "has `drop_query` and `drop_document`"),
        (["query: q2, document: 1, grade: 1", "query: q2, document: 1, grade: 2"], "correction 1 has the same ids"),
        (["query: q2, document: 6, grade: 1", "drop_document: 6"], "which another correction drops"),
    ],
)
def test_a_correction_that_does_not_apply_is_an_error_at_its_line(tmp_path, corrections, message):
    repository = with_source(tmp_path, corrections)
    ran = cli("sync", repository.specs, "--format", "json")
    finding = ran.json["findings"][0]
    assert (ran.code, finding["rule"]) == (1, "invalid-correction")
    assert message in finding["message"]
    assert finding["line"] in (9, 10)
    assert not repository.data.exists()


def test_a_correction_is_a_breaking_change_and_its_reason_is_none(tmp_path):
    repository = with_source(tmp_path, [])
    (tmp_path / "docs_out").mkdir()
    assert nanospec.sync(repository.specs).ok
    repository.save()
    edit(
        repository.task, "  layout:", "  corrections:\n  - {query: 007, document: 4, grade: 1, reason: Too.}\n  layout:"
    )
    assert nanospec.sync(repository.specs).ok
    assert errors_of(repository.gate()) == {"undeclared-change"}
    changes = cli("diff", "HEAD~1", repository.specs, "--format", "json").json["changes"]
    breaking = {each["kind"]: each["message"] for each in changes if each["breaking"]}
    assert breaking.keys() == {"labels-added", "corrections-added"}
    assert "document 4 is a positive of query 007, with grade 1 (Too.)" in breaking["corrections-added"]
    edit(repository.task, "name: t\n", "name: t\nversion: 2\n")
    repository.save()
    assert nanospec.check(repository.specs, since="HEAD~2").ok
    edit(repository.task, "Too.", "It answers the question too.")
    assert repository.gate().ok


def test_every_advice_on_an_edited_table_leads_to_a_correction(tmp_path):
    repository = with_source(tmp_path, [])
    assert nanospec.sync(repository.specs).ok
    edited = LABELS | {"007": {"1": 1, "4": 1}}
    write_judgments(repository.data / "qrels/t.parquet", edited)
    helps = {each.rule: each.help for each in nanospec.check(repository.specs).errors}
    assert "`corrections`" in helps["hash-mismatch"]
    assert "`corrections`" in helps["differs-from-source"]
    assert "`corrections`" in nanospec.sync(repository.specs).problem
    added = "  corrections:\n  - {query: 007, document: 4, grade: 1, reason: Too.}\n"
    edit(repository.task, "  layout:", f"{added}  layout:")
    assert nanospec.sync(repository.specs).ok
    assert nanospec.check(repository.specs).ok
    assert load_task_data(repository.data, "t").judgments == edited
