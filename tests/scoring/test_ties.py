"""The range of a metric, and the valid orders, against every order that the ties allow."""

from itertools import pairwise, permutations

from hypothesis import given
from hypothesis import strategies as st

from nanospec.scoring.ties import OpenOrders, Ties, tied_positions

DOCUMENTS = list("abcde")


@given(
    st.lists(st.integers(0, 2), min_size=5, max_size=5),
    st.sets(st.sampled_from(DOCUMENTS), min_size=1),
    st.integers(1, 6),
    st.booleans(),
    st.booleans(),
)
def test_the_extremes_and_the_valid_orders_are_those_of_all_permutations(points, relevant, depth, padded, excluded):
    score = dict(zip(DOCUMENTS, points, strict=True))
    matched = sorted(filter(score.get, DOCUMENTS), key=score.get, reverse=True)
    ties = Ties(matched, tied_positions([score[each] for each in matched]), padded)
    orders = OpenOrders({"a": ties}, DOCUMENTS, depth, False, excluded)
    listed = [each for each in (DOCUMENTS if padded else matched) if not (excluded and each == "a")]
    valid = {each[:depth] for each in permutations(listed) if all(score[x] >= score[y] for x, y in pairwise(each))}
    length = min(depth, len(listed))
    assert {each for each in permutations(DOCUMENTS, length) if not orders.departures({"a": each})} == valid
    assert orders.differ or len(valid) == 1

    def gains(order):
        return [document in relevant for document in order]

    worst, best = (gains(orders.extreme({"a": relevant}, best=best)["a"]) for best in (False, True))
    for cutoff in range(1, depth + 1):
        found = [sum(gains(order)[:cutoff]) for order in valid]
        assert [sum(worst[:cutoff]), sum(best[:cutoff])] == [min(found), max(found)]


def test_scores_are_equal_within_a_millionth():
    assert tied_positions([100.0, 99.99995, 99.999, 0, 0]) == [1, 4]
