"""A broken or ambiguous file is a finding with its file, row and cause: never a traceback or a shorter table."""

import contextlib
import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import feather

from nanospec.core.errors import InputError
from nanospec.tables.faults import MAX_ROW_CHARS
from nanospec.tables.reader import read_judgments, read_lists, read_records, read_run, read_texts
from nanospec.tables.writer import write_texts

TEXTS = {f"d{number}": f"text number {number * 7919}" for number in range(300)}
ROW = '{"_id": "d1", "text": "a"}\n'


def finding_of(reader, path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InputError) as raised:
        list(reader(path))
    (finding,) = raised.value.findings
    assert finding.location.file == path
    assert finding.help
    return finding


@pytest.mark.parametrize(
    ("reader", "content", "row", "cause"),
    [
        (read_texts, b"", None, "empty"),
        (read_texts, b"PK\x03\x04...", None, "Excel"),
        (read_texts, "version https://git-lfs.github.com/spec/v1\n", None, "LFS"),
        (read_texts, "<!DOCTYPE html>\n", None, "web page"),
        (read_texts, "_id\ttext\nd1\ta\nd2\tcafé\n".encode("cp1252"), 3, "not UTF-8: byte 0xE9"),
        (read_texts, ("_id\ttext\r\n" + "d1\ta\r\n" * 9000 + "d2\tcafé.").encode("cp1252"), 9002, "after 'd2\\tcaf'"),
        (read_texts, "_id,text,\nd1,a,note\n", 2, "right of the last named column"),
        (read_texts, "_id\ttext\nd1\ta".encode("utf-16")[:-1], 2, "UTF-16"),
        (read_texts, ROW + '{"_id": "d2", "te', 2, "not whole, valid JSON"),
        (read_texts, ROW + ROW.strip() + ROW, 2, "follows the object"),
        (read_texts, "[" + ROW + ",\n", 3, "not whole, valid JSON"),
        (read_texts, ROW + "7\n", 2, "not a JSON object"),
        (read_texts, ROW + '{"a":' * 20_000, 2, "nested"),
        (read_texts, '{"_id": "d1", "text": "\\ud83d"}', 1, "surrogate"),
        (read_texts, '{"_id": 1.0, "text": "a"}', 1, "neither text nor an integer"),
        (read_texts, '{"_id": true, "text": "a"}', 1, "neither text nor an integer"),
        (read_texts, '{"_id": null, "text": "a"}', 1, "empty"),
        (read_texts, '{"_id": "d1", "text": ["a"]}', 1, "not text"),
        (read_texts, "_id\ttext\n\ta\n", 2, "empty"),
        (read_texts, "_id\ttext\nd1\ta\nd2", 3, "1 tab-separated field"),
        (read_texts, "_id,text\nd1,a, b\n", 2, "3 comma-separated fields"),
        (read_texts, '_id,text\nd1,"a\nd2,b\n', 2, "never closes"),
        (read_texts, '_id,text\nd1,"a" b\n', 2, "after its closing quote"),
        (read_texts, '_id\ttext\nd1\t"cut he', 2, "cut off"),
        (read_texts, "<top>\n<num> 1\n<title> a\n</top>\n<top>\n<num> 2\n", 5, "cut off"),
        (read_texts, "# note\n" * 200_000 + "d1\ta\n", 200_001, "too far down"),
        (read_judgments, "q1 0 d1 1\nq1 0 d2 1\nq1 0 d3", 3, "3 fields, not 4"),
        (read_judgments, "q1 0 d1\nq1 0 d2 1\nq1 0 d3 1", 1, "3 fields, not 4"),
        (read_judgments, "q1 Q0 d1 1 2.5 run\n", 1, "6 fields"),
        (read_judgments, "qid,docid,score\nq1,d1,\n", 2, "empty"),
        (read_judgments, "qid,docid,score\nq1,d1,1_0\n", 2, "not a number"),
        (read_judgments, "qid,docid,score\nq1,d1,NaN\n", 2, "finite"),
        (read_run, "q1 Q0 d1 1 2.5 t\nq1 Q0 d2 2 2.", 2, "5 fields"),
        (read_run, "q1 Q0 d1 1 2.5 t\nq1 Q0 doc 2 2 1.5 t\n", 2, "7 fields"),
        (read_lists, "q1 Q0 d1 1 nan t\n", 1, "NaN"),
        (read_lists, "qid\tcorpus-ids\nq1\t['a' 'b' ... 'z']\n", 2, "shortened"),
        (read_lists, 'qid\tcorpus-ids\nq1\t["a", "b\n', 2, "cut off"),
        (read_lists, '{"qid": "q1", "corpus-ids": ["a", null]}', 1, "empty"),
    ],
    ids=lambda value: repr(value)[:30] if isinstance(value, str | bytes) else None,
)
def test_an_unreadable_file(tmp_path, reader, content, row, cause):
    finding = finding_of(reader, tmp_path / "t.txt", content)
    assert finding.rule == "unreadable-file"
    assert finding.location.line == row
    assert cause in finding.message


@pytest.mark.parametrize(
    ("reader", "content", "row", "cause"),
    [
        (read_texts, "d1\tHead\twords\n", 1, "3 columns"),
        (read_texts, "nummer\tinhalt\n1\tein Text\n2\tnoch einer\n", 1, "header with unknown names"),
        (read_texts, "My report\t\n\t\n1\ta\n2\tb\n", 1, "may be a title"),
        (read_texts, "_id\tbody\tcontents\nd1\ta\tb\n", 1, "'body' and 'contents'"),
        (read_texts, '{"_id": "d1", "_id": "d2", "text": "a"}', 1, "twice"),
        (read_texts, '_id\ttext\nd1\t"opens\nd2\tplain\nd3\t5"\n', 2, "lines 2 to 4"),
        (read_judgments, "1\td1\t1\nquery-id\tcorpus-id\tscore\n", 1, "above the header"),
        (read_judgments, "query-id\tcorpus-id\tscroe\nq1\td1\t0\n", 2, "'scroe' holds values"),
        (read_judgments, "1 0 11\n1 0 12\n", 1, "no grade"),
        (read_run, "qid;docid;score\nq1;d1;1,234\n", 2, "decimals or thousands"),
        (read_lists, "q1\td1\t2\nq1\td2\t1\n", 1, "3 columns"),
        (read_texts, 'd1\t"opens\nd2\tplain\nd3\t5"\n', 1, "lines 1 to 3"),
        (read_lists, "qid\tcorpus-ids\nq1\ta b,c\n", 2, "where one id ends"),
    ],
)
def test_an_ambiguous_file(tmp_path, reader, content, row, cause):
    finding = finding_of(reader, tmp_path / "t.tsv", content)
    assert finding.rule == "ambiguous-file"
    assert finding.location.line == row
    assert cause in finding.message


@pytest.mark.parametrize(
    ("reader", "content", "row", "cause"),
    [
        (read_texts, "_id\ttxet\nd1\ta\n", 1, "`text`; found: '_id', 'txet'"),
        (read_texts, ROW + '{"_id": "d2"}\n', 2, "`text`"),
        (read_texts, "<top>\n<num> 1\n</top>\n", 1, "<title>"),
        (read_judgments, '{"qid": 1, "pid": 1, "score": 0}\n{"qid": 1, "pid": 2}\n', 2, "some rows have a grade"),
        (read_lists, "query-id\tcorpus-id\nq1\td1\n", 1, "`corpus-ids`"),
        (read_lists, "query-id\nq1\n", 1, "`corpus-ids`"),
    ],
)
def test_a_missing_column(tmp_path, reader, content, row, cause):
    finding = finding_of(reader, tmp_path / "t.tsv", content)
    assert finding.rule == "missing-column"
    assert finding.location.line == row
    assert cause in finding.message


def test_a_path_that_cannot_be_opened(tmp_path):
    assert finding_of(read_texts, tmp_path).rule == "unreadable-file"
    assert "No such file" in finding_of(read_texts, tmp_path / "absent.tsv").message


@pytest.mark.parametrize("name", ["t.parquet", "t.tsv"])
def test_parquet_or_gzip_cut_anywhere_is_refused(tmp_path, name):
    write_texts(path := tmp_path / name, TEXTS)
    whole = path.read_bytes() if name == "t.parquet" else gzip.compress(path.read_bytes())
    cuts = [*range(2, 12), *range(12, len(whole), 97), len(whole) - 1]
    assert {finding_of(read_texts, path, whole[:cut]).rule for cut in cuts} == {"unreadable-file"}


def test_a_changed_byte_in_a_parquet_page_is_refused(tmp_path):
    write_texts(path := tmp_path / "t.parquet", TEXTS)
    content = bytearray(path.read_bytes())
    content[100] ^= 1
    assert "corrupt" in finding_of(read_texts, path, bytes(content)).message


def test_faults_in_parquet_have_their_rows(tmp_path):
    path = tmp_path / "t.parquet"
    pq.write_table(pa.table({"_id": ["a", "b"], "text": pa.array([b"ok", b"\xff"]).view(pa.string())}), path)
    assert finding_of(read_texts, path).location.line == 2
    pq.write_table(pa.table({"_id": ["a", "b", None], "text": ["x"] * 3}), path)
    assert finding_of(read_texts, path).location.line == 3
    pq.write_table(pa.table({"_id": pa.array([], pa.string())}), path)
    assert finding_of(read_texts, path).rule == "missing-column"


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        (b"_id\ttext\nd1\t", b"a"),
        (b'_id,text\nd1,"', b"a" * 9999 + b"\n"),
        (b"[\n", b"{},\n"),
        (b"_id\ttext\n", b" " * 99 + b"\n"),
    ],
    ids=["one line", "one quoted field", "short lines", "blank lines"],
)
def test_a_gzip_bomb_is_refused_at_the_limit(tmp_path, start, filler):
    million = gzip.compress(filler * (1_000_000 // len(filler)))
    bomb = gzip.compress(start) + million * (20 * MAX_ROW_CHARS // 1_000_000)
    assert finding_of(read_texts, tmp_path / "t.gz", bomb).rule == "row-too-long"


@pytest.mark.parametrize("save", [pq.write_table, feather.write_feather])
@pytest.mark.parametrize(
    "long", [{"a": ["x", "é" * 101]}, {"a": [[], ["x" * 60] * 2]}, {"a": ["", "x" * 60], "b": ["", "x" * 60]}]
)
def test_the_row_limit_holds_in_parquet_and_arrow(tmp_path, monkeypatch, save, long):
    monkeypatch.setattr("nanospec.tables.formats.arrow.MAX_ROW_CHARS", 100)
    save(pa.table({"a": ["é" * 100] * 2}), path := tmp_path / "t")
    assert len(list(read_records(path))) == 2
    save(pa.table(long), path)
    finding = finding_of(read_records, path)
    assert (finding.rule, finding.location.line) == ("row-too-long", 2)


PIECES = [
    *"\"'\t\n\r,;# \0\ufeff\xa0{}[]:01a",
    "_id",
    "text",
    "qid",
    "docid",
    "corpus-ids",
    "Q0",
    "<top>",
    "</top>",
    "PAR1",
]


@pytest.mark.parametrize("reader", [read_texts, read_judgments, read_lists, read_run, read_records])
@given(
    content=st.one_of(st.binary(), st.lists(st.sampled_from(PIECES), max_size=30).map("".join).map(str.encode)),
    extension=st.sampled_from(["tsv", "csv", "jsonl", "parquet", "txt"]),
)
def test_any_bytes_give_rows_in_order_or_a_finding(tmp_path, reader, content, extension):
    (path := tmp_path / f"t.{extension}").write_bytes(content)
    with contextlib.suppress(InputError):
        numbers = [row[0] if reader is read_records else row.row for row in reader(path)]
        assert numbers == sorted(numbers)
