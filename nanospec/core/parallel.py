"""Runs many calls in this process, on local cores or on a Dask cluster, and returns their outcomes in order."""

from __future__ import annotations

import contextlib
import logging
import os
import threading
import traceback
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from nanospec.core import progress
from nanospec.core.errors import NanospecError
from nanospec.core.extras import import_extra

Outcome = TypeVar("Outcome")

_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 60
_one_task_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Failure:
    """The outcome of a call that crashed."""

    reason: str


def run_all(
    calls: Sequence[Callable[[], Outcome]],
    description: str,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[Outcome | Failure]:
    """The calls must be picklable, and `jobs=0` uses every core. A call that fails does not stop the others."""
    if jobs < 0:
        raise NanospecError(f"jobs is {jobs}; give the number of processes, or 0 to use every core")
    workers = min(jobs or _cores(), len(calls))
    if scheduler and calls:
        finished = _on_cluster(calls, scheduler)
    elif workers > 1:
        finished = _on_local_cores(calls, workers)
    else:
        finished = ((index, guarded(call)) for index, call in enumerate(calls))
    outcomes: dict[int, Outcome | Failure] = {}
    with progress.step(description, len(calls)) as advance, contextlib.closing(finished):
        for index, outcome in finished:
            outcomes[index] = outcome
            advance(1)
    return [outcomes[index] for index in range(len(calls))]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def guarded(call: Callable[[], Outcome]) -> Outcome | Failure:
    try:
        return call()
    except NanospecError as error:
        return Failure(str(error))
    except Exception as error:
        if os.environ.get("NANOSPEC_DEBUG"):
            traceback.print_exc()
        return Failure(f"unexpected {type(error).__name__}: {error} (NANOSPEC_DEBUG=1 prints the traceback)")


def _on_local_cores(calls: Sequence[Callable[[], Outcome]], workers: int) -> Generator[tuple[int, Outcome | Failure]]:
    """Each worker has its own pool, so that if one dies, only its current call fails."""
    from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
    from concurrent.futures.process import BrokenProcessPool
    from multiprocessing import get_context

    def new_pool() -> ProcessPoolExecutor:
        # Workers are spawned, because neither the JVM nor torch survives a fork.
        threads = max(1, _cores() // workers)
        pools.append(ProcessPoolExecutor(1, get_context("spawn"), _start_worker, (threads,)))
        return pools[-1]

    def give_work(pool: ProcessPoolExecutor) -> None:
        if (index := next(waiting, None)) is not None:
            running[pool.submit(guarded, calls[index])] = index, pool

    pools: list[ProcessPoolExecutor] = []
    running: dict[Future[Any], tuple[int, ProcessPoolExecutor]] = {}
    waiting = iter(range(len(calls)))
    try:
        for _ in range(workers):
            give_work(new_pool())
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                index, pool = running.pop(future)
                try:
                    outcome = future.result()
                except BrokenProcessPool:
                    outcome, pool = Failure("its worker process died; if memory ran out, use fewer jobs"), new_pool()
                give_work(pool)
                yield index, outcome
    finally:
        for pool in pools:
            processes = list(pool._processes.values()) if running else []
            pool.shutdown(wait=not running, cancel_futures=True)
            for process in processes:
                process.kill()


def _start_worker(threads: int) -> None:
    import multiprocessing
    import signal

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports the interrupt, and ends its workers
    threading.Thread(target=exit_with_parent, daemon=True).start()
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    os.dup2(2, 1)  # standard output belongs to the parent's report
    logging.basicConfig(format="%(message)s")


def _on_cluster(calls: Sequence[Callable[[], Outcome]], scheduler: str) -> Generator[tuple[int, Outcome | Failure]]:
    import time

    distributed = import_extra("distributed", "cluster")
    try:
        distributed.comm.get_address_host_port(scheduler)  # the client is slow to give up on a malformed address
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NanospecError(
            f"no Dask scheduler answers at {scheduler} ({error}); give one as tcp://HOST:PORT"
        ) from error
    with client, client.as_current():
        # A closure keeps Dask from reading the task's own objects as a graph.
        wrapped = [_in_folder(Path.cwd(), call) for call in calls]
        pending = {client.submit(call, pure=False): index for index, call in enumerate(wrapped)}
        last_worker_seen = time.monotonic()
        while pending:
            with contextlib.suppress(TimeoutError, distributed.client.FutureCancelledError):
                distributed.wait(list(pending), timeout=1, return_when="FIRST_COMPLETED")
            for future in [future for future in pending if future.done() and future.status != "lost"]:
                yield pending.pop(future), _cluster_outcome(future)
            with contextlib.suppress(Exception):  # a scheduler that is gone has no workers either
                if pending and client.nthreads():
                    last_worker_seen = time.monotonic()
            if time.monotonic() - last_worker_seen > _WORKER_WAIT_SECONDS:
                failure = Failure(f"the cluster had no worker for {_WORKER_WAIT_SECONDS} s; start `dask worker`")
                yield from ((index, failure) for index in pending.values())
                return


def _in_folder(folder: Path, call: Callable[[], Outcome]) -> Callable[[], Outcome | Failure]:
    """Runs the call in `folder`, so that relative paths mean the same on a worker as here."""

    def nanospec_task() -> Outcome | Failure:
        return _guarded_in(folder, call)

    return nanospec_task


def _guarded_in(folder: Path, call: Callable[[], Outcome]) -> Outcome | Failure:
    if not folder.is_dir():
        return Failure(f"the Dask worker has no folder {folder}; workers need the specs and data at the same paths")
    with _one_task_at_a_time, contextlib.chdir(folder):
        return guarded(call)


def _cluster_outcome(future: Any) -> Any:
    try:
        return future.result(timeout=_WORKER_WAIT_SECONDS)
    except Exception as error:
        return Failure(f"the cluster could not run it: {type(error).__name__}: {error}")
