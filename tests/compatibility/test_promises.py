"""Files written by a release keep working. See "After a change" in docs/contributing.md."""

import ast
import hashlib
import shutil
from pathlib import Path

import pytest
from support import REPO

import nanospec
from nanospec.commands.run import load_config
from nanospec.spec.digests import fitting_record
from nanospec.spec.loader import load_specs

HERE = Path(__file__).parent


def test_type_checkers_see_every_public_name():
    imports = [
        node for node in ast.walk(ast.parse((REPO / "nanospec/__init__.py").read_text())) if isinstance(node, ast.alias)
    ]
    assert sorted(node.asname for node in imports if node.asname) == sorted(nanospec.__all__)


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(HERE / "format-1", tmp_path / "format-1")


def test_the_fixture_is_as_it_was_released():
    files = sorted(file for file in (HERE / "format-1").rglob("*") if file.is_file())
    assert hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16] == "d39cd4edc522b34f"


def test_released_specs_data_and_records_open_whole(released):
    report = nanospec.validate(released / "specs", require_data=True, schema=True)
    assert report.findings == []
    assert report.summary()["passed"] == 7
    assert len(report.waived) == 1
    task = load_specs(released / "specs/Every/full.yaml").tasks[0]
    assert fitting_record(task, "bm25").checks["rerun"] == "match"
    assert nanospec.generate(released / "specs", out=released / "pages").ok


def test_released_configs_open_and_give_their_figures(released):
    configs = sorted((released / "docs_out/Every/configs").iterdir())
    assert [load_config(config).subset for config in configs] == ["bm25", "dense", "hybrid", "lucene", "bm25"]
    for config in (each for each in configs if "dense" not in each.name):
        report = nanospec.run(config, out=released / "runs", fuse_stored=True)
        assert [result.status for result in report.results] == ["match"]
