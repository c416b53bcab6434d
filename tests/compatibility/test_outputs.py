"""Pages and runs that a release wrote are known as nanospec's, and are replaced with no flag."""

import json
import shutil
from pathlib import Path

import pytest

import nanospec
from nanospec.systems.saved_runs import save_config_run, save_system_run, saved_settings


@pytest.fixture
def repository(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format-1/repository", tmp_path / "repository")


def test_pages(repository):
    (repository / "specs/Cached/squad.yaml").unlink()
    report = nanospec.generate(repository / "specs")
    assert report.ok
    assert repository / "docs_out/Cached/squad.md" in report.removed


def test_a_systems_run(repository):
    file = repository / "runs/tiny/Local/dense.run"
    save_system_run(file, {"q": {"d": 1.0}}, {"system": saved_settings(file).system}, overwrite=False)
    assert json.loads(file.with_name("dense.run.json").read_text()).keys() == {"system", "sha256"}


@pytest.mark.parametrize("subset", ["bm25", "other"])
def test_a_configs_run_and_the_qrels_that_subsets_share(repository, subset):
    names = {"run": f"first.{subset}.run", "qrels": "first.qrels", "scores": f"first.{subset}.json"}
    files = {kind: repository / "runs/Local" / name for kind, name in names.items()}
    save_config_run(files, {"q": ["d"]}, {"q": {"d"}}, {"task": "Local/first", "subset": subset}, overwrite=False)
    assert list(json.loads(files["scores"].read_text())["sha256"]) == [names["run"], names["qrels"]]
