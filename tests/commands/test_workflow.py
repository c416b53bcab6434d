"""The starter's workflow: its shell steps, run as a runner would run them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import yaml
from support import REPO, Declared, cli, commit, write

import nanospec

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the steps are written for Linux")

NO_COMMIT = "0" * 40


def steps_of(path, job):
    return yaml.safe_load(path.read_text())["jobs"][job]["steps"]


@pytest.fixture(scope="module")
def workflow(tmp_path_factory):
    return nanospec.init(tmp_path_factory.mktemp("starter"), ci_only=True).workflow


def git(folder, *arguments):
    identity = "-c", "user.name=nanospec", "-c", "user.email=tests@example.org", "-c", "commit.gpgsign=false"
    done = subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True)
    return done.stdout.strip()


def run_step(workflow, title, folder, job="validate", **variables):
    (script,) = (step["run"] for step in steps_of(workflow, job) if step.get("name", "").startswith(title))
    temp = folder.with_name("runner")
    files = {name: str(write(temp / name, "")) for name in ("GITHUB_ENV", "GITHUB_PATH")}
    settings = os.environ | files | {"RUNNER_TEMP": str(temp), "PYTHONPATH": ""} | variables
    return subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=settings, capture_output=True, text=True)


class Hosted:
    """A repository with one commit, and the runs of its workflow."""

    def __init__(self, workflow, folder):
        self.workflow, self.origin, self.clone = workflow, folder / "origin", folder / "clone"
        self.origin.mkdir()
        self.first = commit(self.origin)

    def base(self, event, before=""):
        git(self.origin, "clone", "--no-local", ".", self.clone)
        self.ran = run_step(self.workflow, "Find", self.clone, GITHUB_EVENT_NAME=event, BEFORE=before, TOKEN="t0ken")
        assert self.ran.returncode == 0, self.ran.stderr
        return (self.clone.with_name("runner") / "GITHUB_ENV").read_text().strip().removeprefix("BASE=")


@pytest.fixture
def hosted(workflow, tmp_path):
    return Hosted(workflow, tmp_path)


def test_a_pull_request_is_compared_with_the_branch_that_it_would_join(hosted):
    git(hosted.origin, "checkout", "-b", "topic")
    write(hosted.origin / "mine", "")
    before = commit(hosted.origin)
    git(hosted.origin, "checkout", "-")
    others = commit(hosted.origin)
    git(hosted.origin, "merge", "--no-ff", "--no-edit", "topic")
    assert hosted.base("pull_request", before) == others


@pytest.mark.parametrize("event", ["push", "merge_group"])
def test_several_commits_are_compared_with_the_one_before_them_all(hosted, event):
    commit(hosted.origin)
    commit(hosted.origin)
    assert hosted.base(event, hosted.first) == hosted.first
    assert event in yaml.load(hosted.workflow.read_text(), yaml.BaseLoader)["on"]


@pytest.mark.parametrize("before", [NO_COMMIT, ""])
def test_a_first_push_has_no_base(hosted, before):
    assert hosted.base("push", before) == NO_COMMIT
    assert hosted.ran.stdout == ""


def test_after_a_force_push_the_old_commit_is_fetched(hosted):
    git(hosted.origin, "commit", "--amend", "--allow-empty", "-m", "Reworded")
    assert hosted.base("push", hosted.first) == hosted.first
    assert git(hosted.clone, "rev-parse", "FETCH_HEAD") == hosted.first
    assert "extraheader" not in (hosted.clone / ".git/config").read_text()


def test_a_commit_that_is_gone_makes_every_task_new_and_says_so(hosted):
    assert hosted.base("push", "1" * 40) == NO_COMMIT
    assert hosted.ran.stdout.startswith("::warning::")


def test_this_repository_has_the_same_steps_but_for_the_install(workflow):
    own, starter = (
        [step for step in steps_of(path, "validate") if step.get("id") != "install"]
        for path in (REPO / ".github/workflows/specs.yml", workflow)
    )
    assert own == starter
    assert starter[-2]["run"] == 'nanospec check --since "$BASE" --format github'


def test_with_no_known_source_the_install_says_what_to_set(workflow, tmp_path):
    ran = run_step(workflow, "Install", write(tmp_path / "clone/README.md", "").parent, NANOSPEC_SOURCE="")
    assert ran.returncode != 0
    assert "NANOSPEC_SOURCE: set it at the top" in ran.stderr


@pytest.mark.skipif(not shutil.which("uv") or sys.version_info[:2] != (3, 12), reason="needs uv and Python 3.12")
def test_the_install_is_small_and_runs_both_engines(workflow, tmp_path):
    folder, environment = tmp_path / "clone", tmp_path / "runner/venv"
    Declared(folder)
    # A copy, since two builds in one checkout would share its build folder.
    source = shutil.copytree(REPO, tmp_path / "source", symlinks=True, ignore=shutil.ignore_patterns(".*", "build"))
    python = {"PATH": f"{sys.base_prefix}/bin:{os.environ['PATH']}", "UV_PYTHON_DOWNLOADS": "never"}
    ran = run_step(workflow, "Install", folder, NANOSPEC_SOURCE=source.as_uri(), **python)
    assert ran.returncode == 0, ran.stderr
    assert (tmp_path / "runner/GITHUB_PATH").read_text() == f"{environment}/bin\n"
    assert sum(file.lstat().st_size for file in environment.rglob("*")) < 1.5e9

    def installed(*arguments):
        settings = os.environ | {"PYTHONPATH": ""}
        return subprocess.check_output([environment / "bin/nanospec", *arguments], cwd=folder, env=settings)

    installed("build")
    results = json.loads(installed("verify", "--strict", "--format", "json"))["results"]
    assert {("bm25s", "match"), ("pyserini", "agrees")} <= {(each["engine"], each["status"]) for each in results}


def test_publishing_builds_the_tasks_and_quotes_them_on_the_site_alone(workflow, tmp_path, monkeypatch):
    def commands(path, job):
        runs = (step.get("run", "") for step in steps_of(path, job) if step.get("id") != "install")
        return [re.sub(r" specs/?", "", line) for run in runs for line in re.findall(r"\bnanospec (.*)", run)]

    assert commands(REPO / ".github/workflows/pages.yml", "build")[1:] == commands(workflow, "publish")
    pytest.importorskip("zensical")
    monkeypatch.chdir((declared := Declared(tmp_path, group="")).folder)
    shutil.rmtree(nanospec.build("specs").built[0].root)
    spec = yaml.safe_load(declared.task.read_text())
    spec["examples"] = [{key: each[key] for key in ("query_id", "document_id")} for each in spec["examples"]]
    for licence in ({}, {"licence": "CC BY 4.0"}):
        write(declared.task, yaml.safe_dump(spec | licence))
        nanospec.generate("specs")
        assert [cli(*shlex.split(command)).code for command in commands(workflow, "publish")] == [0] * 3
        assert ("Honey keeps." in (tmp_path / "site/G/t.html").read_text()) == bool(licence)
    assert "Honey keeps." not in (tmp_path / "docs_out/G/t.md").read_text()
