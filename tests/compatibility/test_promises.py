"""Programs and files written for a release keep working. See "After a change" in docs/contributing.md."""

import ast
import hashlib
import inspect
import re
import shutil
from pathlib import Path

import build_reference
import pytest
from support import MINILM, REPO, Declared, Tiny, cli, edit, write

import nanospec
from nanospec.commands.run import load_config
from nanospec.spec.fingerprints import fitting_record
from nanospec.spec.loader import load_specs

HERE = Path(__file__).parent
TEMPLATE_USES = {
    "task.md.j2": [
        *("task.name", "task.group.name", "task.spec.name", "task.figures.counts.queries", "task.prose('overview')"),
        *("1 | score", "1 | number", "1 | mean", "1 | share", "'a' | paragraphs", "'a' | link('b')"),
    ],
    "group.md.j2": ["group.spec.name", "group.figures.totals.tasks", "group.prose('overview')"],
    "collection.md.j2": ["collection"],
    "index.md.j2": ["catalogue"],
    "profiles.svg.j2": ["scores"],
    "spread.svg.j2": ["rows", "labels"],
}


def python_interface():
    for name in nanospec.__all__:
        thing = getattr(nanospec, name)
        yield f"python {name}"
        for position, each in enumerate(
            inspect.signature(thing).parameters.values() if inspect.isfunction(thing) else ()
        ):
            place = "" if each.kind is each.KEYWORD_ONLY else f"{position}: "
            yield f"python {name}({place}{each.name}{'' if each.default is each.empty else f'={each.default!r}'})"
    for record in build_reference.public_records():
        for base in (each for each in record.__mro__ if each.__module__.startswith("nanospec")):
            yield from (f"python {record.__name__}.{member}" for member in build_reference.members_of(base))


def command_interface():
    for name, command in build_reference.commands():
        yield f"command {name}"
        declared = inspect.signature(command.callback).parameters
        for parameter in (each for each in command.params if each.opts[0].startswith("-")):
            choices = build_reference.choices_in(getattr(declared.get(parameter.name), "annotation", None))
            yield from (f"command {name} {parameter.opts[0]} {choice}".strip() for choice in choices or [""])


def key_interface():
    for schema in map(nanospec.schema, ("group", "task", "config", "collection")):
        for model in (schema, *schema["$defs"].values()):
            yield from (f"key {model['title']}.{key}" for key in model["properties"])


def fields_in(value, path):
    if isinstance(value, list):
        for item in value:
            yield from fields_in(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from fields_in(item, f"{path}.{key}")


def json_interface(tiny):
    folder = tiny.specs.parent
    config, run = folder / "docs_out/G/configs/t.bm25.yaml", folder / "out/t.bm25.run"
    training = write(folder / "training.txt", "ripe quince\n")
    jobs = [
        ["rules"],
        ["generate", tiny.specs],
        ["run", config, "--out", folder / "out"],
        ["score", tiny.task, run],
        ["audit", tiny.task, training],
        ["export", tiny.specs, "--to", "beir", "--out", folder / "beir"],
        ["new", "H", "--language", "en", "--task", f"t={tiny.data}", "--specs", folder / "new"],
        ["build", Declared(folder / "declared").specs],
        ["diff", edit(Tiny(folder / "earlier").group, "en", "en\nrecall: per_query").parent, tiny.specs],
        ["import", "hakari", write(folder / "source/bad.json", "{").parent, "--specs", folder / "imported"],
    ]
    faulty_jobs = [["validate", tiny.specs], ["verify", tiny.specs], ["check", tiny.specs], ["sync", tiny.specs]]
    for job in jobs + faulty_jobs:
        if job is faulty_jobs[0]:
            tiny.texts("queries", ("q1", "plums apples plums"), ("q2", "a pears"))
            edit(tiny.group, "subsets:", "waivers: [{rule: length-mismatch, reason: known}]\nsubsets:\n  bare: {}")
        yield from fields_in(cli(*job, "--format", "json").json, f"json {job[0]} ")


def scores_interface(tiny):
    """A second task gives means, and an emptied query a finding and a waived one."""
    for file in [tiny.task, *tiny.data.glob("*/t.jsonl")]:
        write(file.with_stem("u"), file.read_text().replace("name: t", "name: u"))
    tiny.texts("queries", ("q1", "apples and more"), ("q2", ""))
    tiny.append(tiny.task, "waivers: [{rule: empty-text, reason: known}]\n")
    runs = [write(tiny.specs.parent / f"{name}.run", "q1 Q0 d1 1 1 mine\n") for name in "tu"]
    reranked = nanospec.evaluate(tiny.specs, model=lambda query, documents: list(documents), rerank="bm25")
    yield from fields_in(cli("score", tiny.specs, *runs, "--format", "json").json, "json score ")
    yield from fields_in(cli("evaluate", tiny.specs, "--model", MINILM, "--format", "json").json, "json evaluate ")
    yield from fields_in(reranked.to_dict(), "json evaluate ")
    compared = nanospec.compare(tiny.specs, {"mine": runs}, baseline="bm25", losses=1)
    yield from fields_in(compared.to_dict(), "json compare ")


def template_interface(tiny):
    """Each template's blocks, and those of the documented values and filters that a user's template can use."""
    for file in (REPO / "generator/templates").glob("*.j2"):
        for block in re.findall(r"{% block (\w+)", file.read_text("utf-8")):
            yield f"template {file.name} block {block}"
    edit(tiny.group, "language: en", "language: en\ncollection: C")
    for template, uses in TEMPLATE_USES.items():
        for use in uses:
            own = write(tiny.specs.parent / "own" / template, f"{{{{ {use} }}}}")
            if nanospec.generate(tiny.specs, out=own.parent.with_name("pages"), templates=own.parent).ok:
                yield f"template {template} {{{{ {use} }}}}"
            own.unlink()


def test_the_interface_is_pinned(tmp_path):
    now = {*python_interface(), *command_interface(), *key_interface()}
    now |= {f"rule {rule.name}" for rule in nanospec.rules()}
    for interface in (json_interface, scores_interface, template_interface):
        now |= {*interface(Tiny(tmp_path / interface.__name__))}
    pinned = set((HERE / "interface.txt").read_text().splitlines())
    assert sorted(pinned - now) == [], "these were released, and must keep working"
    assert not now - pinned, "add these lines to interface.txt:\n" + "\n".join(sorted(now - pinned))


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
    assert hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16] == "54279c22c8bb0294"


def test_released_specs_data_and_records_open_whole(released):
    report = nanospec.validate(released / "specs", require_data=True, schema=True)
    assert report.findings == []
    assert report.summary()["passed"] == 7
    assert len(report.waived) == 1
    task = load_specs(released / "specs/Every/full.yaml").tasks[0]
    assert fitting_record(task, "bm25").checks["rerun"] == "match"
    assert nanospec.generate(released / "specs", out=released / "pages").ok


def test_released_configs_open_and_give_their_figures(released):
    configs = sorted((released / "docs_out/Every/configs").iterdir())
    assert [load_config(config).subset for config in configs] == ["bm25", "dense", "hybrid", "lucene", "bm25"]
    for config in (each for each in configs if "dense" not in each.name):
        report = nanospec.run(config, out=released / "runs", fuse_stored=True)
        assert [result.status for result in report.results] == ["match"]
