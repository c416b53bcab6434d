"""Any one wrong value fails `check`, and a right lock passes on every machine."""

import copy
import json
import os
import random
import re

import pytest
from repository import Repository, errors_of
from support import edit, spawn, write
from tiny_models import random_texts

import nanospec
from nanospec.spec.yaml.values import change, value_at
from nanospec.tables.dataset import load_stored_lists, load_task_data
from nanospec.tables.writer import write_judgments, write_lists, write_texts

SECOND = "  other: {depth: 4, recipe: {engine: bm25s, tokenizer: whitespace, ties: corpus, b: 0.2}}\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NANOSPEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        repository = Repository.synced(tmp_path_factory.mktemp("original"))
        repository.append(repository.group, SECOND)
        repository.append(repository.raw, "do bees sleep,Foragers rest at night and honey is left alone.\n")
        assert nanospec.sync(repository.specs).ok
    return repository


@pytest.fixture
def repository(original, tmp_path):
    """With no pages, so that a stale page cannot be what fails."""
    copied = original.copy_to(tmp_path / "repository")
    (copied.folder / "docs_out").rename(copied.folder / "unused")
    assert nanospec.check(copied.specs, strict=True).ok
    return copied


def places_in(value, keys=()):
    if not isinstance(value, dict | list):
        yield keys
    for key, item in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        if key not in ("versions", "checksum", "lock_version"):
            yield from places_in(item, (*keys, key))


def another(value, draw):
    """A value of the same form."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1 if isinstance(value, int) else abs(round(value - draw.uniform(0.001, 0.1), 6))
    if value in (None, "exact", "ties"):
        return {None: "d0", "exact": "ties", "ties": "exact"}[value]
    at = draw.choice([at for at, letter in enumerate(value) if letter.isalnum() and (at > 6 or ":" not in value)])
    return value[:at] + ("1" if value[at] == "0" else "0") + value[at + 1 :]


def test_every_value_in_a_lock_is_compared_even_under_a_fresh_checksum(repository):
    text, draw = repository.lock.read_text(), random.Random(0)
    places = [*places_in(json.loads(text))]
    assert len(places) > 45
    for keys in places:
        write(repository.lock, text)
        repository.forge_lock(lambda lock, keys=keys: change(lock, {keys: another(value_at(lock, keys), draw)}))
        assert nanospec.check(repository.specs).exit_code == 1, keys


def test_an_edited_lock_gives_no_page_and_sync_writes_it_anew(repository):
    text = repository.lock.read_text()
    repository.substitute(repository.lock, r'"ndcg": "[^"]*"', '"ndcg": "1 1 1 1 1 1"')
    assert (
        errors_of(nanospec.generate(repository.specs))
        == errors_of(nanospec.validate(repository.specs))
        == {"damaged-lock"}
    )
    assert nanospec.sync(repository.specs).ok
    assert json.loads(repository.lock.read_text()) == json.loads(text)


def test_versions_are_not_compared_and_a_later_lock_is_not_overwritten(repository):
    repository.substitute(repository.lock, r'"bm25s": "[^"]*"', '"bm25s": "0.0.1"')
    assert nanospec.check(repository.specs, strict=True).ok
    text = edit(repository.lock, '"lock_version": 2', '"lock_version": 3').read_text()
    with pytest.raises(nanospec.InputError, match="upgrade nanospec"):
        nanospec.sync(repository.specs)
    assert repository.lock.read_text() == text


def test_every_figure_is_compared(repository):
    text, draw = repository.task.read_text(), random.Random(0)
    figures = [*re.finditer(r"(?<=: )[\d.]+(?=[,}])", text[: text.index("examples:")])]
    figures = [each for each in figures if len(each[0]) < 20]
    assert len(figures) == 18
    for found in figures:
        wrong = f"{abs(float(found[0]) - draw.uniform(0.01, 0.2)):.4f}" if "." in found[0] else str(int(found[0]) + 1)
        write(repository.task, text[: found.start()] + wrong + text[found.end() :])
        assert nanospec.check(repository.specs).exit_code == 1, found


@pytest.mark.parametrize("table", ["corpus", "queries", "qrels", "bm25", "other", "source"])
def test_a_change_of_any_cell_fails(repository, table):
    draw, data = random.Random(table), load_task_data(repository.data, "t")
    file, text = repository.data / table / "t.parquet", repository.raw.read_text()
    lists = load_stored_lists(repository.data, table, "t").lists if table in ("bm25", "other") else {}
    for _ in range(4):
        if table == "source":
            at = draw.choice([at for at, letter in enumerate(text) if letter.islower()])
            write(repository.raw, text[:at] + text[at].upper() + text[at + 1 :])
        elif table == "qrels":
            judgments = copy.deepcopy(data.judgments)
            grades = draw.choice([*judgments.values()])
            grades[draw.choice([*grades])] += 1
            write_judgments(file, judgments)
        elif lists:
            query = draw.choice([query for query, ids in lists.items() if len(ids) > 1])
            write_lists(file, lists | {query: [*lists[query][:-2], *lists[query][:-3:-1]]})
        else:
            key, old = draw.choice([*getattr(data, table).items()])
            write_texts(file, getattr(data, table) | {key: old.swapcase()})
        assert nanospec.check(repository.specs).exit_code == 1


def test_a_lock_with_open_ties_passes_on_another_processor_and_stays(tmp_path):
    import numpy

    repository = Repository.synced(tmp_path / "repository", cached=True, recipe="{engine: bm25s, tokenizer: unicode}")
    rows = enumerate(random_texts("d", 150).values())
    repository.add_task("t", "question,answer\n" + "".join(f"w{at % 40} q{at},{text} d{at}\n" for at, text in rows))
    assert nanospec.sync(repository.specs).ok
    repository.save()
    # Without its vector instructions, NumPy sorts ties as another processor does.
    features = " ".join(numpy._core._multiarray_umath.__cpu_dispatch__)
    elsewhere = os.environ | {"NPY_DISABLE_CPU_FEATURES": features, "NANOSPEC_CACHE": str(tmp_path / "other cache")}
    assert spawn("sync", repository.specs, "--no-cache", env=elsewhere).code == 0
    assert repository.git("status", "--porcelain") == ""
    assert spawn("check", repository.specs, "--strict", env=elsewhere).code == 0

    def perfect(lock):
        lock["subsets"]["bm25"]["record"]["outcomes"].update(
            ranks=" ".join("1" * 150), ndcg=" ".join("1" * 150), misses={}, interval=[1, 1]
        )

    repository.forge_lock(perfect)
    assert "stale-lock" in errors_of(nanospec.check(repository.specs))
