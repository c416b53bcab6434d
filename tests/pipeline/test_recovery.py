"""After a kill, or damage to the cache, the same command finishes the job with no flag."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from repository import PAIRS, Repository
from support import REPO, command, write

import nanospec

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks, and kills with a signal")


def first_build(folder):
    write(folder / "specs/G/group.yaml", "spec_version: 1\nname: G\nlanguage: en\ndata: {path: data}\n")
    Repository(folder).add_task("t")
    return ["build"]


def changed_source(folder):
    repository = Repository.synced(folder)
    shutil.rmtree(folder / "docs_out")
    repository.append(repository.group, "totals: {queries: 6}\n")
    repository.substitute(repository.raw, r"why do.*\n", "")
    return ["sync"]


def renamed_task(folder):
    Repository.synced(folder).rename("u")
    return ["sync"]


def migration(folder):
    released = REPO / "tests/compatibility/format-1/repository"
    shutil.copytree(released / "raw", folder / "raw")
    shutil.copytree(released / "specs/Cached", folder / "specs/Cached")
    for task in ("dense", "thai", "ties", "squad", "merged"):
        (folder / f"specs/Cached/{task}.yaml").unlink()
    return ["sync"]


def further_task(folder):
    repository = Repository.synced(folder)
    repository.append(repository.group, "totals: {queries: 6}\n")
    return ["new", "G", "--task", "u=raw/t.csv"]


@pytest.mark.parametrize("prepare", [first_build, changed_source, renamed_task, migration, further_task])
def test_a_kill_at_any_file_operation(tmp_path, prepare):
    driver = Path(__file__).with_name("killed_runs.py")
    arguments = prepare(tmp_path / "start")
    ran = subprocess.run(
        [sys.executable, driver, tmp_path / "start", *arguments], capture_output=True, text=True, check=True
    )
    *faults, summary = ran.stdout.splitlines()
    assert faults == []
    assert int(summary.split()[0]) > 8


@pytest.mark.parametrize("damage", [lambda file: file.write_bytes(file.read_bytes()[:-9]), Path.unlink])
def test_damage_to_any_file_in_the_cache(tmp_path, cache_folder, damage):
    repository = Repository.synced(tmp_path, cached=True)
    files = [file for file in cache_folder.rglob("*") if file.is_file()]
    assert len(files) >= 8
    for job in (nanospec.build, nanospec.check, nanospec.sync):
        for file in (file for file in files if file.exists()):
            damage(file)
            report = job(repository.specs)
            assert (report.exit_code, report.findings) == (0, []), file
            assert nanospec.validate(repository.specs, require_data=True).ok
    assert repository.git("status", "--porcelain") == ""


def test_two_first_builds_both_finish(tmp_path):
    first_build(tmp_path)
    Repository(tmp_path).add_task("u", PAIRS.replace("bees", "ants"))
    processes = [subprocess.Popen(command("build"), cwd=tmp_path, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert nanospec.validate(tmp_path / "specs", require_data=True).ok
