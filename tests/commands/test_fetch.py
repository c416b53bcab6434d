import shutil

from hub_server import HubServer
from support import cli, edit, spawn, write


def test_fetched_data_is_found_at_the_specs_revision_without_the_network(tiny, tmp_path):
    edit(tiny.group, "{path: data}", "{hub: owner/G, revision: v1}")
    write(tiny.specs / "H/group.yaml", "{spec_version: 1, name: H, language: en, data: {hub: owner/absent}}")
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
