import copy
import json
from decimal import Decimal
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from support import REPO, SAMPLE, cli, edit

import nanospec
from nanospec.spec.config import config_for
from nanospec.spec.loader import load_specs
from nanospec.spec.models import GroupSpec, TaskSpec
from nanospec.spec.schema import MODELS, schema_findings
from nanospec.spec.yaml.document import Document
from nanospec.spec.yaml.parsing import parse
from nanospec.spec.yaml.writer import dump_yaml, plain_values


def test_the_committed_schemas_are_current(tmp_path):
    assert cli("schema", "--out", tmp_path).code == 0
    fresh, committed = (
        {file.name: file.read_text() for file in each.iterdir()} for each in (tmp_path, REPO / "schemas")
    )
    assert fresh == committed, "run `nanospec schema`"
    for text in fresh.values():
        jsonschema.Draft202012Validator.check_schema(json.loads(text))


def test_the_shipped_specs_fit_the_schemas():
    assert nanospec.validate(REPO / "specs", schema=True).findings == []


def test_validate_holds_specs_to_the_schema_only_when_asked(tiny):
    edit(tiny.group, "variant: lucene", "variant: okapi")
    found = {finding.rule: finding for finding in nanospec.validate(tiny.specs, schema=True).findings}
    assert found["schema-violation"].location == found["invalid-value"].location
    assert "schema-violation" not in cli("validate", tiny.specs).out


def examples():
    sample, published = load_specs(SAMPLE).tasks[0], load_specs(REPO / "specs/NanoMTEB-Korean").tasks[0]
    for task in (sample, published):
        yield "task", plain_values(task.spec)
        yield "group", plain_values(task.group.spec, defaults=True)
        yield "config", plain_values(config_for(task, "reranking_hybrid", REPO), defaults=True)


def paths_in(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(min(1, len(value))):
            yield from paths_in(value[step], (*path, step))


REMOVED, RENAMED = object(), object()
REPLACEMENTS = [
    *(REMOVED, RENAMED, None, True, "", " ", "text", "../x", "12", "dense", "x" * 101, [], ["a"], {}, {"a": 1}),
    *(0, 1, 2, -1, 10**13, Decimal("0.5"), Decimal("1.5"), Decimal("3.0"), Decimal("-0.1")),
]
PLACES = [(kind, values, path) for kind, values in examples() for path in paths_in(values) if path]


@settings(max_examples=1200)
@given(st.sampled_from(range(len(PLACES))), st.sampled_from(REPLACEMENTS))
def test_the_schema_and_the_models_accept_and_refuse_the_same_shapes(place, replacement):
    kind, values, path = PLACES[place]
    values = parent = copy.deepcopy(values)
    for step in path[:-1]:
        parent = parent[step]
    if replacement is REMOVED or (replacement is RENAMED and isinstance(parent, list)):
        del parent[path[-1]]
    elif replacement is RENAMED:
        parent["no such/key"] = parent.pop(path[-1])
    else:
        parent[path[-1]] = replacement
    document = Document(Path("spec.yaml"), dump_yaml(values))
    assert bool(parse(document, MODELS[kind]).findings) == bool(schema_findings(document, kind)), path


names = st.sampled_from(["no", "010", "1e5", "null", "true", "on", "1_000", "0x1F"]) | st.from_regex(
    r"[A-Za-z0-9_][A-Za-z0-9._+-]{0,12}", fullmatch=True
)
texts = st.text(min_size=1, max_size=40) | st.sampled_from(
    ["~", "a: b", "# c", "{{ x }}", "<<", "- ", "ก\nข", "=", "2026-01-01"]
)
scores = st.integers(0, 12).flatmap(lambda places: st.decimals(0, 1, places=places))
counts = st.integers(0, 10**6)
tasks = st.fixed_dictionaries(
    {
        "spec_version": st.just(2),
        "name": names,
        "counts": st.fixed_dictionaries({"queries": counts, "documents": counts, "positive_qrels": counts}),
    },
    optional={
        "language": st.sampled_from(["no", "pt-BR", "multilingual"]),
        "description": texts,
        "profiles": st.dictionaries(names, st.fixed_dictionaries({}, optional={"ndcg@10": scores, "hit@10": scores})),
        "examples": st.lists(st.fixed_dictionaries({"query_id": texts, "document_id": names, "query": texts})),
    },
).map(TaskSpec.model_validate)
recipes = st.fixed_dictionaries(
    {"engine": st.just("bm25s"), "tokenizer": names, "k1": st.floats(0, 3), "versions": st.dictionaries(names, texts)}
) | st.fixed_dictionaries({"engine": st.just("dense"), "model": texts, "query_prompt": texts})
groups = st.fixed_dictionaries(
    {"spec_version": st.just(2), "name": names, "language": st.just("no")},
    optional={
        "subsets": st.dictionaries(names, st.fixed_dictionaries({"recipe": recipes, "safeguard": st.booleans()}))
    },
).map(GroupSpec.model_validate)


@settings(max_examples=200)
@given(tasks | groups)
def test_specs_survive_a_round_trip_with_their_digits(spec):
    text = dump_yaml(plain_values(spec))
    parsed = parse(Document(Path("spec.yaml"), text), type(spec))
    assert parsed.findings == []
    assert parsed.model == spec
    assert dump_yaml(plain_values(parsed.model)) == text


@pytest.mark.parametrize("kind", list(MODELS))
def test_every_key_is_described(kind):
    schema = nanospec.schema(kind)
    for model in (schema, *schema["$defs"].values()):
        assert [key for key, value in model["properties"].items() if "description" not in value] in ([], ["engine"])


@pytest.mark.parametrize("text", ["\n", "a\n\n", "a\n\u2028", "\u2028\n", "a\nb\n"])
def test_keys_can_follow_a_text_that_ends_in_blank_lines(text):
    assert yaml.safe_load(dump_yaml({"a": text}) + dump_yaml({"b": 1})) == {"a": text, "b": 1}
