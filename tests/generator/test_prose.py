"""Placeholders, typed figures and claims."""

import pytest
from support import REPO, rules_of, write

import nanospec

PROFILES = {"bm25": {"ndcg@10": 0.61235, "hit@10": 0.88}, "dense": {"ndcg@10": 0.7, "hit@10": 0.88}}


def findings(project, **keys):
    project.spec("G/t", profiles=PROFILES, mean_chars={"query": 35.775}, **keys)
    return nanospec.validate(project.specs).findings


def test_the_shipped_words_fit_their_figures():
    assert nanospec.validate(REPO / "specs").findings == []


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("{{ profiles.bm25.ndcg }} {{profiles.bm25.hit}}", "0.6124 0.8800"),
        ('{{ counts["documents"] }} {{ mean_chars.query }}', "1,000 35.78"),
        ("{{ group.totals.queries }} {{ subsets.bm25.depth }}", "100 500"),
        ('{{ "{{" }} x }} {% if %}', r"\{\{ x \}\} \{% if %\}"),
    ],
)
def test_a_placeholder_prints_its_figure(project, text, shown):
    assert findings(project, prose={"overview": f"See {text}."}) == []
    assert f"See {shown}." in project.page("G/t.md")


def test_a_group_names_its_tasks_figures_even_where_a_name_is_a_method_or_no_identifier(project):
    project.spec("G/items")
    project.spec("G/a-b")
    project.spec("G/group", description='{{ tasks.items.counts.queries }}, {{ tasks["a-b"].counts.documents }}')
    assert "\n100, 1,000\n" in project.page("G/index.md")


@pytest.mark.parametrize(
    "text",
    [
        *("{{ nothing }}", "{{ nothing.more }}", "{{ counts }}", "{{ profiles.bm25.recall }}", "{{}}", "{{ open"),
        *("{{ counts.queries.value }}", "{{ counts.__class__ }}", "{{ self }}", "{{ lipsum }}", "{{ 1e999 }}"),
        *("{{ 9 ** 9 ** 9 }}", "{{ 'a' * 10000000000 }}", "{{ 'a' | center(10000000000) }}", "{{ range(9) }}"),
        "{{" + "(" * 140 + "x" + ")" * 140 + "}}",
    ],
)
def test_anything_but_the_name_of_a_declared_figure_is_a_finding(project, text):
    assert [finding.rule for finding in findings(project, description=text)] == ["unknown-placeholder"]


def test_findings_point_into_a_long_passage_and_suggest_a_name(project):
    task = project.spec("G/t", profiles=PROFILES)
    lines = len(task.read_text().splitlines())
    write(task, task.read_text() + "prose:\n  overview: >-\n    Fine.\n    A {{ counts.querys }}\n    and 0.6125.\n")
    unknown, typed = nanospec.validate(project.specs).findings
    assert unknown.location.line == (lines + 4)
    assert unknown.location.column == 7
    assert "`counts.queries`" in unknown.help
    assert typed.rule == "unmatched-figure"
    assert typed.location.line == (lines + 5)
    assert typed.location.column == 9
    assert "profiles.bm25.ndcg" in typed.help


@pytest.mark.parametrize(
    ("text", "severities"),
    [
        ("0.6124, 0.61, .88, 88.0%, 35.78 and 1,000", []),
        ("KorQuAD 1.0, Kiwi 0.23.1, v0.25, arXiv 2104.08663, 10.1162/x, https://a.org/0.1234, in 2019", []),
        ("It reaches 0.6123.", ["error"]),
        ("점수는 0.9618이다 (.5000)", ["error"] * 2),
        ("35.77 characters, 43.0% and 9,251 documents", ["warning"] * 3),
    ],
)
def test_a_typed_number_must_match_a_figure(project, text, severities):
    found = findings(project, prose={"metrics": text})
    assert [(each.rule, each.severity) for each in found] == [("unmatched-figure", each) for each in severities]


def test_a_figure_from_elsewhere_can_be_waived(project):
    waiver = {"rule": "unmatched-figure", "reason": "From the paper."}
    assert findings(project, description="The paper reports 0.4321.", waivers=[waiver]) == []


def test_prose_for_an_absent_profile_is_a_finding(project):
    (finding,) = findings(project, prose={"profiles": {"dens": "Words."}})
    assert finding.rule == "unused-prose"
    assert finding.help == "did you mean `dense`?"


@pytest.mark.parametrize(
    ("claim", "objection"),
    [
        ({"profile": "dense", "leads": "ndcg@10"}, None),
        ({"profile": "bm25", "leads": "ndcg@10"}, "it scores 0.6124 and dense scores 0.7000"),
        ({"profile": "bm25", "leads": "hit@10"}, "it ties with dense at 0.8800"),
        ({"profile": "bm25", "leads": "hit@10", "ties": True}, None),
        ({"profile": "dense", "leads": "recall@100"}, "there is no such score for dense, bm25"),
        ({"profile": "dense", "leads": "ndcg@10", "over": ["splade"]}, "there is no such score for splade"),
        ({"profile": "dense", "leads": "ndcg@10", "over": ["dense"]}, "there is no other profile to compare it with"),
    ],
)
def test_a_claim_needs_the_figures_support(project, claim, objection):
    found = [(each.rule, each.message.partition(", but ")[2]) for each in findings(project, claims=[claim])]
    assert found == ([("unsupported-claim", objection)] if objection else [])


def test_a_groups_claim_is_about_its_weighted_scores(project):
    project.spec("G/group", subsets={"bm25": {}, "dense": {}}, claims=[{"profile": "dense", "leads": "ndcg@10"}])
    assert findings(project) == []
    counts = {"queries": 900, "documents": 1000, "positive_qrels": 900}
    project.spec("G/u", counts=counts, profiles={"bm25": {"ndcg@10": 0.52}, "dense": {"ndcg@10": 0.5}})
    assert rules_of(nanospec.validate(project.specs)) == ["unsupported-claim"]
