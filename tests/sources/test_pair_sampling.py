"""A sample of pairs holds few rows, and gives the cut that holding all of them would."""

import random

import pytest
from support import write_jsonl

from nanospec.sources import pairs
from nanospec.sources.mapping import MappedRows


def outcome(declared):
    made = declared.read()
    return made.data.hashes, made.data.order, made.record.dropped


@pytest.mark.parametrize("repeated", ["merge", "drop"])
@pytest.mark.parametrize("seed", range(6))
def test_a_sample_gives_the_cut_of_all_rows(declared, monkeypatch, seed, repeated):
    draw = random.Random(seed)
    answers = [f"answer {number}" for number in range(12)] + [""] * (seed % 2)
    rows = [{"q": f"query {draw.randrange(60)}{draw.choice(['', ' '])}", "a": draw.choice(answers)} for _ in range(150)]
    write_jsonl(declared.folder / "p.jsonl", rows)
    cut = f"cut: {{max_queries: 3, seed: {seed}, repeated_queries: {repeated}}}"
    declared.source("files: {p: {path: ../../p.jsonl}}", "pairs: {query: q, document: a}", cut)
    sampled = outcome(declared)
    monkeypatch.setattr(pairs.Pairs, "_sampled", lambda self, _: self._first(None))
    assert sampled == outcome(declared)


def test_drawing_takes_one_pass_and_still_sees_a_label_that_turns_late(declared, monkeypatch):
    monkeypatch.setattr(pairs, "_WATCHED_ROWS", 10)
    rows = [{"q": f"query {number}", "a": f"answer {number}", "label": int(number < 300)} for number in range(500)]
    write_jsonl(declared.folder / "p.jsonl", rows)
    declared.source("files: {p: {path: ../../p.jsonl}}", "pairs: {query: q, document: a}", "cut: {max_queries: 1}")
    scopes, passes = MappedRows.scopes, []
    monkeypatch.setattr(MappedRows, "scopes", lambda *own, **keys: passes.append(1) or scopes(*own, **keys))
    assert "`label`" in str(declared.read().data.passed_over)
    assert len(passes) == 2  # the other is the corpus'
