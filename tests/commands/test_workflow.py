"""The starter's CI, run on pull requests as a maintainer would make them. The texts here are model-written."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
import yaml
from support import REPO, cli, commit, edit, write

import nanospec
from nanospec.spec.fingerprints import fingerprint
from nanospec.spec.loader import load_specs
from nanospec.tables.dataset import load_task_data
from nanospec.tables.writer import write_judgments, write_lists

EASY = [(f"why does bee{number} dance", f"The bee{number} shows the way.") for number in range(6)]
HARD = [(f"what is in jar{number}", f"Honey of kind{number}.") for number in range(3)]


def faq(pairs):
    return "question,answer\n" + "".join(f"{question},{answer}\n" for question, answer in pairs)


@pytest.fixture(scope="module")
def main_branch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("main") / "bench"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NANOSPEC_CACHE", str(folder.with_name("cache")))
        nanospec.init(folder)
        nanospec.new("G", "en", {"t": write(folder / "raw/faq.csv", faq(EASY + HARD))}, specs=folder / "specs")
        nanospec.verify(folder / "specs/G", record=True)
        nanospec.generate(folder / "specs")
    return folder, commit(folder)


class PullRequest:
    def __init__(self, folder, base):
        self.folder, self.base, self.group = folder, base, folder / "specs/G"
        self.task = self.group / "t.yaml"

    def failures(self, job="validate"):
        """What each red step of the workflow printed, by its command."""
        nanospec.generate("specs")
        commit(self.folder)
        workflow = yaml.safe_load((self.folder / ".github/workflows/specs.yml").read_text())
        lines = [step.get("run", "").partition(" >> ")[0] for step in workflow["jobs"][job]["steps"]]
        commands = [shlex.split(line.replace("$BASE", self.base)) for line in lines if line.startswith("nanospec")]
        return {command[1]: ran.out + ran.err for command in commands if (ran := cli(*command[1:])).code}

    def drop_the_hard_queries(self):
        write(self.folder / "raw/faq.csv", faq(EASY))
        unpinned = re.sub(r", sha256: \w+", "", self.task.read_text())
        write(self.task, unpinned.partition("# Shown on the card")[0])
        nanospec.build(self.group)
        assert nanospec.sync(self.group).ok


@pytest.fixture
def pull(main_branch, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shutil.copytree(main_branch[0], tmp_path / "bench"))
    return PullRequest(folder, main_branch[1])


def test_prose_is_green(pull):
    write(pull.task, pull.task.read_text() + "description: Questions about bees.\n")
    assert pull.failures() == {}


def test_deleting_the_hardest_queries_is_red_until_the_version_rises(pull):
    pull.drop_the_hard_queries()
    failures = pull.failures()
    assert list(failures) == ["diff"]
    assert "3 queries of 9 removed" in failures["diff"]
    assert "nDCG@10 0.6667 → 1.0000" in failures["diff"]
    assert "on the 6 shared queries alone, nDCG@10 1.0000 → 1.0000" in failures["diff"]
    assert "set `version: 2` in G/t.yaml" in failures["diff"]
    edit(pull.task, "name: t", "name: t\nversion: 2")
    assert nanospec.verify(pull.group, record=True).ok
    assert pull.failures() == {}
    assert "**Version 2.**" in (pull.folder / "docs_out/G/t.md").read_text()


def test_perfect_lists_are_red_whatever_record_comes_with_them(pull):
    positives = load_task_data(pull.group / "data", "t").positives
    write_lists(pull.group / "data/bm25/t.parquet", {query: sorted(own) for query, own in positives.items()})
    assert nanospec.sync(pull.group).ok
    edit(pull.task, "name: t", "name: t\nversion: 2")
    records = json.loads((pull.group / "verified.json").read_text())
    (task,) = load_specs(pull.group).tasks
    records["tasks"]["t"]["bm25"] |= {"fingerprint": fingerprint(task, "bm25"), "data": task.spec.hashes}
    write(pull.group / "verified.json", json.dumps(records))
    failures = pull.failures()
    assert list(failures) == ["verify"]
    assert "nDCG@10 is declared 1.0000, measured 0.6667" in failures["verify"]
    assert "unconfirmed-record" in failures["verify"]


def test_a_record_of_a_model_that_cannot_run_is_not_trusted(pull):
    edit(pull.group / "group.yaml", "subsets:\n", "subsets:\n  dense: {recipe: {engine: dense, model: ./absent}}\n")
    edit(pull.task, "profiles:\n", "profiles:\n  dense: {ndcg@10: 0.9}\n")
    records = json.loads((pull.group / "verified.json").read_text())
    (task,) = load_specs(pull.group).tasks
    records["tasks"]["t"]["dense"] = {
        "fingerprint": fingerprint(task, "dense"),
        "checks": {"rerun": "match"},
        "data": task.spec.hashes,
    }
    write(pull.group / "verified.json", json.dumps(records))
    assert "claims `rerun`, which is not confirmed" in pull.failures()["verify"]


@pytest.mark.parametrize(("group", "old"), [("G", "k1: 1.5"), ("NanoSample", "k1: 0.9")])
def test_changing_k1_without_rebuilding_is_red(pull, group, old):
    edit(pull.folder / "specs" / group / "group.yaml", old, "k1: 1.2")
    assert f"`k1` was {old[4:]} and is 1.2" in pull.failures()["validate"]


def test_deleting_a_groups_data_is_red(pull):
    shutil.rmtree(pull.folder / "specs/NanoSample/data")
    assert "are declared as local, but were not checked" in pull.failures()["validate"]


def test_a_label_edited_by_hand_is_red_where_the_source_is_at_hand(pull):
    data = load_task_data(pull.group / "data", "t")
    write_judgments(
        pull.group / "data/qrels/t.parquet", {query: dict.fromkeys(own, 2) for query, own in data.judgments.items()}
    )
    assert nanospec.sync(pull.group).ok
    edit(pull.task, "name: t", "name: t\nversion: 2")
    assert list(pull.failures()) == ["build"]
    shutil.rmtree(pull.folder / "raw")
    assert pull.failures() == {}


def test_tasks_in_the_cache_are_built_and_only_changed_ones_rerun(pull):
    write(pull.folder / "specs/H/group.yaml", "spec_version: 1\nname: H\nlanguage: en\n")
    source = "source: {files: {f: {path: ../../raw/faq.csv}}, pairs: {query: question, document: answer}}\n"
    task = write(pull.folder / "specs/H/u.yaml", f"spec_version: 1\nname: u\n{source}")
    (built,) = nanospec.build("specs", cached=True).built
    edit(task, "ndcg@10: 0.6667", "ndcg@10: 0.6000")
    shutil.rmtree(built.root)
    assert list(pull.failures()) == ["build", "validate", "verify"]
    assert {result.task for result in nanospec.verify("specs", since=pull.base).results} == {"H/u"}
    assert nanospec.diff("0" * 40).changes[0].kind == "task-added"


def test_publishing_builds_the_tasks_and_quotes_them_on_the_site_alone(pull):
    pytest.importorskip("zensical")
    shutil.rmtree(pull.folder / "specs/NanoSample")
    write(pull.folder / "raw/wax.csv", faq([("what melts", "Beeswax melts.")]))
    write(pull.folder / "specs/H/group.yaml", "spec_version: 1\nname: H\nlanguage: en\n")
    source = "source: {files: {f: {path: ../../raw/wax.csv}}, pairs: {query: question, document: answer}}\n"
    write(pull.folder / "specs/H/u.yaml", f"spec_version: 1\nname: u\n{source}")
    shutil.rmtree(nanospec.build("specs/H").built[0].root)
    assert pull.failures("publish") == {}
    assert "Beeswax melts." in (pull.folder / "site/H/u.html").read_text()
    commit(pull.folder)
    found = subprocess.run(["git", "grep", "-l", "Beeswax"], capture_output=True, text=True, check=True)
    assert found.stdout.split() == ["raw/wax.csv"]

    def steps(path, job):
        runs = (step.get("run", "") for step in yaml.safe_load(path.read_text())["jobs"][job]["steps"])
        return [re.sub(r" specs/?", "", line) for run in runs for line in re.findall(r"\bnanospec .*", run)]

    own = steps(REPO / ".github/workflows/pages.yml", "build")
    assert own[1:] == steps(pull.folder / ".github/workflows/specs.yml", "publish")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("data: {path: data}\n", "", "tables or its source are gone"),
        ("b: 0.75", "b: 0.75\n      tolerance: 0.9", "is now 0.9"),
    ],
)
def test_switching_a_check_off_is_red(pull, old, new, cause):
    write(pull.task, re.sub(r"source:\n(  .*\n)+", "version: 2\n", pull.task.read_text()))
    edit(pull.group / "group.yaml", old, new)
    assert cause in pull.failures()["verify"]


def test_bm25_is_rerun_whatever_its_name(pull):
    edit(pull.group / "group.yaml", "  bm25:\n", "  lexical:\n    table: bm25\n")
    write(pull.task, pull.task.read_text().replace("  bm25:", "  lexical:"))
    assert nanospec.verify(pull.group, since=pull.base, bm25_only=True).summary()["passed"] == 3


def test_a_figure_that_was_waived_before_does_not_fail_a_later_change(pull):
    edit(pull.task, "ndcg@10: 0.6667", "ndcg@10: 0.6000")
    write(
        pull.task, pull.task.read_text() + "waivers: [{rule: score-mismatch, figure: ndcg@10, reason: As published.}]\n"
    )
    assert list(pull.failures()) == ["verify"]
    pull.base = commit(pull.folder)
    edit(pull.task, "name: t", "name: t\nversion: 2")
    assert pull.failures() == {}
