import itertools

import numpy as np
import pytest
from scipy import stats

from nanospec.scoring.statistics import Ratios, holm, intervals, paired_p_values, units_of


def ratios(numerators, denominators=None, task="t"):
    sizes = 1 if denominators is None else denominators
    return Ratios.of(task, np.divide(numerators, sizes), range(len(numerators)), sizes)


def test_holm_steps_down_and_never_falls():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (1, 0), (7, 1), (5, 5), (40, 25)])
def test_on_wins_and_losses_the_test_is_the_sign_test(wins, losses):
    (p,) = paired_p_values([ratios([1] * wins + [-1] * losses + [0] * 9)], [1], seed=0)
    expected = stats.binomtest(wins, wins + losses).pvalue if wins else 1
    assert p == pytest.approx(expected, abs=1e-12 if wins < 10 else 0.01)


def test_a_weighted_mean_of_pooled_recalls_is_tested_as_by_swapping_the_systems():
    ours, theirs, sizes = np.array([3, 1, 9, 1, 2, 0]), np.array([1, 0, 2, 2, 0, 1]), np.array([4, 1, 12, 2, 2, 3])

    def recall(found):
        return 0.7 * found[:4].sum() / sizes[:4].sum() + 0.3 * found[4:].sum() / sizes[4:].sum()

    swaps = itertools.product([False, True], repeat=6)
    gaps = [abs(recall(np.where(swap, theirs, ours)) - recall(np.where(swap, ours, theirs))) for swap in swaps]
    tasks = [ratios((ours - theirs)[part], sizes[part]) for part in (slice(4), slice(4, None))]
    assert paired_p_values(tasks, [0.7, 0.3], seed=0) == pytest.approx([np.mean(np.array(gaps) >= gaps[0] - 1e-12)])


def test_the_interval_of_a_mean_is_near_students():
    values = np.random.default_rng(1).random(200)
    (interval,) = intervals([ratios(values)], [1], seed=0)
    assert interval == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()), abs=0.003)


def test_the_interval_of_pooled_recall_resamples_both_sums():
    stream = np.random.default_rng(2)
    sizes = stream.choice([1, 40], 100)
    found = stream.binomial(sizes, np.where(sizes == 1, 0.9, 0.3))
    expected = stats.bootstrap(
        (found, sizes), lambda a, b, axis: a.sum(axis) / b.sum(axis), paired=True, method="percentile", rng=3
    )
    (interval,) = intervals([ratios(found, sizes)], [1], seed=0)
    assert interval == pytest.approx(tuple(expected.confidence_interval), abs=0.003)
    assert interval[1] < np.mean(found / sizes)


def test_a_groups_queries_are_resampled_within_their_tasks_and_independently():
    assert intervals([ratios([1] * 9, task="a"), ratios([0], task="b")], [0.25, 0.75], seed=0) == [(0.25, 0.25)]
    values = np.random.default_rng(4).random(100)
    (one,) = intervals([ratios(values)], [1], seed=0)
    (four,) = intervals([ratios(values, task=name) for name in "abcd"], [0.25] * 4, seed=0)
    assert np.ptp(four) == pytest.approx(np.ptp(one) / 2, rel=0.05)


def test_one_query_has_no_interval():
    assert intervals([ratios([0.5])], [1], seed=0) == [None]


def test_the_seed_decides_the_draws():
    tasks = [ratios(np.random.default_rng(5).normal(size=50))]
    for statistic in (intervals, paired_p_values):
        assert statistic(tasks, [1], 7) == statistic(tasks, [1], 7) != statistic(tasks, [1], 8)


def test_only_equal_sets_of_positives_share_a_unit():
    assert units_of([["a"], ["a", "b"], ["b", "a"], ["b"], ["a"]]) == [0, 1, 1, 2, 0]


def test_asking_every_question_five_times_adds_no_certainty():
    values = np.random.default_rng(6).normal(0.2, 1, 40)
    once, repeated = ratios(values), Ratios.of("t", np.tile(values, 5), [*range(40)] * 5)
    assert intervals([repeated], [1], 0)[0] == pytest.approx(intervals([once], [1], 0)[0])
    assert paired_p_values([repeated], [1], 0) == pytest.approx(paired_p_values([once], [1], 0))
    assert intervals([Ratios.of("t", values, [0] * 40)], [1], 0) == [None]


def test_a_rows_interval_does_not_depend_on_how_many_rows_there_are():
    rows = np.random.default_rng(7).random((450, 12))
    together = intervals([Ratios.of("t", rows, range(12))], [1], 0)
    assert len(together) == 450
    assert together[-1] == pytest.approx(intervals([ratios(rows[-1])], [1], 0)[0])
