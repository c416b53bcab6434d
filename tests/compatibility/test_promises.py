"""Files written by a release keep working. See "After a change" in docs/architecture.md."""

import ast
import hashlib
import re
import shutil
from pathlib import Path

import pytest
from support import REPO, commit, edit

import nanospec
from nanospec.commands.run import load_config
from nanospec.spec.digests import fitting_record
from nanospec.spec.loader import load_specs
from nanospec.spec.models import figures_in

HERE = Path(__file__).parent


def test_type_checkers_see_every_public_name():
    imports = [
        node for node in ast.walk(ast.parse((REPO / "nanospec/__init__.py").read_text())) if isinstance(node, ast.alias)
    ]
    assert sorted(node.asname for node in imports if node.asname) == sorted(nanospec.__all__)


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(HERE / "format-1", tmp_path / "format-1")


def test_the_fixture_is_as_it_was_released():
    files = sorted(file for file in (HERE / "format-1").rglob("*") if file.is_file())
    assert hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16] == "d39cd4edc522b34f"


def test_released_specs_data_and_records_open_whole(released):
    report = nanospec.validate(released / "specs", require_data=True, schema=True)
    assert report.findings == []
    assert report.summary()["passed"] == 7
    assert len(report.waived) == 1
    task = load_specs(released / "specs/Every/full.yaml").tasks[0]
    assert fitting_record(task, "bm25").checks.keys() == {"rescore", "rerun", "pyserini"}
    assert nanospec.generate(released / "specs", out=released / "pages").ok


def test_released_configs_open_and_give_their_figures(released):
    configs = sorted((released / "docs_out/Every/configs").iterdir())
    assert [load_config(config).subset for config in configs] == ["bm25", "dense", "hybrid", "lucene", "bm25"]
    for config in (each for each in configs if "dense" not in each.name):
        report = nanospec.run(config, out=released / "runs", fuse_stored=True)
        assert [result.status for result in report.results] == ["match"]


def cards_in(repository):
    """The rows of their tables that hold scores and statuses. The prose around them may gain statements."""
    rows = r"(?m)^\| .* \d\.\d{4}\b.*"
    return {card: re.findall(rows, card.read_text()) for card in repository.glob("docs_out/**/*.md")}


def lost_rows(before, after):
    """A table may gain columns, but each of a row's cells must stay, and in its order."""

    def is_kept(old, new):
        cells = iter(new.split("|"))
        return all(cell in cells for cell in old.split("|"))

    assert before.keys() == after.keys()
    pairs = (pair for card in before for pair in zip(before[card], after[card], strict=True))
    return [pair for pair in pairs if not is_kept(*pair)]


def figures_of(specs):
    return {task.id: figures_in(task.spec) for task in load_specs(specs).tasks}


def test_a_released_repository_keeps_every_figure_and_status_through_its_migration(released):
    repository, specs = released / "repository", released / "repository/specs"
    cards, figures = cards_in(repository), figures_of(specs)
    old_configs = shutil.copytree(repository / "docs_out", repository / "old_pages")
    assert nanospec.generate(specs).ok
    assert lost_rows(cards, cards_in(repository)) == []
    assert sum("| Rerun" in row for rows in cards.values() for row in rows) >= 21
    report = nanospec.check(specs, strict=True)
    assert (report.exit_code, report.findings) == (0, [])

    base, tables = commit(repository), {file: file.read_bytes() for file in specs.glob("*/data/*/*")}
    assert nanospec.sync(specs).ok
    assert (lost_rows(cards, cards_in(repository)), figures_of(specs)) == ([], figures)
    assert {file: file.read_bytes() for file in specs.glob("*/data/*/*")} == tables
    assert {task.spec.spec_version for task in load_specs(specs).tasks} == {2}
    assert not [*specs.rglob("verified.json")]
    assert nanospec.diff(base, specs).changes == []
    assert nanospec.check(specs, since=base, strict=True).ok
    assert nanospec.sync(specs).written == []

    for config in old_configs.glob("*/configs/*.yaml"):
        assert nanospec.run(config, out=repository / "runs" / config.parent.parent.name).ok, config
    assert nanospec.score(specs / "Local/dense.yaml", repository / "runs/tiny/Local/dense.run").ok


def test_released_statistics_are_shown_as_of_their_kind_until_sync_renews_them(released):
    specs, card = released / "repository/specs/Cached", released / "repository/docs_out/Cached/dense.md"
    intervals = re.findall(r"95% interval of (\S+ to \S+)", card.read_text())
    assert nanospec.generate(specs.parent).ok
    assert re.findall(r"as independent, put its nDCG@10 within (\S+ to \S+)", card.read_text()) == intervals != []
    assert not re.search(
        "95% interval|significant", card.read_text() + card.with_name("charts").joinpath("dense.svg").read_text()
    )
    assert nanospec.sync(specs / "dense.yaml").ok
    assert card.read_text().count("95% interval") == len(intervals)
    assert "earlier release" not in card.read_text()


def test_records_with_no_basis_survive_a_migration_that_reruns_nothing(released):
    nanospec.generate(released / "specs", out=released / "before")
    assert nanospec.sync(released / "specs", build=False).ok
    nanospec.generate(released / "specs", out=released / "after")
    statuses = [
        re.findall(r"\| (Rerun|Declared)", (released / each / "Every/full.md").read_text())
        for each in ("before", "after")
    ]
    assert statuses[0] == statuses[1]
    assert "Rerun" in statuses[0]


@pytest.mark.parametrize(
    ("file", "old", "new", "rule"),
    [
        ("group.yaml", "stemmer: english", "stemmer: german", "lists-of-another-recipe"),
        ("made.yaml", "max_queries: 8", "max_queries: 7", "source-changed"),
        ("made.yaml", "  corpus: sha256:203d", "  corpus: sha256:0000", "hash-mismatch"),
        ("verified.json", "{", "{{", "unreadable-file"),
    ],
)
def test_what_was_wrong_in_a_released_repository_stays_wrong(released, file, old, new, rule):
    edit(released / "repository/specs/Local" / file, old, new)
    assert rule in {error.rule for error in nanospec.validate(released / "repository/specs/Local/made.yaml").errors}


def test_a_task_with_no_figures_gets_the_new_defaults_in_a_released_group(released):
    group = released / "repository/specs/Cached"
    source = "source:\n  files: {f: {path: ../../raw/pairs.csv}}\n"
    source += "  pairs: {query: query, document: positive}\n  cut: {fill: true}\n"
    (group / "fresh.yaml").write_text(f"spec_version: 1\nname: fresh\n{source}")
    limits = {task.name: task.spec.source.limits for task in load_specs(group, skeletons=True).tasks}
    assert [(limits[name].select, limits[name].fill) for name in ("fresh", "first", "seeded")] == [
        ("sample", "pool"),
        ("first", "first"),
        ("sample", "sample"),
    ]
