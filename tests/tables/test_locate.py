import subprocess
import sys

import pytest

from nanospec.core.errors import InputError
from nanospec.tables.locate import find_table


@pytest.fixture
def find(tmp_path):
    def among(names, task="a"):
        (tmp_path / "corpus").mkdir()
        for name in names.split():
            (tmp_path / "corpus" / name).touch()
        return " ".join(path.name for path in find_table(tmp_path, "corpus", task))

    return among


@pytest.mark.parametrize(
    ("names", "found"),
    [
        ("a.parquet b.parquet", "a.parquet"),
        ("a.JSONL.GZ", "a.JSONL.GZ"),
        ("a.tsv a.pkl a.tsv.bak", "a.tsv"),
        ("a-b.tsv a.b.tsv a.b.tsv.gz a.tsv.parquet ab.csv a-b-00000-of-00001.parquet a-b.xlsx a.b.xlsx", ""),
        (".a.tsv a.tsv.partial a.partial", ""),
        ("a-00001-of-00002.parquet a-00000-of-00002.parquet", "a-00000-of-00002.parquet a-00001-of-00002.parquet"),
        ("a-00001-of-00002.jsonl a-00002-of-00002.jsonl", "a-00001-of-00002.jsonl a-00002-of-00002.jsonl"),
        ("a-00000-of-00001-0123456789abcdef.parquet", "a-00000-of-00001-0123456789abcdef.parquet"),
    ],
)
def test_only_the_files_of_the_task_are_found(find, names, found):
    assert find(names) == found


def test_a_task_name_is_no_pattern(find):
    assert find("a.b[1].tsv aXb1.tsv", task="a.b[1]") == "a.b[1].tsv"


def test_an_absent_folder_is_an_absent_table(tmp_path):
    assert find_table(tmp_path / "nowhere", "corpus", "a") == ()


@pytest.mark.parametrize(
    ("names", "rule", "cause"),
    [
        ("a.tsv a.parquet", "duplicate-table", "a.parquet, a.tsv"),
        ("a.tsv a.tsv.gz", "duplicate-table", "a.tsv.gz"),
        ("a.parquet a-00000-of-00001.parquet", "duplicate-table", "more than once"),
        ("a-00000-of-00001.parquet a-00001-of-00002.parquet", "duplicate-table", "more than once"),
        ("a-00000-of-00001.parquet a-00001-of-00001.parquet", "duplicate-table", "2 shards"),
        ("a-00000-of-00003.parquet a-00002-of-00003.parquet", "missing-shard", "00001-of-00003"),
        ("a-00001-of-00002.parquet", "missing-shard", "00000-of-00002"),
        ("a.pkl", "unreadable-file", "a.pkl"),
        ("a.jsonl.7z", "unreadable-file", "a.jsonl.7z"),
    ],
)
def test_an_unclear_set_of_files_is_an_error(find, names, rule, cause):
    with pytest.raises(InputError) as raised:
        find(names)
    (finding,) = raised.value.findings
    assert finding.rule == rule
    assert cause in finding.message


def test_looking_for_data_imports_no_heavy_library():
    script = """
import pathlib, sys
from nanospec.tables import hub, locate, reader, writer
locate.find_table(pathlib.Path("."), "corpus", "a"), hub.fetched_root("a/b", None)
print(sorted({"pyarrow", "huggingface_hub"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
