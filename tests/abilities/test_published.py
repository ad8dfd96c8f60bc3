"""The exact answers against figures found by others, or by other means."""

import math

import pytest

from fairroll.abilities import CATALOGUE, SYSTEMS, exact, party, published, simulate
from fairroll.sampling import Plan
from tests.dice.brute import assert_same

# Four standard errors: a sound table of 304 figures would break it about one time in fifty.
ERRORS = 4


def odds(key, system="pf"):
    return exact(CATALOGUE[str(key)].method, SYSTEMS[system])


@pytest.mark.parametrize(
    ("column", "statistic"), [("median", "median_score"), ("point_buy", "point_buy")]
)
@pytest.mark.parametrize("row", published(), ids=lambda row: row["id"])
def test_strongs_rows_hold_within_their_error_and_rounding(row, column, statistic):
    found, n = odds(row["id"])[statistic], row["histories"]
    assert abs(row[f"{column}_mean"] - found.mean) <= 0.05 + ERRORS * found.sd / math.sqrt(n)
    sd_error = found.sd * math.sqrt((found.kurtosis + 2) / (4 * n))
    assert abs(row[f"{column}_sd"] - found.sd) <= 0.005 + ERRORS * sd_error
    slack = ERRORS * math.sqrt(0.05 * 0.95 / n)
    for name, level in (("p05", 0.05), ("p95", 0.95)):
        low, high = (int(found.quantile(level + shift)) for shift in (-slack, slack))
        assert low <= row[f"{column}_{name}"] <= high


@pytest.mark.parametrize(
    ("key", "system", "statistic", "mean"),
    [
        (1, "pf", "point_buy", "3.0000000"),
        (4, "pf", "point_buy", "18.8287037"),
        (24, "pf", "point_buy", "38.8833717"),
        (24, "pf", "median_score", "14.2817"),
        (19, "pf", "point_buy", "17.53"),
        (38, "pf", "point_buy", "47.43"),
        ("dnd35", "pf", "accepted", "0.873267"),
        ("dnd35", "pf", "total", "75.032"),
        ("mercer", "5e", "point_buy", "36.215"),
        ("colville", "pf", "total", "79.8667"),
        ("pool24", "pf", "total", "75.6298"),
    ],
)
def test_known_means(key, system, statistic, mean):
    assert f"{odds(key, system)[statistic].mean:.{len(mean.split('.')[1])}f}" == mean


def test_the_cards_always_total_78():
    assert odds("cards")["total"].pmf == {78: 1}
    # The two nines are partners when one of them draws the other from the eleven left.
    assert odds("cards")["rank_1"].at_least(18) == pytest.approx(1 / 11)


def test_the_matrix_is_worth_about_37_6():
    cost = simulate(CATALOGUE["matrix"].method, SYSTEMS["pf"], Plan(500_000, seed=1))["point_buy"]
    # The reference figure is a simulation of about this size too.
    assert cost.mean == pytest.approx(37.63, abs=0.005 + ERRORS * math.sqrt(2) * cost.se)
    # The quartiles published at rpg.stackexchange.com/questions/146809.
    assert [cost.quantile(level) for level in (0.25, 0.5, 0.75)] == [32, 37, 43]


@pytest.mark.parametrize(("one", "other"), [(12, 32), (16, 28)])
def test_two_pairs_are_one_distribution(one, other):
    for name, found in odds(one).items():
        assert_same(found, odds(other)[name].pmf)


@pytest.mark.parametrize(
    ("score", "percentages"),
    [
        (18, [9.34, 0.38, 0.01]),
        (17, [30.07, 4.30, 0.34]),  # printed there as 4.03
        (16, [56.76, 17.85, 3.26]),
        (15, [79.40, 42.16, 14.13]),
        (14, [92.80, 69.01, 36.29]),
    ],
)
def test_anydice_on_high_scores(score, percentages):
    """AnyDice, "4d6 Drop Lowest": at least one, two and three scores this high."""
    found = [100 * odds(4)[f"rank_{rank}"].at_least(score) for rank in (1, 2, 3)]
    assert found == pytest.approx(percentages, abs=0.005)


@pytest.mark.parametrize(
    ("players", "best", "gap"),
    [(2, 37.55, 12.23), (3, 40.77, 18.35), (4, 42.92, 22.31), (5, 44.51, 25.21), (6, 45.77, 27.47)],
)
def test_icepool_on_rolling_in_groups(players, best, gap):
    """icepool's notebook `rolling_for_stats_in_groups`."""
    found = party(CATALOGUE["4"].method, SYSTEMS["5e"], players)
    assert (found["best"].mean, found["gap"].mean) == pytest.approx((best, gap), abs=0.005)
