"""The field's other standard formats, and what is told by shape. The texts here are model-written."""

import bz2
import contextlib
import json
import lzma

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli, write

import nanospec
from nanospec.core.errors import InputError
from nanospec.tables.hints import Hints
from nanospec.tables.reader import read_judgments, read_lists, read_queries, read_records, read_texts

QRELS = [("q1", "d1", 1), ("q1", "d2", 1), ("q2", "d1", 1)]
TEXTS = "_id,text\nq1,why bees dance\nq2,storing honey\n"
ASKED = [("q1", "why bees dance"), ("q2", "storing honey")]
PACKERS = {"bz2": bz2.compress, "xz": lzma.compress, "zst": lambda raw: pa.compress(raw, "zstd", asbytes=True)}


def rows(reader, tmp_path, content, name="t.txt"):
    (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [row[:-2] for row in reader(path)]


def workbook(path, *sheets):
    import openpyxl

    book = openpyxl.Workbook()
    for cells in sheets:
        sheet = book.create_sheet()
        for place, value in cells.items():
            sheet[place] = value
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"q1": {"d1": 1, "d2": 1}, "q2": {"d1": 1}, "q3": {}}, indent=2),
        json.dumps({"q1": ["d1", "d2"], "q2": ["d1"]}),
        '{"q1": ["d1", "d2"]}\n{"q2": ["d1"]}\n',
        json.dumps([{"qid": "q1", "relevant_doc_ids": ["d1", "d2"]}, {"qid": "q2", "relevant_doc_ids": ["d1"]}]),
        'query_id,positive_ids\nq1,"[""d1"", ""d2""]"\nq2,[\'d1\']\n',
        "qid\tcid\tscore\nq1\td1\t1\nq1\td2\t1\nq2\td1\t1\n",
        "qid,docid,split\nq1,d1,test\nq1,d2,test\nq2,d1,test\n",
        "qid,docid,note\nq1,d1,\nq1,d2,this one was hard to judge\nq2,d1,\n",
    ],
)
def test_qrels(tmp_path, content):
    assert rows(read_judgments, tmp_path, content) == QRELS


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("Y", "N"),
        ("WAHR", "FALSCH"),
        ("x", ""),
        ("相关", "无关"),
        ("it answers the whole question", "it is about something else"),
    ],
)
def test_a_column_shaped_like_grades_is_not_passed_over(tmp_path, yes, no):
    content = "qid;docid;mark\n" + "".join(f"q{n};d{n};{yes if n else no}\n" for n in range(8))
    with pytest.raises(InputError, match=r"ambiguous-file.*'mark' holds values that may be grades"):
        rows(read_judgments, tmp_path, content)


@pytest.mark.parametrize(
    "content",
    [
        '{"qid": "q1", "doc_ids": ["d1", "d8"], "validity": [1, 0]}',
        '{"qid": "q1", "doc_ids": ["d1", "d8"], "judged": ["yes", "no"]}',
        "qid,docid,tag\n" + "".join(f"q1,d{n},{'nein' if n else 'ja'}\n" for n in range(10)),
        "qid,docid,verdict\n" + "".join(f"q{n},d{n},{n if n < 12 else 0}x\n" for n in range(90)),
    ],
)
def test_grades_in_other_shapes_are_not_passed_over(tmp_path, content):
    with pytest.raises(InputError, match="may be grades"):
        rows(read_judgments, tmp_path, content)


def test_a_title_does_not_stand_in_for_a_longer_text(tmp_path):
    with pytest.raises(InputError, match="both the title and 'Frage'"):
        rows(read_queries, tmp_path, "id,title,Frage\nq1,Bees,why do bees dance\n")


def test_a_column_that_follows_its_query_is_no_grade(tmp_path):
    content = "qid,docid,asked\n" + "".join(f"q{n % 2},d{n},{['bees', 'honey'][n % 2]}\n" for n in range(8))
    assert len(rows(read_judgments, tmp_path, content)) == 8


@pytest.mark.parametrize("header", ["Column1,Column2", "Nr.,Inhalt", "0,1", "編號,內容", "Our corpus, version 2"])
@pytest.mark.parametrize("ids", [["1", "2", "3"], ["doc1", "doc2", "doc3"], ["9f3a77c1", "abcdef01", "12345678"]])
def test_an_unknown_header_is_no_document(tmp_path, header, ids):
    body = "".join(f"{key},Bees dance near the flowers.\n" for key in ids)
    with pytest.raises(InputError, match="may be data, or a header"):
        rows(read_texts, tmp_path, f"{header}\n{body}")
    assert len(rows(read_texts, tmp_path, body)) == 3
    assert len(rows(read_texts, tmp_path, f"_id,text\n{body}_ID,Text\n")) == 3


@pytest.mark.parametrize(
    "content",
    [
        "1\t11\t1\n1\t7\t2\n2\t7\t1\n",
        "1\t11\t1.0\n1\t7\t2.0\n2\t7\t1.0\n",
        json.dumps({1: [[7, 0.5], [11, 0.9]], 2: [[7, 1]]}),
        "1 11 0\n1 7 1\n2 7 0\n",
        "1\t11\t1\t20.5\n1\t7\t2\t20.5\n2\t7\t1\t3.0\n",
        "1\t7\t0.25\n1\t11\t0.5\n2\t7\t0.5\n",
        json.dumps({1: {7: 1.5, 11: 2}, 2: {7: 0}}, indent=1),
        json.dumps({1: ["11", "7"], 2: [7]}),
    ],
)
def test_runs(tmp_path, content):
    assert rows(read_lists, tmp_path, content) == [("1", ["11", "7"]), ("2", ["7"])]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(dict(ASKED)),
        json.dumps({key: {"Domain": "insects", "Query": text} for key, text in ASKED}, indent=4),
        "".join(json.dumps({"id": key, "title": text}) + "\n" for key, text in ASKED),
        "".join(json.dumps({"id": key, "contents": text}, indent=2) + "\n" for key, text in ASKED),
        '<?xml version="1.0"?>\n<!-- Our\ntopics -->\n<!DOCTYPE t [\n<!ELEMENT t (topic)*>\n]>\n'
        "<topics>\n"
        '<topic number="q1"><query>why bees\n dance</query><subtopic>x</subtopic></topic>\n'
        "<topic><number>q2</number><title>storing honey</title></topic></topics>",
        "".join(f"<DOC>\n<DOCNO> {key} </DOCNO>\n{text}\n</DOC>\n" for key, text in ASKED),
        *(pack(TEXTS.encode()) for pack in PACKERS.values()),
    ],
    ids=lambda content: repr(content)[:30],
)
def test_queries(tmp_path, content):
    assert rows(read_queries, tmp_path, content) == ASKED


def test_a_document_with_only_a_title_has_its_body_elsewhere(tmp_path):
    with pytest.raises(InputError, match="no column `text`"):
        rows(read_texts, tmp_path, '{"id": "d", "title": "Bees", "story": "They dance."}')


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_packed_file_that_is_cut_off_is_refused(tmp_path, suffix):
    with pytest.raises(InputError, match="cut off or corrupt"):
        rows(read_texts, tmp_path, PACKERS[suffix](TEXTS.encode())[:-5])


def test_a_workbook_reads_as_its_csv_would(tmp_path):
    cells = {
        "B2": "Our corpus",
        "B4": "ID",
        "C4": "Text",
        "B5": 1234567890123,
        "C5": 'a\t"b"\nc',
        "B7": "#7",
        "C7": 2.5,
    }
    read = list(read_texts(workbook(tmp_path / "t.xlsx", cells)))
    assert [(row.id, row.text, row.row) for row in read] == [("1234567890123", 'a\t"b"\nc', 5), ("#7", "2.5", 7)]
    with pytest.raises(InputError, match="spans over"):
        list(read_texts(workbook(tmp_path / "t.xlsx", {"A1": "x", "XFD1048576": "y"})))


def test_a_table_may_be_a_workbook_and_one_beside_a_table_is_left_alone(tiny):
    cells = {"A1": "_id", "B1": "text", "A2": "q1", "B2": "apples", "A3": "q2", "B3": "a pears"}
    workbook(tiny.data / "queries/t.xlsx", cells)
    assert nanospec.validate(tiny.specs, require_data=True).ok
    (tiny.data / "queries/t.jsonl").unlink()
    assert nanospec.validate(tiny.specs, require_data=True).ok


def test_audit_reads_keys_every_sheet_and_all_of_an_sgml_document(tiny, tmp_path):
    for file in (
        write(tmp_path / "a.json", json.dumps({"ripe quince": 1, "other": "text"}, indent=1)),
        write(tmp_path / "a.sgml", "<DOC><DOCNO>1</DOCNO><CAPTION>ripe quince</CAPTION><TEXT>x</TEXT></DOC>"),
        workbook(tmp_path / "a.xlsx", {"A1": "some notes here"}, {"A1": "x y", "B1": "ripe quince"}),
    ):
        assert "1 of 3 positives" in cli("audit", tiny.specs, file).out


def test_audit_refuses_text_that_it_cannot_decode(tiny, tmp_path):
    (tmp_path / "a.txt").write_bytes("пчёлы танцуют\n".encode("utf-16-le"))
    ran = cli("audit", tiny.specs, tmp_path / "a.txt")
    assert ran.code == 2
    assert "UTF-16" in ran.err


@pytest.mark.parametrize("name", ["stream.arrow", "file.arrow", *(f"a.jsonl.{suffix}" for suffix in PACKERS)])
def test_audit_copies_a_file_in_its_own_format(tiny, tmp_path, name):
    kept, source = {"query": "wasps sting"}, tmp_path / name
    if name.endswith("arrow"):
        table = pa.Table.from_pylist([{"query": "ripe quince"}, kept])
        with getattr(pa.ipc, f"new_{source.stem}")(source, table.schema) as writer:
            writer.write(table)
    else:
        source.write_bytes(PACKERS[source.suffix[1:]](f'{{"query": "ripe quince"}}\n{json.dumps(kept)}\n'.encode()))
    assert cli("audit", tiny.specs, source, "--out", tmp_path / "clean").code == 1
    assert [record for _, record in read_records(tmp_path / "clean" / name)] == [kept]
    assert (tmp_path / "clean" / name).read_bytes()[:3] == source.read_bytes()[:3]


PIECES = [
    *(
        "<DOC>",
        "</DOC>",
        "<DOCNO>",
        "</DOCNO>",
        "<TEXT>",
        "</TEXT>",
        "<topic>",
        "</topic>",
        "<topic number='1'/>",
        "<top>",
    ),
    *(
        "</top>",
        "<num>",
        "<title>",
        "<query>",
        "<!--",
        "-->",
        "<![CDATA[",
        "]]>",
        "&#x110000;",
        "&amp;",
        "<",
        "\n",
        " ",
    ),
    *(
        "{",
        "}",
        "[",
        "]",
        '"q1"',
        '"_id"',
        '"text"',
        ":",
        ",",
        "1",
        "null",
        "\t",
        "PK\x03\x04",
        "BZh91AY&SY",
        "ARROW1\0",
    ),
]


@pytest.mark.parametrize("reader", [read_queries, read_judgments, read_records])
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=16).map("".join), max_size=8), st.booleans())
def test_any_markup_or_json_gives_rows_in_order_or_a_finding(tmp_path, reader, contents, raw):
    for content in contents:
        with contextlib.suppress(InputError):
            found = reader(write(tmp_path / "t", content), Hints(raw=raw))
            numbers = [row[0] if reader is read_records else row.row for row in found]
            assert numbers == sorted(numbers)
