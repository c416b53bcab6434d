"""The manual is current, its links hold, and its commands work when a reader types them."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import build_reference
import pytest
from support import REPO, SHARED, cli, edit, needs_shared, write

from nanospec.spec.loader import load_specs

PAGES = [REPO / "README.md", REPO / "CHANGELOG.md", REPO / "NOTICE.md", *sorted((REPO / "docs").rglob("*.md"))]
# Too heavy to install here: benchmarks/other_tools.py runs their lines.
HEAVY_IMPORT = re.compile("import (mteb|pyterrier)")


def test_the_reference_is_current():
    stale = [path.name for path, text in build_reference.pages().items() if path.read_text("utf-8") != text]
    assert stale == [], "run `python docs/build_reference.py`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```$", (REPO / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [block for block in found if not HEAVY_IMPORT.search(block)]


def run(*command):
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Runs a page's shell commands in an empty folder, and returns each with what it printed. All must succeed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(tmp_path / "gitconfig", "[user]\nname=a\nemail=a@example.org")))

    def run_one(command):
        if command.startswith("nanospec "):  # in this process, so that PyTorch and Java start once
            ran = cli(*shlex.split(os.path.expandvars(command), comments=True)[1:])
            assert ran.code == 0, (command, ran)
            return ran.out
        if command.startswith("cd "):
            return monkeypatch.chdir(command.removeprefix("cd "))
        if assignment := re.fullmatch(r"(\w+)=(\S+)", command):
            return monkeypatch.setenv(*assignment.groups())
        return run("bash", "-ec", command)

    def run_all(*scripts):
        commands = re.findall(r"(?m)^.*<<'EOF'\n(?s:.*?)^EOF$|^.+", "".join(scripts).replace("\\\n", ""))
        return [(command, run_one(command) or "") for command in commands]

    return run_all


def all_printed(steps):
    return "".join(printed for _, printed in steps)


def test_the_readmes_loop(follow):
    write(Path("raw/faq.csv"), "question,answer\nNyuki hufanya nini?,Nyuki hucheza.\nAsali ikoje?,Asali ni tamu.\n")
    for spec in blocks("README.md", "yaml"):
        write(Path(spec.split()[1]), spec)
    assert "passed  6 of 6 checks hold" in all_printed(follow(blocks("README.md", "sh")[1]))

    # The guide to specs goes on from here.
    printed = all_printed(follow(blocks("docs/specs.md", "sh")[0], "nanospec check --strict"))
    for shown in blocks("docs/specs.md", "text")[2].split("  …\n"):
        assert shown in printed


@needs_shared
def test_the_tutorial(follow, monkeypatch):
    # The tutorial's advice for a reader who has the file and no network.
    monkeypatch.setenv("NANOSPEC_SOURCES", str(SHARED / "native/xquad"))
    script = "".join(blocks("docs/tutorial.md", "sh")).replace(
        "nanospec new NanoWiki", "nanospec new NanoWiki --offline"
    )
    before, answer, raise_version, after = re.split(
        r"(?m)^(?=cat > ../review.csv|echo 'version|git commit --all)", script, maxsplit=3
    )

    steps = follow(before)
    query, document = re.search(r"^(\w+),(\w+),yes", answer, re.MULTILINE).groups()
    assert f'{query}","{document}"' in Path("../review.csv").read_text("utf-8")
    steps += follow(answer)
    assert "undeclared-change" in cli("check", "--since", "main").out
    steps += follow(raise_version, after)

    for shown in blocks("docs/tutorial.md", "text"):
        assert shown in all_printed(steps)
    checks = [printed for command, printed in steps if command.startswith("nanospec check")]
    for task, printed in zip(("NanoWiki/xquad", "NanoWiki/xquad", "NanoBiblio/faq"), checks, strict=True):
        assert re.search(rf"{task} +passed", printed)
    assert "positive_qrels: 4" in Path("specs/NanoBiblio/faq.yaml").read_text("utf-8")
    assert "positive_qrels: 201" in Path("specs/NanoWiki/xquad.yaml").read_text("utf-8")
    card = Path("site/NanoWiki/xquad.html").read_text("utf-8")
    for shown in ("Version 2.", "It also answers the question.", "each of 200 questions", "<blockquote"):
        assert shown in card
    assert run("git", "status", "--short") == ""


def test_making_a_task(follow):
    printed = all_printed(follow(*blocks("docs/sources.md", "sh")))
    assert "NanoBienen/faq  passed  6 of 6 checks hold" in printed
    assert "NanoImker/faq  passed  5 of 5 checks hold" in printed


def test_exporting_and_other_tools(follow, sample, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    monkeypatch.setenv("HF_DATASETS_CACHE", str(Path("datasets").resolve()))
    printed = all_printed(follow(*(block for block in blocks("docs/publishing.md", "sh") if "exports/" in block)))
    original, copy = load_specs([sample / "en_household.yaml", sample.parent / "Copy"]).tasks
    ndcg = original.scores("bm25")["ndcg@10"]
    assert f"nDCG@10\t{ndcg}" in printed
    assert all(copy.lock.hashes[table] == original.lock.hashes[table] for table in ("corpus", "queries", "qrels"))
    program = "".join(blocks("docs/publishing.md", "python") + blocks("docs/evaluating.md", "python"))
    printed = run(sys.executable, "-c", program)
    assert abs(float(re.search(r"'NDCG@10': ([\d.]+)", printed)[1]) - float(ndcg)) < 0.0001
    assert "num_rows: 110" in printed


def test_the_readme_shows_a_real_finding(tmp_path, monkeypatch):
    group = tmp_path / "specs/NanoMTEB-Thai"
    write(group / "group.yaml", "{spec_version: 2, name: NanoMTEB-Thai, language: th, subsets: {bm25: {}}}")
    spec = "\nspec_version: 2\nname: miracl_th\n"
    spec += "counts: {queries: 200, documents: 10000, positive_qrels: 343}\nprofiles:\n"
    write(group / "miracl_th.yaml", spec + "  bm25: {ndcg@10: 0.5999, hit@10: 0.8800, recall@100: 0.9621}\n")
    monkeypatch.chdir(tmp_path)
    assert cli("validate", "specs/").code == 0
    edit(group / "miracl_th.yaml", "0.8800", "0.9512")
    assert cli("validate", "specs/").out.startswith(blocks("README.md", "text")[0])
