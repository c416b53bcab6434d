import shutil

import pytest
from support import cli, edit, rules_of

import nanospec


def waive(tiny, path, rule, more=""):
    tiny.append(path, f"waivers: [{{rule: {rule}, reason: as published{more}}}]\n")


@pytest.mark.parametrize("owner", ["task", "group"])
def test_a_waived_finding_passes_and_is_still_shown(tiny, owner):
    edit(tiny.task, "document: 10.5", "document: 11")
    waive(tiny, getattr(tiny, owner), "length-mismatch")
    ran = cli("validate", tiny.specs, "--format", "json")
    assert ran.code == 0
    assert ran.json["findings"] == []
    assert [(each["rule"], each["reason"]) for each in ran.json["waived"]] == [("length-mismatch", "as published")]
    assert "waived[length-mismatch]" in cli("validate", tiny.specs).out


@pytest.mark.parametrize("owner", ["task", "group"])
def test_a_waiver_that_no_longer_applies_fails(tiny, owner):
    waive(tiny, getattr(tiny, owner), "length-mismatch")
    report = nanospec.validate(tiny.specs)
    assert rules_of(report) == ["stale-waiver"]
    assert report.findings[0].location.file == getattr(tiny, owner)


@pytest.mark.parametrize(("rule", "absent"), [("length-mismatch", ""), ("list-depth", "bm25")])
def test_a_waiver_of_a_rule_that_could_not_run_is_left_alone(tiny, rule, absent):
    waive(tiny, tiny.group, rule)
    shutil.rmtree(tiny.data / absent)
    assert nanospec.validate(tiny.specs).errors == []


def test_a_waiver_for_another_subset_covers_nothing(tiny):
    edit(tiny.task, "0.8066", "0.8000")
    waive(tiny, tiny.task, "score-mismatch", ", subset: dense")
    assert rules_of(nanospec.validate(tiny.specs)) == ["unknown-subset", "score-mismatch", "stale-waiver"]


@pytest.mark.parametrize("rule", ["no-such-rule", "unknown-key", "stale-waiver"])
def test_a_waiver_must_name_a_rule_that_can_be_waived(tiny, rule):
    waive(tiny, tiny.task, rule)
    assert rules_of(nanospec.validate(tiny.specs)) == ["invalid-waiver"]


def test_a_check_that_fails_under_a_waiver_is_not_shown_as_passed(tiny):
    edit(tiny.task, "0.8066", "0.8000")
    waive(tiny, tiny.task, "score-mismatch")
    report = nanospec.validate(tiny.specs, require_data=True)
    assert report.ok
    assert [each.status for each in report.results] == ["match", "waived"]
    assert report.summary()["passed"] == 1


@pytest.mark.parametrize("owner", ["task", "group"])
def test_verify_finds_the_stale_waivers_of_its_own_rules(tiny, owner):
    waive(tiny, getattr(tiny, owner), "query-without-hits")
    assert nanospec.validate(tiny.specs).findings == []
    assert rules_of(nanospec.verify(tiny.specs)) == ["stale-waiver"]
    tiny.texts("queries", ("q1", "cherry"), ("q2", "a pears"))
    report = nanospec.verify(tiny.specs)
    assert report.findings == []
    assert len(report.waived) == 1
