from decimal import Decimal

from generated import generated_tasks
from hypothesis import given, settings
from hypothesis import strategies as st
from support import rules_of

import nanospec


@settings(max_examples=600)
@given(task=generated_tasks())
def test_measured_figures_raise_no_relation(tmp_path, task):
    task.write_specs(tmp_path, task.figures())
    report = nanospec.validate(tmp_path)
    assert rules_of(report) == ["absent-data"]
    assert report.results[0].status == "not_run"


@settings(max_examples=300)
@given(task=generated_tasks(), random=st.randoms(use_true_random=True))
def test_any_part_of_the_measured_figures_raises_no_relation(tmp_path, task, random):
    figures = task.figures()
    for section in (figures["positives_per_query"], figures["profiles"]["s"]):
        for key in random.sample(list(section), random.randrange(len(section))):
            del section[key]
    task.write_specs(tmp_path, figures)
    assert rules_of(nanospec.validate(tmp_path)) == ["absent-data"]


@given(task=generated_tasks())
def test_data_passes_with_its_own_figures(tmp_path, task):
    task.write_specs(tmp_path, task.figures())
    task.write_data(tmp_path)
    report = nanospec.validate(tmp_path, require_data=True)
    assert report.findings == []
    assert [result.status for result in report.results] == ["match", "match"]


@settings(max_examples=15)
@given(task=generated_tasks(), direction=st.sampled_from([1, -1]))
def test_data_fails_when_any_one_figure_is_moved(tmp_path, task, direction):
    task.write_data(tmp_path)
    figures = task.figures()
    for path in (("counts",), ("positives_per_query",), ("mean_chars",), ("profiles", "s")):
        section = figures[path[0]] if len(path) == 1 else figures["profiles"]["s"]
        for key, value in dict(section).items():
            step = 1 if isinstance(value, int) else 2 * Decimal(1).scaleb(max(-10, value.as_tuple().exponent))
            section[key] = value + direction * step
            task.write_specs(tmp_path, figures)
            report = nanospec.validate(tmp_path)
            lines = (tmp_path / "G/t.yaml").read_text().splitlines()
            marked = [lines[found.location.line - 1][: found.location.column - 1] for found in report.errors]
            assert report.exit_code == 1
            assert any(text.endswith(f"{key}: ") for text in marked), (key, report.findings)
            section[key] = value
