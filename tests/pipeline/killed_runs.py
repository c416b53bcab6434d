"""Kills a command before each of its file operations in turn, runs it again, and prints what then differs.

Each run is a fork of this process, which has done the imports, so that hundreds of runs take seconds.
"""

import contextlib
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

sys.modules["jnius"] = sys.modules["pyserini"] = None  # Java does not survive a fork, and would start in every run

from nanospec.cli import main  # noqa: E402

OPERATIONS = "os.rename", "os.remove", "os.link"


def run(folder, arguments, killed_at=None):
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    count = itertools.count()

    def hook(event, paths):
        if event in OPERATIONS and Path(paths[0]).exists() and next(count) == killed_at:
            os.kill(os.getpid(), signal.SIGKILL)

    os.chdir(folder)
    os.environ["NANOSPEC_CACHE"] = str(folder / ".cache")
    os.dup2(log := os.open(folder.parent / "log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
    os.dup2(log, 2)
    sys.addaudithook(hook)
    try:
        main(arguments)
    except SystemExit as ending:
        sys.stdout.flush()
        os._exit(ending.code)


def contents(folder):
    files = {file.relative_to(folder): file for file in folder.rglob("*") if file.is_file()}
    return {name: file.read_bytes() for name, file in files.items() if not any(part[0] == "." for part in name.parts)}


def fresh(start):
    shutil.rmtree(work := start.with_name("work"), ignore_errors=True)
    return shutil.copytree(start, work, ignore=shutil.ignore_patterns(".git"))


start, arguments = Path(sys.argv[1]), sys.argv[2:]
with contextlib.chdir(fresh(start)), contextlib.redirect_stdout(sys.stderr), contextlib.suppress(SystemExit):
    os.environ["NANOSPEC_CACHE"] = str(Path.cwd() / ".cache")
    main(arguments)
work = fresh(start)
assert run(work, arguments) == 0
finished = contents(work)
for kills in itertools.count():
    if run(work := fresh(start), arguments, kills) == 0:
        break
    if (code := run(work, arguments)) or contents(work) != finished:
        differing = {name for name, _ in contents(work).items() ^ finished.items()}
        print(f"killed at {kills}: exit {code}, {differing}: {(start.parent / 'log').read_text()[-600:]}", flush=True)
print(kills, "kills")
