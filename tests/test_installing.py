"""The built wheel, in an empty environment outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from support import REPO

import nanospec

pytestmark = pytest.mark.skipif(not shutil.which("uv") or os.name == "nt", reason="needs uv, on a POSIX system")


def run(*arguments, cwd=REPO, **options):
    done = subprocess.run(list(map(str, arguments)), cwd=cwd, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run("uv", "build", "--out-dir", folder)  # the wheel is built from the source archive, which tests that too
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_one_package_with_its_data(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.partition("/")[0] for name in names} == {"nanospec", f"nanospec-{nanospec.__version__}.dist-info"}
    shipped = ["py.typed", "schemas/task.schema.json", "sample/en_science.lock", "sample/data/corpus/th_everyday.jsonl"]
    assert [name for name in shipped if f"nanospec/{name}" not in names] == []
    tracked = run("git", "ls-files", "generator", "validators").split() if (REPO / ".git").exists() else []
    assert [name for name in tracked if f"nanospec/{name}" not in names] == []


def test_a_light_install_validates_and_generates_and_names_the_extras_that_it_lacks(wheel, tmp_path):
    environment, demo = tmp_path / "environment", tmp_path / "demo"
    program = environment / "bin/nanospec"
    run("uv", "venv", "--python", sys.executable, environment)

    def reruns():
        results = json.loads(run(program, "check", "--no-cache", "--format", "json", cwd=demo))["results"]
        return {(each["engine"], each["status"], each["reason"]) for each in results if each["check"] == "rerun"}

    run("uv", "pip", "install", "--python", environment, "--no-compile-bytecode", wheel)
    assert run(program, "--version") == f"nanospec {nanospec.__version__}\n"
    completing = {"_NANOSPEC_COMPLETE": "complete_bash", "COMP_WORDS": "nanospec ver", "COMP_CWORD": "1"}
    assert run(program, env=os.environ | completing).split() == ["verify"]
    installed = {each["name"] for each in json.loads(run("uv", "pip", "list", "-p", environment, "--format", "json"))}
    assert installed.isdisjoint({"sentence-transformers", "mteb", "ir-datasets", "pyterrier"})
    run(program, "init", demo, cwd=tmp_path)
    assert all(status == "not_run" and "` extra" in reason for _, status, reason in reruns())

    # From the checkout, uv leaves out the gigabytes that Pyserini declares.
    run("uv", "pip", "install", "--python", environment, "--no-compile-bytecode", f"nanospec[pyserini] @ {wheel}")
    after = {engine: (status, "`dense` extra" in (reason or "")) for engine, status, reason in reruns()}
    assert after == {"pyserini": ("match", False), "dense": ("not_run", True), "rrf": ("not_run", True)}


def test_the_oldest_releases_that_are_allowed_work(wheel, tmp_path):
    environment, demo = tmp_path / "environment", tmp_path / "demo"
    program, install = environment / "bin/nanospec", ("uv", "pip", "install", "--python", environment)
    run("uv", "venv", "--python", sys.executable, environment)
    # Wheels only: the oldest numpy would be compiled for the newest Python.
    oldest = "--resolution", "lowest-direct", "--only-binary", ":all:"
    run(*install, "--no-compile-bytecode", *oldest, "--requirements", "pyproject.toml")
    run(*install, "--no-deps", wheel)
    assert "--system" in run(program, "compare", "--help")
    lacking = subprocess.run([program, "evaluate"], capture_output=True, text=True, check=False)
    assert (lacking.returncode, "--model" in lacking.stderr) == (2, True)
    run(program, "init", demo)
    run(program, "export", "specs", "--to", "hub", "--out", "hub", cwd=demo)
    compared = json.loads(run(program, "compare", "--data", "hub", "--metric", "AP", "--format", "json", cwd=demo))
    expected = nanospec.compare(demo / "specs", {}, metrics="AP").results
    assert [each["scores"] for each in compared["results"]] == [pytest.approx(each.scores) for each in expected]
