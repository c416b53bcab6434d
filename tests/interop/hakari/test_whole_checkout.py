"""The published checkout, read here without the importer's help, against the specs and the report."""

import json
import re
from collections import Counter
from decimal import Decimal, InvalidOperation
from functools import cache
from itertools import pairwise
from types import SimpleNamespace

import pytest
import yaml
from support import REPO, SHARED, needs_shared

import nanospec
from nanospec.prose.named_figures import figures_of
from nanospec.prose.placeholders import filled, passages
from nanospec.spec.loader import load_specs

pytestmark = needs_shared

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?(?<!,)(?: ?%|\s?per ?cent\b)?")
STATED_SCORE = re.compile(
    r"(?i)(ndcg@10|hit@10|recall@100) (?:of |= |is )?(?:<mark>)?(0\.\d+)(?: \(⚠ the spec has (0\.\d+))?"
)
# Values that say nothing, or what a spec means by leaving its key out.
DEFAULTS = {"", "null", "false", "natural_language"}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    (folder / "task_docs").mkdir()
    (folder / "config").symlink_to(SHARED / "hakari/config")
    (folder / "task_docs/docs").symlink_to(SHARED / "hakari/task_docs/docs")
    (folder / "task_docs/metadata").symlink_to(SHARED / "catalogue")
    report = nanospec.import_hakari(folder, folder / "specs")
    specs = load_specs(folder / "specs")
    assert report.ok
    assert specs.findings == []
    owners = {task.id: task for task in specs.tasks} | {each.name: each for each in (*specs.groups, *specs.collections)}
    left_out = Counter()
    for each in report.left_out:
        left_out[each.what] += each.count
    return SimpleNamespace(folder=folder, report=report, specs=specs, owners=owners, left_out=left_out)


@pytest.fixture(scope="module")
def errors(published):
    return nanospec.validate(published.folder / "specs").errors


def leaves(values, path=""):
    if isinstance(values, dict):
        for key, value in values.items():
            step = "[]" if path == "candidate_subsets" else f".{key}"
            yield from leaves(value, f"{path}{step}".lstrip("."))
    elif isinstance(values, list):
        for value in values:
            yield from leaves(value, f"{path}[]")
    elif values is not None:
        yield path, plain(values)


def plain(value):
    try:
        return str(Decimal(str(value)).normalize())
    except InvalidOperation:
        return str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())


def as_written(file):
    return yaml.load(file.read_bytes(), yaml.CBaseLoader)


@cache
def values_in(spec):
    return {value for _, value in leaves(as_written(spec))}


def texts_of(owner):
    figures = figures_of(owner)
    return [" ".join(filled(text, figures).split()) for _, text in passages(owner)]


def holds(passage, typed):
    """The same words, and the same numbers but for rounding: the publisher rounds some halves down."""
    words = NUMBER.sub("#", typed)
    if (start := NUMBER.sub("#", passage).find(words)) < 0:
        return False
    skipped = NUMBER.sub("#", passage)[:start].count("#") - NUMBER.sub("", passage[:start]).count("#")
    return typed in passage or all(map(are_same, NUMBER.findall(passage)[skipped:], NUMBER.findall(typed)))


def are_same(*numbers):
    one, other = (Decimal(re.sub(r"[^\d.]", "", each)).scaleb(0 if each[-1].isdigit() else -2) for each in numbers)
    place = max(one.as_tuple().exponent, other.as_tuple().exponent)
    return abs(one - other) <= (Decimal(1).scaleb(place) if place else 0)


def lost_values(published, origin, values, *owners):
    """The values that are in none of these owners' specs, and that the report does not count."""
    kept = {*owners[0].subsets}.union(*(values_in(owner.document.path) for owner in owners))
    texts = texts_of(owners[0])
    for path, value in leaves(values):
        if value in kept or value in DEFAULTS or any(holds(text, value) for text in texts if " " in value):
            continue
        if path.startswith("learning.synthetic_data") and any(value in each.split("; ") for each in kept):
            continue
        steps = [path[: step.start()] for step in re.finditer(r"\.|\[|$", path)]
        if path.endswith((".url", ".doi", ".authors[]")) or not any(
            f"{origin}: {step}" in published.left_out for step in steps
        ):
            yield owners[0].document.path.name, path, value


def test_every_value_of_the_metadata_is_in_a_spec_or_in_the_report(published):
    lost, files = [], sorted((SHARED / "catalogue").rglob("*.json"))
    for file in files:
        values = json.loads(file.read_bytes(), parse_float=Decimal)
        values |= values.pop("task_metadata")
        task = published.owners[f"{values['backing_dataset']}/{values['task_name']}"]
        lost += lost_values(published, "metadata", values, task, task.group)
    assert len(files) == len(published.specs.tasks) == 487
    assert lost == []


def test_every_value_of_the_configs_is_in_a_spec_or_in_the_report(published):
    configs, lost = [as_written(file) for file in (SHARED / "hakari/config").rglob("*.yaml")], []
    configs += [each for config in configs for each in config.get("datasets", []) if isinstance(each, dict)]
    for config in configs:
        owner = published.owners[config["name"]]
        for name, values in config.pop("task_metadata", {}).items():
            lost += lost_values(published, "configs", values, published.owners[f"{owner.name}/{name}"], owner)
        assert set(config.pop("splits", [])) <= {task.name for task in owner.tasks}
        members = [each if isinstance(each, str) else each["name"] for each in config.pop("datasets", [])]
        assert members == getattr(owner.spec, "groups", [])
        lost += lost_values(published, "configs", config, owner)
    assert len(configs) == 44
    assert lost == []


def test_every_paragraph_of_the_pages_is_in_a_spec_or_counted_in_the_report(published):
    absent, found, pages = Counter(), 0, SHARED / "hakari/task_docs/docs"
    for page in pages.rglob("*.md"):
        name = page.parent.name
        if page.stem != "index":
            task = json.loads((SHARED / "catalogue" / page.relative_to(pages)).with_suffix(".json").read_bytes())
            name = "{backing_dataset}/{task_name}".format(**task["task_metadata"])
        texts = texts_of(published.owners[name])
        for paragraph in filter(None, map(str.strip, re.split(r"\n\s*\n", page.read_text(encoding="utf-8")))):
            if paragraph.startswith("#"):
                heading = paragraph.lstrip("# ")
            elif any(holds(text, " ".join(paragraph.split())) for text in texts):
                found += 1
            else:
                absent[f"pages: {heading}"] += 1
    reported = {what: count for what, count in published.left_out.items() if re.match("pages: [A-Z]", what)}
    assert found > 9000
    assert absent.keys() == reported.keys()
    assert absent.total() == sum(reported.values())  # some pages have their snippets under their sources


def test_the_only_errors_are_the_stale_scores_in_the_pages_of_nfcorpus(errors):
    assert {finding.rule for finding in errors} == {"unmatched-figure"}
    assert {finding.task.partition("/")[2] for finding in errors} == {"NanoNFCorpus"}
    assert len(errors) == 108


def test_no_page_repeats_a_source_has_an_empty_heading_or_leaves_a_wrong_score_unmarked(published, errors):
    (folder,) = nanospec.generate(published.folder / "specs").folders
    pages = {file.relative_to(folder).as_posix(): file.read_text(encoding="utf-8") for file in folder.rglob("*.md")}
    assert len(pages) == 487 + 43 + 2
    for name, page in pages.items():
        table = page.partition("## Source Reference Table")[2].partition("\n## ")[0]
        addresses = [each.rstrip("/").lower() for each in re.findall(r"]\(https?://(\S+?)\)", table)]
        assert len(addresses) == len(set(addresses)), name
        lines = [line for line in re.sub(r"(?ms)^```.*?^```$", "code", page).split("\n") if line]
        for line, following in pairwise([*lines, "---"]):
            if heading := re.match("#+ ", line):
                assert not re.match(f"---$|#{{1,{len(heading[0]) - 1}}} ", following), (name, line)
        assert "\\](" not in page, name

    marked = 0
    for task in published.specs.tasks:
        page = pages[f"{task.id}.md"]
        assert "\n| Licence | " in page
        assert "```bibtex" in page.partition("## How to Cite")[2]
        table = page.partition("## Source Reference Table")[2].partition("\n## ")[0]
        assert table.count("\n| ") - 1 <= len(task.spec.references), task.id
        if task.name != "NanoNFCorpus":
            continue
        # These pages state each profile's scores in its own section, so that the true figure is known.
        sections = re.findall(r"(?s) Evaluation Profile\n(.*?)\n(?:- |###)", page)
        for profile, text in zip(task.subsets, sections, strict=True):
            for metric, typed, mark in STATED_SCORE.findall(text):
                true = task.scores(profile)[metric.lower()]
                if mark:
                    marked += 1
                    assert abs(Decimal(mark) - true) <= Decimal("0.00005"), (task.id, profile, metric)
                else:
                    assert are_same(typed, str(round(true, 4))), (task.id, profile, metric)
    assert all(f"<mark>{each.message.split()[0]} (⚠" in pages[f"{each.task}.md"] for each in errors)
    assert marked >= len(errors) == 108
    assert "<mark>169 (⚠ the spec has 182 in all)</mark> task pages" in pages["MNanoBEIR/index.md"]
    assert "<mark>9 (⚠ the spec has 7)</mark> rows with the optional" in pages["NanoBEIR-ar/NanoNFCorpus.md"]


def test_every_recipe_of_a_group_is_that_of_some_task(published):
    unused = [
        (group.name, name)
        for group in published.specs.groups
        for name, subset in group.subsets.items()
        if subset.recipe and all(task.subsets[name].recipe != subset.recipe for task in group.tasks)
    ]
    assert unused == []


def test_the_collection_has_its_fourteen_groups(published):
    (collection,) = published.specs.collections
    assert (collection.name, len(collection.groups), len(collection.tasks)) == ("MNanoBEIR", 14, 182)
    assert "NanoBEIR-en" in collection.spec.groups


def test_the_shipped_tasks_have_the_published_figures_recipes_and_corrections(published):
    shipped = [task for task in load_specs(REPO / "specs").tasks if task.group.on_hub]
    assert len(shipped) == 61
    figures = {"counts", "positives_per_query", "mean_chars", "profiles"}
    for task in shipped:
        ours, theirs = (
            (
                own.spec.model_dump(include=figures),
                {name: subset.recipe for name, subset in own.subsets.items()},
                (own.language, own.recall, [waiver.rule for waiver in own.spec.waivers]),
            )
            for own in (task, published.owners[task.id])
        )
        assert ours == theirs, task.id
        assert task.lock.hashes == {}
        assert not any(example.query or example.document for example in task.spec.examples)
