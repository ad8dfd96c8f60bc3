"""A method followed to the letter over every possible roll, for tiny dice and short arrays."""

import statistics
from collections import Counter, defaultdict

from hypothesis import strategies as st

from fairroll.abilities import Prices
from tests.dice.brute import chances, combined

# Uneven on purpose: with ties, a score dearer than the next one up, and an offset.
ODD_PRICES = Prices.from_mapping(
    "odd",
    {8: -3, 9: 0, 10: 0, 11: 2, 12: 1, 13: 5, 14: 6},
    official=(9, 12),
    offset=1,
    standard_array=(12, 10, 9),
)
ROLLS = ["d4+8", "2d3+6", "2d4kh1+10", "d{8,11,11,14}", "d3ro1*2+7"]
CONDITIONS = [
    "total >= 21", "total <= 34", "total = 33", "modifiers >= 1", "modifiers <= 0", "cost <= 8",
    "cost >= 4", "highest >= 12", "highest = 11", "lowest >= 10", "lowest <= 11", "2 scores >= 11",
    "1 score = 11", "2 scores <= 11",
]  # fmt: skip


@st.composite
def small_rules(draw):
    """Rules with any mix of clauses, in any order. Some are impossible."""
    keep = draw(st.sampled_from([3, 2, 3, 1]))
    clauses = [f"best {keep} of {keep + draw(st.integers(0, 2))}"]
    extras = ["score >= 10", "score <= 13", "each best of 2", "best of 2 arrays"]
    clauses += [clause for clause in extras if draw(st.booleans())]
    clauses += draw(st.lists(st.sampled_from(CONDITIONS), max_size=2))
    return ", ".join([draw(st.sampled_from(ROLLS)), *draw(st.permutations(clauses))])


def arrays(method, prices):
    """The chance of each final array, best score first, and of accepting an attempt."""
    score, _ = given(chances(method.roll), lambda s: all(b.holds(s) for b in method.score_bounds))
    score = combined([score] * method.tries, max)
    attempts = combined([score] * method.rolled, lambda s: tuple(sorted(s)[::-1][: method.keep]))
    kept, accepted = given(attempts, lambda a: all(meets(c, a, prices) for c in method.conditions))
    return combined([kept] * method.arrays, lambda several: max(several, key=prices.cost)), accepted


def given(outcomes, test):
    kept = {outcome: chance for outcome, chance in outcomes.items() if test(outcome)}
    total = sum(kept.values())
    return {outcome: chance / total for outcome, chance in kept.items()}, total


def meets(condition, array, prices):
    if condition.subject == "scores":
        return sum(map(condition.bound.holds, array)) >= condition.count
    measure = {
        "total": sum,
        "highest": max,
        "lowest": min,
        "cost": prices.cost,
        "modifiers": modifiers,
    }
    return condition.bound.holds(measure[condition.subject](array))


def modifiers(array):
    return sum((score - 10) // 2 for score in array)


def described(array, prices):
    official = [min(max(score, prices.official[0]), prices.official[-1]) for score in array]
    found = {
        "point_buy": prices.cost(array),
        "median_score": statistics.median(array),
        "total": sum(array),
        "modifiers": modifiers(array),
        **{f"rank_{rank}": score for rank, score in enumerate(array, 1)},
        "outside_official": official != list(array),
        "fan_made_cost": prices.cost(array) - prices.cost(official),
    }
    if len(array) == len(prices.standard_array):
        found["matches_standard"] = all(map(int.__ge__, array, prices.standard_array))
    return found


def distributions(method, prices):
    """What `exact(..., extras=True)` should give; `None` if no array is ever accepted."""
    final, accepted = arrays(method, prices)
    found = defaultdict(Counter)
    for array, chance in final.items():
        for name, value in described(array, prices).items():
            found[name][value] += chance
    return {**found, "accepted": {0: 1 - accepted, 1: accepted}} if accepted else None
