"""Files as people save them give the same rows as clean ones."""

import gzip
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nanospec.tables.reader import read_judgments, read_lists, read_records, read_run, read_texts

QRELS = [("q1", "007", 1), ("q1", "d#2", 0), ("q2", "dé", 2)]
CLEAN_QRELS = {
    "t.tsv": "query-id\tcorpus-id\tscore\nq1\t007\t1\nq1\td#2\t0\nq2\tdé\t2\n",
    "t.csv": "query-id,corpus-id,score\nq1,007,1\nq1,d#2,0\nq2,dé,2\n",
    "headerless.tsv": "q1\t007\t1\nq1\td#2\t0\nq2\tdé\t2\n",
    "t.qrels": "q1 0 007 1\nq1 0 d#2 0\nq2 0 dé 2\n",
    "t.jsonl": "".join(f'{{"query-id": "{q}", "corpus-id": "{d}", "score": {g}}}\n' for q, d, g in QRELS),
}
SAVED_AS = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a bom": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank rows": lambda text: ("\n" + text.replace("\n", "\n \n\n")).encode(),
    "comments": lambda text: ("# made by me\n" + text.replace("\n", "\n# one, two, three\n#note\n")).encode(),
    "code fence": lambda text: f"```text\n{text}```\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
}


@pytest.fixture
def read(tmp_path):
    """The rows of a file with this content, without their places."""

    def rows(reader, content, name="t.tsv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [row[:-2] for row in reader(tmp_path / name)]

    return rows


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", CLEAN_QRELS)
def test_however_a_file_is_saved_it_reads_the_same(read, name, saved_as):
    assert read(read_judgments, SAVED_AS[saved_as](CLEAN_QRELS[name]), name) == QRELS


@pytest.mark.parametrize("name", ["x.csv", "x.TSV.gz", "x.test", "x"])
@pytest.mark.parametrize("clean", CLEAN_QRELS)
def test_content_decides_the_format(read, clean, name):
    assert read(read_judgments, CLEAN_QRELS[clean], name) == QRELS


@pytest.mark.parametrize(
    "content",
    [
        "Query, document and grade\n\nquery-id\tcorpus-id\tscore\nq1\t007\t1\nq1\td#2\t0\nq2\tdé\t2\n",
        "sep=;\nQuery ID;DOC_ID ;Relevance\nq1;007;1,0\nq1;d#2;0.0\nq2;dé;2e0\n",
        'qid, docid, rel\nq1, 007, 1\nq1, d#2, 0\nq2, "dé", 2\n',
        '"qid","docid","rel"\n"q1"  ,"007" ,1\nq1,"d#2"  ,"0" \nq2,dé,2\n',
        ",label,pid,qid,note,\n0,1,007,q1,x,\n1,0,d#2,q1,,\n2,2,dé,q2,y,\n,,,,,\n",
        "# qid,docid,score\nq1,007,1\nq1,d#2,0\nq2,dé,2\n",
        "# qid,docid,score\nqid,docid,score\nq1,007,1\nq1,d#2,0\n\ufeffqid,docid,score\nq2,dé,2\n",
        "qid iter docno rel\nq1 0 007 1\nq1   0 d#2 0\nq2 0 dé 2\n",
        "q1\tQ0\t007\t1\nq1\tQ0\td#2\t0\nq2\tQ0\tdé\t2\n",
        '"q1","Q0","007","1"\n"q1","Q0","d#2","0"\n"q2","Q0","dé","2"\n',
        "q1 007 1\nq1 d#2 0\nq2 dé 2\n",
        "q1|007|1|\nq1|d#2|0|\nq2|dé|2|\n",
        "[\n" + CLEAN_QRELS["t.jsonl"].strip().replace("\n", ",\n").replace(', "', ',\n "') + "\n]",
    ],
)
def test_other_headers_and_separators_read_the_same(read, content):
    assert read(read_judgments, content) == QRELS


@pytest.mark.parametrize(
    "content", ["query-id\tcorpus-id\nq1\td1\nq1\td2\n", "q1\td1\nq1\td2\n", "q1 0 d1 1\nq1 0 d2 1"]
)
def test_no_positive_is_lost_with_or_without_header_and_grades(read, content):
    assert read(read_judgments, content) == [("q1", "d1", 1), ("q1", "d2", 1)]


def test_repeats_and_empty_texts_are_kept_with_their_rows(tmp_path):
    (path := tmp_path / "t.csv").write_text('Title\n\n_id,text\nd1,"a\nb"\n\nd1,\n')
    assert list(read_texts(path)) == [("d1", "a\nb", path, 4), ("d1", "", path, 7)]


@pytest.mark.parametrize("identifier", ["007", "1.0", "1e5", "NA", "null", "a 0", "a b c", "a,b", 'a"b', "#7", "PAR1"])
@pytest.mark.parametrize("header", ["", "query-id\tcorpus-id\tscore\n"])
def test_ids_are_opaque(read, header, identifier):
    assert read(read_judgments, f"{header}{identifier}\t{identifier}\t1\n") == [(identifier, identifier, 1)]


def test_tabs_keep_spaces_in_the_ids_of_trec_files(read):
    assert read(read_judgments, "q1\t0\td1\t1\nq1\t0\tdoc 2\t1\nq2\t0\td1\t1\n")[1] == ("q1", "doc 2", 1)
    assert read(read_run, "q1\tQ0\tdoc 2\t1\t0.5\tt\n") == [("q1", "doc 2", 0.5)]


def test_integer_ids_become_digits_and_a_null_text_is_empty(read, tmp_path):
    assert read(read_texts, '{"id": 12345678901234567890, "contents": null}') == [("12345678901234567890", "")]
    pq.write_table(
        pa.table({"_id": [7, 8], "text": [b"bytes", None], "vector": [[0.5], []]}), tmp_path / "no-extension"
    )
    assert [row[:2] for row in read_texts(tmp_path / "no-extension")] == [("7", "bytes"), ("8", "")]


def test_a_title_is_joined_by_a_blank_line(read):
    content = "id\ttext\ttitle\nd1\tbody\tHead\nd2\tbody\t\nd3\t\tHead\n"
    assert read(read_texts, content) == [("d1", "Head\n\nbody"), ("d2", "body"), ("d3", "Head")]


def test_the_own_name_of_a_column_wins(read):
    assert read(read_texts, '{"id": "x", "_id": "d1", "contents": "y", "text": "z"}') == [("d1", "z")]


@pytest.mark.parametrize("text", ["\ufeffmark", " padded ", "Ã©tÃ©", "e\u0301", "a\u2028b\x85c\x0cd", "back\\nslash"])
def test_text_is_never_repaired(read, text):
    assert read(read_texts, f"\ufeffd1\t{text}\n") == [("d1", text)]


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ('"Hi" she said', '"Hi" she said'),
        ('"a" and "b"', '"a" and "b"'),
        ('"never closed', '"never closed'),
        ('5" disk', '5" disk'),
        ('"say ""hi"""', 'say "hi"'),
        ('"tab\tand\r\nbreak"', "tab\tand\r\nbreak"),
    ],
)
def test_a_tsv_field_is_unquoted_only_when_wholly_enclosed(read, field, text):
    content = f'_id\ttext\nd1\t{field}\nd2\tplain\nd3\ta "b" c\n'
    assert read(read_texts, content) == [("d1", text), ("d2", "plain"), ("d3", 'a "b" c')]


def test_a_stray_quote_leaves_the_other_fields_of_its_row_enclosed(read):
    assert read(read_texts, '_id\ttext\n"a\t""b"""\t"Hi" she said\n') == [('a\t"b"', '"Hi" she said')]


def test_quotes_do_not_join_rows_in_a_file_that_uses_them_as_text(read):
    assert [text for _, text in read(read_texts, 'd1\ta "b" c\nd2\t"opens\nd3\t5"\n')] == ['a "b" c', '"opens', '5"']


def test_trec_topics_and_documents(read):
    topics = (
        "<top>\n<num> Number: 051\n<title> Topic: Cats <3\n and dogs\n\n<desc> Description:\nMore\n</top>\n"
        "<top><num>C2</num><EN-title>Owls</EN-title></top>"
    )
    assert read(read_texts, topics, "topics.51-100") == [("051", "Cats <3 and dogs"), ("C2", "Owls")]
    documents = "<DOC>\n<DOCNO> A-1 </DOCNO>\n<HEADLINE>Head</HEADLINE>\n<TEXT>\none\ntwo\n</TEXT>\n</DOC>\n"
    assert read(read_texts, documents, "docs") == [("A-1", "Head\n\none\ntwo")]


@pytest.mark.parametrize("container", [list, np.array, lambda ids: list(np.array(ids))])
@pytest.mark.parametrize(
    "ids", [["it's", 'a"b, c', "back\\slash", *(f"doc{n}" for n in range(40))], [7, 10], [], ["1"]]
)
def test_lists_as_pandas_writes_them(tmp_path, container, ids):
    pd.DataFrame({"query-id": ["q1"], "corpus-ids": [container(ids)]}).to_csv(tmp_path / "t.csv")
    assert [row[:2] for row in read_lists(tmp_path / "t.csv")] == [("q1", list(map(str, ids)))]


@pytest.mark.parametrize(
    "content",
    [
        "q1 Q0 a 1 1.0 t\nq2 Q0 a 1 5 t\nq1 Q0 b 2 1.0 t more words\nq1 Q0 c 3 2.0 t\n",
        "q1 Q0 a 1 1.0\nq2 Q0 a 1 5\nq1 Q0 b 2 1.0\nq1 Q0 c 3 2.0\n",
        "qid,docid,rank,score\nq1,a,1,1\nq2,a,1,5\nq1,b,2,1\nq1,c,3,2\n",
        "qid\tpid\trank\nq1\ta\t10\nq2\ta\t1\nq1\tb\t2\nq1\tc\t1\n",
        'q1\t["c", "b", "a"]\nq2\t["a"]\n',
    ],
)
def test_lists_are_ordered_by_score_and_ties_by_falling_id(read, content):
    assert read(read_lists, content) == [("q1", ["c", "b", "a"]), ("q2", ["a"])]


def test_a_run_keeps_file_order_escapes_and_nan(read):
    first, second = read(read_run, "q Q0 a%20b 1 -1e-3 t\nq Q0 c 2 NaN t\n")
    assert first == ("q", "a%20b", -0.001)
    assert np.isnan(second[2])


def test_lists_read_as_a_run_with_falling_scores(read):
    assert read(read_run, '{"query-id": 1, "corpus-ids": [5, "b"]}') == [("1", "5", -1), ("1", "b", -2)]


@pytest.mark.parametrize(
    ("name", "content", "records"),
    [
        ("t.jsonl", '\n{"query": "a", "pos": ["b"]}\n', [(2, {"query": "a", "pos": ["b"]})]),
        ("t.csv", "anchor,positive\n# a heading,b\n", [(2, {"anchor": "# a heading", "positive": "b"})]),
        ("t.csv", "text\nsome words\n", [(2, {"text": "some words"})]),
        ("t.tsv", "why is it\tit is so\n", [(1, {"column1": "why is it", "column2": "it is so"})]),
        ("t.txt", 'one, two\n\n# "three\n', [(1, {"text": "one, two"}), (3, {"text": '# "three'})]),
    ],
)
def test_records_of_any_shape(tmp_path, name, content, records):
    (tmp_path / name).write_text(content)
    assert list(read_records(tmp_path / name)) == records


def test_parquet_rows_are_numbered_across_batches(tmp_path):
    pq.write_table(pa.table({"n": range(1, 3001)}), tmp_path / "t.parquet", row_group_size=2000)
    assert list(read_records(tmp_path / "t.parquet")) == [(n, {"n": n}) for n in range(1, 3001)]


@pytest.mark.parametrize("template", ['_id,text\nd1,"{}"\n', "d1\t{}\n", '{{"_id": "d1", "text": "{}"}}'])
def test_a_document_of_ten_million_characters_is_read(read, template):
    text = "word " * 2_000_000
    assert read(read_texts, template.format(text), "t.txt") == [("d1", text)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdin")
def test_a_pipe_is_decoded_as_utf8_in_any_locale():
    script = (
        "import pathlib, nanospec.tables.reader as r; print(ascii(next(r.read_texts(pathlib.Path('/dev/stdin')))[1]))"
    )
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-c", script], input="d1\tแมว\n".encode(), env=environment)
    assert printed.decode().strip() == ascii("แมว")
