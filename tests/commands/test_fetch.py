import shutil

from hub_server import HubServer
from support import cli, edit, spawn, write

import nanospec


def test_fetched_data_is_found_at_the_specs_revision_without_the_network(tiny, tmp_path):
    edit(tiny.group, "{path: data}", "{hub: owner/G, revision: v1}")
    write(tiny.specs / "H/group.yaml", "{spec_version: 2, name: H, language: en, data: {hub: owner/absent}}")
    with HubServer() as hub:
        hub.publish_folder("owner/G", tiny.data, branch="v1")
        tiny.qrels(("q1", "d1", 1))
        hub.publish_folder("owner/G", tiny.data)
        shutil.rmtree(tiny.data)
        assert "run `nanospec fetch`" in cli("validate", tiny.task).out
        ran = spawn("fetch", tiny.specs, env=hub.environment(tmp_path / "home"))
    assert ran.code == 2
    assert ran.out.startswith("G: ")
    assert "H: cannot fetch owner/absent" in ran.err
    assert cli("validate", tiny.task, "--require-data").code == 0
    edit(tiny.group, "v1", "v2")
    assert cli("validate", tiny.task, "--require-data").code == 1


def test_fetch_with_no_hub_data_set_is_wrong_usage(tiny):
    ran = cli("fetch", tiny.specs)
    assert ran.code == 2
    assert "names a Hub data set" in ran.err


def test_only_the_selected_tasks_are_fetched_and_the_commit_can_be_pinned(tiny, tmp_path):
    edit(tiny.group, "{path: data}", "{hub: owner/G}  # mine")
    other = write(tiny.task.with_name("t-2.yaml"), tiny.task.read_text().replace("name: t", "name: t-2"))
    files = {
        f"{table.parent.name}/{task}-00000-of-00001.jsonl": table.read_bytes() + b"\n" * len(task)  # unlike blobs
        for table in tiny.data.glob("*/t.jsonl")
        for task in ("t", "t-2")
    }
    with HubServer() as hub:
        commit = hub.publish("owner/G", files | {"unused/t-00000-of-00001.jsonl": b"{}"})
        assert spawn("fetch", tiny.task, "--pin", env=hub.environment(tmp_path / "home")).code == 0
        assert sorted(name for name, _ in hub.downloads) == sorted(name for name in files if "t-2" not in name)
        assert f"revision: {commit}}}  # mine" in tiny.group.read_text().replace("'", "")
        assert cli("validate", tiny.task, "--require-data").code == 0
        assert "run `nanospec fetch`" in cli("validate", other).out
        assert spawn("fetch", other, env=hub.environment(tmp_path / "home")).code == 0
    assert len(hub.downloads) == len(files)
    assert cli("validate", tiny.specs, "--require-data").code == 0


def test_an_uploaded_export_is_fetched_with_its_judgments_of_grade_zero(tiny, tmp_path):
    tiny.qrels(("q1", "d1", 1), ("q1", "d3", 0), ("q2", "d2", 1), ("q2", "d4", 1))
    qrels = nanospec.load(tiny.task).qrels
    nanospec.export(tiny.specs, to="hub", out=tmp_path / "out")
    edit(tiny.group, "{path: data}", "{hub: owner/G}")
    with HubServer() as hub:
        hub.publish_folder("owner/G", tmp_path / "out/G")
        assert spawn("fetch", tiny.specs, env=hub.environment(tmp_path / "home")).code == 0
    assert nanospec.load(tiny.task).qrels == qrels
