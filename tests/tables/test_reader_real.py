"""Published files, as their makers saved them."""

from collections import Counter

import pandas as pd
import pytest
from support import SHARED, needs_shared

from nanospec.tables.locate import find_table
from nanospec.tables.reader import read_judgments, read_lists, read_run, read_texts
from nanospec.tables.writer import write_judgments, write_lists, write_texts

pytestmark = needs_shared
NATIVE = SHARED / "native"
TASKS = [
    ("NanoLaw", "NanoAILAStatutes"),
    ("NanoMTEB-Korean", "squad_kor_v1"),
    ("NanoMTEB-Thai", "xqu_ad_th"),
    ("NanoMedical", "NanoSciFact"),
]


def values(rows):
    return [row[:-2] for row in rows]


def write_rows_as_judgments(path, rows):
    judgments = {}
    for query, document, grade in rows:
        judgments.setdefault(query, {})[document] = grade
    write_judgments(path, judgments)


TABLES = {
    "corpus": (read_texts, lambda path, rows: write_texts(path, dict(rows))),
    "queries": (read_texts, lambda path, rows: write_texts(path, dict(rows))),
    "qrels": (read_judgments, write_rows_as_judgments),
    "bm25": (read_lists, lambda path, rows: write_lists(path, dict(rows))),
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(("group", "task"), TASKS)
def test_nano_tables_read_the_same_in_every_format(tmp_path, group, task, table):
    read, write = TABLES[table]
    (source,) = find_table(SHARED / "nano" / group, table, task)
    rows, frame = values(read(source)), pd.read_parquet(source)
    assert len(rows) == len(frame)
    for extension in ("jsonl", "tsv", "csv"):
        write(tmp_path / f"ours.{extension}", rows)
    frame.to_json(tmp_path / "pandas.jsonl", orient="records", lines=True)
    frame.to_csv(tmp_path / "pandas.tsv", sep="\t", index=False)
    frame.to_csv(tmp_path / "pandas.csv")
    for path in tmp_path.iterdir():
        assert sorted(values(read(path))) == sorted(rows), path.name


def test_miracl_keeps_its_grade_0_rows_apart_from_its_positives():
    folder = NATIVE / "miracl-th-dev"
    judgments = list(read_judgments(folder / "qrels.miracl-v1.0-th-dev.tsv"))
    assert Counter(row.grade for row in judgments) == {1: 1343, 0: 6230}
    topics = list(read_texts(folder / "topics.miracl-v1.0-th-dev.tsv"))
    assert len(topics) == 733
    assert {row.id for row in topics} == {row.query_id for row in judgments}


def test_commented_trec_qrels_give_the_counts_of_the_plain_ones():
    plain = values(read_judgments(NATIVE / "trec_eval/qrels.test"))
    commented = values(read_judgments(NATIVE / "trec_eval/qrels.test.with-comments"))
    assert len(plain) == len(commented) == 3681
    assert sum(grade > 0 for _, _, grade in commented) == 561
    assert [document for _, document, _ in set(commented) - set(plain)] == ["CR#93E-1860"]


def test_trec_runs_read_whole():
    assert len(list(read_run(NATIVE / "trec_eval/results.trunc"))) == 584
    assert [len(row.document_ids) for row in read_lists(NATIVE / "trec_eval/results.test")] == [500] * 3


def test_a_beir_folder_reads_whole():
    folder = NATIVE / "beir-scifact"
    assert len(list(read_texts(folder / "corpus.jsonl"))) == 5183
    assert len(list(read_texts(folder / "queries.jsonl"))) == 1109
    assert len(list(read_judgments(folder / "qrels/test.tsv"))) == 339
