"""What `verify --record` keeps of each query, and what cards make of it. The texts here are model-written."""

import json
import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from support import REPO, Tiny, edit, lock_values, write

import nanospec
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.locking import save_lock
from nanospec.pipeline.recording import with_records

# The rank of each query's one positive; 0 where the list lacks it.
RANKS = {"near": [1, 1, 1, 1, 1, 1, 1, 2, 10, 11, 100, 101], "far": [2, 2, 3, 3, 4, 4, 5, 3, 10, 10, 30, 0]}
QUERIES = [f"q{number:02}" for number in range(12)]


def ranked(name, query, rank):
    others = [f"{name}{number}" for number in range(110)]
    return [*others[: rank - 1], f"d-{query}", *others[rank - 1 : -1]] if rank else others


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    made = Tiny(tmp_path_factory.mktemp("recorded"))
    shutil.rmtree(made.data / "bm25")
    subsets = "subsets: {near: {depth: 110, label: Near}, far: {depth: 110, label: Far}}\n"
    write(made.group, made.group.read_text().partition("subsets:")[0] + "licence: CC0\n" + subsets)
    write(made.task, made.task.read_text().partition("profiles:")[0])
    fillers = [(f"{name}{number}", f"A {name} moth, number {number}.") for name in RANKS for number in range(110)]
    made.texts("corpus", *((f"d-{query}", f"The answer to {query}.") for query in QUERIES), *fillers)
    made.texts("queries", *((query, f"What does {query} ask?") for query in QUERIES))
    made.qrels(*((query, f"d-{query}", 1) for query in QUERIES))
    for name, ranks in RANKS.items():
        made.lists(name, *((query, ranked(name, query, rank)) for query, rank in zip(QUERIES, ranks, strict=True)))
    assert nanospec.sync(made.specs).ok
    assert nanospec.verify(made.specs, record=True).findings == []
    return made.specs


@pytest.fixture
def specs(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / "specs", dirs_exist_ok=True)


def card(specs, **options):
    report = nanospec.generate(specs, **options)
    assert report.findings == []
    return (report.folders[0] / "G/t.md").read_text(encoding="utf-8")


def test_a_record_holds_ids_and_numbers_and_no_text(specs):
    text = (specs / "G/t.lock").read_text()
    near = json.loads(text)["subsets"]["near"]["record"]["outcomes"]
    assert near["ranks"] == "1 1 1 1 1 1 1 2 10 11 100 0"
    assert near["misses"] == {"q09": "near0", "q10": "near0", "q11": "near0"}
    assert [near["against"]["far"][key] for key in ("wins", "ties", "losses")] == [8, 3, 1]
    assert not re.search("moth|answer|What", text)
    nanospec.verify(specs, record=True, subsets=["far"])
    assert (specs / "G/t.lock").read_text() == text


def test_profiles_that_two_commands_record_at_once_are_set_against_each_other(specs):
    path, records = specs / "G/t.lock", Catalogue(specs).tasks[0].lock.records
    whole = path.read_text()
    with lock_values(path) as lock:
        for subset in lock["subsets"].values():
            del subset["record"]
    for name, catalogue in [(name, Catalogue(specs)) for name in RANKS]:
        (task,) = catalogue.tasks
        save_lock(replace(task, lock=with_records(catalogue.load(task), {name: records[name]})), task.lock)
    assert path.read_text() == whole


def test_a_card_tells_ranks_wins_and_misses_with_no_data_at_hand(specs):
    shutil.rmtree(specs / "G/data")
    page = card(specs)
    assert "Near ranks best" in page
    assert "It puts a positive first for 7 of 12 queries, and leaves 3 without one in its top 10." in page
    assert "Near is significantly better than Far: it wins on 8 queries, ties on 3 and loses on 1" in page
    assert "That lead is significant." in page
    assert "Near and Far score the same on 3 of 12 queries, so what sets them apart lies in the other 9." in page
    assert "2 queries are missed by every profile, with no positive in the top 10: q10 and q11." in page
    low, high = map(float, re.search(r"95% interval of (\S+) to (\S+)\.", page).groups())
    assert 0.3 < low < (7 + 0.6309 + 0.2891) / 12 < high < 1
    chart = ElementTree.parse(specs.parent / "docs_out/G/charts/t~ranks.svg")
    assert {"7 · 2 · 2 · 1", "0 · 10 · 1 · 1"} <= {element.text for element in chart.iter()}
    assert "Near: 7, 2, 2, 1; Far: 0, 10, 1, 1" in page
    assert "It puts a positive first for none of 12 queries" in page
    assert "p is of a paired randomisation test." in page
    assert "“Beyond”" not in page


def test_a_card_says_where_short_lists_end_and_that_p_is_corrected(sample):
    page = (nanospec.generate(sample.parent).folders[0] / "NanoSample/en_household.md").read_text(encoding="utf-8")
    assert "“Beyond” is past the end of the lists, which is rank 20 for Hybrid." in page
    assert "with Holm's correction." in page


def test_a_lead_on_one_query_is_not_significant(specs):
    near = (specs / "G/data/near/t.jsonl").read_text()
    write(specs / "G/data/far/t.jsonl", near.replace('"d-q00", "near0"', '"near0", "d-q00"'))
    assert nanospec.sync(specs).ok
    nanospec.verify(specs, record=True)
    page = card(specs)
    assert (
        "Near is not significantly better than Far: it wins on 1 query, ties on 11 and loses on 0 (p = 1.000)" in page
    )
    assert "That lead is not significant." in page


def test_wins_on_queries_with_the_same_positive_count_once_on_cards_and_in_compare(specs):
    data = specs / "G/data"
    for table in ("qrels", "near", "far"):
        write(data / table / "t.jsonl", re.sub(r"d-q0[1-6]", "d-q00", (data / table / "t.jsonl").read_text()))
    assert nanospec.sync(specs).ok
    page = card(specs)
    assert (
        "Near is not significantly better than Far: it wins on 8 queries, ties on 3 and loses on 1 (p = 0.750)" in page
    )
    assert "so the 12 queries count as 6 units." in page
    run = {query: {each: -rank for rank, each in enumerate(ranked)} for query, ranked in stored(data / "near/t.jsonl")}
    (far,) = (each for each in nanospec.score(specs, run).results[0].references if each.subset == "far")
    assert far.differences["ndcg@10"].p == 0.75


def stored(file):
    return [tuple(json.loads(line).values()) for line in file.read_text().splitlines()]


@pytest.mark.parametrize(
    ("key", "value"), [("units", "0 1 2 3 4 5 6 7 8 9 9 99"), ("units", "0 1"), ("distinct_positives", 11)]
)
def test_check_holds_the_recorded_units_to_the_qrels(specs, key, value):
    with lock_values(specs / "G/t.yaml") as lock:
        lock["subsets"]["near"]["record"]["outcomes"][key] = value
    assert any(f"near.record.outcomes.{key}" in error.message for error in nanospec.check(specs).errors)


def test_nothing_of_a_stale_record_is_shown(specs):
    task = specs / "G/t.yaml"
    edit(task, re.search(r"far: \{ndcg@10: [\d.]+", task.read_text())[0], "far: {ndcg@10: 0.3")
    page = card(specs)
    assert page.count("95% interval") == page.count("puts a positive first") == 1
    assert "significant" not in page
    assert "Near has a perfect nDCG@10 on 7 of 12 queries, so a better system can gain only on the other 5." in page
    assert "Far was not measured." in page
    assert "3 queries are missed by Near" in page
    edit(task, "documents: 232", "documents: 233")
    assert not re.search("interval|puts a positive|missed|Query by Query|~ranks", card(specs))
    assert not (specs.parent / "docs_out/G/charts/t~ranks.svg").exists()


def test_a_miss_shows_its_query_its_positive_and_what_outranked_it(specs):
    miss = card(specs, with_texts=True).partition("#### Miss 1")[2].partition("#### Miss 2")[0]
    assert "The first positive is at rank 100 for Near; at rank 30 for Far." in miss
    assert re.findall(r"\*\*(.*?)\*\*", miss) == ["Query", "A positive", "Ranked first by Near", "Ranked first by Far"]
    texts = ["What does q10 ask?", "The answer to q10.", "A near moth, number 0.", "A far moth, number 0."]
    assert re.findall("<p>(.*?)</p>", miss) == texts
    assert "The first positive is beyond rank 100 for Near and Far." in card(specs, with_texts=True)
    assert "moth" not in card(specs)


def test_nothing_is_quoted_from_other_tables_than_the_recorded_ones(specs):
    edit(specs / "G/data/queries/t.jsonl", "What does q10 ask?", "Another question.")
    assert "<blockquote" not in card(specs, with_texts=True)
    (result,) = nanospec.generate(specs, with_texts=True).results
    assert (result.task, result.status) == ("G/t", "not_run")
    assert "is not what its lock records" in result.reason


def test_a_score_that_hangs_on_ties_says_so(tiny):
    pytest.importorskip("bm25s")
    tiny.texts("corpus", ("d1", "red apples"), ("d2", "green pears"), ("d3", "sour apples"), ("d4", "ripe quince"))
    assert nanospec.sync(tiny.specs, overwrite=True).ok
    # q1's positive is first or second, for 1 or 0.6309. q2's second one is next or is left out, for 1 or 0.6131.
    assert "its 0.8066 could be anything from 0.6220 to 1.0000." in card(tiny.specs)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("NanoMTEB-Misc/wmt21_fr_de.md", "its 0.4658 could be anything from 0.4213 to 0.5629"),
        ("NanoXQuAD/ar.md", "The model cuts off 219 of 240 documents (91.3%): it reads only 128 tokens."),
    ],
)
def test_the_shipped_cards_show_their_records(path, words):
    assert words in (REPO / "docs_out" / path).read_text(encoding="utf-8")


def test_the_index_counts_only_reruns_as_reproduced(sample, specs):
    nanospec.generate(specs)
    index = (specs.parent / "docs_out/index.md").read_text(encoding="utf-8")
    assert "9 of 11 reference profiles (81.8%), in 3 of 4 tasks. The others: 2 rescored." in index
