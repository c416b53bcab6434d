"""A small synced repository under git, for tests that edit it as a maintainer would. Its texts are model-written."""

import json
import re
import shutil
import subprocess

from support import commit, edit, write

import nanospec
from nanospec.spec.lock import with_checksum

PAIRS = """\
question,answer
why do bees dance,Bees dance to show where flowers are.
how long does honey keep,Honey keeps for years in a closed jar.
what is a drone,The male is there only to mate.
where do wasps nest,Wasps build paper nests where bees do not.
do bees sleep,Foragers rest at night and honey is left alone.
what is in a jar of honey,Sugars and a little water.
"""
RECIPE = "{engine: bm25s, variant: lucene, tokenizer: unicode, padded: false, ties: corpus}"


class Repository:
    """The group `G` with the task `t`, whose tables are committed or, with `cached`, live in the cache."""

    def __init__(self, folder):
        self.folder, self.specs, self.raw = folder, folder / "specs", folder / "raw/t.csv"
        self.group, self.task, self.lock = (self.specs / "G" / name for name in ("group.yaml", "t.yaml", "t.lock"))
        self.data = self.specs / "G/data"

    @classmethod
    def synced(cls, folder, cached=False, recipe=RECIPE):
        self = cls(folder)
        data = "" if cached else "data: {path: data}\n"
        write(
            self.group,
            f"spec_version: 2\nname: G\nlanguage: en\n{data}subsets:\n  bm25: {{depth: 100, recipe: {recipe}}}\n",
        )
        self.add_task("t")
        (folder / "docs_out").mkdir()
        assert nanospec.sync(self.specs).ok
        commit(folder)
        return self

    def copy_to(self, folder):
        return Repository(shutil.copytree(self.folder, folder))

    def add_task(self, name, pairs=PAIRS):
        write(self.folder / f"raw/{name}.csv", pairs)
        source = f"source:\n  files:\n    f: {{path: ../../raw/{name}.csv}}\n"
        source += "  pairs: {query: question, document: answer}\n"
        write(self.specs / f"G/{name}.yaml", f"spec_version: 2\nname: {name}\n{source}")

    def rename(self, name):
        edit(self.task.rename(self.task.with_stem(name)), "name: t", f"name: {name}")

    def append(self, path, text):
        write(path, path.read_text(encoding="utf-8") + text)

    def substitute(self, path, pattern, new):
        text, times = re.subn(pattern, new, path.read_text(encoding="utf-8"), count=1)
        assert times
        write(path, text)

    def forge_lock(self, change):
        """An edit by someone who also computes the checksum."""
        values = json.loads(self.lock.read_text())
        del values["checksum"]
        change(values)
        write(self.lock, with_checksum(values))

    def git(self, *arguments):
        identity = "-c", "user.name=nanospec", "-c", "user.email=tests@example.org"
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.folder, check=True, capture_output=True, text=True
        )
        return done.stdout

    def save(self):
        """Regenerates the pages, so that a stale one cannot be what fails, and commits."""
        nanospec.generate(self.specs)
        return commit(self.folder)

    def gate(self):
        """The report of `check --since` on the uncommitted change. It must leave the repository alone."""
        self.save()
        report = nanospec.check(self.specs, since="HEAD~1")
        assert self.git("status", "--porcelain") == ""
        return report


def errors_of(report):
    return {finding.rule for finding in report.errors}
