"""Whatever happens to a run, each file is old or new, and whole. The faults are real ones, made by the system."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from support import REPO, SAMPLE, cli, command, edit, full_after, spawn, wait_until, without_progress

import nanospec

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")


def contents(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    return {file.relative_to(folder): file.read_bytes() for file in files if ".partial" not in str(file)}


def start(*arguments):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    return subprocess.Popen(command(*arguments), **options)


@pytest.fixture
def pages(tmp_path):
    """Specs whose pages are all stale, with the pages as they are and as they should become."""
    specs = shutil.copytree(REPO / "specs", tmp_path / "specs")
    nanospec.generate(specs)
    out = tmp_path / "docs_out"
    new = contents(out)
    for name, content in new.items():
        (out / name).write_bytes(content + b"\n\n")
    return specs, out, contents(out), new


def old_or_new(folder, old, new):
    now = contents(folder)
    return old.keys() <= now.keys() and all(content in (old.get(name), new[name]) for name, content in now.items())


@pytest.mark.parametrize("fault", [signal.SIGINT, signal.SIGKILL])
def test_generate_stopped_midway(pages, fault):
    specs, out, old, new = pages
    with start("generate", specs) as process:
        wait_until(lambda: any((out / name).stat().st_size != len(content) for name, content in old.items()))
        process.send_signal(fault)
    assert old_or_new(out, old, new)
    assert cli("generate", specs).code == 0
    assert cli("generate", specs, "--check").code == 0
    assert contents(out) == new


def test_generate_on_a_full_disk(pages):
    specs, out, old, new = pages
    ran = spawn("generate", specs, preexec_fn=full_after(3000))
    assert ran.code == 2
    assert "cannot write" in ran.err
    assert "free space" in ran.err
    assert old_or_new(out, old, new)
    assert list(out.rglob("*.partial")) == []


def test_two_generates_at_once(pages):
    specs, out, _, new = pages
    processes = [start("generate", specs) for _ in range(2)]
    assert [(without_progress(each.communicate()[1]), each.returncode) for each in processes] == [("", 0)] * 2
    assert contents(out) == new


def test_sync_on_a_full_disk_leaves_the_spec_and_the_data(tiny):
    edit(tiny.task, "documents: 4", "documents: 5")
    shutil.rmtree(tiny.data / "bm25")
    before = contents(tiny.specs)
    ran = spawn("sync", tiny.specs, "--build", preexec_fn=full_after(40))
    assert ran.code == 2
    assert "cannot write" in ran.err + ran.out
    assert contents(tiny.specs) == before


def test_two_syncs_at_once(tiny):
    right = tiny.task.read_text()
    edit(tiny.task, "documents: 4", "documents: 5")
    shutil.rmtree(tiny.data / "bm25")
    for process in [start("sync", tiny.specs, "--build") for _ in range(2)]:
        assert "unexpected" not in process.communicate()[1]
    assert tiny.task.read_text() == right
    assert nanospec.validate(tiny.specs, require_data=True).ok


@pytest.mark.parametrize(("fault", "jobs"), [(signal.SIGINT, 1), (signal.SIGINT, 2), (signal.SIGKILL, 2)])
def test_verify_stopped_midway_goes_on_from_the_cache(cache_folder, fault, jobs):
    with start("verify", SAMPLE, "--jobs", jobs) as process:
        wait_until(lambda: list(cache_folder.glob("runs/[!.]*")))
        (os.killpg if fault == signal.SIGINT else os.kill)(process.pid, fault)
        errors = process.communicate(timeout=60)[1]  # ends only when the workers, which share the pipe, have ended too
    if fault == signal.SIGINT:
        assert process.returncode == 130
        assert "interrupted" in errors
        assert "Traceback" not in errors
    ran = cli("verify", SAMPLE, "--subset", "bm25", "--strict", "--format", "json")
    assert ran.code == 0
    assert without_progress(ran.err) == ""
    assert any(result["cached"] for result in ran.json["results"])


def test_two_verifies_share_a_cache(tiny):
    processes = [start("verify", tiny.specs, "--strict") for _ in range(2)]
    assert [("3 passed" in process.communicate()[0], process.returncode) for process in processes] == [(True, 0)] * 2
    ran = cli("verify", tiny.specs)
    assert ran.out.count("(cached)") == 2
    assert without_progress(ran.err) == ""


def test_a_read_only_cache_is_read_and_a_miss_still_runs(tiny, cache_folder):
    # Root may write anywhere, unless it gives that right up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    nanospec.verify(tiny.specs)
    before = contents(cache_folder)
    for folder in (cache_folder, *cache_folder.iterdir()):
        folder.chmod(0o555)

    def verify():
        return subprocess.run(
            [*unprivileged, *command("verify", tiny.specs)], capture_output=True, text=True, check=True
        )

    assert verify().stdout.count("(cached)") == 2
    edit(tiny.group, "unicode}", "unicode, k1: 1.2}")
    missed = verify()
    assert "3 passed" in missed.stdout
    assert missed.stderr.count("cannot write the cache") == 1
    assert contents(cache_folder) == before


def test_a_cache_on_a_full_disk_keeps_no_part_of_an_entry(tiny, cache_folder):
    ran = spawn("verify", tiny.specs, preexec_fn=full_after(40))
    assert ran.code == 0
    assert "3 passed" in ran.out
    assert "cannot write the cache" in ran.err
    assert [file for file in cache_folder.rglob("*") if file.is_file()] == []
