import codecs
from decimal import Decimal
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from nanospec.core.errors import NanospecError
from nanospec.spec.yaml.document import Document
from nanospec.spec.yaml.editing import edit_spec, written_values
from nanospec.spec.yaml.values import REMOVE

HALF = Decimal("0.5000")
HASH = "sha256:" + "a" * 64
QUERIES = {("counts", "queries"): 7}
HIT = {("profiles", "a", "hit@10"): HALF}
AUDIT = {"files": [{"name": "a b.txt", "hash": HASH, "rows": 1}], "queries_found": 0, "positives_found": 2}


def edited(text, changes):
    return edit_spec(Document(Path("t.yaml"), text), changes).new


@pytest.mark.parametrize(
    ("old", "changes", "new"),
    [
        (
            "counts: { queries :  12 , documents: 3 }  # 12\n",
            QUERIES,
            "counts: { queries :  7 , documents: 3 }  # 12\n",
        ),
        ("# ก😀\nfamily: 😀\ncounts:\n    queries: 1", QUERIES, "# ก😀\nfamily: 😀\ncounts:\n    queries: 7"),
        ("{family: 😀ก, counts: {queries: 1}}", QUERIES, "{family: 😀ก, counts: {queries: 7}}"),
        ("counts: {documents: 3,}\n", QUERIES, "counts: {documents: 3, queries: 7,}\n"),
        ("counts: {queries: , documents: 3}\n", QUERIES, "counts: {queries: 7, documents: 3}\n"),
        ("counts: {queries, documents: 3}\n", QUERIES, "counts: {queries: 7, documents: 3}\n"),
        ("counts:\n  queries:  # later\n", QUERIES, "counts:\n  queries: 7  # later\n"),
        ("counts:  # later\nfamily: x\n", QUERIES, "counts: {queries: 7}  # later\nfamily: x\n"),
        ("counts: ~\n", QUERIES, "counts: {queries: 7}\n"),
        ("counts:\n   documents: 3 # c\n\n# d\n", QUERIES, "counts:\n   documents: 3 # c\n   queries: 7\n\n# d\n"),
        ("name: t\r\n# c\r\nprose: {}\r\n", QUERIES, "name: t\r\ncounts: {queries: 7}\r\n# c\r\nprose: {}\r\n"),
        ("---\nname: t\n...\n", QUERIES, "---\nname: t\ncounts: {queries: 7}\n...\n"),
        ("name: t", QUERIES, "name: t\ncounts: {queries: 7}"),
        ("family: >\n  a\n  b\n\n# c\n", QUERIES, "family: >\n  a\n  b\ncounts: {queries: 7}\n\n# c\n"),
        ("profiles: {}  # c\n", HIT, "profiles:  # c\n  a: {hit@10: 0.5000}\n"),
        ("profiles:\n  a:\n  b:\n", HIT, "profiles:\n  a: {hit@10: 0.5000}\n  b:\n"),
        ("counts:\n    queries: 1\n", HIT, "counts:\n    queries: 1\nprofiles:\n    a: {hit@10: 0.5000}\n"),
        ("hashes:\n  qrels: 'x'\n", {("hashes", "qrels"): HASH}, f"hashes:\n  qrels: '{HASH}'\n"),
        ('hashes: {qrels: "x"}\n', {("hashes", "qrels"): HASH}, f'hashes: {{qrels: "{HASH}"}}\n'),
        ("hashes:\n  qrels: !!str x\n", {("hashes", "qrels"): HASH}, f"hashes:\n  qrels: !!str {HASH}\n"),
        ("claims:\n  - profile: a\n", {("claims",): []}, "claims: []\n"),
    ],
)
def test_only_the_value_changes(old, changes, new):
    assert edited(old, changes) == new


@pytest.mark.parametrize(
    ("old", "changes", "new"),
    [
        ("counts: {queries: &n 2, documents: *n}", QUERIES, "counts: {queries: &n 7, documents: 2}"),
        ("counts: {documents: &n 2, queries: *n}", QUERIES, "counts: {documents: &n 2, queries: 7}"),
        (
            "counts: {queries: &n 2, documents: *n}",
            QUERIES | {("counts", "documents"): 7},
            "counts: {queries: &n 7, documents: *n}",
        ),
        (
            "profiles:\n  a: &p {hit@10: 1.0}\n  b: *p  # c\n",
            HIT,
            "profiles:\n  a: &p {hit@10: 0.5000}\n  b: {hit@10: 1.0}  # c\n",
        ),
        (
            "profiles:\n  b: &p\n    hit@10: 1.0\n  a:\n    <<: *p\n",
            HIT,
            "profiles:\n  b: &p\n    hit@10: 1.0\n  a:\n    <<: *p\n    hit@10: 0.5000\n",
        ),
        (
            "profiles:\n  a: &p {ndcg@10: 1}\n  b: {<<: *p}\n",
            HIT,
            "profiles:\n  a: &p {ndcg@10: 1, hit@10: 0.5000}\n  b: {ndcg@10: 1}\n",
        ),
    ],
)
def test_an_alias_stays_while_it_gives_the_right_value(old, changes, new):
    assert edited(old, changes) == new


@pytest.mark.parametrize("start", ["name: t\n", "training: {audits: []}\n", "training:\n    audits:\n# c\n"])
def test_items_are_appended_below_those_that_are_there(start):
    once = edited(start, {("training", "audits"): [AUDIT]})
    twice = edited(once, {("training", "audits"): [AUDIT, AUDIT | {"queries_found": 5}]})
    assert yaml.safe_load(twice)["training"]["audits"] == [AUDIT, AUDIT | {"queries_found": 5}]
    assert ("# c" in twice) == ("# c" in start)


@given(
    flow=st.sampled_from([True, False, None]),
    indent=st.integers(2, 6),
    width=st.integers(20, 200),
    line_break=st.sampled_from(["\n", "\r\n", "\r"]),
    family=st.text(st.characters(exclude_categories=["Cs"]), min_size=1),
)
def test_any_style_reads_back_with_the_changes(flow, indent, width, line_break, family):
    values = {"name": "t", "family": family, "training": {"audits": [AUDIT]}, "counts": {"queries": 1}}
    style = {"default_flow_style": flow, "indent": indent, "width": width, "line_break": line_break}
    old = yaml.dump(values, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, **style)
    new = edited(old, QUERIES | HIT | {("training", "audits"): [AUDIT, AUDIT], ("hashes", "a"): HASH})
    for path in [("name",), ("family",), ("counts",), ("training", "audits", 0, "files")]:
        edited(old, {path: REMOVE})  # it raises unless the result reads back
    assert written_values(Document(Path("t.yaml"), new)) == written_values(Document(Path("t.yaml"), old)) | {
        "counts": {"queries": 7},
        "profiles": {"a": {"hit@10": HALF}},
        "training": {"audits": [AUDIT, AUDIT]},
        "hashes": {"a": HASH},
    }


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_a_file_keeps_its_encoding(tmp_path, mark, encoding):
    path = tmp_path / "t.yaml"
    path.write_bytes(mark + "counts: {queries: 1} # ไทย\r\n".encode(encoding))
    edit_spec(Document(path), QUERIES).write()
    assert path.read_bytes() == mark + "counts: {queries: 7} # ไทย\r\n".encode(encoding)


def test_a_file_that_changed_meanwhile_is_kept(tiny):
    edit = edit_spec(Document(tiny.task), QUERIES)
    tiny.append(tiny.task, "# typed meanwhile\n")
    with pytest.raises(NanospecError, match="changed meanwhile"):
        edit.write()
    assert tiny.task.read_text().endswith("# typed meanwhile\n")


def test_a_file_that_holds_the_new_text_is_not_written_again(tiny):
    edit = edit_spec(Document(tiny.task), QUERIES)
    edit.write()
    before = tiny.task.stat()
    edit.write()
    assert (tiny.task.stat().st_ino, tiny.task.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize(
    ("old", "path", "new"),
    [
        ("name: t\n", "provenance.cut.hashes", "name: t\n"),
        ("name: t\n", "name.a", "name: t\n"),
        (
            "name: t\n# a\n\n# b\n# c\nhashes:\n    # d\n    qrels: x  # e\n# f\nfamily: x\n",
            "hashes",
            "name: t\n# a\n\n# f\nfamily: x\n",
        ),
        ("hashes:\r\n   # a\r\n   a: x\r\n   # b\r\n   b: y", "hashes.a", "hashes:\r\n   # b\r\n   b: y"),
        ("name: t\nfamily: x", "family", "name: t\n"),
        ("family: |\n  a\n  # title\nname: t\n", "name", "family: |\n  a\n  # title\n"),
        ("family: >-\n  a\n\n  b\n\n# c\nname: t\n", "family", "\n# c\nname: t\n"),
        ("# yaml-language-server: x\nname: t\nfamily: x\n", "name", "# yaml-language-server: x\nfamily: x\n"),
        ("hashes: { a: x, b: y }  # c\n", "hashes.a", "hashes: { b: y }  # c\n"),
        ("hashes: { a: x, b: y }  # c\n", "hashes.b", "hashes: { a: x }  # c\n"),
        ("hashes: {\n  a: x,  # a\n  # b\n  b: y\n}\n", "hashes.a", "hashes: {\n  # b\n  b: y\n}\n"),
        ("hashes:\n  a: x\n# c\nname: t\n", "hashes.a", "hashes: {}\n# c\nname: t\n"),
        ("claims:\n- profile: a  # a\n  text: b\n", "claims.0.profile", "claims:\n- text: b\n"),
        ("claims:\n- profile: a\n- profile: b\n", "claims.0", "claims:\n- {profile: b}\n"),
        ("extra:\n  a: &p {c: x, d: x}\n  b: *p\n", "extra.b.c", "extra:\n  a: &p {c: x, d: x}\n  b: {d: x}\n"),
        ("extra:\n  a: &p {c: x, d: x}\n  b: *p\n", "extra.a.c", "extra:\n  a: &p {d: x}\n  b: {c: x, d: x}\n"),
        ("extra:\n  a: &p {c: x}\n  b: {<<: *p, d: x}\n", "extra.b.c", "extra:\n  a: &p {c: x}\n  b: {d: x}\n"),
    ],
)
def test_a_key_is_removed_with_its_own_comments(old, path, new):
    steps = tuple(int(step) if step.isdigit() else step for step in path.split("."))
    assert edited(old, {steps: REMOVE}) == new


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[3] / "specs").glob("*/*.yaml"))[::8], ids=lambda path: path.stem
)
def test_removing_any_key_of_a_real_spec_only_takes_lines_out(path):
    document = Document(path)
    for key in written_values(document):
        old_lines = iter(document.text.splitlines())
        assert all(line in old_lines for line in edit_spec(document, {(key,): REMOVE}).new.splitlines())


def test_a_change_that_would_not_read_back_is_refused():
    with pytest.raises(NanospecError, match=r"t\.yaml:1:\d+: `counts\.queries.*` cannot be changed"):
        edited("counts: {queries: 1}\n", {("counts", "queries"): ["a", 1.5]})
