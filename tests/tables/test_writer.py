import ir_measures
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from nanospec.core.errors import NanospecError
from nanospec.tables.reader import read_judgments, read_lists, read_texts
from nanospec.tables.trec_ids import unescape_id
from nanospec.tables.writer import write_judgments, write_lists, write_texts, write_trec_qrels, write_trec_run

AWKWARD = [
    *"\"'\t\n\r,;|# \\\0\ufeff\u2028[]{}%0",
    "\r\n",
    "007",
    "1.0",
    "NA",
    "_id",
    "text",
    "query-id",
    "```",
]
texts = st.one_of(st.text(), st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join))
ids = texts.filter(bool)
grades = st.one_of(st.integers(-2, 4), st.floats(-10, 10))
qrels = st.dictionaries(ids, st.dictionaries(ids, grades, min_size=1, max_size=3), max_size=4)
each_format = pytest.mark.parametrize("extension", ["parquet", "jsonl", "tsv", "csv"])


def flat(judgments):
    return [(query, document, grade) for query, row in judgments.items() for document, grade in row.items()]


@each_format
@given(table=st.dictionaries(ids, texts, max_size=6))
@example(table={"_id": "text", "# note": "x", " ": "", "d1": "one\nd2\ttwo", "\ufeff": "\ufeffmark", "d": '"quoted"'})
@example(table={"\n0": "\n\t"})
@example(table={"```": ""})
@example(table={})
def test_any_id_and_text_survive(tmp_path, extension, table):
    write_texts(path := tmp_path / f"t.{extension}", table)
    assert [row[:2] for row in read_texts(path)] == list(table.items())


@each_format
@given(judgments=qrels)
def test_any_judgments_survive(tmp_path, extension, judgments):
    write_judgments(path := tmp_path / f"t.{extension}", judgments)
    assert [row[:3] for row in read_judgments(path)] == flat(judgments)


@each_format
@given(lists=st.dictionaries(ids, st.lists(ids, max_size=4), max_size=4))
def test_any_lists_survive(tmp_path, extension, lists):
    write_lists(path := tmp_path / f"t.{extension}", lists)
    assert [row[:2] for row in read_lists(path)] == list(lists.items())


@given(lists=st.dictionaries(ids, st.lists(ids, min_size=1, max_size=4), max_size=4))
@example(lists={"\ufeffq": ["d"], "{1}": ["d"]})
def test_any_ids_survive_a_trec_run(tmp_path, lists):
    lists = {"first": ["d"], **lists}  # a file that opens with `{"` is taken for JSON
    write_trec_run(path := tmp_path / "t.run", lists, "my run")
    read = {unescape_id(row.query_id): list(map(unescape_id, row.document_ids)) for row in read_lists(path)}
    assert read == lists


@given(judgments=qrels)
def test_any_ids_survive_trec_qrels(tmp_path, judgments):
    judgments = {"first": {"d": 1}, **judgments}
    write_trec_qrels(path := tmp_path / "t.qrels", judgments)
    read = [(unescape_id(row.query_id), unescape_id(row.document_id), row.grade) for row in read_judgments(path)]
    assert read == flat(judgments)


def test_trec_files_load_in_ir_measures(tmp_path):
    write_trec_run(tmp_path / "run", {"q 1": ["b", "a c"]}, "bm25")
    write_trec_qrels(tmp_path / "qrels", {"q 1": {"a c": 1.0}})
    assert (tmp_path / "run").read_bytes() == b"q%201 Q0 b 1 2 bm25\nq%201 Q0 a%20c 2 1 bm25\n"
    run, judged = ir_measures.read_trec_run(str(tmp_path / "run")), ir_measures.read_trec_qrels(str(tmp_path / "qrels"))
    assert ir_measures.calc_aggregate([ir_measures.RR], judged, run) == {ir_measures.RR: 0.5}


@pytest.mark.parametrize(("extension", "separator"), [("tsv", "\t"), ("csv", ",")])
def test_pandas_reads_the_same_texts(tmp_path, extension, separator):
    table = {"#1": 'say "hi", twice', "d 2": "two\nlines\tand a tab", "d3": '"whole"'}
    write_texts(path := tmp_path / f"t.{extension}", table)
    assert dict(pd.read_csv(path, sep=separator).to_numpy()) == table


def test_whole_grades_are_integers(tmp_path):
    for name in ("t.tsv", "t.parquet"):
        write_judgments(tmp_path / name, {"q1": {"d1": 1.0, "d2": 0.0}})
    assert (tmp_path / "t.tsv").read_bytes() == b"query-id\tcorpus-id\tscore\nq1\td1\t1\nq1\td2\t0\n"
    assert pd.read_parquet(tmp_path / "t.parquet")["score"].dtype == "int64"


@each_format
def test_the_same_content_gives_the_same_bytes(tmp_path, extension):
    for name in "ab":
        write_texts(tmp_path / f"{name}.{extension}", {"d1": "แมว"})
    assert (tmp_path / f"a.{extension}").read_bytes() == (tmp_path / f"b.{extension}").read_bytes()


@each_format
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, extension):
    write_texts(path := tmp_path / f"t.{extension}", {"d1": "old"})
    with pytest.raises(NanospecError, match="surrogate"):
        write_texts(path, {"d1": "new", "d2": "\ud83d"})
    assert [row.text for row in read_texts(path)] == ["old"]
    assert list(tmp_path.iterdir()) == [path]


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(NanospecError, match=r"\.parquet, \.jsonl, \.tsv, \.csv"):
        write_texts(tmp_path / "t.xlsx", {})
