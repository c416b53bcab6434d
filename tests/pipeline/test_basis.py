"""What a verdict rests on: the written precision, the order of ties, or a tolerance."""

import math
import random
import shutil
from importlib.metadata import version

import pytest
from support import cli, edit, lock_values, rules_of, write

import nanospec
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.open_orders import orders_of

OPEN = "{engine: bm25s, variant: lucene, tokenizer: unicode}"


def verified(tiny, **options):
    report = nanospec.verify(tiny.specs, **options)
    return report, {(each.subset, each.check): each for each in report.results}


def card(tiny):
    assert nanospec.generate(tiny.specs).ok
    return (tiny.specs.parent / "docs_out/G/t.md").read_text("utf-8")


@pytest.fixture
def tied(tiny):
    """Thirty documents tie for each query, so hardly any processor puts the positives where the stored lists do."""
    twins = [f"t{number}" for number in range(30)]
    edit(tiny.group, "{engine: bm25s, ties: corpus, variant: lucene, tokenizer: unicode}", OPEN)
    edit(tiny.group, "depth: 3", "depth: 20")
    tiny.texts("corpus", ("top", "fig fig"), *((key, f"fig {key}") for key in twins), ("far", "sloe"))
    tiny.texts("queries", *((f"q{number}", "fig" + "?" * number) for number in range(4)))
    tiny.qrels(*((f"q{number}", twins[7 * number + 1], 1) for number in range(4)))
    tiny.lists(
        "bm25", *((f"q{n}", ["top", twins[7 * n], twins[7 * n + 1], *(twins * 2)[7 * n + 2 :][:17]]) for n in range(4))
    )
    write(tiny.task, "spec_version: 2\nname: t\n")
    assert nanospec.sync(tiny.specs, build=False).ok
    return tiny


def test_figures_that_differ_only_by_ties_hold_with_their_exact_range(tied):
    report, checks = verified(tied, record=True)
    assert report.findings == []
    for check in ("rerun", "pyserini"):
        result = checks["bm25", check]
        assert [result.status, result.basis] == ["agrees", "ties"]
        assert result.range["ndcg@10"] == pytest.approx([0, 1 / math.log2(3)])
    assert "| Rerun | by ties, which leave nDCG@10 from 0.0000 to 0.6309 |" in card(tied)


def test_a_wide_range_with_no_stored_lists_is_a_warning(tied):
    shutil.rmtree(tied.data / "bm25")
    report, _ = verified(tied, record=True)
    assert rules_of(report) == ["wide-tie-range"]
    assert report.ok
    assert "| Consistent with a rerun |" in card(tied)


def test_a_tolerance_around_a_wide_range_is_no_firmer_than_the_range(tied):
    shutil.rmtree(tied.data / "bm25")
    edit(tied.group, "unicode}", "unicode, tolerance: 0.01}")
    edit(tied.task, "ndcg@10: 0.5000", "ndcg@10: 0.6400")
    assert rules_of(verified(tied, record=True)[0]) == ["wide-tie-range"]
    assert "| Consistent with a rerun | within a tolerance of 0.01 around ties, which leave" in card(tied)


@pytest.mark.parametrize(
    ("setting", "ids"), [("padded: false", ["top"]), ("tolerance: 0.001", ["far", *(f"t{n}" for n in range(1, 20))])]
)
def test_cut_or_foreign_lists_settle_nothing(tied, setting, ids):
    edit(tied.group, "unicode}", f"unicode, {setting}}}")
    tied.lists("bm25", *((f"q{number}", ids) for number in range(4)))
    assert nanospec.sync(tied.specs, build=False).ok
    assert "do not follow its recipe's scores for 4 queries" in verified(tied)[1]["bm25", "rerun"].reason


def test_a_variant_that_lucene_lacks_holds_among_ties_and_says_so(tied):
    edit(tied.group, "variant: lucene", "variant: bm25l")
    ran = cli("verify", tied.specs, "--record")
    assert ran.code == 0
    assert "Lucene cannot compute `bm25l`" in ran.out
    assert "Lucene's own BM25 in place of" in card(tied)


def test_a_figure_outside_the_range_fails(tied):
    edit(tied.task, "ndcg@10: 0.5000", "ndcg@10: 0.6311")
    _, checks = verified(tied)
    assert {each.status for each in checks.values()} == {"mismatch"}
    assert "the orders of ties give 0.0000 to 0.6309" in checks["bm25", "rerun"].reason


def test_stored_lists_must_be_an_order_of_the_scores(tied):
    edit(tied.data / "bm25/t.jsonl", '"t18"]', '"far"]')
    assert nanospec.sync(tied.specs, build=False).ok
    _, checks = verified(tied)
    assert checks["bm25", "rescore"].status == "match"
    assert checks["bm25", "rerun"].status == "mismatch"
    assert "do not follow its recipe's scores for 1 query: `q0`" in checks["bm25", "rerun"].reason


def test_under_corpus_order_a_rerun_has_no_range(tied):
    edit(tied.group, "unicode}", "unicode, ties: corpus}")
    rerun = verified(tied)[1]["bm25", "rerun"]
    assert rerun.status == "mismatch"
    assert rerun.range is None


def test_a_hybrid_is_fused_from_the_stored_order_or_cannot_be_decided(tied):
    tied.append(tied.group, "  short: {depth: 1, recipe: {engine: pyserini}}\n")
    tied.append(tied.group, "  hybrid: {depth: 20, recipe: {engine: rrf, of: [bm25, short]}}\n")
    assert nanospec.sync(tied.specs).ok
    hybrid = verified(tied, subsets="hybrid")[1]["hybrid", "rerun"]
    assert [hybrid.status, hybrid.basis, hybrid.fused_stored] == ["agrees", "ties", False]
    right = tied.task.read_text()
    nanospec.generate(tied.specs)
    config = tied.specs.parent / "docs_out/G/configs/t.hybrid.yaml"
    run = nanospec.run(config, out=tied.specs.parent / "runs").files["run"]
    assert nanospec.score(tied.task, run).results[0].scores["ndcg@10"] == hybrid.measured["ndcg@10"] == 0.5
    edit(tied.task, "hybrid: {ndcg@10: 0.5000", "hybrid: {ndcg@10: 0.5002")
    assert verified(tied, subsets="hybrid")[1]["hybrid", "rerun"].status == "mismatch"
    write(tied.task, right)
    shutil.rmtree(tied.data / "bm25")
    hybrid = verified(tied, subsets="hybrid")[1]["hybrid", "rerun"]
    assert hybrid.status == "not_run"
    assert "cannot be decided" in hybrid.reason
    assert nanospec.run(config, out=run.parent).exit_code == 2


def test_a_hybrid_has_the_tolerance_of_its_sources(tiny):
    tiny.append(tiny.group, "  other: {depth: 3, recipe: {engine: pyserini, tolerance: 0.01}}\n")
    tiny.append(tiny.group, "  hybrid: {depth: 3, recipe: {engine: rrf, of: [bm25, other]}}\n")
    tiny.append(tiny.task, "  hybrid: {ndcg@10: 0.8100}\n")
    hybrid = verified(tiny, subsets="hybrid")[1]["hybrid", "rerun"]
    assert [hybrid.status, hybrid.basis, hybrid.tolerance] == ["match", "tolerance", 0.01]
    edit(tiny.task, "0.8100", "0.8200")
    assert verified(tiny, subsets="hybrid")[1]["hybrid", "rerun"].status == "mismatch"


def test_a_tolerance_shows_everywhere_with_the_measured_figure(tiny):
    shutil.rmtree(tiny.data / "bm25")
    edit(tiny.group, "unicode}", "unicode, tolerance: 0.05}")
    edit(tiny.task, "0.8066", "0.7800")
    said = "only within the tolerance of 0.05: nDCG@10 declared 0.7800, measured 0.8066"
    assert cli("verify", tiny.specs, "--record").out.count(said) == 2
    assert "| Rerun | within a tolerance of 0.05, having measured nDCG@10 0.8066," in card(tiny)
    assert said in cli("check", tiny.specs).out
    assert [each["basis"] for each in cli("verify", tiny.specs, "--format", "json").json["results"]] == [
        None,
        "tolerance",
        "tolerance",
    ]
    checks = Catalogue(tiny.specs).tasks[0].lock.records["bm25"].checks
    assert {check: held.basis for check, held in checks.items()} == {"rerun": "tolerance", "pyserini": "tolerance"}
    assert round(checks["rerun"].measured["ndcg@10"], 4) == 0.8066


def test_a_record_with_no_basis_is_not_shown_as_exact(tiny):
    edit(tiny.group, "unicode}", "unicode, tolerance: 0.05}")
    nanospec.verify(tiny.specs, record=True)
    with lock_values(tiny.task) as lock:
        for held in lock["subsets"]["bm25"]["record"]["checks"].values():
            del held["basis"]
    assert "a rerun matches within a tolerance of 0.05; Pyserini agrees within a tolerance of 0.03" in card(tiny)


@pytest.mark.parametrize("key", ["tolerance", "pyserini_tolerance"])
def test_a_tolerance_above_a_twentieth_is_a_warning(tiny, key):
    edit(tiny.group, "unicode}", f"unicode, {key}: 0.05}}")
    assert nanospec.validate(tiny.specs).findings == []
    edit(tiny.group, "0.05", "0.051")
    assert rules_of(nanospec.validate(tiny.specs)) == rules_of(nanospec.verify(tiny.specs)) == ["wide-tolerance"]


@pytest.mark.parametrize("settings", ["robertson", "lucene, k1: 0.3, b: 1", "atire, padded: false", "lucene, k1: 0"])
def test_lucene_gives_the_lists_of_bm25s_even_among_documents_with_no_token(tiny, settings):
    draw, words = random.Random(0), [f"w{number}" for number in range(40)]
    texts = [
        " ".join(draw.choices(words, range(40, 0, -1), k=draw.choice([0, 0, 3, 60, 150]) * draw.randint(1, 9)))
        for _ in range(120)
    ]
    tiny.texts("corpus", *((f"d{number}", text or "?") for number, text in enumerate(texts)))
    tiny.texts("queries", *((f"q{number}", " ".join(draw.choices(words, k=6))) for number in range(20)))
    edit(edit(tiny.group, "variant: lucene", f"variant: {settings}"), "depth: 3", "depth: 50")
    catalogue = Catalogue(tiny.specs)
    loaded = catalogue.load(catalogue.tasks[0])
    lucene = loaded.runner.build(loaded.task.subsets["bm25"], engine="lucene_crosscheck")
    assert orders_of(loaded, "bm25", loaded.ranking("bm25")).departures(lucene.lists) == []
    assert sum(map(len, lucene.lists.values())) == 1000


@pytest.mark.parametrize(
    ("recipe", "figure", "status"),
    [
        ("bm25l", "0.8300", "agrees"),
        ("bm25l", "0.8400", "mismatch"),
        ("lucene, pyserini_tolerance: 0.03", "0.8300", "agrees"),
        ("lucene", "0.8068", "mismatch"),
    ],
)
def test_pyserini_has_a_tolerance_only_if_one_is_declared_or_the_variant_needs_it(tiny, recipe, figure, status):
    edit(tiny.group, "variant: lucene", f"variant: {recipe}")
    edit(tiny.task, "0.8066", figure)
    result = verified(tiny)[1]["bm25", "pyserini"]
    assert [result.status, result.basis] == [status, "tolerance" if status == "agrees" else None]
    assert ("Lucene cannot compute `bm25l`" in (result.reason or "")) == (recipe == "bm25l")


def test_a_mismatch_gives_the_command_that_installs_the_recipes_release(tiny):
    edit(tiny.group, "unicode}", "unicode, stemmer: finnish, versions: {pystemmer: '2.2; x', other: '1'}}")
    edit(tiny.task, "0.8066", "0.8000")
    stemmer, other = verified(tiny)[1]["bm25", "rerun"].causes[:2]
    assert f"this run has {version('pystemmer')}; run `pip install 'pystemmer==2.2; x'`" in stemmer
    assert "install" not in other


@pytest.mark.parametrize(("language", "tokenizer"), [("tr", "turkic"), ("az-Latn", "turkic"), ("pl", "unicode")])
def test_a_new_group_gets_tokens_that_suit_its_language_and_the_installed_stemmers(tiny, language, tokenizer):
    tiny.texts("corpus", ("d1", "ışık hızı"), ("d2", "ılık su"), ("d4", "ılık hava"))
    tiny.texts("queries", ("q1", "IŞIK"), ("q2", "ILIK"))
    report = nanospec.new("H", language, {"t": tiny.data}, specs=tiny.specs)
    assert f"tokenizer: {tokenizer}" in (tiny.specs / "H/group.yaml").read_text()
    assert report.created["H/t"].profiles["bm25"].ndcg == (tokenizer == "turkic")
