"""Tasks by id, language and family; `list`; and a config that runs far from its specs."""

import functools
import http.server
import re
import shutil
import subprocess
import sys
import threading

import pytest
from hub_server import HubServer
from support import SAMPLE, cli, commit, edit, write, write_jsonl
from tiny_models import random_texts

import nanospec


@pytest.fixture
def specs(tiny, monkeypatch):
    shutil.copytree(SAMPLE, tiny.specs / SAMPLE.name)
    tiny.task.write_text(tiny.task.read_text() + "language: zh-Hant\ndocument_language: de\nfamily: Legal retrieval\n")
    monkeypatch.chdir(tiny.specs.parent)
    return tiny.specs


def ids(**choices):
    return [each.task for each in nanospec.list_tasks(**choices).tasks]


def test_an_id_serves_wherever_a_path_does(specs):
    commit(specs.parent)
    assert nanospec.load("G/t").id == "G/t"
    for command in ("validate", "build", "sync", "list", "compare", "extras", "diff HEAD", "check --since HEAD"):
        assert cli(*command.split(), "NanoSample/en_science").code == 0, command
    assert ids(paths=["NanoSample/th_everyday", "G"]) == ["NanoSample/th_everyday", "G/t"]
    assert "`nanospec list`" in cli("validate", "absent").err


def test_a_group_is_found_beside_a_data_folder_of_its_name(specs):
    shutil.copytree(specs / "G/data", specs.parent / "G")
    assert ids(paths="G", data=".") == ["G/t"]


@pytest.mark.parametrize("typed", ["nanosample/en_science", "NanoSample/en-science", "en_science"])
def test_a_mistyped_id_gets_the_nearest(specs, typed):
    assert "did you mean `NanoSample/en_science`?" in cli("validate", typed).err


def test_tasks_are_chosen_by_language_and_family(specs):
    assert ids(language="TH") == ["NanoSample/th_everyday"]
    assert ids(language="zh") == ids(language="de") == ids(family="legal") == ["G/t"]
    report = cli("compare", "--language", "th", "--language", "zh_hant", "--format", "json").json
    assert {row["task"] for row in report["results"]} == {"G/t", "NanoSample/th_everyday"}
    evaluation = nanospec.evaluate(model=lambda _, documents: [*documents], family="Legal Retrieval", strict=True)
    assert ([row.task for row in evaluation.results], evaluation.ok) == (["G/t"], True)
    for options, words in ((["--language=z"], "has the language"), (["--language=th", "--family=legal"], "both")):
        ran = cli("list", *options)
        assert (ran.code, words in ran.err) == (2, True)


def test_list_says_whether_the_data_is_at_hand(specs):
    shutil.rmtree(specs / "G/data/qrels")
    tasks = {each["task"]: each for each in cli("list", "--format", "json").json["tasks"]}
    assert [each["at_hand"] for each in tasks.values()] == [False, True, True, True]
    assert "lacks the task's qrels" in tasks["G/t"]["reason"]
    assert "4 tasks, 3 with data at hand." in cli("list").out


@pytest.fixture
def served(tmp_path):
    """The address of a folder with a source that is larger than its task."""
    texts = zip(random_texts("q", 60).values(), random_texts("d", 60).values(), strict=True)
    write_jsonl(
        tmp_path / "web/pairs.jsonl", [{"query": query, "positive": f"{query} {text}"} for query, text in texts]
    )
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "web")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/pairs.jsonl"
        server.shutdown()


def config_alone(source, tmp_path, monkeypatch):
    """Publishes a pooled task, and leaves only its config, with an empty cache."""
    specs = tmp_path / "clone/specs"
    nanospec.new("G", "en", {"t": source}, specs=specs, max_queries=5, max_documents=20)
    nanospec.generate(specs)
    config = write(tmp_path / "elsewhere/t.bm25.yaml", (specs.parent / "docs_out/G/configs/t.bm25.yaml").read_text())
    shutil.move(specs.parent, tmp_path / "gone")
    monkeypatch.setenv("NANOSPEC_CACHE", str(tmp_path / "other-cache"))
    monkeypatch.chdir(config.parent)
    return config


def test_a_config_builds_its_task_from_the_source(served, tmp_path, monkeypatch):
    config = config_alone(served, tmp_path, monkeypatch)
    offline = cli("run", config, "--offline")
    assert (offline.code, "--data" in offline.err, "build` downloads" in offline.err) == (2, True, False)
    write(config.with_name("other.yaml"), config.read_text())
    edit(config.with_name("other.yaml"), "seed: 0", "seed: 1")
    assert "the source gives other tables" in cli("run", "other.yaml").out
    assert [result.status for result in nanospec.run(config).results] == ["match"]
    assert cli("run", config, "--offline").code == 0


def test_a_config_of_a_local_source_asks_for_its_tables(served, tmp_path, monkeypatch):
    source = shutil.copytree(tmp_path / "web", tmp_path / "clone/private") / "pairs.jsonl"
    config = config_alone(source, tmp_path, monkeypatch)
    assert "private" not in config.read_text()
    ran = cli("run", config)
    assert (ran.code, "is a local path" in ran.err, "--data DIR" in ran.err) == (2, True, True)
    assert cli("run", config, "--data", tmp_path / "gone/specs").code == 0


def test_a_config_of_a_hub_group_fetches_its_tables_if_its_source_has_changed(served, tmp_path, monkeypatch):
    config = config_alone(served, tmp_path, monkeypatch)
    config.write_text(re.sub(r"(?m)^data:.*\n( .*\n)*", "", config.read_text()) + "data: {hub: owner/G}\n")
    write(tmp_path / "web/pairs.jsonl", "{}\n")
    with HubServer() as hub:
        hub.publish_folder("owner/G", tmp_path / "gone/specs/G/data")
        command = [sys.executable, "-m", "nanospec", "run", config]
        ran = subprocess.run(command, env=hub.environment(tmp_path / "hf"), capture_output=True, text=True)
    assert (ran.returncode, "1 passed" in ran.stdout) == (0, True), ran.stderr
