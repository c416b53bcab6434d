import gzip
import hashlib
import json
import runpy
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from support import REPO, SHARED, cli, needs_shared, write, write_jsonl

import nanospec
from nanospec.tables.dataset import load_task_data

ROWS = [
    {"query": "plums", "passages": [{"text": "blue plums"}]},
    {"query": "fruit", "passages": [{"text": "figs"}, {"text": "Green  Pears."}]},
    {"query": "apples", "passages": []},
    {"query": "dates", "passages": []},
]


@pytest.fixture
def training(tmp_path):
    return write_jsonl(tmp_path / "train.jsonl", ROWS)


def test_pairs_name_the_row_and_the_field(tiny, training):
    ran = cli("audit", tiny.specs, training, "--format", "json")
    [task] = ran.json["tasks"]
    assert ran.code == 1
    assert task["status"] == "found"
    assert task["queries_found"] == 1
    assert task["positives_found"] == 1
    assert [(pair["id"], pair["kind"], pair["row"], pair["field"]) for pair in task["pairs"]] == [
        ("d2", "normalised", 2, "passages[1].text"),
        ("q1", "exact", 3, "query"),
    ]
    assert ran.json["files"] == [{"file": str(training), "rows": 4, "rows_found": 2, "written": None}]
    assert "G/t: found 1 of 2 queries and 1 of 3 positives" in cli("audit", tiny.task, training).out


@pytest.mark.parametrize(
    ("name", "encoding", "before", "leak", "after"),
    [
        ("a.jsonl", "utf-8", '{"a":  "figs"}\r\n', '{"a": "apples"}\r\n', '{"b": 1.50}'),
        ("a.jsonl.gz", "utf-8", '{"a": "figs"}\n', '{"a": "apples"}\n', '{"a": "dates"}\n'),
        ("a.txt", "utf-16", "figs, and dates\n\n", "red apples\n", "ไทย\n"),
        ("a.tsv", "utf-8", "1\tfigs and dates\n", '2\t["\\u0061pples"]\n', "3\tplums\n"),
        ("a.csv", "utf-8-sig", 'query,pos\nfigs,"a\nb"\n', 'fruit,"red\n\napples"\n', "dates,c\n"),
    ],
)
def test_the_copy_loses_the_rows_found_and_no_other_byte(tiny, tmp_path, name, encoding, before, leak, after):
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith(".gz") else (bytes, bytes)
    (tmp_path / name).write_bytes(pack((before + leak + after).encode(encoding)))
    assert cli("audit", tiny.specs, tmp_path / name, "--out", tmp_path / "clean").code == 1
    assert unpack((tmp_path / "clean" / name).read_bytes()) == (before + after).encode(encoding)
    assert cli("audit", tiny.specs, tmp_path / "clean" / name).code == 0


def test_parquet_and_json_arrays_are_copied_as_they_were(tiny, tmp_path):
    table = pa.Table.from_pylist(ROWS * 700).replace_schema_metadata({"note": "kept"})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=999)
    files = [tmp_path / "a.parquet", write(tmp_path / "a.json", json.dumps(ROWS))]
    nanospec.audit(tiny.specs, files, out=tmp_path / "clean")
    copy = pq.read_table(tmp_path / "clean" / "a.parquet")
    assert copy.to_pylist() == (ROWS[::3] * 700)
    assert copy.schema.metadata == {b"note": b"kept"}
    assert json.loads((tmp_path / "clean" / "a.json").read_text()) == ROWS[::3]


def test_no_file_is_replaced_unasked_and_a_training_file_never(tiny, training, tmp_path):
    before, there = training.read_bytes(), write(tmp_path / "clean" / training.name, "mine")
    assert "would replace the training" in cli("audit", tiny.specs, training, "--out", tmp_path, "--overwrite").err
    assert "pass --overwrite" in cli("audit", tiny.specs, training, "--out", there.parent).err
    assert training.read_bytes() == before
    assert there.read_text() == "mine"
    assert cli("audit", tiny.specs, training, "--out", there.parent, "--overwrite").code == 1
    assert there.read_text().count("\n") == 2


def test_the_record_names_what_was_audited(tiny, training, tmp_path):
    before = tiny.append(tiny.task, "training:  # notes\n  leakage_note: None.\n").read_text()
    for file in (training, write(tmp_path / "other.txt", "figs\n"), training):
        assert nanospec.audit(tiny.specs, file, record=True).recorded == [tiny.task]
    first, second = yaml.safe_load(tiny.task.read_text())["training"]["audits"]
    digest = "sha256:" + hashlib.sha256(training.read_bytes()).hexdigest()
    files = [{"name": "train.jsonl", "hash": digest, "rows": 4}]
    assert list(first.pop("hashes")) == ["corpus", "queries", "qrels"]
    assert first == {"files": files, "queries_found": 1, "positives_found": 1}
    assert second["files"][0]["name"] == "other.txt"
    assert second["queries_found"] == 0
    assert tiny.task.read_text().startswith(before)
    assert nanospec.validate(tiny.specs).ok


@pytest.mark.parametrize(
    ("content", "said"),
    [("", "is empty"), ('{"a": "figs"}\n{"a": "app', "bad.jsonl:2"), ('{"input_ids": [1, 2]}\n', "holds no text")],
)
def test_a_file_that_cannot_be_audited_never_reads_as_clean(tiny, training, tmp_path, content, said):
    before, bad = tiny.task.read_bytes(), write(tmp_path / "bad.jsonl", content)
    ran = cli("audit", tiny.specs, training, bad, "--record", "--out", tmp_path / "clean", "--format", "json")
    assert ran.code == 2
    assert ran.json["tasks"] == []
    assert tiny.task.read_bytes() == before
    assert said in ran.json["problem"]
    assert not (tmp_path / "clean").exists()


def test_a_task_with_no_data_never_reads_as_clean(tiny, sample, tmp_path):
    shutil.rmtree(tiny.data)
    innocent = write(tmp_path / "a.txt", "figs\n")
    ran = cli("audit", tiny.specs, innocent, "--record", "--format", "json")
    assert ran.code == 2
    assert [(task["status"], task["queries_found"]) for task in ran.json["tasks"]] == [
        ("not_audited", None),
        *[("none_found", 0)] * 3,
    ]
    assert "audits" not in tiny.task.read_text()
    assert cli("audit", tiny.specs, innocent, "--out", tmp_path / "clean").code == 2
    assert not (tmp_path / "clean").exists()


def test_a_positive_that_the_corpus_lacks_cannot_be_sought(tiny, training):
    tiny.qrels(("q1", "d1", 1), ("q2", "d9", 1))
    assert "NOT AUDITED: the corpus lacks the positives d9" in cli("audit", tiny.specs, training).out
    tiny.append(tiny.task, "waivers: [{rule: dangling-id, reason: known}]\n")
    assert nanospec.audit(tiny.specs, training).tasks[0].positives == 1


@needs_shared
@pytest.mark.parametrize("language", ["English", "Korean", "Thai"])
def test_planted_copies_of_real_texts_are_found(tmp_path, language):
    benchmark = runpy.run_path(str(REPO / "benchmarks" / "audit_recall.py"))
    group, task = benchmark["TASKS"][language]
    recall, alarms, _ = benchmark["measure"](load_task_data(SHARED / "nano" / group, task), tmp_path)
    for (plant, role), found in recall.items():
        certain = role == "positive" or plant in ("exact", "re-cased", "re-spaced")
        assert sum(found) / len(found) >= (1 if certain else 0.7 if plant == "typos, embedded" else 0.9), plant
    assert len(alarms) <= 10
    assert {pair.role for pair in alarms} == {"query"}
