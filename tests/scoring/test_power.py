import numpy as np
import pytest
from scipy import stats

from nanospec.scoring.power import power_of


@pytest.mark.parametrize("queries_per_unit", [1, 4])
def test_a_paired_test_finds_the_detectable_gap_four_times_in_five(queries_per_unit):
    stream = np.random.default_rng(0)
    noise = stream.normal(0, 0.2, (2000, 40, 1)) + stream.normal(0, 0.1, (2000, 40, queries_per_unit))
    units = np.repeat(range(40), queries_per_unit).tolist()
    gap = np.mean([power_of([each.ravel(), 0 * each.ravel()], units).detectable_gap for each in noise[:200]])
    found = stats.ttest_1samp(noise.mean(axis=2) + gap, 0, axis=1).pvalue < 0.05
    assert found.mean() == pytest.approx(0.8, abs=0.03)


def test_half_the_gap_needs_four_times_the_queries():
    power = power_of(np.random.default_rng(1).random((3, 400)), [at // 2 for at in range(400)])
    assert power.queries_for(power.detectable_gap / 2) == pytest.approx(1600, rel=0.01)


def test_equal_systems_and_five_units_tell_nothing():
    scores = [0, 1, 0.5, 1, 0, 1]
    assert power_of([scores, scores], range(6)) is None
    assert power_of([scores, [1] * 6], [0, 1, 2, 3, 4, 4]) is None
    assert power_of([scores, [1] * 6], range(6))
