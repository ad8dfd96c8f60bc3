"""Every array that one attempt can give, with its chance: listed if few, merged if many."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairroll.abilities.measures import Measure, Whole
from fairroll.abilities.method import ABILITIES, Deal
from fairroll.dice.effort import Effort
from fairroll.dice.keeping import calling
from fairroll.distribution import Distribution

Chances = NDArray[np.float64]

# Room for the 170,544 sorted arrays of seven scores from 3 to 18, or six from 1 to 20.
_MOST_LISTED = 200_000
_LONGEST_LISTED = 20
_MOST_REMEMBERED = 2_000_000
# The cost, in steps, of one row to be merged, and of calling NumPy for one score.
_ROW = 350
_CALL = 600_000


class Column(NamedTuple):
    """A measure of each row: `values[rows]`."""

    values: NDArray[Any]
    rows: NDArray[np.intp]


@dataclass(frozen=True)
class _Rows:
    """Sorted arrays, as indices into the scores: a row for each place, best first."""

    places: NDArray[np.intp]
    # Sums depend on neither the dice nor the clauses, so many methods share them.
    sums: dict[bytes, NDArray[np.intp]] = field(default_factory=dict)

    def add_up(self, table: Whole) -> NDArray[np.intp]:
        key = table.tobytes()
        if key not in self.sums:
            if len(self.sums) * self.places.shape[1] > _MOST_REMEMBERED:
                self.sums.clear()
            terms = (row[place] for row, place in zip(table, self.places, strict=True) if row.any())
            self.sums[key] = sum(terms, np.zeros(self.places.shape[1], np.intp))
        return self.sums[key]


@dataclass(frozen=True)
class Listed:
    """Arrays few enough to write out."""

    scores: Whole
    rows: _Rows
    chances: Chances

    def joint(self, measures: Sequence[Measure], effort: Effort) -> tuple[list[Column], Chances]:
        """The measures of each row, and the chance of each row."""
        tables = (_from_zero(m, len(self.rows.places), self.scores, effort) for m in measures)
        return [Column(values, self.rows.add_up(table)) for values, table in tables], self.chances


@dataclass(frozen=True)
class Merged:
    """Arrays too many to write out.

    They are built up from the highest score down, and those that agree so far in every measure
    asked about are merged. Ask about few at a time.
    """

    score: Distribution
    keep: int
    rolled: int

    @property
    def scores(self) -> Whole:
        return self.score.values

    def joint(self, measures: Sequence[Measure], effort: Effort) -> tuple[list[Column], Chances]:
        """Each combination of the measures that can occur, and its chance."""
        keep, odds = self.keep, self.score.weights
        effort.spend(len(odds) * (_CALL + keep * self.rolled * _ROW))
        values, tables = zip(
            *(_from_zero(m, keep, self.scores, effort) for m in measures), strict=True
        )
        # A row is one number, whose digits are the places filled and each sum so far.
        sizes = [keep + 1, *map(len, values)]
        if math.prod(sizes) >= 2**62:
            effort.spend(math.inf)
        packed = 1 + sum(t * math.prod(sizes[: n + 1]) for n, t in enumerate(tables))
        filled = np.cumsum(np.pad(packed, ((1, 0), (0, 0))), axis=0)
        rows = np.zeros(1, np.int64)
        chances: NDArray[Any] = np.ones(1)
        for score in reversed(range(len(odds))):
            before = rows % (keep + 1)
            effort.spend(int((keep + 1 - before).sum()) * _ROW)
            step = calling(self.rolled, keep, odds[score], odds[:score].sum())[:, before]
            grown = rows + filled[:, score, None] - filled[before, score]
            rows, merged = np.unique(grown[step > 0], return_inverse=True)
            chances = np.bincount(merged, (step * chances)[step > 0])
        digits = np.unravel_index(rows, sizes, order="F")[1:]
        return [*map(Column, values, digits)], chances


def best_scores(score: Distribution, keep: int, rolled: int) -> Listed | Merged:
    """The best `keep` of `rolled` independent scores."""
    if keep > _LONGEST_LISTED or math.comb(len(score.values) + keep - 1, keep) > _MOST_LISTED:
        return Merged(score, keep, rolled)
    rows, above, last, orders = _sorted_arrays(len(score.values), keep)
    chances = orders * _endings(score.weights, keep, rolled).take(last)
    odds = np.append(score.weights, 1.0)
    for place in above:
        chances *= odds.take(place)
    return Listed(score.values, rows, chances)


@lru_cache(maxsize=2)
def dealt(deal: Deal) -> Listed:
    """The arrays of `pool24` or `cards`."""
    if deal is Deal.POOL:
        pool = best_scores(Distribution.exact(range(1, 7)), keep=18, rolled=24)
        assert isinstance(pool, Listed)
        arrays = pool.scores[pool.rows.places].reshape(ABILITIES, 3, -1).sum(axis=1)
        chances = pool.chances
    else:
        deals = Counter(tuple(sorted(d, reverse=True)) for d in _pairings([*range(4, 10)] * 2))
        arrays, chances = np.array([*deals]).T, np.array([*deals.values()]) / deals.total()
    scores, places = np.unique(arrays, return_inverse=True)
    return Listed(scores, _Rows(places.reshape(arrays.shape)), chances)


def _pairings(cards: list[int]) -> Iterator[tuple[int, ...]]:
    """The sums for every way to pair the cards off. All are equally likely."""
    if not cards:
        yield ()
    for partner in range(1, len(cards)):
        for others in _pairings(cards[1:partner] + cards[partner + 1 :]):
            yield (cards[0] + cards[partner], *others)


@lru_cache(maxsize=16)
def _sorted_arrays(
    scores: int, keep: int
) -> tuple[_Rows, NDArray[np.intp], NDArray[np.intp], Chances]:
    """Every sorted array, and the parts of its chance that the dice do not change.

    Those are: its scores above its lowest (padded with an index past the end), where `_endings`
    has its lowest, and the number of orders in which the scores above could have been rolled.
    """
    places = np.arange(scores)[None, :]
    run = np.ones(scores, np.intp)  # how many copies there are of the lowest score so far
    repeats = np.ones(scores)  # the product of the factorials of the finished runs
    factorial = np.cumprod([1.0, *range(1, keep + 1)])
    for _ in range(keep - 1):
        choices = places[-1] + 1
        parent = np.repeat(np.arange(len(choices)), choices)
        score = np.arange(len(parent)) - (np.cumsum(choices) - choices)[parent]
        places = np.vstack([places.take(parent, axis=1), score])
        same, run = score == places[-2], run[parent]
        repeats = repeats[parent] * np.where(same, 1, factorial[run])
        run = run * same + 1
    above = np.where(places[:-1] == places[-1], scores, places[:-1])
    return _Rows(places), above, (keep - run) * scores + places[-1], factorial[keep - run] / repeats


def _endings(odds: Chances, keep: int, rolled: int) -> Chances:
    """By the number of scores above the lowest kept, and by that score: the ways to choose those
    above, times the chance that the rest fill the array with it and none is higher."""
    below = np.cumsum(odds) - odds
    equal = np.arange(rolled + 1)[:, None]
    endings = np.empty((keep, len(odds)))
    for above in range(keep):
        rest = rolled - above
        counts = equal[keep - above : rest + 1]
        ways = np.array([float(math.comb(rest, count)) for count in range(keep - above, rest + 1)])
        endings[above] = math.comb(rolled, above) * (
            ways @ (odds**counts * below ** (rest - counts))
        )
    return endings


def _from_zero(
    measure: Measure, keep: int, scores: Whole, effort: Effort
) -> tuple[NDArray[Any], Whole]:
    """A measure's table, shifted to start from 0, and the result that each sum then stands for."""
    table = measure.table(keep, scores)
    lowest = table.min(axis=1, keepdims=True)
    table = table - lowest
    size = int(table.max(axis=1).sum()) + 1
    effort.spend(size * _ROW)
    return measure.finish(np.arange(size) + lowest.sum()), table
