import contextlib
import json
import os
import shutil
import subprocess
import sys
from functools import partial

import pytest
from support import SHARED, cli, command, needs_shared, spawn, wait_until, write

from nanospec.core.parallel import Failure, run_all


@pytest.fixture
def several(tiny):
    """Four tasks, of which one has a wrong figure and one a broken file."""
    for name in "uvw":
        for file in list(tiny.data.glob("*/t.jsonl")):
            shutil.copy(file, file.with_stem(name))
        text = tiny.task.read_text().replace("name: t", f"name: {name}")
        write(tiny.task.with_stem(name), text.replace("0.8066", "0.7066") if name == "u" else text)
    write(tiny.data / "corpus/v.jsonl", '{"_id": ')
    return tiny.specs


@contextlib.contextmanager
def cluster(folder):
    """A real scheduler and two worker processes, on loopback."""
    file = folder / "scheduler.json"
    dask = [sys.executable, "-m", "dask"]
    common = ["--host", "127.0.0.1", "--scheduler-file", file, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", *common, "--nthreads", "1", "--no-nanny", "--memory-limit", "0"]
    starts = [[*dask, "scheduler", *common, "--port", "0"], worker, worker]
    processes = [subprocess.Popen(start, cwd=folder, stderr=subprocess.DEVNULL) for start in starts]
    try:
        from distributed import Client

        with Client(scheduler_file=str(file), timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_task_that_fails_or_kills_its_worker_does_not_lose_the_others():
    expressions = ["1", "1 / 0", "__import__('os')._exit(9)", "4", "5"]
    first, crashed, died, *rest = run_all([partial(eval, text) for text in expressions], "Testing", jobs=2)
    assert [first, *rest] == [1, 4, 5]
    assert isinstance(crashed, Failure)
    assert isinstance(died, Failure)
    assert "ZeroDivisionError" in crashed.reason
    assert "worker process died" in died.reason


def test_the_output_is_the_same_every_way(several, tmp_path, monkeypatch):
    monkeypatch.chdir(several.parent)
    (tmp_path / "workers").mkdir()
    with cluster(tmp_path / "workers") as client:
        for job in (["validate"], ["verify", "--no-cache"]):
            serial = cli(*job, "--format", "json")
            assert serial.code == 1
            assert {result["status"] for result in serial.json["results"]} >= {"match", "not_run"}
            for way in (["--jobs", 2], ["--scheduler", client.scheduler.address]):
                spread = spawn(*job, "--format", "json", *way)
                assert spread.code == serial.code
                assert spread.out == serial.out


@needs_shared
def test_a_cluster_that_loses_a_worker_gives_the_results_of_a_serial_run(catalogue, tmp_path):
    tasks = [catalogue / file.parts[-3] / f"{file.stem}.yaml" for file in sorted(SHARED.glob("nano/*/corpus/*"))]
    tasks = [task for task in tasks if "Korean" not in task.parent.name]  # Kiwi is slow to start in every worker
    job = ["verify", *tasks, "--data", SHARED / "nano", "--subset", "bm25", "--no-cache", "--format", "json"]
    with cluster(tmp_path) as client:
        pids = client.run(os.getpid)
        with subprocess.Popen(
            command(*job, "--scheduler", client.scheduler.address), stdout=subprocess.PIPE
        ) as process:
            wait_until(lambda: all(client.processing().values()))
            os.kill(next(iter(pids.values())), 9)
            spread = json.load(process.stdout)
        assert len(client.nthreads()) == 1
    assert process.returncode == 0
    assert spread["summary"]["passed"] == 9
    assert spread == cli(*job).json


def test_an_address_that_is_no_scheduler_is_a_clear_error(tiny):
    ran = cli("validate", tiny.specs, "--scheduler", "no-port")
    assert ran.code == 2
    assert "no Dask scheduler answers" in ran.err
