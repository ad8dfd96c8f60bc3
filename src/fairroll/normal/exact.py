"""The exact distribution of each way to fake the roll."""

from collections.abc import Callable
from functools import reduce
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy import special

from fairroll.distribution import Distribution
from fairroll.normal.rules import SIDES, Dice

# A normal curve is followed this many SDs each way; less than 1e-18 of it lies beyond.
_REACH = 9
_FACES = range(1, SIDES + 1)


def exact(way: str, dice: Dice) -> Distribution:
    """The chance of each total when the dice are rolled, or faked, in that way."""
    return _WAYS[way](dice)


def _real(dice: Dice) -> Distribution:
    ways = reduce(np.convolve, [np.ones(SIDES)] * dice.count)
    return Distribution.exact(np.arange(dice.lowest, dice.highest + 1), ways)


def _normal(dice: Dice, sd: float) -> Distribution:
    totals = np.arange(int(dice.mean - _REACH * sd) - 1, int(dice.mean + _REACH * sd) + 2)
    # Measured in the lower tail on both sides, where small chances keep their precision.
    below = -np.abs(totals - dice.mean)
    chances = special.ndtr((below + 0.5) / sd) - special.ndtr((below - 0.5) / sd)
    return Distribution.exact(totals, chances)


def _beta(dice: Dice) -> Distribution:
    totals = np.arange(dice.lowest, dice.highest + 1)
    edges = (np.append(totals, dice.highest + 1) - 0.5 - dice.lowest) / (dice.highest - dice.lowest)
    below = special.betainc(dice.beta_shape, dice.beta_shape, edges.clip(0, 1))
    return Distribution.exact(totals, np.diff(below))


def _listed(rolls: Any) -> Distribution:
    return Distribution.exact([sum(roll) for roll in rolls])


_WAYS: dict[str, Callable[[Dice], Distribution]] = {
    "dice": _real,
    "distinct": lambda d: _listed(combinations(_FACES, d.count)),
    "rounded": lambda d: _normal(d, d.sd),
    "clamped": lambda d: _normal(d, d.sd).map(lambda total: total.clip(d.lowest, d.highest)),
    "truncated": lambda d: _normal(d, d.sd).given(lambda t: (t >= d.lowest) & (t <= d.highest)),
    "beta": _beta,
    "sheppard": lambda d: _normal(d, d.sheppard_sd),
    "table": lambda d: _listed(product(_FACES, repeat=d.count)),
}
