"""What was measured on earlier texts must not pass for the present ones."""

import pytest
from support import edit, rules_of, write

import nanospec


def card_of(tiny):
    assert nanospec.generate(tiny.specs).ok
    return (tiny.specs.parent / "docs_out/G/t.md").read_text()


@pytest.mark.parametrize("synced", [True, False])
def test_an_audit_of_earlier_texts_lapses_or_is_an_error(tiny, tmp_path, synced):
    nanospec.audit(tiny.specs, write(tmp_path / "train.txt", "nothing alike\n"), record=True)
    assert "Not audited" not in card_of(tiny)
    tiny.texts("queries", ("q1", "cherry"), ("q2", "a pears"))
    if synced:
        nanospec.sync(tiny.specs, build=False)
    assert ("Not audited" in card_of(tiny), rules_of(nanospec.validate(tiny.specs))) == (
        (True, []) if synced else (False, ["stale-audit"])
    )


def test_sync_warns_of_lists_that_were_not_rebuilt(tiny):
    assert nanospec.sync(tiny.specs, build=False).findings == []
    tiny.texts("queries", ("q1", "plums"), ("q2", "a pears"))
    assert rules_of(nanospec.sync(tiny.specs, build=False, dry_run=True)) == ["lists-older-than-texts"]
    (tiny.data / "bm25/t.jsonl").unlink()
    assert nanospec.sync(tiny.specs).findings == []


def test_sync_warns_of_older_lists_whose_recipe_cannot_run_here(tiny):
    edit(tiny.group, "engine: bm25s, ties: corpus, variant: lucene, tokenizer: unicode", "engine: dense, model: ./gone")
    assert nanospec.sync(tiny.specs).findings == []
    tiny.texts("queries", ("q1", "plums"), ("q2", "a pears"))
    assert rules_of(nanospec.sync(tiny.specs)) == ["lists-older-than-texts"]


def test_a_new_query_that_matches_nothing_scores_nothing(tiny, tmp_path):
    tiny.texts("queries", ("q1", "cherries"), ("q2", "a pears"))
    specs = tmp_path / "new/specs"
    assert nanospec.new("N", "en", {"t": tiny.data}, specs=specs).created["N/t"].profiles["bm25"].hit == 0.5
    nanospec.generate(specs)
    assert nanospec.check(specs, strict=True).ok


def test_training_notes_and_hub_cards_take_their_figures_from_the_spec(tiny, tmp_path):
    tiny.append(tiny.group, "description: Only {{ totals.queries }} questions.\n")
    tiny.append(tiny.task, "training: {useful_data: ['More than {{ counts.documents }} fruits']}\n")
    nanospec.export(tiny.specs, to="hub", out=tmp_path / "hub")
    assert "More than 4 fruits" in card_of(tiny)
    assert "Only 2 questions" in (tmp_path / "hub/G/README.md").read_text()
    edit(tiny.task, "fruits'", "fruits; BM25 scores 0.1234'")
    assert rules_of(nanospec.validate(tiny.specs)) == ["unmatched-figure"]


def test_a_groups_prose_is_marked_when_a_tasks_claim_fails(tiny):
    tiny.append(tiny.group, "  other: {}\nprose: {overview: BM25 wins.}\n")
    tiny.append(tiny.task, "  other: {ndcg@10: 0.9}\nclaims: [{profile: bm25, leads: ndcg@10}]\n")
    card_of(tiny)
    assert "may be out of date:** in t, " in (tiny.specs.parent / "docs_out/G/index.md").read_text()
