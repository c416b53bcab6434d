import shutil
import sys

import pytest
from support import SAMPLE, cli, edit, rules_of

import nanospec


def test_a_task_is_plain_dictionaries(tiny):
    tiny.qrels(("q1", "d1", 2), ("q1", "d3", 0), ("q2", "d2", 0.5), ("q2", "d4", 1))
    task = nanospec.load(tiny.task)
    assert (task.queries, task.corpus["d4"]) == ({"q1": "apples", "q2": "a pears"}, "ripe quince")
    assert repr(task.qrels) == "{'q1': {'d1': 2, 'd3': 0}, 'q2': {'d2': 0.5, 'd4': 1}}"
    assert task.candidates("bm25") == {"q1": ["d1", "d2", "d3"], "q2": ["d2", "d1", "d3"]}
    assert repr(task) == "<G/t: 2 queries, 4 documents>"
    with pytest.raises(nanospec.NanospecError, match="did you mean `bm25`"):
        task.candidates("bm52")


def test_the_safeguard_id_comes_only_on_request():
    task = nanospec.load(SAMPLE / "th_everyday.yaml")
    plain, whole = task.candidates("reranking_hybrid"), task.candidates("reranking_hybrid", safeguard=True)
    assert {len(ids) for ids in plain.values()} == {20}
    assert sum(len(ids) == 21 for ids in whole.values()) == 4


def test_what_is_not_the_declared_task_is_not_given(tiny):
    tiny.lists("bm25", ("q1", ["d3", "d2", "d1"]), ("q2", ["d2", "d1", "d3"]))
    with pytest.raises(nanospec.InputError, match="score-mismatch"):
        nanospec.load(tiny.task).candidates("bm25")
    edit(tiny.task, "documents: 4", "documents: 5")
    with pytest.raises(nanospec.InputError) as raised:
        nanospec.load(tiny.task)
    assert "count-mismatch" in rules_of(raised.value)


def test_what_cannot_be_loaded_names_the_remedy(tiny, tmp_path):
    with pytest.raises(nanospec.NanospecError, match="holds 3 tasks; name the file of one"):
        nanospec.load(SAMPLE)
    shutil.move(tiny.data, tmp_path / "G")
    with pytest.raises(nanospec.NanospecError, match="G/t: no data at hand"):
        nanospec.load(tiny.task)
    assert len(nanospec.load(tiny.task, data=tmp_path).corpus) == 4


@pytest.mark.parametrize("folder", ["specs/G/data", "specs/G", "specs"])
def test_a_moved_config_runs_with_data_at_its_tables(tiny, tmp_path, folder):
    nanospec.generate(tiny.specs)
    config = shutil.move(tmp_path / "docs_out/G/configs/t.bm25.yaml", tmp_path)
    assert cli("run", config, "--out", tmp_path / "runs").code == 2
    assert cli("run", config, "--out", tmp_path / "runs", "--data", tmp_path / folder).code == 0


@pytest.mark.parametrize(("call", "package"), [("mteb_tasks", "mteb"), ("register_ir_datasets", "ir_datasets")])
def test_a_tool_that_is_not_installed_is_named(tiny, monkeypatch, call, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(nanospec.NanospecError, match=f"pip install {package}"):
        getattr(nanospec, call)(tiny.task)
