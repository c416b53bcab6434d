"""What `assess` and a card say of a task. The texts here are model-written."""

import math
import shutil
from statistics import stdev
from xml.etree import ElementTree

import pytest
from support import cli, edit, rules_of, write, write_jsonl

import nanospec

QUERIES = [f"q{number}" for number in range(8)]
RANKS = {"near": [1, 1, 1, 1, 1, 1, 2, 4], "far": [1, 2, 1, 4, 2, 1, 1, 4]}


@pytest.fixture
def two(tiny):
    """Two profiles whose lists have only the positive in common, but for `both`, which they rank high for q7."""
    shutil.rmtree(tiny.data / "bm25")
    write(
        tiny.group, tiny.group.read_text().partition("subsets:")[0] + "subsets: {near: {depth: 4}, far: {depth: 4}}\n"
    )
    write(tiny.task, tiny.task.read_text().partition("profiles:")[0])
    others = {name: [f"{name}{number}" for number in range(3)] for name in RANKS}
    tiny.texts(
        "corpus", *((each, each) for each in ("both", *others["near"], *others["far"], *map(str.upper, QUERIES)))
    )
    tiny.texts("queries", *((query, f"Is it {query}?") for query in QUERIES))
    tiny.qrels(*((query, query.upper(), 1) for query in QUERIES))
    for name, ranks in RANKS.items():
        lists = {query: [*others[name]] for query in QUERIES} | {"q7": ["both", *others[name][:2]]}
        for query, rank in zip(QUERIES, ranks, strict=True):
            lists[query].insert(rank - 1, query.upper())
        tiny.lists(name, *lists.items())
    assert nanospec.sync(tiny.specs).ok
    return tiny


def test_the_figures_and_a_card_from_the_lock_alone(two):
    gaps = [1 / math.log2(near + 1) - 1 / math.log2(far + 1) for near, far in zip(*RANKS.values(), strict=True)]
    gap = pytest.approx(2.8016 * stdev(gaps) / math.sqrt(8 - 1.92), abs=2e-4)
    ran = cli("assess", two.specs, "--format", "json")
    (task,) = ran.json["tasks"]
    assert (ran.code, ran.json["findings"]) == (0, [])
    assert [*task.items()][:5] == [
        ("task", "G/t"), ("distinct_positives", 8), ("detectable_gap", gap), ("whole_source", {}), ("suspects", 1),
    ]  # fmt: skip
    assert task["suspect_pairs"] == [
        {
            "query": "q7",
            "document": "both",
            "evidence": {"profiles_agree": "It is at rank 1 for far and rank 1 for near."},
        }
    ]
    shutil.rmtree(two.data)
    (offline,) = nanospec.assess(two.specs).tasks
    assert (offline.distinct_positives, offline.detectable_gap, offline.suspects) == (8, gap, None)
    card = (nanospec.generate(two.specs).folders[0] / "G/t.md").read_text("utf-8")
    assert f"detects an nDCG@10 difference of {offline.detectable_gap:.3f} with 80% power" in card
    assert "The queries have 8 distinct positives, 53.3% of the corpus." in card
    ran = cli("assess", two.specs, "--review", two.specs.parent / "review.csv")
    assert ran.code == 2
    assert not (two.specs.parent / "review.csv").exists()


@pytest.mark.parametrize(
    "subsets",
    [
        "{near: {depth: 4}, far: {depth: 4, recipe: {engine: rrf, of: [near, other]}}, other: {}}",
        "{near: {depth: 4, recipe: {engine: pyserini}}, far: {depth: 4, recipe: {engine: pyserini, k1: 2}}}",
        "{near: {depth: 4, recipe: {engine: dense, model: a/b}}, far: {depth: 4, recipe: {engine: dense, model: a/b}}}",
    ],
)
def test_profiles_that_are_not_independent_make_no_suspects(two, subsets):
    write(two.group, two.group.read_text().partition("subsets:")[0] + f"subsets: {subsets}\n")
    assert nanospec.assess(two.specs).tasks[0].suspects == 0


def test_one_profile_gives_no_gap_and_defects_only_warn(tiny):
    tiny.texts("corpus", ("d1", "red apples"), ("d2", "green pears"), ("d3", "red apples"), ("d4", "ripe quince"))
    tiny.qrels(("q1", "d1", 1), ("q2", "d2", 1), ("q2", "d4", 1), ("q2", "absent", 1))
    report = nanospec.assess(tiny.specs)
    assert (report.exit_code, report.tasks[0].detectable_gap, report.tasks[0].suspects) == (0, None, 1)
    assert {"unjudged-twin", "dangling-id"} <= {*rules_of(report)}


def test_filled_in_forms_give_ten_suspects_and_do_not_hide_a_late_copy_of_another_positive(tiny):
    forms = [(f"f{number}", f"This is to certify the receipt of parcel number {number}.") for number in range(200)]
    pears = "Green pears ripen best in a paper bag"
    tiny.texts("corpus", ("d1", forms[0][1] + "!"), ("d2", pears), ("d4", "quince"), *forms, ("late", pears + "gie"))
    pairs = [(each.query, each.document) for each in nanospec.assess(tiny.specs).tasks[0].suspect_pairs]
    assert (len(pairs), pairs[0], pairs[-1]) == (11, ("q1", "f0"), ("q2", "late"))


@pytest.mark.parametrize(
    ("score", "documents", "words"),
    [
        (0.9, 1000, ["near its ceiling", "10.0% of the corpus, so recall@100 says little"]),
        (0.25, 10000, ["near its floor", "holds 1.0% of the corpus."]),
        (0.5, 100, ["near neither", "The whole corpus fits in a top 100"]),
    ],
)
def test_the_room_and_the_depth(tiny, score, documents, words):
    shutil.rmtree(tiny.data)
    edit(edit(tiny.task, "0.8066", str(score)), "documents: 4", f"documents: {documents}")
    answers = " ".join(nanospec.assess(tiny.specs).tasks[0].answers)
    assert [each for each in words if each not in answers] == []


def test_a_task_is_compared_with_the_rest_of_its_group(tiny):
    for name in ("twin", "absent"):
        write(tiny.task.with_stem(name), tiny.task.read_text().replace("name: t", f"name: {name}"))
    for table in ("corpus", "queries", "qrels"):
        shutil.copy(tiny.data / table / "t.jsonl", tiny.data / table / "twin.jsonl")
    edit(edit(tiny.data / "queries/twin.jsonl", "apples", "Apples?"), "a pears", "plums")
    (task,) = nanospec.assess(tiny.task).tasks
    assert task.shared_queries == {"G/twin": 1}
    assert "It shares 1 query with G/twin. Its queries were not compared with those of G/absent" in task.answers[-2]


@pytest.fixture
def pooled(declared):
    """The cut keeps d0, d1 and the three documents that share their words. It leaves out x0 to x19."""
    texts = {"d0": "bees dance", "d1": "honey keeps", "n0": "bees sleep", "n1": "honey flows", "n2": "bees and honey"}
    texts |= {f"x{number}": f"moth number {number}" for number in range(20)}
    write_jsonl(declared.folder / "raw/corpus.jsonl", [{"_id": key, "text": text} for key, text in texts.items()])
    write_jsonl(
        declared.folder / "raw/queries.jsonl", [{"_id": f"q{at}", "text": texts[f"d{at}"] + "?"} for at in (0, 1)]
    )
    declared.raw("raw/qrels/test.tsv", "query-id\tcorpus-id\tscore\nq0\td0\t1\nq1\td1\t1\n")
    declared.source("files: {all: {path: ../../raw}}", "layout: beir", "cut: {max_documents: 5}")
    assert nanospec.sync(declared.specs).ok
    return declared


def run_with(*above):
    return {f"q{at}": [*above, f"d{at}", "x19"] for at in (0, 1)} | {"not in the task": ["x1"]}


def test_systems_on_the_source_and_on_the_cut(pooled, tmp_path):
    name = "<b>|$odd"
    systems = {
        "bm25": run_with(),
        "hard": run_with("n0"),
        name: run_with("x0", "x1"),
        "worst": run_with("n0", "n1", "n2"),
    }
    report = nanospec.assess(pooled.specs, systems, plot=tmp_path / "plot.svg")
    (task,) = report.tasks
    assert (report.findings, task.whole_source) == ([], {"bm25": 1})
    assert [(each.system, each.pooled, each.source, each.change) for each in task.fidelity.systems] == [
        ("bm25", True, 1, 0), ("hard", False, 0.63093, 0), (name, False, 0.5, 0.5), ("worst", False, 0.430677, 0),
    ]  # fmt: skip
    # Of six pairs, four agree, one is reversed and one ties on the cut.
    assert task.fidelity.kendall_tau == pytest.approx((4 - 1) / math.sqrt(6 * 5))
    assert task.fidelity.kendall_tau_unpooled == pytest.approx(1 / 3, abs=1e-6)
    assert task.fidelity.swapped == [("hard", name)]
    assert {"bm25 †", name, "3 → 1"} <= {each.text for each in ElementTree.parse(tmp_path / "plot.svg").iter()}
    page = report.to_markdown()
    assert "| &lt;b&gt;&#124;&#36;odd | 0.5000 | 1.0000 |" in page
    assert "exact only for a system whose scores do not depend on the corpus" in page
    top = nanospec.assess(pooled.specs, {"renamed": pooled.loaded().task.lock.whole_source.subsets["bm25"].top})
    assert (top.tasks[0].fidelity.systems[0].pooled, top.tasks[0].fidelity.kendall_tau) == (True, None)


def test_a_run_on_the_cut_does_not_pass_for_one_on_the_source(pooled, tmp_path):
    def in_order(query, documents):
        return [-float(place) for place in range(len(documents))]

    assert nanospec.evaluate(pooled.specs, model=in_order, out=tmp_path / "runs").ok
    ran = cli("assess", pooled.specs, "--system", f"a={tmp_path / 'runs'}")
    assert (ran.code, "was made on the documents of G/t" in ran.out, "Kendall" in ran.out) == (1, True, False)
    task = nanospec.load(pooled.task)
    report = nanospec.assess(pooled.specs, {"a": {query: [*task.corpus] for query in task.queries}})
    assert [(each.rule, each.severity) for each in report.findings] == [("run-of-the-cut", "warning")]
    edit(pooled.task, "max_documents: 5", "max_documents: 50")
    assert nanospec.sync(pooled.specs).ok
    report = nanospec.assess(pooled.specs, {"a": nanospec.evaluate(pooled.specs, model=in_order)})
    assert (report.findings, report.tasks[0].fidelity.systems[0].change) == ([], 0)


def test_a_system_that_pooled_is_still_known_after_a_query_is_dropped(pooled):
    top = pooled.loaded().task.lock.whole_source.subsets["bm25"].top
    edit(pooled.task, "  layout:", "  corrections: [{drop_query: q1, reason: It is unclear.}]\n  layout:")
    assert nanospec.sync(pooled.specs).ok
    assert nanospec.assess(pooled.specs, {"renamed": top}).tasks[0].fidelity.systems[0].pooled


def test_a_changed_source_with_no_tables_is_sent_to_sync_since_build_refuses_it(declared):
    edit(declared.group, "data: {path: data}\n", "")
    assert nanospec.build(declared.specs).ok
    edit(declared.task, "  pairs:", "  cut: {max_queries: 1}\n  pairs:")
    assert nanospec.assess(declared.specs).tasks[0].no_data.endswith("run `nanospec sync`")


@pytest.mark.parametrize(
    ("run", "code", "words"),
    [
        ("q0 Q0 d0 1 2 a\nq1 Q0 x1 1 2 a\n", 0, "may be anything from 0.5000 to 1.0000"),
        ("q0 Q0 d0 1 2 a\n", 0, "ranks nothing for 1 query"),
        ("q0 Q0 D0 1 2 a\n", 1, "has no document of G/t"),
        ("Q0 Q0 d0 1 2 a\n", 1, "has no query of G/t"),
        ("q0 Q0 d0 1 nan a\n", 1, "run-nan-score"),
    ],
)
def test_a_run_that_cannot_show_its_score(pooled, run, code, words):
    ran = cli("assess", pooled.specs, "--system", f"a={pooled.raw('a.run', run)}")
    assert ran.code == code
    assert words in ran.out
